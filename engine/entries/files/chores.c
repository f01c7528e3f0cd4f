#include "entries/files/chores.h"
#include "kit/files/file-lister.h"

#include "value/convert.h"

typedef enum
{
  NO_ERRORS,
  ENOUGH_DONE,
  FEW_ERRORS
} Condition;

const LadleChoice ladle_chore_conditions[] = {
  { "success_if_no_errors", N_ ("Nothing fails"), NO_ERRORS },
  { "success_when_at_least", N_ ("At least a number succeed"), ENOUGH_DONE },
  { "success_if_errors_less", N_ ("At most a number fail"), FEW_ERRORS },
  { 0 },
};

static gint64
get_limit (const LadleChore *self)
{
  return ladle_settings_get_integer (self->entry->settings, self->limit, 10);
}

gboolean
ladle_chore_is_over (const LadleChore *self)
{
  gint64 n_errors = self->entry->result->n_errors;
  Condition condition;

  if (g_cancellable_is_cancelled (self->entry->cancellable))
    return TRUE;
  if (n_errors <= 0 || self->limit == NULL)
    return FALSE;
  /* Only some steps have this option. */
  condition = ladle_settings_get_choice (self->entry->settings, "success_condition");
  return condition == NO_ERRORS || (condition == FEW_ERRORS && n_errors >= get_limit (self));
}

gboolean
ladle_chore_finish (const LadleChore *self, LadleLines lines)
{
  self->entry->result->lines[lines] = self->n_done;
  return ladle_chore_decide (self);
}

gboolean
ladle_chore_decide (const LadleChore *self)
{
  LadleJobResult *result = self->entry->result;
  const gboolean answers[] = { result->n_errors == 0, self->n_done >= get_limit (self),
                               result->n_errors <= get_limit (self) };
  return ladle_entry_decide (
      self->entry, answers[ladle_settings_get_choice (self->entry->settings, "success_condition")]);
}

LadleLocation *
ladle_location_stamp_at (const LadleLocation *file, const LadleSettings *settings,
                         const LadleStampKeys *keys, const char *mask, gint64 time,
                         gboolean before_extension, GError **error)
{
  g_autofree char *addition = NULL;
  g_autofree char *usual = g_strconcat (
      ladle_settings_get_boolean (settings, keys->date) ? "_yyyyMMdd" : "",
      ladle_settings_get_boolean (settings, keys->time) ? "_HHmmssSSS" : "", NULL);
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  LadleField field = ladle_field_make (keys->format, LADLE_VALUE_DATE);
  LadleValue text = ladle_value_string ("");

  if (mask == NULL && ladle_settings_get_boolean (settings, keys->specified))
    mask = ladle_settings_get_string (settings, keys->format);
  field.format.mask = g_intern_string (mask != NULL ? mask : usual);
  if (*field.format.mask != '\0'
      && !ladle_value_convert (&field, ladle_value_date (time), LADLE_VALUE_STRING, arena, &text,
                               error))
    return NULL;
  addition = g_strdup_printf ("%.*s", (int) text.length, text.bytes);
  if (before_extension)
    return ladle_location_dup_with_infix (file, addition);
  return ladle_location_dup_with_suffix (file, addition);
}

LadleLocation *
ladle_location_stamp (const LadleLocation *file, const LadleSettings *settings,
                      const LadleStampKeys *keys, const char *mask, GError **error)
{
  return ladle_location_stamp_at (file, settings, keys, mask, g_get_real_time () / 1000,
                                  ladle_settings_get_boolean (settings, keys->before), error);
}

/* Spoon writes a placeholder before a path that has no server. */
static LadleLocation *
locate (const char *name, GError **error)
{
  g_autoptr (GRegex) placeholder = g_regex_new ("^EMPTY_(SOURCE|DEST)_URL-\\d+-", 0, 0, NULL);
  g_autofree char *bare = g_regex_replace_literal (placeholder, name, -1, 0, "", 0, error);

  return bare != NULL ? ladle_location_new (bare, error) : NULL;
}

static gboolean
takes_folders (const LadleSettings *settings)
{
  if (ladle_settings_declares (settings, "copy_empty_folders"))
    return ladle_settings_get_boolean (settings, "copy_empty_folders");
  return ladle_settings_declares (settings, "move_empty_folders")
         && ladle_settings_get_boolean (settings, "move_empty_folders");
}

static GPtrArray *
find_in_folder (const LadleSettings *settings, const LadleLocation *source, const char *pattern,
                GCancellable *cancellable, GError **error)
{
  LadleSearch search = { .flags = LADLE_FIND_FILES,
                         .included = pattern,
                         .cancellable = cancellable };

  if (ladle_settings_get_boolean (settings, "include_subfolders"))
    {
      search.flags |= LADLE_FIND_DEEP;
      if (takes_folders (settings) && (pattern == NULL || *pattern == '\0'))
        search.flags |= LADLE_FIND_FOLDERS;
    }
  return ladle_location_find (source, &search, error);
}

static gboolean
list_row (GPtrArray *found, const LadleSettings *settings, const LadleSettings *row,
          GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleLocation)
      source = locate (ladle_settings_get_string (row, "source_filefolder"), error);
  const char *pattern = ladle_settings_get_string (row, "wildcard");

  if (source == NULL || !ladle_location_require (source, error))
    return FALSE;
  if (ladle_settings_get_string (row, "destination_filefolder") == NULL)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                       _ ("It has no destination, so a run skips it"));
  if (ladle_location_is_folder (source))
    return ladle_locations_take (found,
                                 find_in_folder (settings, source, pattern, cancellable, error));
  g_ptr_array_add (found, g_steal_pointer (&source));
  return TRUE;
}

const LadleFileLister ladle_lister_transfers = { .source = "source_filefolder",
                                                 .target = "destination_filefolder",
                                                 .add = list_row };

static gboolean
transfer_folder (LadleChore *self, const LadleLocation *source, const LadleLocation *target,
                 const char *pattern, LadleTransferFunc transfer, GError **error)
{
  const LadleSettings *settings = self->entry->settings;
  gboolean flattens = ladle_options_find (ladle_settings_get_options (settings),
                                          "DoNotKeepFolderStructure")
                          != NULL
                      && ladle_settings_get_boolean (settings, "DoNotKeepFolderStructure");
  g_autoptr (GPtrArray)
      found = find_in_folder (settings, source, pattern, self->entry->cancellable, error);

  if (found == NULL)
    return FALSE;
  for (guint i = 0; i < found->len && !ladle_chore_is_over (self); i++)
    {
      const LadleLocation *from = found->pdata[i];
      const char *name = flattens ? ladle_location_get_base_name (from)
                                  : ladle_location_get_path_below (from, source);
      g_autoptr (LadleLocation) to = ladle_location_dup_child (target, name);
      g_autoptr (GError) failure = NULL;

      if (!transfer (self, from, to, &failure))
        ladle_entry_count_error (self->entry, failure);
    }
  return TRUE;
}

static gboolean
do_task (LadleChore *self, GStrv task, LadleTransferFunc transfer, GError **error)
{
  gboolean to_file = ladle_settings_get_boolean (self->entry->settings, "destination_is_a_file");
  g_autoptr (LadleLocation) from = locate (task[0], error);
  g_autoptr (LadleLocation) to = from != NULL ? locate (task[1], error) : NULL;
  g_autoptr (LadleLocation) folder = NULL;
  g_autoptr (LadleLocation) target = NULL;

  if (to == NULL)
    return FALSE;
  if (!ladle_location_exists (from))
    return ladle_fail (error, LADLE_ERROR_FAILED, _ ("“%s” does not exist"),
                       ladle_location_get_name (from));
  folder = to_file ? ladle_location_dup_parent (to) : ladle_location_ref (to);
  if (!ladle_location_require_folder (
          folder, ladle_settings_get_boolean (self->entry->settings, "create_destination_folder"),
          error))
    return FALSE;
  if (ladle_location_is_folder (from) && to_file)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("The folder “%s” cannot go into a file"),
                       ladle_location_get_name (from));
  if (ladle_location_is_folder (from))
    return transfer_folder (self, from, to, task[2], transfer, error);
  if (!ladle_location_is_folder (to))
    return transfer (self, from, to, error);
  target = ladle_location_dup_in_folder (from, to);
  return transfer (self, from, target, error);
}

void
ladle_chore_transfer_all (LadleChore *self, LadleTransferFunc transfer)
{
  static const char *const keys[] = { "source_filefolder", "destination_filefolder", "wildcard",
                                      NULL };
  g_autoptr (GPtrArray) tasks = ladle_entry_list_tasks (self->entry, keys);

  for (guint i = 0; i < tasks->len && !ladle_chore_is_over (self); i++)
    {
      GStrv task = tasks->pdata[i];
      g_autoptr (GError) error = NULL;

      if (*task[0] != '\0' && *task[1] != '\0' && !do_task (self, task, transfer, &error))
        ladle_entry_count_error (self->entry, error);
    }
}

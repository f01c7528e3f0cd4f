/* Browse: where the file chooser starts, and what is written for the file that is chosen. */

#include "storage/location.h"
#include "ui/forms/form-private.h"
#include "ui/model/editor-paths.h"
#include "ui/widgets/prompts.h"

#define BROWSING_KEY "ladle-browsing"

/* The files to whose names a step adds an extension, and the option that gives it. */
static const struct
{
  const char *file;
  const char *extension;
} extended_files[] = {
  { "file/name", "file/extention" },
  { "logfile", "logext" },
  { "targetfilename", "targetfilename_extension" },
};

typedef struct
{
  LadleForm *form;
  const LadleOption *option;
  LadleBrowsedFunc func;
  gpointer user_data;
} Browsing;

/* The option whose value the step adds to the name in @file, or NULL. */
static const LadleOption *
find_extension (const LadleSettings *settings, const LadleOption *file)
{
  for (guint i = 0; i < G_N_ELEMENTS (extended_files); i++)
    {
      const LadleOption *extension = ladle_options_find (ladle_settings_get_options (settings),
                                                         extended_files[i].extension);

      if (extension != NULL && g_str_equal (file->path, extended_files[i].file)
          && ladle_settings_applies (settings, extension))
        return extension;
    }
  return NULL;
}

static char *
dup_expanded (LadleForm *self, const char *text)
{
  if (self->editor == NULL)
    return g_strdup (text);
  return ladle_variables_expand (ladle_editor_get_variables (self->editor), text);
}

/* With its dot. NULL if the step adds none. */
static char *
dup_extension (LadleForm *self, const LadleOption *file)
{
  const LadleOption *option = find_extension (self->settings, file);
  g_autofree char *extension = NULL;

  if (option != NULL)
    extension = dup_expanded (self, ladle_settings_get_string (self->settings, option->path));
  return extension != NULL && *extension != '\0' ? g_strconcat (".", extension, NULL) : NULL;
}

static gboolean
has_value (const LadleSettings *settings, const char *key, const char *value)
{
  return ladle_settings_declares (settings, key)
         && ladle_names_equal (ladle_settings_get_string (settings, key), value);
}

/* What a step that packs its file adds last, or NULL. */
static const char *
get_packed_suffix (const LadleSettings *settings)
{
  if (has_value (settings, "compression", "GZip"))
    return ".gz";
  if (has_value (settings, "compression", "Zip") || has_value (settings, "file/zipped", "Y"))
    return ".zip";
  return NULL;
}

static gboolean
cut_suffix (char *path, const char *suffix)
{
  if (suffix == NULL || !g_str_has_suffix (strrchr (path, '/') + 2, suffix))
    return FALSE;
  path[strlen (path) - strlen (suffix)] = '\0';
  return TRUE;
}

/* Takes from @path what the step will add again. Another extension than the step's takes the place
 * of that, unless it looks like a part of the name, as in "sales.2024". */
static void
cut_extension (LadleForm *self, const LadleOption *file, char *path)
{
  const LadleOption *option = find_extension (self->settings, file);
  g_autofree char *present = dup_extension (self, file);
  char *dot;

  if (option == NULL)
    return;
  cut_suffix (path, get_packed_suffix (self->settings));
  if (present == NULL || cut_suffix (path, present)
      || !g_regex_match_simple ("[^/]\\.[A-Za-z]{2,5}$", path, G_REGEX_RAW, 0))
    return;
  dot = strrchr (path, '.');
  if (option->choices != NULL && ladle_choices_find (option->choices, dot + 1) == NULL)
    return;
  *dot = '\0';
  ladle_settings_set_string (self->settings, option->path, dot + 1);
  ladle_form_reload (self);
  ladle_form_changed (self);
}

char *
ladle_form_take_file (LadleForm *self, const LadleOption *option, GFile *file)
{
  g_autofree char *path = g_file_get_path (file);

  /* In an option, a backslash is a slash. */
  if (path == NULL || !g_utf8_validate (path, -1, NULL) || strchr (path, '\\') != NULL)
    {
      ladle_form_set_status (
          self, _ ("Choose a file on this computer whose name is UTF-8 and has no backslash"),
          "error");
      return NULL;
    }
  if (option->kind == LADLE_OPTION_OUTPUT_FILE && g_file_has_parent (file, NULL))
    cut_extension (self, option, path);
  if (self->editor == NULL || !(option->flags & LADLE_OPTION_VARIABLES))
    return g_steal_pointer (&path);
  return ladle_editor_spell_path (self->editor, path);
}

GFile *
ladle_form_locate (LadleForm *self, const LadleOption *option, const char *text)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_form_enter_context (self);
  g_autofree char *expanded = dup_expanded (self, text);
  g_autofree char *extension = dup_extension (self, option);
  g_autofree char *name = g_strconcat (expanded != NULL ? expanded : "", extension, NULL);
  g_autoptr (LadleLocation) location = NULL;
  const char *path;

  if (expanded == NULL || *expanded == '\0' || strstr (expanded, "${") != NULL)
    return NULL;
  /* A bare name, such as that of a new step, says nothing of a folder. */
  if (strpbrk (name, "/\\") == NULL && self->editor != NULL)
    {
      GFile *file = ladle_editor_get_file (self->editor);
      g_autoptr (GFile) parent = file != NULL ? g_file_get_parent (file) : NULL;

      return parent != NULL ? g_file_get_child (parent, name) : NULL;
    }
  location = ladle_location_new (name, NULL);
  path = location != NULL ? ladle_location_get_local_path (location, NULL) : NULL;
  return path != NULL ? g_file_new_for_path (path) : NULL;
}

static void
on_chosen (GFile *file, gpointer user_data)
{
  const Browsing *browsing = user_data;
  g_autofree char *text = ladle_form_take_file (browsing->form, browsing->option, file);

  if (text != NULL)
    browsing->func (browsing->user_data, text);
}

/* NULL unless @option names what a job entry runs. */
static GtkFileFilter *
make_filter (LadleForm *self, const LadleOption *option)
{
  const LadleNode *node = NULL;

  if (self->editor != NULL && g_str_equal (option->path, "filename"))
    node = ladle_graph_find_node (ladle_editor_get_graph (self->editor),
                                  ladle_form_get_step (self));
  if (node != NULL && g_str_equal (node->type_id, "TRANS"))
    return ladle_kettle_filter_new ((const char *[]){ "ktr", NULL });
  if (node != NULL && g_str_equal (node->type_id, "JOB"))
    return ladle_kettle_filter_new ((const char *[]){ "kjb", NULL });
  return NULL;
}

void
ladle_form_browse (LadleForm *self, const LadleOption *option, const char *present,
                   LadleBrowsedFunc func, gpointer user_data)
{
  Browsing *browsing = g_memdup2 (
      &(Browsing){ .form = self, .option = option, .func = func, .user_data = user_data },
      sizeof *browsing);
  g_autoptr (GFile) start = ladle_form_locate (self, option, present);
  GtkFileChooserAction action = GTK_FILE_CHOOSER_ACTION_OPEN;
  g_autoptr (GtkFileFilter) filter = make_filter (self, option);
  LadleFileHints hints = { .present = start, .filter = filter };

  if (self->editor != NULL)
    hints.neighbour = ladle_editor_get_file (self->editor);
  if (option->kind == LADLE_OPTION_OUTPUT_FILE)
    action = GTK_FILE_CHOOSER_ACTION_SAVE;
  else if (option->kind == LADLE_OPTION_FOLDER)
    action = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER;
  g_object_set_data_full (G_OBJECT (self), BROWSING_KEY, browsing, g_free);
  ladle_choose_file (GTK_WIDGET (self), _ (option->label), action, &hints, on_chosen, browsing);
}

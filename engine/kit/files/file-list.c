
#include "kit/files/file-list.h"
#include "kit/files/file-lister.h"
#include "value/text.h"

const LadleChoice ladle_file_roles[] = {
  { "GENERAL", N_ ("General"), LADLE_FILE_GENERAL },
  { "LOG", N_ ("Log"), LADLE_FILE_LOG },
  { "ERRORLINE", N_ ("Error line"), LADLE_FILE_ERROR_LINE },
  { "ERROR", N_ ("Error"), LADLE_FILE_ERROR },
  { "WARNING", N_ ("Warning"), LADLE_FILE_WARNING },
  { 0 },
};

const LadleOption ladle_file_list_columns[] = {
  { "name", LADLE_OPTION_FILE, N_ ("File or folder"),
    N_ ("A path or a URL. A * does not work here: give the folder and a wildcard."),
    .flags = LADLE_OPTION_MAIN | LADLE_OPTION_VARIABLES },
  { "filemask", LADLE_OPTION_TEXT, N_ ("Wildcard (RegExp)"),
    N_ ("For a folder. It must match the whole name: write .*\\.csv, and not *.csv."),
    .flags = LADLE_OPTION_VARIABLES },
  { "exclude_filemask", LADLE_OPTION_TEXT, N_ ("Exclude wildcard"),
    N_ ("Files whose names match this regular expression are left out."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE },
  { "file_required", LADLE_OPTION_BOOLEAN, N_ ("Required"),
    N_ ("Finding nothing for this row is then an error.") },
  { "include_subfolders", LADLE_OPTION_BOOLEAN, N_ ("Include subfolders"),
    N_ ("Also searches every folder below this one."), .flags = LADLE_OPTION_RARE },
  { 0 },
};

static int
compare_locations (gconstpointer a, gconstpointer b)
{
  return ladle_location_compare (*(LadleLocation *const *) a, *(LadleLocation *const *) b);
}

static LadleFindFlags
get_find_flags (LadleListFlags flags)
{
  LadleFindFlags find_flags = LADLE_FIND_LINKS_AS_FOLDERS;

  if (flags & LADLE_LIST_FILES)
    find_flags |= LADLE_FIND_FILES;
  if (flags & LADLE_LIST_FOLDERS)
    find_flags |= LADLE_FIND_FOLDERS;
  if (flags & LADLE_LIST_DEEP)
    find_flags |= LADLE_FIND_DEEP;
  return find_flags;
}

gboolean
ladle_locations_add (GPtrArray *found, const LadleLocation *location, const char *included,
                     const char *excluded, LadleListFlags flags, GCancellable *cancellable,
                     GError **error)
{
  LadleFileKind kind = ladle_location_query_kind (location);
  guint n_before = found->len;

  if (kind == LADLE_KIND_FOLDER)
    {
      LadleSearch search = {
        .flags = get_find_flags (flags),
        .included = included,
        .excluded = excluded,
        .cancellable = cancellable,
      };
      GPtrArray *matches = ladle_location_find (location, &search, error);

      if (matches == NULL)
        return FALSE;
      g_ptr_array_extend_and_steal (found, matches);
      g_ptr_array_sort (found, compare_locations);
    }
  else if (kind != LADLE_KIND_NONE)
    g_ptr_array_add (found, ladle_location_ref (location));

  if (found->len > n_before || !(flags & LADLE_LIST_REQUIRED))
    return TRUE;
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
               kind == LADLE_KIND_FOLDER ? _ ("No file in “%s” matches, but one is required")
                                         : _ ("The required file “%s” does not exist"),
               ladle_location_get_name (location));
  return FALSE;
}

gboolean
ladle_locations_add_named (GPtrArray *found, const char *name, const char *included,
                           const char *excluded, LadleListFlags flags, GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (LadleLocation) location = NULL;

  if (name == NULL || *name == '\0')
    return TRUE;
  if ((location = ladle_location_new (name, error)) == NULL)
    return FALSE;
  return ladle_locations_add (found, location, included, excluded, flags, cancellable, error);
}

static gboolean
add_row (GPtrArray *found, const LadleSettings *row, LadleListFlags flags,
         GCancellable *cancellable, GError **error)
{
  if (!ladle_settings_get_boolean (row, "file_required"))
    flags &= ~LADLE_LIST_REQUIRED;
  if (ladle_settings_get_boolean (row, "include_subfolders"))
    flags |= LADLE_LIST_DEEP;
  return ladle_locations_add_named (
      found, ladle_settings_get_string (row, "name"), ladle_settings_get_string (row, "filemask"),
      ladle_settings_get_string (row, "exclude_filemask"), flags, cancellable, error);
}

GPtrArray *
ladle_settings_list_files (const LadleSettings *settings, LadleListFlags flags,
                           GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) files = ladle_location_array_new ();

  for (guint i = 0; i < ladle_settings_get_n_rows (settings, "file"); i++)
    if (!add_row (files, ladle_settings_get_row (settings, "file", i), flags, cancellable, error))
      return NULL;
  return g_steal_pointer (&files);
}

static gboolean
list_row (GPtrArray *found, const LadleSettings *settings, const LadleSettings *row,
          GCancellable *cancellable, GError **error)
{
  LadleListFlags flags = LADLE_LIST_FILES;

  if (ladle_settings_declares (settings, "filter/filterfiletype"))
    flags = ladle_settings_get_choice (settings, "filter/filterfiletype");
  return add_row (found, row, flags | LADLE_LIST_REQUIRED, cancellable, error);
}

const LadleFileLister ladle_lister_file_list = { .source = "name", .add = list_row };

LadleLocation *
ladle_settings_dup_first_file (const LadleSettings *settings, GCancellable *cancellable,
                               GError **error)
{
  g_autoptr (GPtrArray)
      files = ladle_settings_list_files (settings, LADLE_LIST_FILES, cancellable, error);

  if (files == NULL)
    return NULL;
  if (files->len > 0)
    return ladle_location_ref (files->pdata[0]);
  g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                       _ ("None of the listed files exists"));
  return NULL;
}

LadleValueType
ladle_file_fact_get_type (LadleFileFact fact)
{
  if (fact < LADLE_FILE_EXISTS)
    return LADLE_VALUE_STRING;
  if (fact < LADLE_FILE_SIZE)
    return LADLE_VALUE_BOOLEAN;
  return fact < LADLE_FILE_MODIFIED ? LADLE_VALUE_INTEGER : LADLE_VALUE_DATE;
}

/* They are data, so they are not translated. */
static const char *
describe_kind (LadleFileKind kind)
{
  if (kind == LADLE_KIND_NONE)
    return NULL;
  return kind == LADLE_KIND_FOLDER ? "folder" : "file";
}

static char *
dup_text_fact (const LadleLocation *file, LadleFileFact fact)
{
  const char *name = ladle_location_get_base_name (file);
  const char *dot = strrchr (name, '.');
  g_autoptr (LadleLocation) above = NULL;

  switch (fact)
    {
    case LADLE_FILE_NAME:
      return g_utf8_make_valid (name, -1);
    case LADLE_FILE_EXTENSION:
      /* The dot of a hidden file starts no extension. */
      return g_utf8_make_valid (dot != NULL && dot > name ? dot + 1 : "", -1);
    case LADLE_FILE_FOLDER:
      above = ladle_location_dup_parent (file);
      return g_utf8_make_valid (ladle_location_get_name (above), -1);
    case LADLE_FILE_KIND:
      return g_strdup (describe_kind (ladle_location_query_kind (file)));
    case LADLE_FILE_URI:
      return ladle_location_dup_display_url (file);
    case LADLE_FILE_ROOT_URI:
      above = ladle_location_dup_root (file);
      return ladle_location_dup_display_url (above);
    default:
      return g_utf8_make_valid (ladle_location_get_name (file), -1);
    }
}

static gint64
count_children (const LadleLocation *file)
{
  g_autoptr (GPtrArray) names = ladle_location_list (file, NULL);

  return names != NULL ? names->len : 0;
}

LadleValue
ladle_location_get_fact (const LadleLocation *file, LadleFileFact fact, LadleArena *arena)
{
  LadleFileInfo info;

  switch (fact)
    {
    case LADLE_FILE_EXISTS:
      return ladle_value_boolean (ladle_location_exists (file));
    case LADLE_FILE_IS_HIDDEN:
      return ladle_value_boolean (*ladle_location_get_base_name (file) == '.');
    case LADLE_FILE_IS_READABLE:
      return ladle_value_boolean (ladle_location_permits (file, LADLE_ACCESS_READ));
    case LADLE_FILE_IS_WRITABLE:
      return ladle_value_boolean (ladle_location_permits (file, LADLE_ACCESS_WRITE));
    case LADLE_FILE_N_CHILDREN:
      return ladle_value_integer (count_children (file));
    case LADLE_FILE_SIZE:
      if (!ladle_location_inspect (file, &info, NULL) || info.kind == LADLE_KIND_FOLDER)
        return LADLE_NULL;
      return ladle_value_integer (info.size);
    case LADLE_FILE_MODIFIED:
      return ladle_location_inspect (file, &info, NULL) ? ladle_value_date (info.modified)
                                                        : LADLE_NULL;
    default:
      return ladle_text_take (dup_text_fact (file, fact), arena);
    }
}

gboolean
ladle_step_read_text (LadleStep *step, LadleRow *row, const char *key, const char **text,
                      GError **error)
{
  guint field;

  *text = NULL;
  if (ladle_settings_get_string (ladle_step_get_settings (step), key) == NULL)
    return TRUE;
  return ladle_step_find_field (step, key, &field, error)
         && ladle_row_get_string (row, field, text, error);
}

LadleLocation *
ladle_step_dup_location (LadleStep *step, LadleRow *row, const char *key, GError **error)
{
  const char *name;

  if (!ladle_step_read_text (step, row, key, &name, error))
    return NULL;
  if (name != NULL && *name != '\0')
    return ladle_location_new (name, error);
  g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_VALUE, _ ("A row names no file"));
  return NULL;
}

void
ladle_step_offer_result_file (LadleStep *step, const char *key, const LadleLocation *file)
{
  if (ladle_settings_get_boolean (ladle_step_get_settings (step), key))
    ladle_step_add_result_file (step, file, LADLE_FILE_GENERAL);
}

void
ladle_step_warn_of_width (LadleStep *step, const LadleLocation *file, gint64 line,
                          const char *separator, guint n_found, guint n_declared)
{
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, line);

  ladle_step_log (
      step, LADLE_LOG_MINIMAL,
      _ ("Warning: “%s”, line %s: the separator “%s” gives %u fields, but %u are declared. Missing fields are null, and surplus ones are dropped"),
      ladle_location_get_name (file), number, separator != NULL ? separator : "", n_found,
      n_declared);
}

void
ladle_step_warn_of_value (LadleStep *step, const LadleLocation *file, gint64 line,
                          const char *message)
{
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, line);

  if (file == NULL)
    ladle_step_log (step, LADLE_LOG_MINIMAL, _ ("Warning: %s"), message);
  else if (line == 0)
    ladle_step_log (step, LADLE_LOG_MINIMAL, _ ("Warning: “%s”: %s"),
                    ladle_location_get_name (file), message);
  else
    ladle_step_log (step, LADLE_LOG_MINIMAL, _ ("Warning: “%s”, line %s: %s"),
                    ladle_location_get_name (file), number, message);
}

static gboolean
refuse_folder (const LadleLocation *file, GError **error)
{
  if (ladle_location_is_folder (file))
    return ladle_fail (error, LADLE_ERROR_FAILED, _ ("“%s” is a folder"),
                       ladle_location_get_name (file));
  return TRUE;
}

gboolean
ladle_step_prepare_transfer (LadleStep *step, const LadleLocation *source,
                             const LadleLocation *target, GError **error)
{
  gboolean creates = ladle_settings_get_boolean (ladle_step_get_settings (step),
                                                 "createparentfolder");
  g_autoptr (LadleLocation) folder = NULL;

  if (!refuse_folder (source, error) || (target != NULL && !refuse_folder (target, error)))
    return FALSE;
  if (!ladle_location_require (source, error))
    return FALSE;
  if (target == NULL)
    return TRUE;
  folder = ladle_location_dup_parent (target);
  return ladle_location_require_folder (folder, creates, error);
}

#include "recipes/listed-files.h"
#include "kit/files/entry-files.h"
#include "kit/files/file-list.h"

const LadleFileLister *
ladle_file_lister_find (const LadleDescriptor *descriptor, const LadleOption *table)
{
  /* Each of these has one table. */
  static const struct
  {
    const char *id;
    const LadleFileLister *lister;
  } others[] = {
    { "GetSubFolders", &ladle_lister_subfolders },
    { "COPY_FILES", &ladle_lister_transfers },
    { "MOVE_FILES", &ladle_lister_transfers },
    { "DELETE_FOLDERS", &ladle_lister_deleted_folders },
    { "FILES_EXIST", &ladle_lister_named_files },
    { "EVAL_FILES_METRICS", &ladle_lister_measured_files },
    { "XML_WELL_FORMED", &ladle_lister_xml_files },
  };

  if (table->columns == ladle_file_list_columns)
    return &ladle_lister_file_list;
  if (table->columns == ladle_masked_file_columns)
    return &ladle_lister_masked_files;
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    if (g_str_equal (others[i].id, descriptor->id)
        && table == ladle_options_find_kind (descriptor->options, LADLE_OPTION_TABLE))
      return others[i].lister;
  return NULL;
}

static char *
explain_nothing (const char *name)
{
  g_autoptr (LadleLocation) location = ladle_location_new (name, NULL);

  if (location == NULL)
    return g_strdup (_ ("Nothing matches"));
  if (ladle_location_exists (location))
    return g_strdup_printf (_ ("Nothing in “%s” matches"), ladle_location_get_name (location));
  return g_strdup_printf (_ ("“%s” does not exist"), ladle_location_get_name (location));
}

/* Returns why the row adds nothing, or NULL. */
static char *
add_row (LadleListedFiles *self, const LadleFileLister *lister, const LadleSettings *settings,
         const LadleSettings *row, GCancellable *cancellable)
{
  const char *name = ladle_settings_get_string (row, lister->source);
  guint n_before = self->files->len;
  g_autoptr (GError) error = NULL;

  if (name == NULL)
    return g_strdup (_ ("It names no file or folder"));
  if (!lister->add (self->files, settings, row, cancellable, &error))
    return g_strdup (error->message);
  return self->files->len > n_before ? NULL : explain_nothing (name);
}

LadleListedFiles *
ladle_listed_files_new (const LadleFileLister *lister, const LadleSettings *settings,
                        const LadleOption *table, GCancellable *cancellable)
{
  const GPtrArray *rows = ladle_settings_get_rows (settings, table->path);
  LadleListedFiles *self = g_new0 (LadleListedFiles, 1);

  self->files = ladle_location_array_new ();
  self->remarks = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < rows->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      g_autofree char *reason = add_row (self, lister, settings, rows->pdata[i], cancellable);

      if (reason != NULL)
        g_ptr_array_add (self->remarks, g_strdup_printf (_ ("Row %u: %s"), i + 1, reason));
    }
  return self;
}

void
ladle_listed_files_free (LadleListedFiles *self)
{
  g_ptr_array_unref (self->files);
  g_ptr_array_unref (self->remarks);
  g_free (self);
}

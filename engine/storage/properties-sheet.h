/* A .properties file for editing. Saving keeps the bytes of all that was not changed, and writes
 * the rest in ASCII with Java's escapes, which every reader takes alike. It belongs to one thread.
 */

#pragma once

#include <gio/gio.h>

typedef struct _LadlePropertiesSheet LadlePropertiesSheet;

typedef struct
{
  /* The caller may put other strings in these. An entry with neither a name nor a value, and one
   * that is taken out of the array, is not saved. */
  char *name;
  char *value;
  char *comment; /* the lines just above it, without their marks, or NULL */

  /*< private >*/
  int line; /* among those that were loaded, or -1 */
} LadleProperty;

/* A missing file gives an empty sheet. It is read as ladle_properties_file_load() reads it. */
LadlePropertiesSheet *ladle_properties_sheet_load (const char *path, GError **error);
void ladle_properties_sheet_free (LadlePropertiesSheet *self);

/* Of LadleProperty, in the order of the file. The caller may remove entries. */
GPtrArray *ladle_properties_sheet_get_entries (LadlePropertiesSheet *self);
/* An empty one, at the end. */
LadleProperty *ladle_properties_sheet_add (LadlePropertiesSheet *self);
gboolean ladle_properties_sheet_is_modified (const LadlePropertiesSheet *self);
/* Whether the two were loaded from the same bytes. */
gboolean ladle_properties_sheets_agree (const LadlePropertiesSheet *a,
                                        const LadlePropertiesSheet *b);

/* Replaces or makes the file atomically. It refuses a value without a name, and a new name that
 * another entry has. Unless it must @overwrite, it fails with G_IO_ERROR_WRONG_ETAG if the file has
 * changed since it was loaded. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_properties_sheet_save (const LadlePropertiesSheet *self,
                                                                gboolean overwrite, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadlePropertiesSheet, ladle_properties_sheet_free)

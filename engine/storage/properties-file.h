/* Java's .properties files. */

#pragma once

#include "storage/location.h"

/* Adds the entries of @file to @table, which frees its keys and values. The file is in
 * the default encoding, or else in ISO-8859-1 as Java prescribes. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_properties_file_load (const LadleLocation *file,
                                                               GHashTable *table, GError **error);

/* Appends a line in ASCII, as Java writes it. A NULL @value makes @key a comment. */
void ladle_properties_append (GString *out, const char *key, const char *value);

/* The same for a file in UTF-8, or else in the default encoding. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_properties_file_load_utf8 (const LadleLocation *file,
                                                                    GHashTable *table,
                                                                    GError **error);

/* The parts of reading and writing, for properties-sheet.h. */

/* An entry, and where it stands in the text. It may be continued over several lines. */
typedef struct
{
  char *name;
  char *value;
  const char *start;
  const char *name_end;
  const char *value_start;
  const char *end; /* before the line break */
} LadlePropertyLine;

/* The text of a file. It sets @encoding to the one that it took. */
char *ladle_properties_decode (GBytes *bytes, const char **encoding, gsize *mark_size,
                               GError **error);
/* Reads the next entry, whose name and value the caller frees. Returns FALSE at the end. */
gboolean ladle_properties_read_line (const char **cursor, LadlePropertyLine *line);
void ladle_properties_append_name (GString *out, const char *name);
void ladle_properties_append_value (GString *out, const char *value);

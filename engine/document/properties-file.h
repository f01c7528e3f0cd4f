/* Java's .properties files. */

#pragma once

#include <glib.h>

/* Adds the entries of the file at @path to @table, which frees its keys and values. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_properties_file_load (const char *path, GHashTable *table,
                                                               GError **error);

/* Appends a line in ASCII, as Java writes it. A NULL @value makes @key a comment. */
void ladle_properties_append (GString *out, const char *key, const char *value);

/* The same for a file in UTF-8, not in Latin-1. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_properties_file_load_utf8 (const char *path,
                                                                    GHashTable *table,
                                                                    GError **error);

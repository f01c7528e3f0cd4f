/* Java's .properties files. */

#pragma once

#include <glib.h>

/* Adds the entries of the file at @path to @table, which frees its keys and values. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_properties_file_load (const char *path, GHashTable *table,
                                                               GError **error);

/* The same for a file in UTF-8, not in Latin-1. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_properties_file_load_utf8 (const char *path,
                                                                    GHashTable *table,
                                                                    GError **error);

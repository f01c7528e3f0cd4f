/* Says where in a step's tables the name of a field is missing. */

#pragma once

#include "model/settings.h"

/* Fails if @column is empty in the row at @index of @table. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_settings_require_cell (const LadleSettings *settings,
                                                                const char *table, guint index,
                                                                const char *column, GError **error);
/* The same for each row, and each REQUIRED column that applies and names a field. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_settings_require_fields (const LadleSettings *settings,
                                                                  const char *table,
                                                                  GError **error);

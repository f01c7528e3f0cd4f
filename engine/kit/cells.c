#include "kit/cells.h"

gboolean
ladle_settings_require_cell (const LadleSettings *settings, const char *table, guint index,
                             const char *column, GError **error)
{
  const LadleSettings *row = ladle_settings_get_row (settings, table, index);

  if (ladle_settings_get_string (row, column) != NULL)
    return TRUE;
  return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("“%s” is not set in row %u of “%s”"),
                     _ (ladle_settings_get_option (row, column)->label), index + 1,
                     _ (ladle_settings_get_option (settings, table)->label));
}

static gboolean
must_name_field (const LadleSettings *row, const LadleOption *column)
{
  return column->kind == LADLE_OPTION_FIELD && (column->flags & LADLE_OPTION_REQUIRED)
         && ladle_settings_applies (row, column);
}

gboolean
ladle_settings_require_fields (const LadleSettings *settings, const char *table, GError **error)
{
  const GPtrArray *rows = ladle_settings_get_rows (settings, table);

  for (guint i = 0; i < rows->len; i++)
    for (const LadleOption *column = ladle_settings_get_options (rows->pdata[i]);
         column->kind != LADLE_OPTION_END; column++)
      if (must_name_field (rows->pdata[i], column)
          && !ladle_settings_require_cell (settings, table, i, column->path, error))
        return FALSE;
  return TRUE;
}

#include "steps/common/existence.h"

gboolean
ladle_session_emit_existence (LadleSession *self, LadleRow *row, const char *table,
                              const char *column, GError **error)
{
  LadleStep *step = self->step;
  g_autofree char *quoted = ladle_database_quote_table (
      self->database, ladle_settings_get_string (ladle_step_get_settings (step), "schemaname"),
      table != NULL ? table : "");
  g_autofree char *name = column != NULL ? ladle_database_quote_name (self->database, column)
                                         : g_strdup ("*");
  g_autofree char *sql = g_strdup_printf ("SELECT t.%s FROM %s t WHERE 1 = 0", name, quoted);
  g_autoptr (GError) failure = NULL;
  g_autoptr (LadleResult)
      result = table != NULL
                   ? ladle_database_fetch (self->database, sql, self->cancellable, &failure)
                   : NULL;

  if (failure != NULL && !g_error_matches (failure, LADLE_ERROR, LADLE_ERROR_VALUE))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  ladle_row_set (row, ladle_step_get_input_fields (step)->n_fields,
                 ladle_value_boolean (result != NULL));
  return ladle_row_emit (row, error);
}

#include "kit/calls/calling.h"

const LadleOption ladle_passed_parameter_columns[] = {
  { "name", LADLE_OPTION_TEXT, N_ ("Parameter"),
    N_ ("As the called file declares it in its settings."), .flags = LADLE_OPTION_MAIN },
  { "value", LADLE_OPTION_TEXT, N_ ("Value"),
    N_ ("Text, which may hold ${NAME}. Give either this or a result field."),
    .flags = LADLE_OPTION_VARIABLES },
  { "stream_name", LADLE_OPTION_FIELD, N_ ("Result field"),
    N_ ("A field of the result rows. It counts only when the entry runs for each row."),
    .flags = LADLE_OPTION_UNCHECKED },
  { 0 },
};

static GStrv
list_arguments (LadleEntry *self, const LadleBatch *row)
{
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();

  for (guint i = 0;; i++)
    {
      g_autofree char *tag = g_strdup_printf ("argument%u", i);
      const char *own = ladle_element_get_text (self->node->element, tag);
      g_autofree char *text = NULL;

      if (row == NULL)
        text = ladle_variables_expand (self->variables, own);
      else if (i < row->schema->n_fields)
        text = ladle_batch_dup_text (row, i, 0);
      if (text == NULL)
        return g_strv_builder_end (arguments);
      g_strv_builder_add (arguments, text);
    }
}

static void
report_row (LadleEntry *self, const LadleBatch *row)
{
  g_autoptr (GHashTable) values = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  for (guint i = 0; i < row->schema->n_fields; i++)
    g_hash_table_insert (values, (gpointer) row->schema->fields[i].name,
                         ladle_batch_dup_text (row, i, 0));
  ladle_report_set_values (self->visit->report, values, self->variables);
}

/* Under a monitor, each round has a visit and a log of its own. */
static gboolean
take_round (LadleEntry *self,
            gboolean (*take) (LadleEntry *entry, const LadleTurn *turn, GError **error),
            const LadleTurn *turn, guint round, GError **error)
{
  LadleEntryVisit *whole = self->visit;
  LadleLog *outer = self->log;
  gboolean goes_on;

  if (whole == NULL)
    return take (self, turn, error);
  self->visit = ladle_monitor_enter_round (self->monitor, whole, round);
  self->log = ladle_report_make_log (self->visit->report, outer);
  report_row (self, turn->row);
  goes_on = take (self, turn, error);
  ladle_monitor_leave (self->monitor, self->visit, goes_on && self->result->n_errors == 0);
  ladle_log_unref (self->log);
  self->visit = whole;
  self->log = outer;
  return goes_on;
}

gboolean
ladle_entry_take_turns (LadleEntry *self,
                        gboolean (*take) (LadleEntry *entry, const LadleTurn *turn, GError **error),
                        gpointer data, GError **error)
{
  gboolean passes_row = ladle_settings_get_boolean (self->settings, "arg_from_previous");
  g_auto (GStrv) own = list_arguments (self, NULL);
  LadleTurn turn = { .arguments = (const char *const *) own, .data = data };
  g_autoptr (GPtrArray) rows = NULL;
  guint round = 0;

  if (!ladle_settings_get_boolean (self->settings, "exec_per_row"))
    return take (self, &turn, error) && ladle_entry_decide (self, self->result->n_errors == 0);

  rows = ladle_job_result_steal_rows (self->result);
  for (guint i = 0; i < rows->len; i++)
    for (guint j = 0; j < ((LadleBatch *) rows->pdata[i])->n_rows && self->result->n_errors == 0;
         j++)
      {
        g_autoptr (LadleBatch) row = ladle_batch_slice (rows->pdata[i], j, 1);
        g_auto (GStrv) from_row = NULL;

        g_ptr_array_set_size (self->result->rows, 0);
        turn.row = row;
        if (passes_row)
          {
            from_row = list_arguments (self, row);
            turn.arguments = (const char *const *) from_row;
          }
        else
          g_ptr_array_add (self->result->rows, ladle_batch_ref (row));
        if (g_cancellable_set_error_if_cancelled (self->cancellable, error)
            || !take_round (self, take, &turn, ++round, error))
          return FALSE;
      }
  /* An entry that calls no file leaves the rows as they were. */
  if (!ladle_node_calls_file (self->node))
    {
      g_ptr_array_set_size (self->result->rows, 0);
      g_ptr_array_extend_and_steal (self->result->rows, g_steal_pointer (&rows));
    }
  return ladle_entry_decide (self, self->result->n_errors == 0);
}

char *
ladle_turn_dup_field (const LadleTurn *self, const LadleSettings *parameter)
{
  const char *name = ladle_settings_get_string (parameter, "stream_name");

  if (name == NULL || name[strspn (name, " ")] == '\0')
    return NULL;
  if (self->row == NULL)
    return g_strdup ("");
  return ladle_batch_dup_text (self->row, (guint) ladle_schema_find (self->row->schema, name), 0);
}

gboolean
ladle_entry_call (LadleEntry *self, const LadleTurn *turn, LadleVariables *variables,
                  GHashTable *parameters)
{
  LadleCall call = {
    .graph = turn->data,
    .variables = variables,
    .parameters = parameters,
    .caller = self->frame,
    .arguments = turn->arguments[0] != NULL ? turn->arguments : self->arguments,
    .log = self->log,
    .cancellable = self->cancellable,
    .monitor = self->monitor,
    .visit = self->visit,
  };
  g_autoptr (LadleJobResult) result = NULL;

  if (self->visit != NULL)
    ladle_report_set_values (self->visit->report, parameters, self->variables);
  result = ladle_call_execute (&call, self->result);
  ladle_job_result_adopt (self->result, result);
  return result->succeeded;
}

#include "functions/predicate.h"
#include "run/step.h"

typedef struct
{
  LadlePredicate *predicate;
  LadleOutput *targets[2]; /* for false and for true */
} State;

static const LadleOption options[] = {
  { "send_true_to", LADLE_OPTION_TARGET_STEP, N_ ("Send true rows to") },
  { "send_false_to", LADLE_OPTION_TARGET_STEP, N_ ("Send false rows to") },
  { "compare/condition", LADLE_OPTION_CONDITION, N_ ("Condition") },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  for (guint i = 0; i < fields->n_fields; i++)
    fields->fields[i].order.descending = FALSE;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  for (guint holds = 0; holds < 2; holds++)
    {
      const char *name = ladle_settings_get_string (settings,
                                                    holds ? "send_true_to" : "send_false_to");

      /* Kettle takes the name of a step that is gone for no name at all. */
      if (ladle_graph_find_node (ladle_step_get_graph (step), name) != NULL
          && (self->targets[holds] = ladle_step_get_target (step, name, error)) == NULL)
        return FALSE;
    }
  self->predicate = ladle_predicate_new (ladle_settings_get_element (settings, "compare/condition"),
                                         ladle_step_get_input_fields (step), error);
  return self->predicate != NULL;
}

static gboolean
send_rows (LadleStep *step, gboolean holds, LadleBatch *batch, const guint *rows, guint n_rows,
           GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch) part = NULL;

  if (self->targets[holds] == NULL && (!holds || self->targets[FALSE] != NULL))
    return TRUE;
  part = n_rows == batch->n_rows ? ladle_batch_ref (batch) : ladle_batch_take (batch, rows, n_rows);
  return self->targets[holds] != NULL ? ladle_output_emit (self->targets[holds], part, error)
                                      : ladle_step_emit (step, part, error);
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autofree guint *rows = g_new (guint, 2 * (gsize) batch->n_rows);
  g_autoptr (GError) failure = NULL;
  guint *sides[2] = { rows, rows + batch->n_rows };
  guint counts[2] = { 0 };
  guint row = 0;

  for (gboolean holds;
       row < batch->n_rows && ladle_predicate_test (self->predicate, batch, row, &holds, &failure);
       row++)
    {
      guint side = holds
                   || (self->targets[FALSE] != NULL && self->targets[FALSE] == self->targets[TRUE]);

      sides[side][counts[side]++] = row;
    }
  if (!send_rows (step, TRUE, batch, sides[TRUE], counts[TRUE], error)
      || !send_rows (step, FALSE, batch, sides[FALSE], counts[FALSE], error))
    return FALSE;
  return failure == NULL
         || ladle_step_reject (step, batch, row, &(LadleRejection){ failure->message }, error);
}

static void
clear (gpointer state)
{
  State *self = state;

  g_clear_pointer (&self->predicate, ladle_predicate_free);
}

const LadleDescriptor ladle_step_filter_rows = {
  .id = "FilterRows",
  .name = N_ ("Filter rows"),
  .chinese_name = "过滤记录",
  .summary = N_ ("Keeps the rows that meet a condition, or sends them two ways."),
  .category = LADLE_CATEGORY_FLOW,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_batch = process_batch,
  .clear = clear,
};

#include "expression/condition/predicate.h"
#include "kit/options.h"
#include "kit/rows/streams.h"
#include "rows/builder.h"

#define CONDITION "compare/condition"

typedef struct
{
  GPtrArray *spools; /* the rows of each input but the main one */
  LadleValue *values;
  LadleBuilder *builder;
  LadlePredicate *predicate;
} State;

static const LadleOption options[] = {
  { CONDITION, LADLE_OPTION_CONDITION, N_ ("Condition"),
    N_ ("Only the combinations that meet it go on. With none, all do.") },
  { "main", LADLE_OPTION_STEP, N_ ("Main step"),
    N_ ("Its rows are streamed, and those of the others are held."),
    .flags = LADLE_OPTION_UNCHECKED },
  { "directory", LADLE_OPTION_FOLDER, N_ ("Folder for temporary files"), LADLE_HELP_SPILL_FOLDER,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .initial = "%%java.io.tmpdir%%" },
  LADLE_KEPT ("prefix", "out"),
  LADLE_KEPT ("cache_size", "500"),
  { 0 },
};

/* In the order of their hops, except that the main step changes places with the first. */
static GPtrArray *
list_sources (const LadleNode *node, const LadleSettings *settings)
{
  GPtrArray *names = g_ptr_array_new ();

  for (guint i = 0; i < node->hops_in->len; i++)
    {
      const LadleHop *hop = node->hops_in->pdata[i];

      if (!hop->enabled)
        continue;
      g_ptr_array_add (names, (gpointer) hop->from->name);
      if (ladle_names_equal (hop->from->name, ladle_settings_get_string (settings, "main")))
        {
          names->pdata[names->len - 1] = names->pdata[0];
          names->pdata[0] = (gpointer) hop->from->name;
        }
    }
  return names;
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  g_autoptr (GPtrArray) sources = list_sources (context->node, context->settings);

  ladle_schema_clear (fields);
  for (guint i = 0; i < sources->len; i++)
    ladle_streams_derive_joined (fields, g_hash_table_lookup (context->inputs, sources->pdata[i]));
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleElement *element = ladle_settings_get_element (ladle_step_get_settings (step), CONDITION);
  g_autoptr (LadleCondition) condition = ladle_condition_new (element);

  self->spools = ladle_step_keep (step, g_ptr_array_new (), g_ptr_array_unref);
  self->values = ladle_step_new_array (step, LadleValue,
                                       ladle_step_get_output_fields (step)->n_fields);
  self->builder = ladle_step_keep (step, ladle_builder_new (ladle_step_get_output_fields (step)),
                                   ladle_builder_free);
  if ((condition->left_field == NULL && condition->children->len == 0)
      || ladle_step_get_output_fields (step)->open)
    return TRUE;
  self->predicate = ladle_step_keep (
      step, ladle_predicate_new (element, ladle_step_get_output_fields (step), error),
      ladle_predicate_free);
  return self->predicate != NULL;
}

static gboolean
emit_matches (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch) batch = ladle_builder_seal (self->builder);
  g_autoptr (LadleBatch) matches = NULL;
  g_autofree gboolean *holds = NULL;
  g_autofree guint *rows = NULL;
  guint n_rows = 0;

  if (batch == NULL || self->predicate == NULL)
    return batch == NULL || ladle_step_emit (step, batch, error);
  rows = g_new (guint, batch->n_rows);
  holds = g_new (gboolean, batch->n_rows);
  if (ladle_predicate_test (self->predicate, batch, 0, batch->n_rows, holds, error) < batch->n_rows)
    return FALSE;
  for (guint row = 0; row < batch->n_rows; row++)
    if (holds[row])
      rows[n_rows++] = row;
  matches = ladle_batch_take (batch, rows, n_rows);
  return !g_cancellable_set_error_if_cancelled (ladle_step_get_cancellable (step), error)
         && ladle_step_emit (step, matches, error);
}

static gboolean combine (LadleStep *step, guint depth, LadleValue *values, GError **error);

static gboolean
combine_batch (LadleStep *step, const LadleBatch *batch, guint depth, LadleValue *values,
               GError **error)
{
  for (guint row = 0; row < batch->n_rows; row++)
    {
      ladle_batch_get_row (batch, row, values);
      if (!combine (step, depth, values + batch->schema->n_fields, error))
        return FALSE;
    }
  return TRUE;
}

/* Fills in the rest of the row from the inputs from @depth on, in every way. */
static gboolean
combine (LadleStep *step, guint depth, LadleValue *values, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleSpoolCursor cursor = { 0 };

  if (depth == self->spools->len)
    {
      ladle_builder_append (self->builder, self->values);
      return !ladle_builder_is_full (self->builder) || emit_matches (step, error);
    }
  for (;;)
    {
      g_autoptr (LadleBatch) batch = NULL;

      if (!ladle_spool_read (self->spools->pdata[depth], &cursor, &batch, error))
        return FALSE;
      if (batch == NULL)
        return TRUE;
      if (!combine_batch (step, batch, depth + 1, values, error))
        return FALSE;
    }
}

/* With no @spool, it is the main input. */
static gboolean
read_input (LadleStep *step, LadleInput *input, LadleSpool *spool, GError **error)
{
  State *self = ladle_step_get_state (step);

  for (;;)
    {
      g_autoptr (LadleBatch) batch = NULL;

      if (!ladle_input_next_batch (input, &batch, error))
        return FALSE;
      if (batch == NULL)
        return TRUE;
      if (spool != NULL ? !ladle_spool_push (spool, batch, error)
                        : !(combine_batch (step, batch, 0, self->values, error)
                            && emit_matches (step, error)))
        return FALSE;
    }
}

static gboolean
run (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (GPtrArray)
      sources = list_sources (ladle_step_get_node (step), ladle_step_get_settings (step));

  for (guint i = 1; i <= sources->len; i++)
    {
      LadleInput *input = ladle_step_get_input_from (step, sources->pdata[i % sources->len], error);
      LadleSpool *spool = input != NULL && i < sources->len
                              ? ladle_step_make_spool (step, ladle_input_get_fields (input))
                              : NULL;

      if (spool != NULL)
        g_ptr_array_add (self->spools, spool);
      if (input == NULL || !read_input (step, input, spool, error))
        return FALSE;
    }
  return TRUE;
}

const LadleDescriptor ladle_step_join_rows = {
  .id = "JoinRows",
  .name = N_ ("Join rows (cartesian product)"),
  .chinese_name = "记录关联 (笛卡尔输出)",
  .summary = N_ ("Gives every combination of the rows of its inputs that meets a condition."),
  .category = LADLE_CATEGORY_JOINS,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT | LADLE_STEP_MIXES_LAYOUTS,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .run = run,
};

#include "steps/common/aggregate.h"
#include "steps/common/key-table.h"
#include "steps/common/options.h"
#include "value/compare.h"

#define KEYS "group/field"
/* The first size of the hash table whose order Kettle's groups come out in. */
#define JAVA_TABLE_SIZE 8192

typedef struct
{
  GArray *keys;
  LadleSchema *parsed; /* the input, with keys that are not lazy */
  LadleKeyTable *groups;
  LadleAggregates *aggregates;
  LadleValue *values;
} State;

static const LadleOption options[] = {
  { "give_back_row", LADLE_OPTION_BOOLEAN, N_ ("Give one row even if none comes") },
  { KEYS, LADLE_OPTION_TABLE, N_ ("Group by"), .columns = ladle_field_columns,
    .suggest = ladle_suggest_input_fields },
  { "fields/field", LADLE_OPTION_TABLE, N_ ("Aggregates"),
    .columns = ladle_memory_aggregate_columns },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  ladle_schema_add_listed (fields, context->settings, KEYS, "name", context->input);
  for (guint i = 0; i < fields->n_fields; i++)
    fields->fields[i].lazy = FALSE;
  ladle_aggregates_derive (context, fields);
  fields->open = context->input->open;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->parsed = ladle_schema_copy (ladle_step_get_input_fields (step));
  self->keys = ladle_settings_find_fields (
      ladle_step_get_settings (step), KEYS, "name",
      self->parsed->open ? ladle_step_get_output_fields (step) : self->parsed, error);
  if (self->keys == NULL || (self->aggregates = ladle_aggregates_new (step, error)) == NULL)
    return FALSE;
  for (guint i = 0; !self->parsed->open && i < self->keys->len; i++)
    self->parsed->fields[g_array_index (self->keys, guint, i)].lazy = FALSE;
  self->groups = ladle_key_table_new (self->keys->len);
  self->values = g_new0 (LadleValue, ladle_step_get_output_fields (step)->n_fields + 1);
  return TRUE;
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch) parsed = ladle_step_conform (step, batch, self->parsed, error);

  if (parsed == NULL || !ladle_aggregates_load (self->aggregates, batch, error))
    return FALSE;
  for (guint row = 0; row < batch->n_rows; row++)
    {
      for (guint i = 0; i < self->keys->len; i++)
        self->values[i] = ladle_batch_get (parsed, g_array_index (self->keys, guint, i), row);
      if (!ladle_aggregates_add (self->aggregates, ladle_key_table_add (self->groups, self->values),
                                 row, error))
        return FALSE;
    }
  return TRUE;
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  return *(const guint64 *) a < *(const guint64 *) b ? -1 : 1;
}

/* Each group as its bucket in Java's table, and below that its number. */
static guint64 *
order_groups (State *self, guint n_groups)
{
  guint64 *places = g_new (guint64, n_groups + 1);
  guint64 table_size = JAVA_TABLE_SIZE;

  while (n_groups > table_size / 4 * 3)
    table_size *= 2;
  for (guint group = 0; group < n_groups; group++)
    {
      guint32 hash = 1;

      for (guint i = 0; i < self->keys->len; i++)
        hash = 31 * hash + ladle_value_java_hash (ladle_key_table_get_key (self->groups, group)[i]);
      places[group] = ((hash ^ hash >> 16) & (table_size - 1)) << 32 | group;
    }
  qsort (places, n_groups, sizeof *places, compare_places);
  return places;
}

static gboolean
emit_group (LadleStep *step, guint group, GError **error)
{
  State *self = ladle_step_get_state (step);

  return ladle_aggregates_get (self->aggregates, group, self->values + self->keys->len, error)
         && ladle_step_emit_values (step, self->values, error);
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint n_groups = ladle_key_table_get_size (self->groups);
  g_autofree guint64 *places = order_groups (self, n_groups);

  for (guint i = 0; i < n_groups; i++)
    {
      memcpy (self->values, ladle_key_table_get_key (self->groups, (guint32) places[i]),
              self->keys->len * sizeof (LadleValue));
      if (!emit_group (step, (guint32) places[i], error))
        return FALSE;
    }
  return n_groups > 0 || !ladle_aggregates_give_back_row (ladle_step_get_settings (step))
         || emit_group (step, 0, error);
}

static void
clear (gpointer state)
{
  State *self = state;

  g_clear_pointer (&self->keys, g_array_unref);
  g_clear_pointer (&self->parsed, ladle_schema_unref);
  g_clear_pointer (&self->groups, ladle_key_table_free);
  g_clear_pointer (&self->aggregates, ladle_aggregates_free);
  g_free (self->values);
}

const LadleDescriptor ladle_step_memory_group_by = {
  .id = "MemoryGroupBy",
  .name = N_ ("Memory group by"),
  .chinese_name = "在内存中分组",
  .summary = N_ ("Aggregates groups of rows that need not be sorted."),
  .category = LADLE_CATEGORY_STATISTICS,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_batch = process_batch,
  .finish = finish,
  .clear = clear,
};

#include "algorithms/key-table.h"
#include "steps/transform/duplicates.h"

#define TABLE "fields/field"

typedef struct
{
  const GArray *fields;
  LadleValue *key;
  LadleKeyTable *seen;
  const LadleRejection *rejection;
} State;

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields to compare"),
    N_ ("The rows need not be sorted. With none listed, all fields count."),
    .columns = ladle_field_columns, .suggest = ladle_suggest_input_fields },
  LADLE_DUPLICATE_OPTIONS,
  LADLE_KEPT ("store_values", "N"),
  { 0 },
};

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if ((self->fields = ladle_step_find_fields_or_all (step, TABLE, "name", error)) == NULL)
    return FALSE;
  self->key = ladle_step_new_array (step, LadleValue, self->fields->len);
  self->seen = ladle_step_keep (step, ladle_key_table_new (self->fields->len),
                                ladle_key_table_free);
  self->rejection = ladle_duplicates_describe (step);
  return TRUE;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint n_seen = ladle_key_table_get_size (self->seen);

  for (guint i = 0; i < self->fields->len; i++)
    self->key[i] = ladle_row_peek (row, g_array_index (self->fields, guint, i));
  if (ladle_key_table_add (self->seen, self->key) == n_seen)
    return ladle_step_weigh (step, ladle_key_table_get_memory (self->seen), error)
           && ladle_row_emit (row, error);
  /* Kettle counts a duplicate as rejected, and once more if it goes down the error hop. */
  ladle_step_count (step, LADLE_COUNTER_REJECTED, 1);
  return ladle_duplicates_reject (step, row, self->rejection, error);
}

const LadleDescriptor ladle_step_unique_rows_by_hash_set = {
  .id = "UniqueRowsByHashSet",
  .name = N_ ("Unique rows (HashSet)"),
  .chinese_name = "唯一行 (哈希值)",
  .summary = N_ ("Keeps the first of equal rows, which need not be sorted."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
  .error_code = "UNRH001",
};

#include "kit/options.h"
#include "kit/rows/streams.h"
#include "steps/joins/sorted-reader.h"

enum
{
  KEEPS_FIRST = 1 << 0,
  KEEPS_SECOND = 1 << 1
};

typedef struct
{
  LadleReader *first;
  LadleReader *second;
  LadleValue *values;
  GPtrArray *group; /* of the second input */
} State;

static const LadleChoice kinds[] = {
  { "INNER", N_ ("Inner"), 0 },
  { "LEFT OUTER", N_ ("Left outer"), KEEPS_FIRST },
  { "RIGHT OUTER", N_ ("Right outer"), KEEPS_SECOND },
  { "FULL OUTER", N_ ("Full outer"), KEEPS_FIRST | KEEPS_SECOND },
  { 0 },
};

static const LadleOption first_columns[] = {
  { ".", LADLE_OPTION_FIELD, N_ ("First step’s key"), LADLE_HELP_SORTED_KEY,
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_SORTED_KEY, .related = "step1" },
  { 0 },
};
static const LadleOption second_columns[] = {
  { ".", LADLE_OPTION_FIELD, N_ ("Second step’s key"), LADLE_HELP_SORTED_KEY,
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_SORTED_KEY, .related = "step2" },
  { 0 },
};

static const LadleOption options[] = {
  { "join_type", LADLE_OPTION_CHOICE, N_ ("Join type"),
    N_ ("Inner keeps only pairs. An outer join also keeps that side’s rows with no partner."),
    .initial = "INNER", .choices = kinds },
  { "step1", LADLE_OPTION_INFO_STEP, N_ ("First step"),
    N_ ("The left side of the join. Its fields come first."), .flags = LADLE_OPTION_REQUIRED },
  { "step2", LADLE_OPTION_INFO_STEP, N_ ("Second step"),
    N_ ("The right side. A field whose name is taken gets _1 added."),
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE },
  { "keys_1/key", LADLE_OPTION_TABLE, N_ ("Keys of the first"),
    N_ ("Put a Sort rows on these fields before the first step’s hop."), .columns = first_columns,
    .suggest = ladle_suggest_input_fields },
  { "keys_2/key", LADLE_OPTION_TABLE, N_ ("Keys of the second"),
    N_ ("Each is compared with the first step’s key in the same row."),
    .flags = LADLE_OPTION_BESIDE, .columns = second_columns,
    .suggest = ladle_suggest_input_fields },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  ladle_streams_derive_joined (fields, ladle_fields_context_get_info (context, "step1"));
  ladle_streams_derive_joined (fields, ladle_fields_context_get_info (context, "step2"));
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  if (ladle_settings_get_n_rows (context->settings, "keys_1/key")
      != ladle_settings_get_n_rows (context->settings, "keys_2/key"))
    ladle_check_report (problems, LADLE_PROBLEM_ERROR, "keys_2/key", -1,
                        _ ("One input has %u keys, and another has %u"),
                        ladle_settings_get_n_rows (context->settings, "keys_1/key"),
                        ladle_settings_get_n_rows (context->settings, "keys_2/key"));
}

static gboolean
init (LadleStep *step, GError **error)
{
  return ladle_settings_require (ladle_step_get_settings (step), error);
}

/* Either may be NULL. */
static gboolean
emit (LadleStep *step, const LadleValue *first, const LadleValue *second, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint n_first = self->first->fields->n_fields;

  for (guint i = 0; i < n_first; i++)
    self->values[i] = first != NULL ? first[i] : LADLE_NULL;
  for (guint i = 0; i < self->second->fields->n_fields; i++)
    self->values[n_first + i] = second != NULL ? second[i] : LADLE_NULL;
  return ladle_step_emit_values (step, self->values, error);
}

static gboolean
join_groups (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (!ladle_reader_take_group (self->second, self->group, error))
    return FALSE;
  do
    {
      for (guint i = 0; i < self->group->len; i++)
        if (!emit (step, self->first->values, self->group->pdata[i], error))
          return FALSE;
      if (!ladle_reader_next (self->first, error))
        return FALSE;
    }
  while (!self->first->starts_group);
  return TRUE;
}

static LadleKeys *
open_inputs (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  if ((self->first = ladle_reader_open (step, "step1", "keys_1/key", error)) == NULL
      || (self->second = ladle_reader_open (step, "step2", "keys_2/key", error)) == NULL)
    return NULL;
  return ladle_reader_compare_with (step, self->first, self->second, error);
}

static gboolean
run (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint keeps = ladle_settings_get_choice (ladle_step_get_settings (step), "join_type");
  LadleKeys *keys = open_inputs (step, error);
  gboolean ok = keys != NULL;

  self->values = ladle_step_new_array (step, LadleValue,
                                       ladle_step_get_output_fields (step)->n_fields);
  self->group = ladle_step_keep (step, g_ptr_array_new_with_free_func (g_free), g_ptr_array_unref);
  while (ok && (self->first->values != NULL || self->second->values != NULL))
    {
      const LadleValue *first = self->first->values;
      const LadleValue *second = self->second->values;
      int order = first == NULL ? 1 : -1;

      if (first != NULL && second != NULL
          && !ladle_keys_compare (keys, first, second, &order, error))
        return FALSE;
      if (order == 0)
        ok = join_groups (step, error);
      else if (order < 0)
        ok = (!(keeps & KEEPS_FIRST) || emit (step, first, NULL, error))
             && ladle_reader_next (self->first, error);
      else
        ok = (!(keeps & KEEPS_SECOND) || emit (step, NULL, second, error))
             && ladle_reader_next (self->second, error);
    }
  return ok;
}

const LadleDescriptor ladle_step_merge_join = {
  .id = "MergeJoin",
  .name = N_ ("Merge join"),
  .chinese_name = "记录集连接",
  .summary = N_ ("Joins two inputs that are sorted by their keys."),
  .category = LADLE_CATEGORY_JOINS,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT | LADLE_STEP_MIXES_LAYOUTS,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .init = init,
  .run = run,
};

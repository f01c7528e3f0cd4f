#include "kit/options.h"
#include "kit/rows/streams.h"
#include "steps/joins/sorted-reader.h"

#define KEYS "keys/key"
#define MOST_INPUTS 12

typedef struct
{
  LadleReader *reader;
  LadleKeys *against[MOST_INPUTS]; /* each input before it */
  GPtrArray *group;
  guint position; /* in the group */
} Input;

typedef struct
{
  Input inputs[MOST_INPUTS];
  guint n_inputs;
  LadleValue *values;
} State;

enum
{
  INNER,
  OUTER,
};

static const LadleChoice kinds[] = {
  { "INNER", N_ ("Inner"), INNER },
  { "FULL OUTER", N_ ("Full outer"), OUTER },
  { 0 },
};
static const LadleOption key_columns[] = {
  { ".", LADLE_OPTION_TEXT, N_ ("Fields, with commas between") }, { 0 }
};

static const LadleOption options[] = {
  { "join_type", LADLE_OPTION_CHOICE, N_ ("Kind of join"), .initial = "INNER", .choices = kinds },
  { "number_input", LADLE_OPTION_INTEGER, N_ ("Number of inputs"),
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_STRICT, .initial = "2", .missing = "2" },
  { "step0", LADLE_OPTION_INFO_STEP, N_ ("Input 1"), .flags = LADLE_OPTION_REQUIRED },
  { "step1", LADLE_OPTION_INFO_STEP, N_ ("Input 2"), .when = "number_input!=0|1" },
  { "step2", LADLE_OPTION_INFO_STEP, N_ ("Input 3"), .flags = LADLE_OPTION_OMITTED,
    .when = "number_input!=0|1|2" },
  { "step3", LADLE_OPTION_INFO_STEP, N_ ("Input 4"), .flags = LADLE_OPTION_OMITTED,
    .when = "number_input!=0|1|2|3" },
  { "step4", LADLE_OPTION_INFO_STEP, N_ ("Input 5"), .flags = LADLE_OPTION_OMITTED,
    .when = "number_input!=0|1|2|3|4" },
  { "step5", LADLE_OPTION_INFO_STEP, N_ ("Input 6"), .flags = LADLE_OPTION_OMITTED,
    .when = "number_input!=0|1|2|3|4|5" },
  { "step6", LADLE_OPTION_INFO_STEP, N_ ("Input 7"), .flags = LADLE_OPTION_OMITTED,
    .when = "number_input!=0|1|2|3|4|5|6" },
  { "step7", LADLE_OPTION_INFO_STEP, N_ ("Input 8"), .flags = LADLE_OPTION_OMITTED,
    .when = "number_input!=0|1|2|3|4|5|6|7" },
  { "step8", LADLE_OPTION_INFO_STEP, N_ ("Input 9"), .flags = LADLE_OPTION_OMITTED,
    .when = "number_input!=0|1|2|3|4|5|6|7|8" },
  { "step9", LADLE_OPTION_INFO_STEP, N_ ("Input 10"), .flags = LADLE_OPTION_OMITTED,
    .when = "number_input!=0|1|2|3|4|5|6|7|8|9" },
  { "step10", LADLE_OPTION_INFO_STEP, N_ ("Input 11"), .flags = LADLE_OPTION_OMITTED,
    .when = "number_input!=0|1|2|3|4|5|6|7|8|9|10" },
  { "step11", LADLE_OPTION_INFO_STEP, N_ ("Input 12"), .flags = LADLE_OPTION_OMITTED,
    .when = "number_input!=0|1|2|3|4|5|6|7|8|9|10|11" },
  { KEYS, LADLE_OPTION_TABLE, N_ ("The keys of each input"), .flags = LADLE_OPTION_REQUIRED,
    .columns = key_columns },
  { 0 },
};

static guint
count_inputs (const LadleSettings *settings)
{
  gint64 count = ladle_settings_get_integer (settings, "number_input", 0);

  return CLAMP (count, 0, MOST_INPUTS);
}

static const char *
get_source (const LadleSettings *settings, guint index)
{
  static const char *const keys[MOST_INPUTS] = { "step0", "step1", "step2",  "step3",
                                                 "step4", "step5", "step6",  "step7",
                                                 "step8", "step9", "step10", "step11" };

  return ladle_settings_get_string (settings, keys[index]);
}

/* An input whose hop is disabled is left out of the join. */
static gboolean
is_disabled (const LadleGraph *graph, const LadleNode *node, const char *source)
{
  const LadleNode *from = ladle_graph_find_node (graph, source);
  const LadleHop *hop = from != NULL ? ladle_node_find_hop_to (from, node) : NULL;

  return hop != NULL && !hop->enabled;
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_clear (fields);
  for (guint i = 0; i < count_inputs (context->settings); i++)
    {
      const char *source = get_source (context->settings, i);

      if (!is_disabled (context->graph, context->node, source))
        ladle_streams_derive_joined (
            fields, source != NULL ? g_hash_table_lookup (context->inputs, source) : NULL);
    }
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  if (ladle_settings_get_integer (context->settings, "number_input", 0) > MOST_INPUTS)
    ladle_check_report (problems, LADLE_PROBLEM_UNSUPPORTED, "number_input", -1,
                        _ ("MultiwayMergeJoin with more than %d inputs is unsupported"),
                        MOST_INPUTS);
}

static GArray *
find_keys (const LadleSettings *settings, guint index, const LadleSchema *fields, GError **error)
{
  const char *list = index < ladle_settings_get_n_rows (settings, KEYS)
                         ? ladle_settings_get_string (
                             ladle_settings_get_row (settings, KEYS, index), ".")
                         : NULL;
  g_auto (GStrv) names = g_strsplit (list != NULL ? list : ",", ",", -1);
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; !fields->open && names[i] != NULL; i++)
    if (!ladle_schema_require (fields, g_strstrip (names[i]),
                               &g_array_index (g_array_set_size (keys, i + 1), guint, i), error))
      return NULL;
  return g_steal_pointer (&keys);
}

static gboolean
open_input (LadleStep *step, guint index, GError **error)
{
  State *self = ladle_step_get_state (step);
  Input *input = &self->inputs[self->n_inputs];
  LadleInput *source = ladle_step_get_input_from (
      step, get_source (ladle_step_get_settings (step), index), error);

  if (source == NULL
      || (input->reader = ladle_reader_new (step, source,
                                            find_keys (ladle_step_get_settings (step), index,
                                                       ladle_input_get_fields (source), error),
                                            error))
             == NULL)
    return FALSE;
  input->group = ladle_step_keep (step, g_ptr_array_new_with_free_func (g_free), g_ptr_array_unref);
  for (guint i = 0; i < self->n_inputs; i++)
    if ((input->against[i] = ladle_reader_compare_with (step, self->inputs[i].reader, input->reader,
                                                        error))
        == NULL)
      return FALSE;
  self->n_inputs++;
  return TRUE;
}

/* Sets a bit for each input that is at the lowest key. */
static gboolean
find_lowest (State *self, guint *lowest, GError **error)
{
  *lowest = 0;
  for (guint i = 0; i < self->n_inputs; i++)
    {
      int model = g_bit_nth_lsf (*lowest, -1);
      int order = 1;

      if (self->inputs[i].reader->values == NULL)
        continue;
      if (model >= 0
          && !ladle_keys_compare (self->inputs[i].against[model],
                                  self->inputs[model].reader->values,
                                  self->inputs[i].reader->values, &order, error))
        return FALSE;
      if (order >= 0)
        *lowest = (order == 0 ? *lowest : 0) | 1U << i;
    }
  return TRUE;
}

/* Every combination, with the first input changing fastest. */
static gboolean
emit_groups (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint carried;

  do
    {
      LadleValue *value = self->values;

      for (const Input *input = self->inputs; input < self->inputs + self->n_inputs; input++)
        for (guint i = 0; i < input->reader->fields->n_fields; i++)
          *value++ = input->group->len > 0
                         ? ((LadleValue *) input->group->pdata[input->position])[i]
                         : LADLE_NULL;
      if (!ladle_step_emit_values (step, self->values, error))
        return FALSE;
      for (carried = 0; carried < self->n_inputs
                        && ++self->inputs[carried].position >= self->inputs[carried].group->len;
           carried++)
        self->inputs[carried].position = 0;
    }
  while (carried < self->n_inputs);
  return TRUE;
}

static gboolean
run (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  gboolean is_outer = ladle_settings_get_choice (ladle_step_get_settings (step), "join_type")
                      == OUTER;
  guint lowest;

  self->values = ladle_step_new_array (step, LadleValue,
                                       ladle_step_get_output_fields (step)->n_fields);
  for (guint i = 0; i < count_inputs (ladle_step_get_settings (step)); i++)
    if (!is_disabled (ladle_step_get_graph (step), ladle_step_get_node (step),
                      get_source (ladle_step_get_settings (step), i))
        && !open_input (step, i, error))
      return FALSE;
  while (find_lowest (self, &lowest, error))
    {
      if (lowest == 0)
        return TRUE;
      for (guint i = 0; i < self->n_inputs; i++)
        {
          g_ptr_array_set_size (self->inputs[i].group, 0);
          if ((lowest & 1U << i)
              && !ladle_reader_take_group (self->inputs[i].reader, self->inputs[i].group, error))
            return FALSE;
        }
      if ((is_outer || lowest == (1U << self->n_inputs) - 1) && !emit_groups (step, error))
        return FALSE;
    }
  return FALSE;
}

const LadleDescriptor ladle_step_multiway_merge_join = {
  .id = "MultiwayMergeJoin",
  .name = N_ ("Multiway merge join"),
  .chinese_name = "Multiway merge join",
  .summary = N_ ("Joins several inputs that are sorted by their keys."),
  .category = LADLE_CATEGORY_JOINS,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT | LADLE_STEP_MIXES_LAYOUTS,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .run = run,
};

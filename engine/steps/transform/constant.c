#include "steps/common/adding.h"
#include "steps/common/options.h"

#define TABLE "fields/field"

typedef struct
{
  LadleValue *values;
} State;

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"), .columns = ladle_constant_columns },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  guint first = fields->n_fields;

  ladle_constants_derive (ladle_settings_get_rows (context->settings, TABLE), fields);
  /* The symbols serve only to read the constant. */
  for (guint i = first; i < fields->n_fields; i++)
    fields->fields[i].format = (LadleFormat){ fields->fields[i].format.mask };
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  ladle_constants_check (context->settings, TABLE, problems);
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  const GPtrArray *rows = ladle_settings_get_rows (ladle_step_get_settings (step), TABLE);
  LadleValue *value = self->values = ladle_constants_parse (rows, ladle_step_get_arena (step),
                                                            error);

  /* Here, unlike elsewhere, YES and 1 are false. */
  for (guint i = 0; value != NULL && i < rows->len;
       value += ladle_settings_get_string (rows->pdata[i++], "name") != NULL)
    if (ladle_settings_get_value_type (rows->pdata[i], "type") == LADLE_VALUE_BOOLEAN
        && ladle_settings_get_string (rows->pdata[i], "name") != NULL
        && value->type == LADLE_VALUE_BOOLEAN)
      value->integer = ladle_choices_find (ladle_y_n,
                                           ladle_settings_get_string (rows->pdata[i], "nullif"))
                       == ladle_y_n;
  return self->values != NULL;
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);

  return ladle_step_add_constants (step, batch, self->values, error);
}

const LadleDescriptor ladle_step_constant = {
  .id = "Constant",
  .name = N_ ("Add constants"),
  .chinese_name = "增加常量",
  .summary = N_ ("Adds fields that have the same value in every row."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .init = init,
  .process_batch = process_batch,
};

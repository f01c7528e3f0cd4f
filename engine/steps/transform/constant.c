#include "kit/rows/adding.h"
#include "kit/rows/constants.h"

#define TABLE "fields/field"

typedef struct
{
  LadleValue *values;
} State;

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("Each is added to every row, after the fields that come in."),
    .columns = ladle_constant_columns },
  { 0 },
};

/* This step has its own rules: only Numbers and Dates have a mask, under which they are read
 * leniently, and only Y and TRUE are true. */
static gboolean
parse (const LadleSettings *row, LadleArena *arena, LadleValue *value, GError **error)
{
  LadleField field = ladle_settings_get_field (row);
  const char *text = ladle_settings_get_string (row, "nullif");

  if (ladle_settings_get_boolean (row, "set_empty_string"))
    {
      *value = field.type == LADLE_VALUE_STRING || field.type == LADLE_VALUE_NONE
                   ? ladle_value_string ("")
                   : LADLE_NULL;
      return TRUE;
    }
  if (field.type == LADLE_VALUE_NONE)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("The field “%s” has no type"), field.name);
  if (field.type == LADLE_VALUE_INTEGER || field.type == LADLE_VALUE_BIGNUMBER)
    field.format = (LadleFormat){ .mask = "0" };
  if (field.type == LADLE_VALUE_BOOLEAN && text != NULL)
    text = ladle_choices_find (ladle_y_n, text) == ladle_choices_find_value (ladle_y_n, TRUE) ? "Y"
                                                                                              : "N";
  field.format.lenient_number = field.type == LADLE_VALUE_NUMBER;
  field.format.lenient_date = TRUE;
  return ladle_value_parse (&field, text, arena, value, error);
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  const GPtrArray *rows = ladle_settings_get_rows (context->settings, TABLE);

  for (guint i = 0; i < rows->len; i++)
    {
      LadleField field = ladle_settings_get_field (rows->pdata[i]);

      /* The symbols serve only to read the constant. */
      field.format = (LadleFormat){ .mask = field.format.mask };
      field.type = field.type != LADLE_VALUE_NONE ? field.type : LADLE_VALUE_STRING;
      if (field.name != NULL)
        ladle_schema_add (fields, field);
    }
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  const GPtrArray *rows = ladle_settings_get_rows (context->settings, TABLE);
  g_autoptr (LadleArena) arena = ladle_arena_new ();

  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (GError) error = NULL;
      LadleValue value;

      if (ladle_settings_get_string (rows->pdata[i], "name") != NULL
          && !parse (rows->pdata[i], arena, &value, &error))
        ladle_check_report_error (problems, TABLE, (int) i, error);
    }
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const GPtrArray *rows = ladle_settings_get_rows (ladle_step_get_settings (step), TABLE);
  LadleValue *value = self->values = ladle_step_new_array (step, LadleValue, rows->len);

  for (guint i = 0; i < rows->len; i++)
    if (ladle_settings_get_string (rows->pdata[i], "name") != NULL
        && !parse (rows->pdata[i], ladle_step_get_arena (step), value++, error))
      return FALSE;
  return TRUE;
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

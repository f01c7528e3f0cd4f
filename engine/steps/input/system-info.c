#include "kit/options.h"
#include "kit/rows/adding.h"
#include "steps/input/system-facts.h"

#define TABLE "fields/field"

typedef struct
{
  LadleFactContext context;
  const LadleFact **facts;
  LadleValue *values;
  guint n_facts;
} State;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_REQUIRED },
  { "type", LADLE_OPTION_CHOICE, N_ ("Value"),
    N_ ("It sets the field’s type too. A fixed date is the same in all rows of a run."),
    .initial = "system date (variable)", .choices = ladle_fact_choices },
  { 0 },
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("They are added to each row. With no hop into the step, they make one row."),
    .columns = columns },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  const GPtrArray *rows = ladle_settings_get_rows (context->settings, TABLE);

  for (guint i = 0; i < rows->len; i++)
    {
      const LadleFact *fact = ladle_settings_find_choice (rows->pdata[i], "type")->data;
      LadleValueType type = fact->type;
      LadleField *field = ladle_schema_add (
          fields, ladle_field_make (ladle_settings_get_string (rows->pdata[i], "name"), type));

      if (type == LADLE_VALUE_INTEGER)
        {
          field->length = LADLE_INTEGER_LENGTH;
          field->precision = 0;
        }
    }
}

static gpointer
note_time (gpointer user_data, GError **error)
{
  return g_memdup2 (&(gint64){ g_get_real_time () / 1000 }, sizeof (gint64));
}

static gboolean
init (LadleStep *step, GError **error)
{
  static const LadleSharedType start_of_run = { note_time, NULL, g_free };
  State *self = ladle_step_get_state (step);

  self->context = (LadleFactContext){
    step, ladle_step_keep (step, ladle_zone_new (NULL), ladle_zone_free),
    *(gint64 *) ladle_step_share (step, &start_of_run, "", NULL, error)
  };
  return TRUE;
}

static void
get_values (LadleStep *step, LadleArena *arena, LadleValue *values)
{
  State *self = ladle_step_get_state (step);

  self->context.now = g_get_real_time () / 1000;
  for (guint i = 0; i < self->n_facts; i++)
    values[i] = self->facts[i]->type == LADLE_VALUE_STRING
                    ? self->values[i]
                    : self->facts[i]->get (&self->context, self->facts[i]->variant);
}

static gboolean
run (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->n_facts = ladle_settings_get_n_rows (ladle_step_get_settings (step), TABLE);
  self->facts = ladle_step_new_array (step, const LadleFact *, self->n_facts);
  self->values = ladle_step_new_array (step, LadleValue, self->n_facts);
  for (guint i = 0; i < self->n_facts; i++)
    {
      self->facts[i] = ladle_settings_find_choice (
                           ladle_settings_get_row (ladle_step_get_settings (step), TABLE, i),
                           "type")
                           ->data;
      if (self->facts[i]->type == LADLE_VALUE_STRING)
        self->values[i] = self->facts[i]->get (&self->context, self->facts[i]->variant);
    }
  return ladle_step_add_values (step, get_values, error);
}

const LadleDescriptor ladle_step_system_info = {
  .id = "SystemInfo",
  .name = N_ ("Get system info"),
  .chinese_name = "获取系统信息",
  .summary = N_ ("Adds dates around today, arguments, and facts about the run and the machine."),
  .category = LADLE_CATEGORY_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .init = init,
  .run = run,
};

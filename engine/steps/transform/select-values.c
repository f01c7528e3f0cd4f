#include "kit/options.h"
#include "kit/rows/row-faults.h"
#include "value/compare.h"

#define SELECTED "fields/field"
#define REMOVED "fields/remove"
#define CHANGED "fields/meta"
#define UNCHANGED (-2)

/* Where an output field comes from. */
typedef struct
{
  guint source;
  LadleField read_as;
  gboolean changed;
  LadleConverter *converter;
} Route;

typedef struct
{
  GArray *routes;
} State;

/* The three stages at work on a schema. A mistake is noted and skipped. */
typedef struct
{
  const LadleSettings *settings;
  LadleSchema *fields;
  GArray *routes;
  GError *mistake;
  const char *mistaken_table;
  guint mistaken_row;
} Plan;

static gboolean suggest_names (const LadleFieldsContext *context, LadleSettings *settings,
                               const LadleOption *table, GError **error);

#define SIZE_HELP N_ ("Empty or -2 keeps what the field has, and -1 clears it.")
#define RENAMED_HELP N_ ("If it is renamed under Select, give its new name.")

static const LadleChoice storages[] = {
  { "", "-", .is_fallback = TRUE },
  { "normal", N_ ("Parsed") },
  { "binary-string", N_ ("Lazy") },
  { "indexed", N_ ("Indexed"), .unsupported = TRUE },
  { 0 },
};

static const LadleOption selected_columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"),
    N_ ("A field to keep. List it twice, with a new name, to copy it."),
    .flags = LADLE_OPTION_REQUIRED },
  { "rename", LADLE_OPTION_NEW_FIELD, N_ ("Rename to"), LADLE_HELP_RENAME },
  { "length", LADLE_OPTION_LENGTH, N_ ("Length"), SIZE_HELP, .flags = LADLE_OPTION_RARE,
    .initial = "-2" },
  { "precision", LADLE_OPTION_PRECISION, N_ ("Precision"), SIZE_HELP, .flags = LADLE_OPTION_RARE,
    .initial = "-2" },
  { 0 },
};

static const LadleOption removed_columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), RENAMED_HELP, .flags = LADLE_OPTION_UNCHECKED },
  { 0 },
};

static const LadleOption changed_columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), RENAMED_HELP, .flags = LADLE_OPTION_UNCHECKED },
  { "rename", LADLE_OPTION_NEW_FIELD, N_ ("Rename to"), LADLE_HELP_RENAME },
  { "type", LADLE_OPTION_TYPE, N_ ("Type"),
    N_ ("The value is converted to it. “-” keeps the type."), .initial = "-" },
  { "conversion_mask", LADLE_OPTION_MASK, N_ ("Format"),
    N_ ("How text is read or written, such as yyyy-MM-dd. Empty keeps the field’s format.") },
  { "length", LADLE_OPTION_LENGTH, N_ ("Length"), SIZE_HELP, .initial = "-2" },
  { "precision", LADLE_OPTION_PRECISION, N_ ("Precision"), SIZE_HELP, .initial = "-2" },
  { "currency_symbol", LADLE_OPTION_CURRENCY, N_ ("Currency"), LADLE_HELP_CURRENCY,
    .flags = LADLE_OPTION_RARE },
  { "decimal_symbol", LADLE_OPTION_DECIMAL, N_ ("Decimal"), LADLE_HELP_DECIMAL,
    .flags = LADLE_OPTION_RARE },
  { "grouping_symbol", LADLE_OPTION_GROUPING, N_ ("Grouping"), LADLE_HELP_GROUPING,
    .flags = LADLE_OPTION_RARE },
  { "date_format_lenient", LADLE_OPTION_BOOLEAN, N_ ("Lenient dates"), LADLE_HELP_LENIENT_DATES,
    .flags = LADLE_OPTION_RARE, .choices = ladle_true_false },
  { "date_format_locale", LADLE_OPTION_LOCALE, N_ ("Date locale"), LADLE_HELP_DATE_LOCALE,
    .flags = LADLE_OPTION_RARE },
  { "date_format_timezone", LADLE_OPTION_TIME_ZONE, N_ ("Time zone"),
    N_ ("The zone in which a date is read or written as text. Empty is the run’s."),
    .flags = LADLE_OPTION_RARE },
  { "lenient_string_to_number", LADLE_OPTION_BOOLEAN, N_ ("Lenient numbers"),
    N_ ("Takes 12 from “12 kg”, where it would be an error."), .flags = LADLE_OPTION_RARE,
    .choices = ladle_true_false },
  { "encoding", LADLE_OPTION_ENCODING, N_ ("Encoding"),
    N_ ("The character set for turning a Binary into a String, or back."),
    .flags = LADLE_OPTION_RARE },
  { "storage_type", LADLE_OPTION_CHOICE, N_ ("Storage"),
    N_ ("Parsed ends lazy conversion here, so that bad text fails in this step."),
    .flags = LADLE_OPTION_RARE, .choices = storages },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_PAGE (NC_ ("tab", "Select")),
  { SELECTED, LADLE_OPTION_TABLE, N_ ("Fields to select"),
    N_ ("Only these go on, in this order. With none listed, all do."), .columns = selected_columns,
    .suggest = suggest_names },
  { "fields/select_unspecified", LADLE_OPTION_BOOLEAN, N_ ("Add the other fields, ordered by name"),
    N_ ("They follow the listed ones, and lose the order that they came in."),
    .flags = LADLE_OPTION_RARE },
  LADLE_PAGE (N_ ("Remove")),
  { REMOVED, LADLE_OPTION_TABLE, N_ ("Fields to remove"),
    N_ ("They are removed after selecting, and all the others go on."),
    .flags = LADLE_OPTION_OMITTED, .columns = removed_columns, .suggest = suggest_names },
  LADLE_PAGE (N_ ("Metadata")),
  { CHANGED, LADLE_OPTION_TABLE, N_ ("Fields to change"),
    N_ ("Their types and formats are changed last, after selecting and removing."),
    .flags = LADLE_OPTION_OMITTED, .columns = changed_columns, .suggest = suggest_names },
  { 0 },
};

/* Finds the field that a row names. Returns -1 after noting a mistake. */
static int
find_field (Plan *plan, const char *table, guint row)
{
  guint index;

  if (ladle_schema_require (
          plan->fields,
          ladle_settings_get_string (ladle_settings_get_row (plan->settings, table, row), "name"),
          &index, plan->mistake == NULL ? &plan->mistake : NULL))
    return (int) index;
  if (plan->mistaken_table == NULL)
    {
      plan->mistaken_table = table;
      plan->mistaken_row = row;
    }
  return -1;
}

static void
note_repeat (Plan *plan, const char *table, guint row, const char *name)
{
  if (plan->mistake != NULL)
    return;
  g_set_error (&plan->mistake, LADLE_ERROR, LADLE_ERROR_SETTINGS,
               _ ("The field “%s” is listed twice"), name);
  plan->mistaken_table = table;
  plan->mistaken_row = row;
}

static void
rename_and_resize (LadleField *field, const LadleSettings *row)
{
  const char *name = ladle_settings_get_string (row, "rename");
  gint64 length = ladle_settings_get_integer (row, "length", UNCHANGED);
  gint64 precision = ladle_settings_get_integer (row, "precision", UNCHANGED);

  if (name != NULL && g_strcmp0 (name, field->name) != 0)
    {
      field->name = g_intern_string (name);
      field->origin = NULL;
    }
  if (length != UNCHANGED)
    field->length = (int) length;
  if (precision != UNCHANGED)
    field->precision = (int) precision;
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer schema)
{
  const LadleField *fields = ((const LadleSchema *) schema)->fields;

  return ladle_value_compare (ladle_value_string (fields[*(const guint *) a].name),
                              ladle_value_string (fields[*(const guint *) b].name));
}

static void
select_fields (Plan *plan)
{
  GPtrArray *rows = ladle_settings_get_rows (plan->settings, SELECTED);
  g_autoptr (LadleSchema) selected = ladle_schema_new ();
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) others = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree gboolean *listed = g_new0 (gboolean, plan->fields->n_fields + 1);
  gboolean keeps_others = rows->len == 0
                          || ladle_settings_get_boolean (plan->settings,
                                                         "fields/select_unspecified");

  for (guint i = 0; i < rows->len; i++)
    {
      int index = find_field (plan, SELECTED, i);
      LadleField field = index >= 0
                             ? plan->fields->fields[index]
                             : ladle_field_make (ladle_settings_get_string (rows->pdata[i], "name"),
                                                 LADLE_VALUE_STRING);

      if (index < 0 && !plan->fields->open)
        continue;
      listed[index >= 0 ? (guint) index : plan->fields->n_fields] = TRUE;
      rename_and_resize (&field, rows->pdata[i]);
      if (!g_hash_table_add (names, (gpointer) field.name))
        note_repeat (plan, SELECTED, i, field.name);
      ladle_schema_add (selected, field);
      g_array_append_vals (plan->routes, &(Route){ .source = index }, 1);
    }
  for (guint i = 0; keeps_others && i < plan->fields->n_fields; i++)
    if (!listed[i])
      g_array_append_val (others, i);
  if (rows->len > 0)
    g_array_sort_with_data (others, compare_names, plan->fields);
  for (guint i = 0; i < others->len; i++)
    {
      ladle_schema_add (selected, plan->fields->fields[g_array_index (others, guint, i)]);
      g_array_append_vals (plan->routes, &(Route){ .source = g_array_index (others, guint, i) }, 1);
    }

  /* Types that are not known yet must not be compared with others. */
  selected->open = plan->fields->open;
  ladle_schema_clear (plan->fields);
  ladle_schema_add_all (plan->fields, selected);
  plan->fields->open = selected->open;
}

static void
remove_fields (Plan *plan)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (plan->settings, REMOVED); i++)
    {
      int index = find_field (plan, REMOVED, i);

      if (index >= 0)
        {
          ladle_schema_remove (plan->fields, index);
          g_array_remove_index (plan->routes, index);
        }
    }
}

static void
override (const char **property, const LadleSettings *row, const char *key)
{
  if (ladle_settings_get_string (row, key) != NULL)
    *property = g_intern_string (ladle_settings_get_string (row, key));
}

static void
change_format (LadleFormat *format, const LadleSettings *row)
{
  override (&format->mask, row, "conversion_mask");
  override (&format->encoding, row, "encoding");
  override (&format->decimal, row, "decimal_symbol");
  override (&format->grouping, row, "grouping_symbol");
  override (&format->currency, row, "currency_symbol");
  format->locale = g_intern_string (ladle_settings_get_string (row, "date_format_locale"));
  format->zone = g_intern_string (ladle_settings_get_string (row, "date_format_timezone"));
  format->lenient_date = ladle_settings_get_boolean (row, "date_format_lenient");
  format->lenient_number = ladle_settings_get_boolean (row, "lenient_string_to_number");
}

static void
change_field (LadleField *field, Route *route, const LadleSettings *row, gboolean resets_format)
{
  LadleValueType type = ladle_settings_get_value_type (row, "type");

  change_format (&field->format, row);
  route->read_as = *field;
  route->changed = TRUE;
  if (type != LADLE_VALUE_NONE && type != field->type)
    {
      if (resets_format)
        {
          *field = ladle_field_make (field->name, type);
          change_format (&field->format, row);
        }
      ladle_field_change_type (field, type);
    }
  if (ladle_names_equal (ladle_settings_get_string (row, "storage_type"), "normal"))
    field->lazy = FALSE;
  rename_and_resize (field, row);
}

static void
change_fields (Plan *plan, LadleVariables *variables)
{
  gboolean resets_format = ladle_variables_get_boolean (
      variables, "KETTLE_COMPATIBILITY_SELECT_VALUES_TYPE_CHANGE_USES_TYPE_DEFAULTS");
  g_autoptr (LadleSchema) changed = ladle_schema_copy (plan->fields);

  for (guint i = 0; i < ladle_settings_get_n_rows (plan->settings, CHANGED); i++)
    {
      int index = find_field (plan, CHANGED, i);

      if (index >= 0 && g_array_index (plan->routes, Route, index).changed)
        note_repeat (plan, CHANGED, i, plan->fields->fields[index].name);
      else if (index >= 0)
        {
          change_field (&changed->fields[index], &g_array_index (plan->routes, Route, index),
                        ladle_settings_get_row (plan->settings, CHANGED, i), resets_format);
          ladle_schema_make_name_unique (changed, index);
        }
    }
  ladle_schema_clear (plan->fields);
  ladle_schema_add_all (plan->fields, changed);
  plan->fields->open = changed->open;
}

static void
clear_route (gpointer route)
{
  g_clear_pointer (&((Route *) route)->converter, ladle_converter_free);
}

static void
clear_plan (Plan *plan)
{
  g_clear_pointer (&plan->routes, g_array_unref);
  g_clear_error (&plan->mistake);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plan, clear_plan)

/* Applies the stages before the table @until to @fields, or for NULL all three. */
static Plan
make_plan (const LadleSettings *settings, LadleVariables *variables, LadleSchema *fields,
           const char *until)
{
  Plan plan = { .settings = settings,
                .fields = fields,
                .routes = g_array_new (FALSE, FALSE, sizeof (Route)) };

  g_array_set_clear_func (plan.routes, clear_route);
  if (g_strcmp0 (until, SELECTED) == 0)
    return plan;
  select_fields (&plan);
  if (g_strcmp0 (until, REMOVED) != 0)
    remove_fields (&plan);
  if (until == NULL)
    change_fields (&plan, variables);
  return plan;
}

static gboolean
suggest_names (const LadleFieldsContext *context, LadleSettings *settings, const LadleOption *table,
               GError **error)
{
  g_autoptr (LadleSchema) fields = ladle_schema_copy (context->input);
  G_GNUC_UNUSED g_auto (Plan)
      plan = make_plan (context->settings, context->variables, fields, table->path);
  LadleFieldsContext stage = *context;

  for (guint i = 0; i < fields->n_fields; i++)
    fields->fields[i] = (LadleField){ .name = fields->fields[i].name,
                                      .length = -1,
                                      .precision = -1 };
  stage.input = fields;
  return ladle_suggest_input_fields (&stage, settings, table, error);
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  G_GNUC_UNUSED g_auto (Plan)
      plan = make_plan (context->settings, context->variables, fields, NULL);
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  g_autoptr (LadleSchema) fields = ladle_schema_copy (context->input);
  g_auto (Plan) plan = make_plan (context->settings, context->variables, fields, NULL);

  if (plan.mistake != NULL && !context->input->open && g_hash_table_size (context->inputs) > 0
      && (strcmp (plan.mistaken_table, SELECTED) != 0
          || ladle_schema_find (
                 context->input,
                 ladle_settings_get_string (
                     ladle_settings_get_row (context->settings, SELECTED, plan.mistaken_row),
                     "name"))
                 >= 0))
    ladle_check_report (problems, LADLE_PROBLEM_ERROR, plan.mistaken_table, (int) plan.mistaken_row,
                        "%s", plan.mistake->message);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleSchema) fields = ladle_schema_copy (ladle_step_get_input_fields (step));
  g_auto (Plan) plan = make_plan (ladle_step_get_settings (step), ladle_step_get_variables (step),
                                  fields, NULL);

  if (plan.mistake != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&plan.mistake));
      return FALSE;
    }
  self->routes = g_steal_pointer (&plan.routes);
  for (guint i = 0; i < self->routes->len; i++)
    {
      Route *route = &g_array_index (self->routes, Route, i);

      if (!route->changed)
        continue;
      if (route->read_as.type != fields->fields[i].type)
        route->converter = ladle_converter_new (&route->read_as, fields->fields[i].type);
      else if (route->read_as.lazy != fields->fields[i].lazy)
        route->converter = ladle_converter_new_reader (&route->read_as);
    }
  return TRUE;
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch) output = ladle_batch_derive (batch, ladle_step_get_output_fields (step));
  g_auto (LadleFaults) faults = { batch->n_rows };

  for (guint i = 0; i < self->routes->len; i++)
    {
      const Route *route = &g_array_index (self->routes, Route, i);
      LadleColumn *source = batch->columns[route->source];

      output->columns[i] = route->converter != NULL ? ladle_faults_convert (
                               &faults, source, route->converter, output->schema->fields[i].name)
                                                    : ladle_column_ref (source);
    }
  /* Kettle stops at a row's first fault. */
  for (guint row = 0; faults.rows != NULL && row < batch->n_rows; row++)
    faults.rows[row].n_errors = MIN (faults.rows[row].n_errors, 1);
  return ladle_step_emit_sound (step, output, batch, &faults, error);
}

static void
clear (gpointer state)
{
  State *self = state;

  g_clear_pointer (&self->routes, g_array_unref);
}

const LadleDescriptor ladle_step_select_values = {
  .id = "SelectValues",
  .name = N_ ("Select values"),
  .chinese_name = "字段选择",
  .summary = N_ ("Chooses, renames, removes and converts fields."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_batch = process_batch,
  .clear = clear,
  .error_code = "SELECT001",
};

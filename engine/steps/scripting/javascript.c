#include "kit/databases/connect.h"
#include "kit/options.h"
#include "script/host.h"
#include "script/transformer.h"

#define TABS "jsScripts/jsScript"
#define FIELDS "fields/field"

static const LadleChoice tab_kinds[] = {
  { "0", N_ ("For each row"), LADLE_TAB_TRANSFORM },
  { "1", N_ ("At the start"), LADLE_TAB_START },
  { "2", N_ ("At the end"), LADLE_TAB_END },
  { "-1", N_ ("When another loads it"), LADLE_TAB_PLAIN },
  { 0 },
};

static const LadleOption tab_columns[] = {
  { "jsScript_script", LADLE_OPTION_SCRIPT, N_ ("Script"),
    N_ ("Fields are variables of the same name. To send one on, list it under Fields.") },
  { "jsScript_name", LADLE_OPTION_TEXT, N_ ("Script name"),
    N_ ("What LoadScriptFromTab() calls it."), .initial = "Script 1" },
  { "jsScript_type", LADLE_OPTION_CHOICE, N_ ("Runs"),
    N_ ("If no row comes, the scripts for the start and the end do not run either."),
    .flags = LADLE_OPTION_BESIDE | LADLE_OPTION_REQUIRED | LADLE_OPTION_STRICT,
    .choices = tab_kinds, .initial = "0", .missing = "0" },
  { 0 },
};

static const LadleOption field_columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Variable"),
    N_ ("The script’s variable. It keeps its value from the row before unless it is set."),
    .flags = LADLE_OPTION_MAIN },
  { "rename", LADLE_OPTION_NEW_FIELD, N_ ("Rename to"), LADLE_HELP_RENAME },
  LADLE_TYPE_COLUMN ("type"),
  LADLE_SIZE_COLUMNS ("length", "precision"),
  { "replace", LADLE_OPTION_BOOLEAN, N_ ("Replace value"),
    N_ ("The value goes into the incoming field of that name, and no field is added.") },
  { 0 },
};

/* Adds the variables that the transform script declares at the start of a line. */
static gboolean
suggest (const LadleFieldsContext *context, LadleSettings *settings, const LadleOption *table,
         GError **error)
{
  g_autoptr (GRegex) declaration = g_regex_new ("^var\\s+([\\w$]+)", G_REGEX_MULTILINE, 0, NULL);

  for (guint i = 0; i < ladle_settings_get_n_rows (settings, TABS); i++)
    {
      const LadleSettings *tab = ladle_settings_get_row (settings, TABS, i);
      g_autoptr (GMatchInfo) match = NULL;

      if (ladle_settings_get_choice (tab, "jsScript_type") != LADLE_TAB_TRANSFORM
          || ladle_settings_get_string (tab, "jsScript_script") == NULL)
        continue;
      for (g_regex_match (declaration, ladle_settings_get_string (tab, "jsScript_script"), 0,
                          &match);
           g_match_info_matches (match); g_match_info_next (match, NULL))
        {
          g_autofree char *name = g_match_info_fetch (match, 1);

          if (!ladle_settings_lists (settings, FIELDS, "name", name))
            ladle_settings_set_string (ladle_settings_insert_row (settings, FIELDS, -1), "name",
                                       name);
        }
    }
  return TRUE;
}

static const LadleOption options[] = {
  LADLE_PAGE (N_ ("Script")),
  /* The oldest files have this in place of the table. */
  { "script", LADLE_OPTION_SCRIPT, N_ ("Script"),
    N_ ("Fields are variables of the same name. To send one on, list it under Fields."),
    .flags = LADLE_OPTION_OMITTED, .when = "script" },
  { TABS, LADLE_OPTION_TABLE, N_ ("Scripts"),
    N_ ("They share their variables. Most steps need only one, which runs for each row."),
    .flags = LADLE_OPTION_STARTS_WITH_ROW, .columns = tab_columns, .when = "!script" },
  { "compatible", LADLE_OPTION_BOOLEAN, N_ ("Compatibility mode"),
    N_ ("Fields are objects with methods such as getString()."), .flags = LADLE_OPTION_RARE,
    .missing = "Y" },
  LADLE_PAGE (N_ ("Fields")),
  { FIELDS, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("Only the variables that are listed here leave the script."), .columns = field_columns,
    .suggest = suggest },
  LADLE_KEPT ("optimizationLevel", "9"),
  { 0 },
};

/* The field that a row replaces, or -1. */
static int
find_replaced (const LadleSettings *row, const LadleSchema *fields)
{
  int index = ladle_schema_find (fields, ladle_settings_get_string (row, "name"));

  return index >= 0 ? index : ladle_schema_find (fields, ladle_settings_get_string (row, "rename"));
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, FIELDS); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (context->settings, FIELDS, i);
      LadleField given = ladle_settings_get_field (row);
      int replaced = find_replaced (row, context->input);
      LadleField *field;

      if (given.name == NULL || (ladle_settings_get_boolean (row, "replace") && replaced < 0))
        continue;
      if (ladle_settings_get_boolean (row, "replace"))
        {
          field = &fields->fields[replaced];
          ladle_field_change_type (field, given.type);
          field->origin = NULL;
        }
      else
        field = ladle_schema_add (
            fields, ladle_field_make (ladle_settings_get_string (row, "rename") != NULL
                                          ? ladle_settings_get_string (row, "rename")
                                          : given.name,
                                      given.type));
      field->length = given.length;
      field->precision = given.precision;
    }
}

static GArray *
list_tabs (const LadleSettings *settings)
{
  GArray *tabs = g_array_new (FALSE, FALSE, sizeof (LadleScriptTab));

  if (ladle_settings_get_string (settings, "script") != NULL)
    return g_array_append_vals (tabs,
                                &(LadleScriptTab){ LADLE_TAB_TRANSFORM, "Script",
                                                   ladle_settings_get_string (settings, "script") },
                                1);
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, TABS); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (settings, TABS, i);

      g_array_append_vals (tabs,
                           &(LadleScriptTab){ ladle_settings_get_choice (row, "jsScript_type"),
                                              ladle_settings_get_string (row, "jsScript_name"),
                                              ladle_settings_get_string (row, "jsScript_script") },
                           1);
    }
  return tabs;
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  g_autoptr (GArray) tabs = list_tabs (context->settings);

  for (guint i = 0; i < tabs->len; i++)
    ladle_script_check (g_array_index (tabs, LadleScriptTab, i).source, problems, TABS, (int) i);
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, FIELDS); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (context->settings, FIELDS, i);

      if (ladle_settings_get_boolean (row, "replace")
          && ladle_settings_get_string (row, "name") != NULL && !context->input->open
          && find_replaced (row, context->input) < 0)
        ladle_check_report (problems, LADLE_PROBLEM_ERROR, FIELDS, (int) i,
                            _ ("The field “%s” is not in the input"),
                            ladle_settings_get_string (row, "name"));
    }
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  GArray **results = ladle_step_get_state (step);
  guint next = ladle_step_get_input_fields (step)->n_fields;

  *results = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (LadleScriptResult)),
                              g_array_unref);
  for (guint i = 0; i < ladle_settings_get_n_rows (ladle_step_get_settings (step), FIELDS); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (ladle_step_get_settings (step), FIELDS, i);
      LadleScriptResult result = { ladle_settings_get_string (row, "name"),
                                   (guint) find_replaced (row,
                                                          ladle_step_get_input_fields (step)) };

      if (result.variable == NULL)
        continue;
      if (!ladle_settings_get_boolean (row, "replace"))
        result.field = next++;
      else if (result.field == G_MAXUINT)
        return ladle_schema_require (ladle_step_get_input_fields (step), result.variable,
                                     &result.field, error);
      g_array_append_val (*results, result);
    }
  return TRUE;
}

static gboolean
run (LadleStep *step, GError **error)
{
  g_autoptr (GArray) tabs = list_tabs (ladle_step_get_settings (step));

  return ladle_step_run_scripts (
      step,
      &(LadleScriptPlan){ tabs, *(GArray **) ladle_step_get_state (step),
                          ladle_settings_get_boolean (ladle_step_get_settings (step), "compatible"),
                          ladle_step_connect_briefly },
      error);
}

const LadleDescriptor ladle_step_javascript = {
  .id = "ScriptValueMod",
  .aliases = "ScriptValue",
  .name = N_ ("JavaScript"),
  .chinese_name = "JavaScript代码",
  .summary = N_ ("Runs JavaScript on each row."),
  .category = LADLE_CATEGORY_SCRIPTING,
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (GArray *),
  .prepare = prepare,
  .run = run,
  .error_code = "SCR-001",
};

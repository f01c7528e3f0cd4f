/* Warnings of settings that work in Ladle, and on which a step of Kettle's fails. */

#include "model/check-private.h"

/* A column of a step's table, in the rows for which `when` holds. */
typedef struct
{
  const char *step;
  const char *table;
  const char *column;
  const char *when; /* as that of an option */
} Cells;

#define CALCULATIONS_OF_TWO \
  "ADD|ADD3|SUBTRACT|MULTIPLY|DIVIDE|NVL|PERCENT_1|PERCENT_2|PERCENT_3|COMBINATION_1|" \
  "COMBINATION_2|ROUND_2|ROUND_STD_2|ROUND_CUSTOM_1|ROUND_CUSTOM_2|ADD_DAYS|ADD_MONTHS|ADD_HOURS|" \
  "ADD_MINUTES|ADD_SECONDS|ADD_TIME_TO_DATE|DATE_DIFF|DATE_DIFF_HR|DATE_DIFF_MN|DATE_DIFF_SEC|" \
  "DATE_DIFF_MSEC|DATE_WORKING_DIFF"
#define CALCULATIONS_OF_ONE \
  "ABS|CEIL|FLOOR|SQUARE|SQUARE_ROOT|ROUND_1|ROUND_STD_1|YEAR_OF_DATE|YEAR_OF_DATE_ISO8601|" \
  "QUARTER_OF_DATE|MONTH_OF_DATE|WEEK_OF_YEAR|WEEK_OF_YEAR_ISO8601|DAY_OF_YEAR|DAY_OF_MONTH|" \
  "DAY_OF_WEEK|HOUR_OF_DAY|MINUTE_OF_HOUR|SECOND_OF_MINUTE|REMOVE_TIME_FROM_DATE|" \
  "BYTE_TO_HEX_ENCODE|CHAR_TO_HEX_ENCODE|HEX_TO_BYTE_DECODE|HEX_TO_CHAR_DECODE"

/* Kettle fails with a class cast where these name a lazy field. */
static const Cells lazy_hazards[] = {
  { "Calculator", "calculation", "field_a",
    "field_name&calc_type=" CALCULATIONS_OF_ONE "|" CALCULATIONS_OF_TWO },
  { "Calculator", "calculation", "field_b", "field_name&calc_type=" CALCULATIONS_OF_TWO },
  { "Formula", "formula", "replace_field", NULL },
  { "MemoryGroupBy", "fields/field", "subject", "type=MIN|MAX|FIRST" },
  { "NullIf", "fields/field", "name", "value" },
  { "ScriptValueMod", "fields/field", "name", "replace&!rename" },
  { "ScriptValueMod", "fields/field", "rename", "replace" },
};

static const Cells formulas = { "Formula", "formula", "formula_string", NULL };

/* Texts and the names of fields are passed over. */
#define FORMULA_GAPS \
  "(?:\"[^\"]*\"|\\[[^\\]]*\\])(*SKIP)(*F)|\\b(ROUND|TAN)\\s*\\(|(?:^|[(;*/=<>&^])\\s*([-+]\\()"

typedef void (*CellFunc) (LadleCheck *self, const LadleFieldsContext *context, const char *table,
                          int row, const char *text);

static void
visit_cells (LadleCheck *self, const LadleFieldsContext *context, const Cells *cells, CellFunc func)
{
  const LadleOption condition = { .when = cells->when };
  const GPtrArray *rows;

  if (!g_str_equal (context->node->descriptor->id, cells->step)
      || !ladle_settings_declares (context->settings, cells->table))
    return;
  rows = ladle_settings_get_rows (context->settings, cells->table);
  for (guint i = 0; i < rows->len; i++)
    {
      const char *text = ladle_settings_get_string (rows->pdata[i], cells->column);

      if (text != NULL && ladle_settings_applies (rows->pdata[i], &condition))
        func (self, context, cells->table, (int) i, text);
    }
}

static void
check_laziness (LadleCheck *self, const LadleFieldsContext *context, const char *table, int row,
                const char *name)
{
  int index = ladle_schema_find (context->input, name);

  if (index >= 0 && context->input->fields[index].lazy)
    ladle_check_report (
        self, LADLE_PROBLEM_WARNING, table, row,
        _ ("Kettle fails on “%s” here unless lazy conversion is off in the step that reads it"),
        name);
}

static void
check_formula (LadleCheck *self, const LadleFieldsContext *context, const char *table, int row,
               const char *formula)
{
  g_autoptr (GRegex) gaps = g_regex_new (FORMULA_GAPS, G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *gap = NULL;

  if (!g_regex_match (gaps, formula, 0, &match))
    return;
  gap = g_match_info_fetch (match, g_match_info_get_match_count (match) - 1);
  ladle_check_report (self, LADLE_PROBLEM_WARNING, table, row, _ ("Kettle’s formulas lack “%s”"),
                      gap);
}

static gboolean
has_timestamp_constant (const LadleElement *condition)
{
  g_autoptr (GPtrArray) parts = ladle_element_find_all (condition, "conditions/condition");

  for (guint i = 0; i < parts->len; i++)
    if (has_timestamp_constant (parts->pdata[i]))
      return TRUE;
  return ladle_names_equal (ladle_element_get_text (condition, "value/type"), "Timestamp")
         && ladle_element_get_text (condition, "value/text") != NULL;
}

/* Load file content shares this option with the other readers of files, but only in Ladle. */
static void
check_size_field (LadleCheck *self, const LadleFieldsContext *context)
{
  static const char key[] = "sizeFieldName";

  if (g_str_equal (context->node->descriptor->id, "LoadFileInput")
      && ladle_element_get_text (context->node->element, key) != NULL)
    ladle_check_report (self, LADLE_PROBLEM_WARNING, key, -1, _ ("Kettle ignores “%s”"),
                        _ (ladle_options_find (context->node->descriptor->options, key)->label));
}

void
ladle_check_step_for_kettle (LadleCheck *self, const LadleFieldsContext *context)
{
  const LadleOption *condition = ladle_options_find_kind (context->node->descriptor->options,
                                                          LADLE_OPTION_CONDITION);

  for (guint i = 0; i < G_N_ELEMENTS (lazy_hazards); i++)
    visit_cells (self, context, &lazy_hazards[i], check_laziness);
  visit_cells (self, context, &formulas, check_formula);
  check_size_field (self, context);
  if (condition != NULL
      && has_timestamp_constant (ladle_settings_get_element (context->settings, condition->path)))
    ladle_check_report (self, LADLE_PROBLEM_WARNING, condition->path, -1, "%s",
                        _ ("Kettle takes a Timestamp constant for null. Make it a Date"));
}

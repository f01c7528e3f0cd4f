#include "kit/rows/parts.h"
#include "value/regex.h"
#include "value/text.h"

#define TABLE "fields/field"

typedef struct
{
  LadlePart part;
  int field; /* in the output, or -1 for a group that is not wanted */
} Group;

typedef struct
{
  GRegex *regex;
  gboolean is_canonical;
  guint subject;
  int result;
  Group *groups;
  guint n_groups;
} State;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD },
  LADLE_PART_COLUMNS,
  { 0 },
};

static const LadleOption options[] = {
  { "matcher", LADLE_OPTION_FIELD, N_ ("Field to test"),
    N_ ("Its value is tested as text. Null never matches."), .flags = LADLE_OPTION_REQUIRED },
  { "resultfieldname", LADLE_OPTION_NEW_FIELD, N_ ("Result field"),
    N_ ("Names a Boolean that is true where the value matches."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .initial = "result" },
  { "script", LADLE_OPTION_LONG_TEXT, N_ ("Regular expression"),
    N_ ("It must match all of the value."), .flags = LADLE_OPTION_REQUIRED },
  { "caseinsensitive", LADLE_OPTION_BOOLEAN, N_ ("Ignore case"),
    N_ ("Takes “a” and “A” for the same value.") },
  { "allowcapturegroups", LADLE_OPTION_BOOLEAN, N_ ("Put the groups into fields"),
    N_ ("What each pair of brackets matches becomes a field.") },
  { TABLE, LADLE_OPTION_TABLE, N_ ("A field for each group"),
    N_ ("In the order of the opening brackets. There must be as many."),
    .when = "allowcapturegroups", .columns = columns },
  { "replacefields", LADLE_OPTION_BOOLEAN, N_ ("Replace fields that have the same names"),
    N_ ("Otherwise a name that is taken gets _1 added."), .flags = LADLE_OPTION_RARE,
    .initial = "Y" },
  { "usevar", LADLE_OPTION_BOOLEAN, N_ ("Substitute variables in the expression"),
    LADLE_HELP_OWN_VARIABLES, .flags = LADLE_OPTION_RARE },
  { "unicode", LADLE_OPTION_BOOLEAN, N_ ("Ignore the case of all letters, not only A to Z"),
    N_ ("The same as (?u) in the expression."), .flags = LADLE_OPTION_RARE,
    .when = "caseinsensitive" },
  { "dotall", LADLE_OPTION_BOOLEAN, N_ ("A dot matches line breaks"),
    N_ ("The same as (?s) in the expression."), .flags = LADLE_OPTION_RARE },
  { "multiline", LADLE_OPTION_BOOLEAN, N_ ("^ and $ match at each line"),
    N_ ("The same as (?m) in the expression."), .flags = LADLE_OPTION_RARE },
  { "comment", LADLE_OPTION_BOOLEAN, N_ ("Allow spaces and comments"),
    N_ ("The same as (?x) in the expression."), .flags = LADLE_OPTION_RARE },
  { "unix", LADLE_OPTION_BOOLEAN, N_ ("Only a line feed ends a line"),
    N_ ("The same as (?d) in the expression."), .flags = LADLE_OPTION_RARE },
  { "canoneq", LADLE_OPTION_BOOLEAN, N_ ("Composed and decomposed letters match alike"),
    N_ ("“é” then also matches an “e” with an accent after it."), .flags = LADLE_OPTION_RARE },
  { 0 },
};

/* Returns where the field went, or -1 if it has no name. */
static int
place_field (const LadleSettings *settings, LadleSchema *fields, LadleField field)
{
  int index = ladle_settings_get_boolean (settings, "replacefields")
                  ? ladle_schema_find (fields, field.name)
                  : -1;

  if (field.name == NULL)
    return -1;
  if (index < 0)
    {
      ladle_schema_add (fields, field);
      return (int) fields->n_fields - 1;
    }
  field.name = fields->fields[index].name;
  fields->fields[index] = field;
  return index;
}

static guint
count_groups (const LadleSettings *settings)
{
  return ladle_settings_get_boolean (settings, "allowcapturegroups")
             ? ladle_settings_get_n_rows (settings, TABLE)
             : 0;
}

/* @self, which may be NULL, gets the places. */
static void
place_fields (const LadleSettings *settings, LadleSchema *fields, State *self)
{
  int index = place_field (
      settings, fields,
      ladle_field_make (ladle_settings_get_string (settings, "resultfieldname"),
                        LADLE_VALUE_BOOLEAN));

  if (self != NULL)
    self->result = index;
  for (guint i = 0; i < count_groups (settings); i++)
    {
      index = place_field (settings, fields,
                           ladle_part_get_field (ladle_settings_get_row (settings, TABLE, i)));
      if (self != NULL)
        self->groups[i].field = index;
    }
}

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  place_fields (context->settings, fields, NULL);
}

static GRegex *
compile (const LadleSettings *settings, LadleVariables *variables, GError **error)
{
  g_autofree char *body = ladle_settings_get_boolean (settings, "usevar")
                              ? ladle_variables_expand (
                                  variables, ladle_settings_get_string (settings, "script"))
                              : g_strdup (ladle_settings_get_string (settings, "script"));
  g_autofree char *pattern = g_strconcat (
      ladle_settings_get_boolean (settings, "caseinsensitive") ? "(?i)" : "",
      ladle_settings_get_boolean (settings, "comment") ? "(?x)" : "",
      ladle_settings_get_boolean (settings, "dotall") ? "(?s)" : "",
      ladle_settings_get_boolean (settings, "multiline") ? "(?m)" : "",
      ladle_settings_get_boolean (settings, "unicode") ? "(?u)" : "",
      ladle_settings_get_boolean (settings, "unix") ? "(?d)" : "", body, NULL);
  g_autofree char *composed = ladle_settings_get_boolean (settings, "canoneq")
                                  ? g_utf8_normalize (pattern, -1, G_NORMALIZE_NFC)
                                  : NULL;

  return ladle_regex_new (composed != NULL ? composed : pattern, TRUE, error);
}

static gboolean
check_groups (const LadleSettings *settings, const GRegex *regex, GError **error)
{
  return !ladle_settings_get_boolean (settings, "allowcapturegroups")
         || (guint) g_regex_get_capture_count (regex) == count_groups (settings)
         || ladle_fail (error, LADLE_ERROR_VALUE,
                        _ ("The expression has %d groups, but %u fields are listed"),
                        g_regex_get_capture_count (regex), count_groups (settings));
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GRegex) regex = compile (context->settings, context->variables, &error);

  if (regex == NULL || !check_groups (context->settings, regex, &error))
    ladle_check_report_error (problems, "script", -1, error);
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->is_canonical = ladle_settings_get_boolean (ladle_step_get_settings (step), "canoneq");
  return (self->regex = ladle_step_keep (
              step,
              compile (ladle_step_get_settings (step), ladle_step_get_variables (step), error),
              g_regex_unref))
         != NULL;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleSchema) fields = ladle_schema_copy (ladle_step_get_input_fields (step));

  self->n_groups = count_groups (ladle_step_get_settings (step));
  self->groups = ladle_step_new_array (step, Group, self->n_groups);
  for (guint i = 0; i < self->n_groups; i++)
    self->groups[i].part = ladle_part_make (
        step, ladle_settings_get_row (ladle_step_get_settings (step), TABLE, i));
  place_fields (ladle_step_get_settings (step), fields, self);
  if (self->result < 0
      && !ladle_settings_get_boolean (ladle_step_get_settings (step), "allowcapturegroups"))
    return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("“%s” is not set"), _ ("Result field"));
  return ladle_step_find_field (step, "matcher", &self->subject, error)
         && check_groups (ladle_step_get_settings (step), self->regex, error);
}

/* A field that is replaced keeps its value where its group has none. */
static gboolean
set_group (LadleStep *step, const Group *group, LadleRow *row, LadleValue text,
           gboolean has_subject, GError **error)
{
  gboolean is_replaced = (guint) group->field < ladle_step_get_input_fields (step)->n_fields;
  LadleValue value = LADLE_NULL;

  if (ladle_value_is_null (text) && is_replaced
      && !ladle_row_get_as (row, group->field, LADLE_VALUE_STRING, &text, error))
    return FALSE;
  if ((has_subject || !ladle_value_is_null (text))
      && !ladle_part_parse (&group->part, text, ladle_row_get_scratch (row), &value, error))
    return FALSE;
  ladle_row_set (row, group->field, value);
  return TRUE;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (GMatchInfo) match = NULL;
  gboolean has_subject = !ladle_field_is_null (
      &ladle_step_get_input_fields (step)->fields[self->subject],
      ladle_row_peek (row, self->subject));
  gboolean matches = FALSE;
  LadleValue text = LADLE_NULL;

  if (has_subject && !ladle_row_get_as (row, self->subject, LADLE_VALUE_STRING, &text, error))
    return FALSE;
  if (self->is_canonical && text.length > 0)
    text = ladle_text_take (g_utf8_normalize (text.bytes, text.length, G_NORMALIZE_NFC),
                            ladle_row_get_scratch (row));
  if (has_subject && !ladle_regex_match (self->regex, text, 0, &matches, &match, error))
    return FALSE;
  for (guint i = 0; i < self->n_groups; i++)
    if (self->groups[i].field >= 0
        && !set_group (step, &self->groups[i], row,
                       matches ? ladle_regex_get_group (match, (int) i + 1) : LADLE_NULL,
                       has_subject, error))
      return FALSE;
  if (self->result >= 0)
    ladle_row_set (row, self->result, ladle_value_boolean (matches));
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_regex_eval = {
  .id = "RegexEval",
  .name = N_ ("Regex evaluation"),
  .chinese_name = "正则表达式",
  .summary = N_ ("Tests a field with a regular expression, and puts its groups into fields."),
  .category = LADLE_CATEGORY_SCRIPTING,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .init = init,
  .prepare = prepare,
  .process_row = process_row,
  .error_code = "REGEX001",
};

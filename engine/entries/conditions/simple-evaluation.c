#include "job/entry.h"
#include "value/convert.h"
#include "value/regex.h"

typedef enum
{
  TEXT,
  NUMBER,
  DATE,
  BOOLEAN
} Kind;
typedef enum
{
  TEXT_EQUAL,
  TEXT_DIFFERENT,
  TEXT_CONTAINS,
  TEXT_LACKS,
  TEXT_STARTS,
  TEXT_STARTS_OTHERWISE,
  TEXT_ENDS,
  TEXT_ENDS_OTHERWISE,
  TEXT_MATCHES,
  TEXT_IN_LIST,
  TEXT_NOT_IN_LIST,
} TextTest;
typedef enum
{
  EQUAL,
  DIFFERENT,
  SMALLER,
  NOT_GREATER,
  GREATER,
  NOT_SMALLER,
  BETWEEN,
  IN_LIST,
  NOT_IN_LIST
} OrderTest;

enum
{
  FROM_FIELD,
  FROM_VARIABLE,
};

static const LadleChoice sources[] = {
  { "field", N_ ("A field of the result"), FROM_FIELD },
  { "variable", N_ ("A variable"), FROM_VARIABLE },
  { 0 },
};
static const LadleChoice kinds[] = {
  { "string", N_ ("String"), TEXT },
  { "number", N_ ("Number"), NUMBER },
  { "datetime", N_ ("Date"), DATE },
  { "boolean", N_ ("Boolean"), BOOLEAN },
  { 0 },
};
/* Each of the first four is followed by its opposite. */
static const LadleChoice text_tests[] = {
  { "equal", "=", TEXT_EQUAL },
  { "different", "≠", TEXT_DIFFERENT },
  { "contains", N_ ("Contains"), TEXT_CONTAINS },
  { "notcontains", N_ ("Does not contain"), TEXT_LACKS },
  { "startswith", N_ ("Starts with"), TEXT_STARTS },
  { "notstatwith", N_ ("Does not start with"), TEXT_STARTS_OTHERWISE },
  { "endswith", N_ ("Ends with"), TEXT_ENDS },
  { "notendwith", N_ ("Does not end with"), TEXT_ENDS_OTHERWISE },
  { "regexp", N_ ("Matches"), TEXT_MATCHES },
  { "inlist", N_ ("Is in the list"), TEXT_IN_LIST },
  { "notinlist", N_ ("Is not in the list"), TEXT_NOT_IN_LIST },
  { 0 },
};
static const LadleChoice order_tests[] = {
  { "equal", "=", EQUAL },
  { "different", "≠", DIFFERENT },
  { "smaller", "<", SMALLER },
  { "smallequal", "≤", NOT_GREATER },
  { "greater", ">", GREATER },
  { "greaterequal", "≥", NOT_SMALLER },
  { "between", N_ ("Is between"), BETWEEN },
  { "inlist", N_ ("Is in the list"), IN_LIST },
  { "notinlist", N_ ("Is not in the list"), NOT_IN_LIST },
  { 0 },
};
static const LadleChoice truths[] = {
  { "true", N_ ("True"), TRUE, .is_fallback = TRUE },
  { "false", N_ ("False"), FALSE },
  { 0 },
};

static const LadleOption options[] = {
  { "valuetype", LADLE_OPTION_CHOICE, N_ ("Evaluate"),
    N_ ("The entry takes its success hop if the condition holds, and else its failure hop."),
    .choices = sources, .initial = "field" },
  { "fieldname", LADLE_OPTION_TEXT, N_ ("Field"),
    N_ ("Only the first result row is tested. Having no row is an error."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE,
    .when = "valuetype=field" },
  { "variablename", LADLE_OPTION_TEXT, N_ ("Variable"), N_ ("Its name, with or without ${ }."),
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE, .when = "valuetype=variable" },
  { "fieldtype", LADLE_OPTION_CHOICE, N_ ("Type"),
    N_ ("How both sides are compared. 10 is more than 9 only as a Number."), .choices = kinds,
    .initial = "string" },
  { "mask", LADLE_OPTION_TEXT, N_ ("Format"),
    N_ ("How the dates on both sides are written, such as yyyy-MM-dd."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .when = "fieldtype=datetime" },
  { "successcondition", LADLE_OPTION_CHOICE, N_ ("Condition"),
    N_ ("Upper and lower case differ. Matches takes a regular expression for the whole text."),
    .choices = text_tests, .initial = "equal", .when = "fieldtype=string" },
  { "successnumbercondition", LADLE_OPTION_CHOICE, N_ ("Condition"),
    N_ ("The tested value is on its left. Between includes both ends."), .choices = order_tests,
    .initial = "equal", .when = "fieldtype=number|datetime" },
  { "successbooleancondition", LADLE_OPTION_CHOICE, N_ ("Condition"),
    N_ ("Y, YES, TRUE and 1 are true, and any other text is false."), .choices = truths,
    .initial = "false", .when = "fieldtype=boolean" },
  { "comparevalue", LADLE_OPTION_TEXT, N_ ("Value"),
    N_ ("What it is compared with. Put commas between the items of a list."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE, .when = "fieldtype!=boolean" },
  { "minvalue", LADLE_OPTION_TEXT, NC_ ("range", "From"), N_ ("The lowest value that passes."),
    .flags = LADLE_OPTION_VARIABLES, .when = "successnumbercondition=between" },
  { "maxvalue", LADLE_OPTION_TEXT, NC_ ("range", "To"),
    N_ ("The highest value that passes. It must be above the lowest."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_BESIDE,
    .when = "successnumbercondition=between" },
  { "successwhenvarset", LADLE_OPTION_BOOLEAN, N_ ("Only test whether it is set"),
    N_ ("Succeeds if the variable exists, even empty. The condition is then ignored."),
    .flags = LADLE_OPTION_RARE, .when = "valuetype=variable" },
  { 0 },
};

static const char *
get_text (LadleEntry *entry, const char *key)
{
  return ladle_settings_get_string (entry->settings, key) != NULL
             ? ladle_settings_get_string (entry->settings, key)
             : "";
}

static gboolean
test_text (LadleEntry *entry, const char *text, GError **error)
{
  TextTest test = ladle_settings_get_choice (entry->settings, "successcondition");
  const char *other = get_text (entry, "comparevalue");
  const gboolean answers[] = {
    [TEXT_EQUAL] = g_str_equal (text, other),
    [TEXT_DIFFERENT] = !g_str_equal (text, other),
    [TEXT_CONTAINS] = strstr (text, other) != NULL,
    [TEXT_LACKS] = strstr (text, other) == NULL,
    [TEXT_STARTS] = g_str_has_prefix (text, other),
    [TEXT_STARTS_OTHERWISE] = !g_str_has_prefix (text, other),
    [TEXT_ENDS] = g_str_has_suffix (text, other),
    [TEXT_ENDS_OTHERWISE] = !g_str_has_suffix (text, other),
  };
  g_autoptr (GRegex) regex = NULL;
  g_auto (GStrv) list = NULL;

  if (test < TEXT_MATCHES)
    return ladle_entry_decide (entry, answers[test]);
  if (test == TEXT_MATCHES)
    {
      regex = ladle_regex_new (other, TRUE, error);
      return regex != NULL
             && ladle_regex_match (regex, ladle_value_string (text), 0, &entry->result->succeeded,
                                   NULL, error);
    }
  list = g_strsplit (other, ",", -1);
  for (guint i = 0; list[i] != NULL; i++)
    g_strstrip (list[i]);
  return ladle_entry_decide (entry, ((answers[TEXT_EQUAL] && *text == '\0')
                                     || g_strv_contains ((const char *const *) list, text))
                                        == (test == TEXT_IN_LIST));
}

/* A date is read as its milliseconds. */
static gboolean
parse (LadleEntry *entry, const char *text, double *number, GError **error)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  g_autofree char *trimmed = g_strstrip (g_strdup (text));
  LadleField field = ladle_field_make (g_intern_string (entry->node->name), LADLE_VALUE_DATE);
  LadleValue date;
  char *end;

  if (ladle_settings_get_choice (entry->settings, "fieldtype") == NUMBER || *trimmed == '\0')
    {
      *number = g_ascii_strtod (trimmed, &end);
      return (end != trimmed && *end == '\0')
             || ladle_fail (error, LADLE_ERROR_VALUE, _ ("“%s” cannot be compared as this type"),
                            text);
    }
  field.format.mask = ladle_settings_get_string (entry->settings, "mask") != NULL
                          ? g_intern_string (ladle_settings_get_string (entry->settings, "mask"))
                          : "M/d/yy h:mm a";
  field.format.lenient_date = TRUE;
  if (!ladle_value_parse (&field, trimmed, arena, &date, error))
    return FALSE;
  *number = (double) date.integer;
  return TRUE;
}

static gboolean
test_list (LadleEntry *entry, double value, gboolean wanted, GError **error)
{
  g_auto (GStrv) list = g_strsplit (get_text (entry, "comparevalue"), ",", -1);
  double other;

  for (guint i = 0; list[i] != NULL; i++)
    {
      if (!parse (entry, list[i], &other, error))
        return FALSE;
      if (value == other)
        return ladle_entry_decide (entry, wanted);
    }
  return ladle_entry_decide (entry, !wanted);
}

static gboolean
compares (OrderTest test, double a, double b)
{
  const gboolean answers[] = { a == b, a != b, a<b, a <= b, a> b, a >= b };

  return answers[test];
}

static gboolean
test_order (LadleEntry *entry, const char *text, GError **error)
{
  OrderTest test = ladle_settings_get_choice (entry->settings, "successnumbercondition");
  double value;
  double other;
  double most;

  if (!parse (entry, text, &value, error))
    return FALSE;
  if (test >= IN_LIST)
    return test_list (entry, value, test == IN_LIST, error);
  if (!parse (entry, get_text (entry, test == BETWEEN ? "minvalue" : "comparevalue"), &other,
              error))
    return FALSE;
  if (test != BETWEEN)
    return ladle_entry_decide (entry, compares (test, value, other));
  if (!parse (entry, get_text (entry, "maxvalue"), &most, error))
    return FALSE;
  if (other >= most)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("“%s” is not less than “%s”"),
                       get_text (entry, "minvalue"), get_text (entry, "maxvalue"));
  return ladle_entry_decide (entry, value >= other && value <= most);
}

static gboolean
test (LadleEntry *entry, const char *text, GError **error)
{
  switch (ladle_settings_get_choice (entry->settings, "fieldtype"))
    {
    case TEXT:
      return test_text (entry, text, error);
    case BOOLEAN:
      if (*text == '\0')
        return ladle_fail (error, LADLE_ERROR_VALUE, _ ("“%s” cannot be compared as this type"),
                           text);
      return ladle_entry_decide (entry, ladle_value_text_is_true (ladle_value_string (text))
                                            == (gboolean) ladle_settings_get_choice (
                                                entry->settings, "successbooleancondition"));
    default:
      return test_order (entry, text, error);
    }
}

static gboolean
test_field (LadleEntry *entry, GError **error)
{
  const LadleBatch *rows = entry->result->rows->len > 0 ? entry->result->rows->pdata[0] : NULL;
  g_autofree char *text = NULL;
  guint field;

  if (rows == NULL)
    return ladle_fail (error, LADLE_ERROR_FAILED, "%s", _ ("The result has no rows"));
  if (!ladle_schema_require (rows->schema, get_text (entry, "fieldname"), &field, error))
    return FALSE;
  text = ladle_batch_dup_text (rows, field, 0);
  return test (entry, text, error);
}

/* The name may be bare, or be any text with variables in it. */
static gboolean
test_variable (LadleEntry *entry, GError **error)
{
  const char *name = get_text (entry, "variablename");
  gboolean is_bare = strpbrk (name, "{}[]") == NULL && strstr (name, "%%") == NULL;
  g_autofree char *reference = is_bare ? g_strconcat ("${", name, "}", NULL) : g_strdup (name);
  g_autofree char *text = ladle_variables_expand (entry->variables, reference);
  gboolean is_set = strcmp (text, reference) != 0;

  if (*name == '\0')
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("No variable is named"));
  if (ladle_settings_get_boolean (entry->settings, "successwhenvarset"))
    return ladle_entry_decide (entry, is_set);
  if (!is_set && ladle_settings_get_choice (entry->settings, "fieldtype") == TEXT
      && ladle_settings_get_choice (entry->settings, "successcondition") == TEXT_EQUAL
      && ladle_settings_get_string (entry->settings, "comparevalue") == NULL)
    return ladle_entry_decide (entry, TRUE);
  return test (entry, text, error);
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  return ladle_settings_get_choice (entry->settings, "valuetype") == FROM_FIELD
             ? test_field (entry, error)
             : test_variable (entry, error);
}

const LadleDescriptor ladle_entry_simple_evaluation = {
  .id = "SIMPLE_EVAL",
  .name = N_ ("Simple evaluation"),
  .chinese_name = "检验字段的值",
  .summary = N_ ("Tests a variable, or a field of the first result row."),
  .category = LADLE_CATEGORY_CONDITIONS,
  .options = options,
  .execute = execute,
};

#include "kit/options.h"
#include "value/regex.h"

typedef struct
{
  guint index;
  GRegex *separator;
  gboolean resets;
  gint64 number;
} State;

static const LadleOption options[] = {
  { "splitfield", LADLE_OPTION_FIELD, N_ ("Field to split"),
    N_ ("It must be a String. Convert any other with Select values first."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { "delimiter", LADLE_OPTION_TEXT, N_ ("Separator"), LADLE_HELP_SEPARATOR,
    .flags = LADLE_OPTION_VARIABLES, .initial = ";" },
  { "delimiter_is_regex", LADLE_OPTION_BOOLEAN, N_ ("The separator is a regular expression"),
    N_ ("Such as \\s+ for any run of spaces.") },
  { "newfield", LADLE_OPTION_NEW_FIELD, N_ ("Field for the parts"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_REQUIRED },
  { "rownum", LADLE_OPTION_BOOLEAN, N_ ("Number the parts"),
    N_ ("Adds an Integer that counts them from 1.") },
  { "rownum_field", LADLE_OPTION_NEW_FIELD, N_ ("Field for the number"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED | LADLE_OPTION_BESIDE,
    .when = "rownum" },
  { "resetrownumber", LADLE_OPTION_BOOLEAN, N_ ("Start again for each input row"),
    N_ ("Otherwise the numbers run on through all rows."), .initial = "Y", .when = "rownum" },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_schema_add_named (fields, context->settings, "newfield", LADLE_VALUE_STRING, -1);
  if (ladle_settings_get_boolean (context->settings, "rownum"))
    ladle_schema_add_named (fields, context->settings, "rownum_field", LADLE_VALUE_INTEGER,
                            LADLE_INTEGER_LENGTH);
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  const char *separator = ladle_settings_get_string (settings, "delimiter") != NULL
                              ? ladle_settings_get_string (settings, "delimiter")
                              : "";
  g_autofree char *pattern = ladle_settings_get_boolean (settings, "delimiter_is_regex")
                                 ? g_strdup (separator)
                                 : g_regex_escape_string (separator, -1);

  self->resets = ladle_settings_get_boolean (settings, "resetrownumber");
  return ladle_settings_require (settings, error)
         && ladle_step_find_string_field (step, settings, "splitfield", &self->index, error)
         && (self->separator = ladle_step_keep (step, ladle_regex_new (pattern, FALSE, error),
                                                g_regex_unref))
                != NULL;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  guint first = ladle_step_get_input_fields (step)->n_fields;
  g_auto (LadleRegexSearch) search = { self->separator };

  if (!ladle_row_get_as (row, self->index, LADLE_VALUE_STRING, &search.text, error))
    return FALSE;
  if (ladle_value_is_null (search.text))
    search.text = ladle_value_string ("");
  if (self->resets)
    self->number = 0;
  do
    {
      if (!ladle_regex_search_next (&search, error))
        return FALSE;
      /* An empty match at the very start separates nothing. */
      if (search.match != NULL && search.end == 0)
        continue;
      ladle_row_set (row, first, search.before);
      if (ladle_step_get_output_fields (step)->n_fields > first + 1)
        ladle_row_set (row, first + 1, ladle_value_integer (++self->number));
      if (!ladle_row_emit (row, error))
        return FALSE;
    }
  while (search.match != NULL);
  return TRUE;
}

const LadleDescriptor ladle_step_split_field_to_rows = {
  .id = "SplitFieldToRows3",
  .name = N_ ("Split field to rows"),
  .chinese_name = "列拆分为多行",
  .summary = N_ ("Gives a row for each part of a String."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
};

#include "kit/options.h"
#include "steps/transform/string-rules.h"
#include "value/regex.h"
#include "value/text.h"

typedef struct
{
  GRegex *regex;
  GRegex *whole;
  LadleValue literal; /* if a plain search for it finds every match */
  LadleValue replacement;
  int replacement_field; /* or -1 */
} Search;

typedef struct
{
  LadleStringRule *rules;
  Search *searches;
  guint n_rules;
  LadleValue *changed; /* for each field, what earlier rules made of it */
  gint64 *changed_in_row;
  GString *buffer;
} State;

static const LadleOption columns[] = {
  LADLE_STRING_RULE_COLUMNS,
  { "replace_string", LADLE_OPTION_TEXT, N_ ("Search"),
    N_ ("Every place where it occurs is replaced."), .flags = LADLE_OPTION_VARIABLES },
  { "replace_by_string", LADLE_OPTION_TEXT, N_ ("Replace with"),
    N_ ("Empty removes the match. $1 is the first group, so write \\$ for a dollar sign."),
    .flags = LADLE_OPTION_VARIABLES },
  { "use_regex", LADLE_OPTION_BOOLEAN, N_ ("Use RegEx"),
    N_ ("Reads the search as a Java regular expression, and not as plain text."),
    .choices = ladle_yes_no },
  { "case_sensitive", LADLE_OPTION_BOOLEAN, N_ ("Case sensitive"),
    N_ ("Otherwise “a” also finds “A”."), .choices = ladle_yes_no },
  { "whole_word", LADLE_OPTION_BOOLEAN, N_ ("Whole word"),
    N_ ("“cat” then does not find “catalog”."), .flags = LADLE_OPTION_RARE,
    .choices = ladle_yes_no },
  { "replace_field_by_string", LADLE_OPTION_FIELD, N_ ("Replace with field"),
    N_ ("Takes the replacement from this field of each row."), .flags = LADLE_OPTION_RARE },
  { "set_empty_string", LADLE_OPTION_BOOLEAN, N_ ("Set empty string"),
    N_ ("Removes the match, whatever replacement is given."), .flags = LADLE_OPTION_RARE },
  { "is_unicode", LADLE_OPTION_BOOLEAN, N_ ("Unicode classes"),
    N_ ("Lets \\w, \\b and ignoring case work for letters beyond ASCII."),
    .flags = LADLE_OPTION_RARE, .choices = ladle_yes_no },
  { 0 },
};

static const LadleOption options[] = {
  { LADLE_STRING_RULES, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("They run from the top. List a field again for another replacement in it."),
    .columns = columns, .suggest = ladle_suggest_string_fields },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  ladle_string_rules_derive (context->settings, fields, -1);
}

static GRegex *
compile (const LadleSettings *row, gboolean whole, GError **error)
{
  const char *text = ladle_settings_get_string (row, "replace_string") != NULL
                         ? ladle_settings_get_string (row, "replace_string")
                         : "";
  const char *edge = ladle_settings_get_boolean (row, "whole_word") ? "\\b" : "";
  g_autofree char *body = ladle_settings_get_boolean (row, "use_regex")
                              ? g_strdup (text)
                              : g_regex_escape_string (text, -1);
  g_autofree char *pattern = g_strconcat (
      ladle_settings_get_boolean (row, "is_unicode") ? "(?U)" : "",
      ladle_settings_get_boolean (row, "case_sensitive") ? "" : "(?i)", edge, body, edge, NULL);

  return ladle_regex_new (pattern, whole, error);
}

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, LADLE_STRING_RULES); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GRegex) regex = compile (
          ladle_settings_get_row (context->settings, LADLE_STRING_RULES, i), FALSE, &error);

      if (regex == NULL)
        ladle_check_report_error (problems, LADLE_STRING_RULES, (int) i, error);
    }
}

static gboolean
prepare_search (LadleStep *step, const LadleSettings *row, Search *search, GError **error)
{
  const char *field = ladle_settings_get_boolean (row, "set_empty_string")
                          ? NULL
                          : ladle_settings_get_string (row, "replace_field_by_string");
  const char *text = ladle_settings_get_boolean (row, "set_empty_string")
                         ? NULL
                         : ladle_settings_get_string (row, "replace_by_string");
  guint index = 0;

  if (field != NULL
      && !ladle_schema_require (ladle_step_get_input_fields (step), field, &index, error))
    return FALSE;
  search->replacement_field = field != NULL ? (int) index : -1;
  search->replacement = ladle_value_string (text != NULL ? text : "");
  if (!ladle_settings_get_boolean (row, "use_regex")
      && !ladle_settings_get_boolean (row, "whole_word")
      && ladle_settings_get_boolean (row, "case_sensitive") && field == NULL
      && strpbrk (search->replacement.bytes, "$\\") == NULL)
    search->literal = ladle_value_string (ladle_settings_get_string (row, "replace_string"));
  search->regex = ladle_step_keep (step, compile (row, FALSE, error), g_regex_unref);
  return search->regex != NULL
         && (search->whole = ladle_step_keep (step, compile (row, TRUE, error), g_regex_unref))
                != NULL;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->n_rules = ladle_settings_get_n_rows (ladle_step_get_settings (step), LADLE_STRING_RULES);
  self->searches = ladle_step_new_array (step, Search, self->n_rules);
  self->changed = ladle_step_new_array (step, LadleValue,
                                        ladle_step_get_output_fields (step)->n_fields);
  self->changed_in_row = ladle_step_new_array (step, gint64,
                                               ladle_step_get_output_fields (step)->n_fields);
  self->buffer = ladle_step_new_buffer (step);
  for (guint i = 0; i < self->n_rules; i++)
    if (!prepare_search (
            step, ladle_settings_get_row (ladle_step_get_settings (step), LADLE_STRING_RULES, i),
            &self->searches[i], error))
      return FALSE;
  return (self->rules = ladle_string_rules_new (step, error)) != NULL;
}

static gboolean
replace (const Search *search, LadleValue replacement, GString *out, LadleValue text,
         GError **error)
{
  g_auto (LadleRegexSearch) matches = { search->regex, text };
  gsize start = 0;

  if (search->literal.length > 0)
    {
      for (gssize found; (found = ladle_text_find (text, search->literal, start)) >= 0;
           start = found + search->literal.length)
        ladle_text_append (g_string_append_len (out, text.bytes + start, found - (gssize) start),
                           replacement);
      g_string_append_len (out, text.bytes + start, (gssize) (text.length - start));
      return TRUE;
    }
  do
    {
      if (!ladle_regex_search_next (&matches, error))
        return FALSE;
      ladle_text_append (out, matches.before);
      if (matches.match != NULL && !ladle_regex_expand (matches.match, replacement, out, error))
        return FALSE;
    }
  while (matches.match != NULL && out->len <= LADLE_VALUE_MAX_LENGTH);
  return TRUE;
}

static gboolean
apply (State *self, const Search *search, LadleRow *row, LadleValue *text, GError **error)
{
  LadleValue replacement = search->replacement;
  gboolean matches;

  if (search->replacement_field >= 0
      && !ladle_row_get_as (row, search->replacement_field, LADLE_VALUE_STRING, &replacement,
                            error))
    return FALSE;
  if (ladle_value_is_null (replacement))
    {
      if (!ladle_regex_match (search->whole, *text, 0, &matches, NULL, error))
        return FALSE;
      *text = matches ? LADLE_NULL : *text;
      return TRUE;
    }
  if (!replace (search, replacement, g_string_truncate (self->buffer, 0), *text, error))
    return FALSE;
  if (self->buffer->len > LADLE_VALUE_MAX_LENGTH)
    return ladle_fail (error, LADLE_ERROR_VALUE, "%s",
                       _ ("The result is longer than the limit of 1 GiB"));
  *text = ladle_text_from_buffer (self->buffer, ladle_row_get_scratch (row));
  return TRUE;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);

  for (guint i = 0; i < self->n_rules; i++)
    {
      const LadleStringRule *rule = &self->rules[i];
      LadleValue text = self->changed[rule->source];

      if (self->changed_in_row[rule->source] != ladle_row_get_number (row)
          && !ladle_row_get_as (row, rule->source, LADLE_VALUE_STRING, &text, error))
        return FALSE;
      if (!ladle_value_is_null (text) && !apply (self, &self->searches[i], row, &text, error))
        {
          g_prefix_error (error, _ ("Field “%s”: "),
                          ladle_step_get_input_fields (step)->fields[rule->source].name);
          return FALSE;
        }
      self->changed[rule->target] = text;
      self->changed_in_row[rule->target] = ladle_row_get_number (row);
      ladle_row_set (row, rule->target, text);
    }
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_replace_string = {
  .id = "ReplaceString",
  .name = N_ ("Replace in string"),
  .chinese_name = "字符串替换",
  .summary = N_ ("Replaces text, or the matches of a regular expression, in Strings."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .derive_fields = derive_fields,
  .check = check,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
  .error_code = "ReplaceString001",
};

#include "expression/calculator/text-edit.h"
#include "steps/transform/string-rules.h"

enum
{
  PAD_NONE,
  PAD_LEFT,
  PAD_RIGHT
};
enum
{
  MASK_NONE,
  ESCAPE_XML,
  CDATA,
  UNESCAPE_XML,
  ESCAPE_SQL,
  ESCAPE_HTML,
  UNESCAPE_HTML
};

typedef struct
{
  LadleTrim trim;
  guint letter_case;
  guint padding;
  LadleValue filler;
  gint64 width;
  gboolean capitalises;
  guint mask;
  guint digits;
  const char *removed;
} Operations;

typedef struct
{
  LadleStringRule *rules;
  Operations *operations;
  guint n_rules;
} State;

enum
{
  SAME_CASE,
  LOWER_CASE,
  UPPER_CASE,
};

enum
{
  ALL_CHARACTERS,
  ONLY_DIGITS,
  NO_DIGITS,
};

/* Spoon saves some of these by their English labels. */
static const LadleChoice cases[] = {
  { "none", N_ ("Unchanged"), SAME_CASE },
  { "lower", N_ ("Lower"), LOWER_CASE },
  { "upper", N_ ("Upper"), UPPER_CASE },
  { 0 },
};
static const LadleChoice paddings[] = {
  { "none", N_ ("None"), PAD_NONE },
  { "left", N_ ("Left"), PAD_LEFT },
  { "right", N_ ("Right"), PAD_RIGHT },
  { 0 },
};
static const LadleChoice capitals[] = {
  { "yes", .value = TRUE, .old_code = "Y" },
  { "no", .value = FALSE },
  { 0 },
};
static const LadleChoice masks[] = {
  { "none", N_ ("None"), MASK_NONE },
  { "escapexml", N_ ("Escape XML"), ESCAPE_XML, .old_code = "Escape XML" },
  { "cdata", N_ ("Wrap in CDATA"), CDATA, .old_code = "Use CDATA" },
  { "unescapexml", N_ ("Unescape XML"), UNESCAPE_XML, .old_code = "Unescape XML" },
  { "escapesql", N_ ("Escape SQL"), ESCAPE_SQL, .old_code = "Escape SQL" },
  { "escapehtml", N_ ("Escape HTML"), ESCAPE_HTML, .old_code = "Escape HTML" },
  { "unescapehtml", N_ ("Unescape HTML"), UNESCAPE_HTML, .old_code = "Unescape HTML" },
  { 0 },
};
static const LadleChoice digits[] = {
  { "none", N_ ("Unchanged"), ALL_CHARACTERS },
  { "digits_only", N_ ("Keep only them"), ONLY_DIGITS, .old_code = "only" },
  { "remove_digits", N_ ("Remove them"), NO_DIGITS, .old_code = "remove" },
  { 0 },
};
static const LadleChoice removals[] = {
  { "none", NC_ ("removed characters", "Nothing"), .is_fallback = TRUE },
  { "cr", N_ ("Carriage returns"), .data = "\r", .old_code = "carriage return (CR)" },
  { "lf", N_ ("Line feeds"), .data = "\n", .old_code = "line feed (LF)" },
  { "crlf", N_ ("Line breaks"), .data = "\r\n", .old_code = "carriage return  & line feed" },
  { "tab", N_ ("Tabs"), .data = "\t", .old_code = "horizontal tab" },
  { "espace", N_ ("Spaces"), .data = " ", .old_code = "space" },
  { 0 },
};

static const LadleOption columns[] = {
  LADLE_STRING_RULE_COLUMNS,
  { "trim_type", LADLE_OPTION_TRIM, N_ ("Trim"), LADLE_HELP_TRIM },
  { "lower_upper", LADLE_OPTION_CHOICE, N_ ("Case"),
    N_ ("Turns all letters into small ones or into capitals."), .initial = "none",
    .choices = cases },
  { "padding_type", LADLE_OPTION_CHOICE, N_ ("Padding"),
    N_ ("The side on which short text is filled up. Empty text is not padded."),
    .flags = LADLE_OPTION_RARE, .initial = "none", .choices = paddings },
  { "pad_char", LADLE_OPTION_TEXT, N_ ("Pad with"),
    N_ ("The character to fill with, such as 0. Empty pads nothing."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE },
  { "pad_len", LADLE_OPTION_INTEGER, N_ ("Pad to"),
    N_ ("The length to reach, in characters. Longer text is not cut."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE },
  { "init_cap", LADLE_OPTION_BOOLEAN, N_ ("Capitalise words"),
    N_ ("Turns “new york” into “New York”."), .flags = LADLE_OPTION_RARE, .choices = capitals },
  { "mask_xml", LADLE_OPTION_CHOICE, N_ ("Escaping"),
    N_ ("Makes the text safe inside XML, HTML or an SQL literal, or undoes that."),
    .flags = LADLE_OPTION_RARE, .initial = "none", .choices = masks },
  { "digits", LADLE_OPTION_CHOICE, N_ ("Digits"), N_ ("Keeping them turns “+1 (555)” into “1555”."),
    .flags = LADLE_OPTION_RARE, .initial = "none", .choices = digits },
  { "remove_special_characters", LADLE_OPTION_CHOICE, N_ ("Remove"),
    N_ ("These are taken out everywhere in the text, and not only at its ends."),
    .flags = LADLE_OPTION_RARE, .initial = "none", .choices = removals },
  { 0 },
};

static const LadleOption options[] = {
  { LADLE_STRING_RULES, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("The operations of a row are done from left to right."), .columns = columns,
    .suggest = ladle_suggest_string_fields },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  const GPtrArray *rows = ladle_settings_get_rows (context->settings, LADLE_STRING_RULES);

  ladle_string_rules_derive (context->settings, fields, 100);
  for (guint i = 0; i < rows->len; i++)
    {
      int index = ladle_schema_find (fields,
                                     ladle_settings_get_string (rows->pdata[i], "in_stream_name"));
      gint64 width = ladle_settings_get_integer (rows->pdata[i], "pad_len", 0);

      if (index >= 0 && ladle_settings_get_string (rows->pdata[i], "out_stream_name") == NULL
          && ladle_settings_get_choice (rows->pdata[i], "padding_type") != PAD_NONE
          && width > fields->fields[index].length)
        fields->fields[index].length = (int) MIN (width, G_MAXINT);
    }
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->n_rules = ladle_settings_get_n_rows (ladle_step_get_settings (step), LADLE_STRING_RULES);
  self->operations = ladle_step_new_array (step, Operations, self->n_rules);
  for (guint i = 0; i < self->n_rules; i++)
    {
      const LadleSettings *row = ladle_settings_get_row (ladle_step_get_settings (step),
                                                         LADLE_STRING_RULES, i);

      self->operations[i] = (Operations){
        .trim = ladle_settings_get_choice (row, "trim_type"),
        .letter_case = ladle_settings_get_choice (row, "lower_upper"),
        .padding = ladle_settings_get_choice (row, "padding_type"),
        .filler = ladle_value_string (ladle_settings_get_string (row, "pad_char")),
        .width = ladle_settings_get_integer (row, "pad_len", 0),
        .capitalises = ladle_settings_get_boolean (row, "init_cap"),
        .mask = ladle_settings_get_choice (row, "mask_xml"),
        .digits = ladle_settings_get_choice (row, "digits"),
        .removed = ladle_settings_find_choice (row, "remove_special_characters")->data,
      };
      if (self->operations[i].width > (gint64) LADLE_VALUE_MAX_LENGTH / 4)
        return ladle_fail (error, LADLE_ERROR_LIMIT, _ ("“%s” is too wide to pad to"),
                           ladle_settings_get_string (row, "pad_len"));
    }
  return (self->rules = ladle_string_rules_new (step, error)) != NULL;
}

static LadleValue
pad (const Operations *how, LadleValue text, LadleArena *arena)
{
  gint64 missing = how->width - (gint64) ladle_text_length (text);
  gsize length = 0;
  g_autoptr (GString) padded = NULL;
  gsize start;

  if (missing <= 0 || how->filler.length == 0)
    return text;
  padded = g_string_new (NULL);
  if (how->padding == PAD_RIGHT)
    ladle_text_append (padded, text);
  for (; length < (gsize) missing; length += ladle_text_length (how->filler))
    ladle_text_append (padded, how->filler);
  if (how->padding == PAD_LEFT)
    ladle_text_append (padded, text);
  start = how->padding == PAD_LEFT ? length - missing : 0;
  return ladle_text_slice (ladle_text_from_buffer (padded, arena), start, start + how->width);
}

static LadleValue
mask (guint kind, LadleValue text, LadleArena *arena)
{
  static const LadleEscape escapes[] = {
    [ESCAPE_XML] = LADLE_ESCAPE_XML,   [CDATA] = LADLE_ESCAPE_CDATA,
    [UNESCAPE_XML] = LADLE_ESCAPE_XML, [ESCAPE_SQL] = LADLE_ESCAPE_SQL,
    [ESCAPE_HTML] = LADLE_ESCAPE_HTML, [UNESCAPE_HTML] = LADLE_ESCAPE_HTML
  };

  return (kind == UNESCAPE_XML || kind == UNESCAPE_HTML ? ladle_text_unescape : ladle_text_escape) (
      text, escapes[kind], arena);
}

static LadleValue
operate (const Operations *how, LadleValue text, LadleArena *arena)
{
  text = ladle_text_trim (text, how->trim);
  if (ladle_text_is_empty (text))
    return text;
  if (how->letter_case != SAME_CASE)
    text = ladle_text_change_case (
        text, how->letter_case == LOWER_CASE ? LADLE_CASE_LOWER : LADLE_CASE_UPPER, arena);
  if (how->padding != PAD_NONE)
    text = pad (how, text, arena);
  if (how->capitalises)
    text = ladle_text_change_case (text, LADLE_CASE_WORDS, arena);
  if (how->mask != MASK_NONE)
    text = mask (how->mask, text, arena);
  if (how->digits != ALL_CHARACTERS)
    text = ladle_text_filter_digits (text, how->digits == ONLY_DIGITS, arena);
  if (how->removed != NULL && !ladle_text_is_empty (text))
    text = ladle_text_drop (text, how->removed, arena);
  return text;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  LadleValue text;

  for (guint i = 0; i < self->n_rules; i++)
    {
      if (!ladle_row_get_as (row, self->rules[i].source, LADLE_VALUE_STRING, &text, error))
        return FALSE;
      ladle_row_set (row, self->rules[i].target,
                     operate (&self->operations[i], text, ladle_row_get_scratch (row)));
    }
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_string_operations = {
  .id = "StringOperations",
  .name = N_ ("String operations"),
  .chinese_name = "字符串操作",
  .summary = N_ ("Trims, pads, escapes and changes the case of Strings."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_row = process_row,
  .error_code = "StringOperations001",
};

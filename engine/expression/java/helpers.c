/* The static helpers that Java expressions call: those of System, Character, Commons Lang's
 * StringUtils and Kettle's Const. Most take null. */

#include "base/library-environment.h"
#include "expression/java/calls.h"
#include "expression/text-tools.h"

/* What counts as nothing. NEGATED turns a test round. */
enum
{
  ONLY_NULL = 0,
  EMPTY = 1 << 0,
  BLANK = 1 << 1,
  NEGATED = 1 << 2
};

enum
{
  BEFORE = 0,
  AFTER = 1 << 0,
  LAST = 1 << 1
};

enum
{
  DIGIT,
  LETTER,
  LETTER_OR_DIGIT,
  SPACE,
  CAPITAL,
  SMALL
};

static gboolean (*const character_tests[]) (gunichar) = {
  [DIGIT] = g_unichar_isdigit,           [LETTER] = g_unichar_isalpha,
  [LETTER_OR_DIGIT] = g_unichar_isalnum, [SPACE] = ladle_char_is_space,
  [CAPITAL] = g_unichar_isupper,         [SMALL] = g_unichar_islower,
};

static gboolean
test_character (const LadleInvocation *call, LadleValue *result, GError **error)
{
  return ladle_give (result,
                     ladle_value_boolean (character_tests[call->variant](call->a[0].integer)));
}

static gboolean
change_character (const LadleInvocation *call, LadleValue *result, GError **error)
{
  gunichar character = call->a[0].integer;

  if (call->variant == CAPITAL)
    character = g_unichar_toupper (character);
  else
    character = g_unichar_tolower (character);
  return ladle_give (result, ladle_value_integer (character));
}

/* The variables include the properties of the system. A second argument is the default. */
static gboolean
get_property (const LadleInvocation *call, LadleValue *result, GError **error)
{
  g_autofree char *name = ladle_value_dup_string (call->a[0]);
  LadleVariables *variables = call->expression->variables;

  if (variables != NULL)
    *result = ladle_text_take (ladle_variables_dup (variables, name), call->arena);
  if (ladle_value_is_null (*result) && call->n > 1)
    *result = call->a[1];
  else if (ladle_value_is_null (*result) && g_str_has_prefix (name, "java."))
    return ladle_fail (error, LADLE_ERROR_VALUE, _ ("Java’s %s is unsupported"), name);
  return TRUE;
}

static gboolean
get_environment_variable (const LadleInvocation *call, LadleValue *result, GError **error)
{
  g_autofree char *name = ladle_value_dup_string (call->a[0]);
  const char *value = ladle_library_environment_get_original (name);

  if (value != NULL)
    *result = ladle_text_take (g_utf8_make_valid (value, -1), call->arena);
  return TRUE;
}

static gboolean
give_line_break (const LadleInvocation *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_value_string ("\n"));
}

static gboolean
is_nothing (LadleValue text, int kind)
{
  if (kind & BLANK)
    text = ladle_text_trim (text, LADLE_TRIM_BOTH);
  if (kind & (EMPTY | BLANK))
    return ladle_text_is_empty (text);
  return ladle_value_is_null (text);
}

static gboolean
test_emptiness (const LadleInvocation *call, LadleValue *result, GError **error)
{
  gboolean is_negated = (call->variant & NEGATED) != 0;

  return ladle_give (result,
                     ladle_value_boolean (is_nothing (call->a[0], call->variant) != is_negated));
}

static gboolean
use_default (const LadleInvocation *call, LadleValue *result, GError **error)
{
  if (!is_nothing (call->a[0], call->variant))
    return ladle_give (result, call->a[0]);
  return ladle_give (result, call->n > 1 ? call->a[1] : ladle_value_string (""));
}

static gboolean
test_digits (const LadleInvocation *call, LadleValue *result, GError **error)
{
  LadleValue text = call->a[0];

  *result = ladle_value_boolean (!ladle_value_is_null (text));
  for (gsize i = 0; i < text.length; i += g_utf8_skip[(guchar) text.bytes[i]])
    if (!g_unichar_isdigit (g_utf8_get_char (text.bytes + i)))
      *result = ladle_value_boolean (FALSE);
  return TRUE;
}

static gboolean
test_equality (const LadleInvocation *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_value_boolean (call->a[0].type == call->a[1].type
                                                  && ladle_text_equal (call->a[0], call->a[1])));
}

static gboolean
test_containing (const LadleInvocation *call, LadleValue *result, GError **error)
{
  if (ladle_value_is_null (call->a[0]) || ladle_value_is_null (call->a[1]))
    return ladle_give (result, ladle_value_boolean (FALSE));
  return ladle_invocation_test_part (call, result, error);
}

static gboolean
trim_spaces (const LadleInvocation *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_text_trim (call->a[0], call->variant));
}

static gboolean
trim (const LadleInvocation *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_java_trim (call->a[0]));
}

/* The variant makes nothing empty text, and else it is null. */
static gboolean
trim_to_nothing (const LadleInvocation *call, LadleValue *result, GError **error)
{
  *result = ladle_java_trim (call->a[0]);
  if (ladle_text_is_empty (*result))
    *result = ladle_value_string (call->variant ? "" : NULL);
  return TRUE;
}

static gboolean
change_case (const LadleInvocation *call, LadleValue *result, GError **error)
{
  return ladle_value_is_null (call->a[0]) || ladle_invocation_change_case (call, result, error);
}

static gboolean
capitalize (const LadleInvocation *call, LadleValue *result, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  LadleValue text = call->a[0];
  const char *rest;

  if (ladle_text_is_empty (text))
    return ladle_give (result, text);
  rest = g_utf8_next_char (text.bytes);
  g_string_append_unichar (out, g_unichar_totitle (g_utf8_get_char (text.bytes)));
  g_string_append_len (out, rest, text.bytes + text.length - rest);
  return ladle_give (result, ladle_text_from_buffer (out, call->arena));
}

static gboolean
pad (const LadleInvocation *call, LadleValue *result, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  LadleValue filler = call->n > 2 ? ladle_java_get_text (call, 2) : LADLE_NULL;
  gint64 n_missing;
  gint64 step;

  if (ladle_value_is_null (call->a[0]))
    return TRUE;
  if (ladle_text_is_empty (filler))
    filler = ladle_value_string (" ");
  n_missing = call->a[1].integer - (gint64) ladle_text_length (call->a[0]);
  if (!ladle_require_short (MAX (n_missing, 0), error))
    return FALSE;
  if (call->variant == LADLE_AT_END)
    ladle_text_append (out, call->a[0]);
  for (step = (gint64) ladle_text_length (filler); n_missing > 0; n_missing -= step)
    ladle_text_append (out, ladle_text_slice (filler, 0, n_missing));
  if (call->variant == LADLE_AT_START)
    ladle_text_append (out, call->a[0]);
  return ladle_give (result, ladle_text_from_buffer (out, call->arena));
}

static gboolean
take_side (const LadleInvocation *call, LadleValue *result, GError **error)
{
  gint64 count = MAX (call->a[1].integer, 0);
  gint64 start = 0;

  if (ladle_value_is_null (call->a[0]))
    return TRUE;
  if (call->variant == LADLE_AT_END)
    start = MAX ((gint64) ladle_text_length (call->a[0]) - count, 0);
  return ladle_give (result, ladle_text_slice (call->a[0], start, start + count));
}

/* Without the separator, all of the text is before it. */
static gboolean
cut_at_separator (const LadleInvocation *call, LadleValue *result, GError **error)
{
  LadleValue text = call->a[0];
  LadleValue separator = call->a[1];
  gssize place = -1;
  gsize end;

  if (ladle_value_is_null (text))
    return TRUE;
  if (!ladle_value_is_null (separator) && call->variant & LAST)
    place = ladle_text_find_last (text, separator, text.length);
  else if (!ladle_value_is_null (separator))
    place = ladle_text_find (text, separator, 0);
  if (place < 0)
    {
      place = text.length;
      separator = LADLE_NULL;
    }
  if (!(call->variant & AFTER))
    return ladle_give (result, ladle_value_text (text.bytes, place));
  end = place + separator.length;
  return ladle_give (result, ladle_value_text (text.bytes + end, text.length - end));
}

static gboolean
parse_or_default (const LadleInvocation *call, LadleValue *result, GError **error)
{
  if (ladle_value_is_null (call->a[0])
      || !ladle_java_read_number (call->a[0], call->term->type, 10, result))
    *result = call->a[1];
  return TRUE;
}

static const LadleOperator operators[] = {
  { "Character.isDigit", "I", 'Z', test_character, DIGIT },
  { "Character.isLetter", "I", 'Z', test_character, LETTER },
  { "Character.isLetterOrDigit", "I", 'Z', test_character, LETTER_OR_DIGIT },
  { "Character.isWhitespace", "I", 'Z', test_character, SPACE },
  { "Character.isUpperCase", "I", 'Z', test_character, CAPITAL },
  { "Character.isLowerCase", "I", 'Z', test_character, SMALL },
  { "Character.toUpperCase", "C", 'C', change_character, CAPITAL },
  { "Character.toLowerCase", "C", 'C', change_character, SMALL },
  { "System.getProperty", "S|X", 'S', get_property },
  { "System.getenv", "S", 'S', get_environment_variable },
  { "System.lineSeparator", "", 'S', give_line_break },
  { "StringUtils.isEmpty", "X", 'Z', test_emptiness, EMPTY },
  { "StringUtils.isNotEmpty", "X", 'Z', test_emptiness, EMPTY | NEGATED },
  { "StringUtils.isBlank", "X", 'Z', test_emptiness, BLANK },
  { "StringUtils.isNotBlank", "X", 'Z', test_emptiness, BLANK | NEGATED },
  { "StringUtils.isNumeric", "X", 'Z', test_digits },
  { "StringUtils.equals", "XX", 'Z', test_equality },
  { "StringUtils.contains", "XX", 'Z', test_containing, LADLE_ANYWHERE },
  { "StringUtils.defaultString", "X|X", 'S', use_default, ONLY_NULL },
  { "StringUtils.defaultIfEmpty", "XX", 'S', use_default, EMPTY },
  { "StringUtils.trim", "X", 'S', trim },
  { "StringUtils.trimToEmpty", "X", 'S', trim_to_nothing, TRUE },
  { "StringUtils.trimToNull", "X", 'S', trim_to_nothing, FALSE },
  { "StringUtils.upperCase", "X", 'S', change_case, LADLE_CASE_UPPER },
  { "StringUtils.lowerCase", "X", 'S', change_case, LADLE_CASE_LOWER },
  { "StringUtils.capitalize", "X", 'S', capitalize },
  { "StringUtils.leftPad", "XI|X", 'S', pad, LADLE_AT_START },
  { "StringUtils.leftPad", "XIC", 'S', pad, LADLE_AT_START },
  { "StringUtils.rightPad", "XI|X", 'S', pad, LADLE_AT_END },
  { "StringUtils.rightPad", "XIC", 'S', pad, LADLE_AT_END },
  { "StringUtils.left", "XI", 'S', take_side, LADLE_AT_START },
  { "StringUtils.right", "XI", 'S', take_side, LADLE_AT_END },
  { "StringUtils.substringBefore", "XX", 'S', cut_at_separator, BEFORE },
  { "StringUtils.substringAfter", "XX", 'S', cut_at_separator, AFTER },
  { "StringUtils.substringBeforeLast", "XX", 'S', cut_at_separator, BEFORE | LAST },
  { "StringUtils.substringAfterLast", "XX", 'S', cut_at_separator, AFTER | LAST },
  { "Const.isEmpty", "X", 'Z', test_emptiness, EMPTY },
  { "Utils.isEmpty", "X", 'Z', test_emptiness, EMPTY },
  { "Const.NVL", "XX", 'S', use_default, EMPTY },
  { "Const.initCap", "S", 'S', ladle_invocation_change_case, LADLE_CASE_WORDS },
  { "Const.trim", "X", 'S', trim_spaces, LADLE_TRIM_BOTH },
  { "Const.ltrim", "X", 'S', trim_spaces, LADLE_TRIM_LEFT },
  { "Const.rtrim", "X", 'S', trim_spaces, LADLE_TRIM_RIGHT },
  { "Const.toInt", "XI", 'I', parse_or_default },
  { "Const.toLong", "XJ", 'J', parse_or_default },
  { "Const.toDouble", "XD", 'D', parse_or_default },
  { 0 },
};

const LadleOperatorTable ladle_java_table_helpers = { .operators = operators, .precedence = 1 };

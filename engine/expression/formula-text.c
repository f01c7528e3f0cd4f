#include "expression/text-tools.h"
#include "value/regex.h"

static gboolean
give_count (const LadleCall *call, gint64 count, LadleValue *result)
{
  return ladle_give (result, ladle_big_number_from_integer (count, call->arena));
}

static gboolean
measure (const LadleCall *call, LadleValue *result, GError **error)
{
  return give_count (call, (gint64) ladle_text_length (call->a[0]), result);
}

static gboolean
take_side (const LadleCall *call, LadleValue *result, GError **error)
{
  gint64 count = call->n > 1 ? call->a[1].integer : 1;
  gint64 start = call->variant == LADLE_AT_END
                     ? MAX ((gint64) ladle_text_length (call->a[0]) - count, 0)
                     : 0;

  return count >= 0 ? ladle_give (result, ladle_text_slice (call->a[0], start, start + count))
                    : ladle_call_refuse_range (call, error);
}

/* With a fourth argument, the middle is replaced. */
static gboolean
take_middle (const LadleCall *call, LadleValue *result, GError **error)
{
  gint64 start = call->a[1].integer - 1;
  gint64 end = start + call->a[2].integer;

  if (start < 0 || end < start)
    return ladle_call_refuse_range (call, error);
  if (call->n == 3)
    return ladle_give (result, ladle_text_slice (call->a[0], start, end));
  return ladle_call_concatenate (
      &(LadleCall){ .a = (LadleValue[]){ ladle_text_slice (call->a[0], 0, start), call->a[3],
                                         ladle_text_slice (call->a[0], end, G_MAXUINT32) },
                    3,
                    .arena = call->arena },
      result, error);
}

/* The variant says whether letter case is ignored. */
static gboolean
find (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue part = call->variant
                        ? ladle_text_change_case (call->a[0], LADLE_CASE_LOWER, call->arena)
                        : call->a[0];
  gint64 place = ladle_text_index_of (
      call->variant ? ladle_text_change_case (call->a[1], LADLE_CASE_LOWER, call->arena)
                    : call->a[1],
      part, call->n > 2 ? call->a[2].integer - 1 : 0);

  return place >= 0
             ? give_count (call, place + 1, result)
             : ladle_fail (error, LADLE_ERROR_VALUE, _ ("%s does not find “%.*s”"),
                           call->term->operator->name, (int) call->a[0].length, call->a[0].bytes);
}

static gboolean
count_parts (const LadleCall *call, LadleValue *result, GError **error)
{
  gint64 count = 0;

  for (gssize found = 0;
       call->a[1].length > 0 && (found = ladle_text_find (call->a[0], call->a[1], found)) >= 0;
       found += call->a[1].length)
    count++;
  return give_count (call, count, result);
}

static gboolean
substitute (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_call_substitute (call, call->a[0], call->a[1], call->a[2],
                                call->n > 3 ? call->a[3].integer : 0, result, error);
}

static gboolean
repeat (const LadleCall *call, LadleValue *result, GError **error)
{
  gsize length = call->a[0].length * (gsize) MAX (call->a[1].integer, 0);
  char *bytes;

  if (!ladle_require_short (length, error))
    return FALSE;
  *result = ladle_value_text (bytes = ladle_arena_alloc (call->arena, length), length);
  for (gsize i = 0; i < length; i += call->a[0].length)
    memcpy (bytes + i, call->a[0].bytes, call->a[0].length);
  return TRUE;
}

enum
{
  SPACES,
  CONTROLS,
  WIDTH,
  WORDS
};

static gboolean
tidy (const LadleCall *call, LadleValue *result, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  LadleValue text = call->variant == SPACES ? ladle_text_trim (call->a[0], LADLE_TRIM_BOTH)
                                            : call->a[0];
  gunichar before = ' ';

  for (const char *c = text.bytes; c < text.bytes + text.length;
       before = g_utf8_get_char (c), c = g_utf8_next_char (c))
    {
      gunichar character = g_utf8_get_char (c);

      if (call->variant == WORDS)
        character = g_unichar_isalpha (before) ? g_unichar_tolower (character)
                                               : g_unichar_toupper (character);
      else if (call->variant == WIDTH && character >= 0xff01 && character <= 0xff5e)
        character -= 0xff01 - '!';
      if (call->variant == SPACES
              ? !ladle_char_is_space (character) || !ladle_char_is_space (before)
              : call->variant != CONTROLS || !g_unichar_iscntrl (character))
        g_string_append_unichar (out, character);
    }
  return ladle_give (result, ladle_text_from_buffer (out, call->arena));
}

static gboolean
test_sameness (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_value_boolean (ladle_text_equal (call->a[0], call->a[1])));
}

/* "%" and "*" are any text, and "_" and "?" any character. */
static gboolean
test_likeness (const LadleCall *call, LadleValue *result, GError **error)
{
  g_autofree char *pattern = g_regex_escape_string (call->a[1].bytes, (int) call->a[1].length);
  g_autoptr (GString) source = g_string_new (pattern);
  static const char *const signs[][2] = {
    { "\\*", "%" }, { "\\?", "." }, { "%", ".*" }, { "_", "." }
  };
  GRegex *regex;
  gboolean matches;

  for (guint i = 0; i < G_N_ELEMENTS (signs); i++)
    g_string_replace (source, signs[i][0], signs[i][1], 0);
  return (regex = ladle_call_get_regex (call, ladle_value_string (source->str), TRUE, error))
             != NULL
         && ladle_regex_match (regex, call->a[0], 0, &matches, NULL, error)
         && ladle_give (result, ladle_value_boolean (matches));
}

static gboolean
make_character (const LadleCall *call, LadleValue *result, GError **error)
{
  return call->a[0].integer > 0
             ? ladle_give (result, ladle_text_from_character (call->a[0].integer, call->arena))
             : ladle_call_refuse_range (call, error);
}

static gboolean
get_code (const LadleCall *call, LadleValue *result, GError **error)
{
  return call->a[0].length > 0 ? give_count (call, g_utf8_get_char (call->a[0].bytes), result)
                               : ladle_call_refuse_range (call, error);
}

static gboolean
keep_text (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result,
                     call->a[0].type == LADLE_VALUE_STRING ? call->a[0] : ladle_value_string (""));
}

static gboolean
write_text (const LadleCall *call, LadleValue *result, GError **error)
{
  *result = call->a[0];
  return call->n > 1 && !ladle_value_is_null (*result)
             ? ladle_call_convert (call, call->a[1], *result, LADLE_VALUE_STRING, result, error)
             : ladle_formula_convert (call, 't', result, error);
}

/* The variant is a sign to put before it, if there is one. */
static gboolean
write_fixed (const LadleCall *call, LadleValue *result, GError **error)
{
  int n_decimals = call->n > 1 ? (int) CLAMP (call->a[1].integer, -30, 30) : 2;
  g_autofree char *mask = g_strdup_printf ("%s%s%.*s", call->variant != '\0' ? "$" : "",
                                           call->n > 2 && call->a[2].integer ? "0" : "#,##0",
                                           n_decimals > 0 ? n_decimals + 1 : 0,
                                           ".000000000000000000000000000000");

  return ladle_call_convert (
      call, ladle_value_string (mask),
      ladle_big_number_set_scale (call->a[0], n_decimals, LADLE_ROUND_HALF_UP, call->arena),
      LADLE_VALUE_STRING, result, error);
}

const LadleOperator ladle_formula_text_operators[] = {
  { "&", "tt", 'O', ladle_call_concatenate },
  { "CONCATENATE", "t*", 'O', ladle_call_concatenate },
  { "LEN", "t", 'O', measure },
  { "LEFT", "t|i", 'O', take_side, LADLE_AT_START },
  { "RIGHT", "t|i", 'O', take_side, LADLE_AT_END },
  { "MID", "tii", 'O', take_middle },
  { "REPLACE", "tiit", 'O', take_middle },
  { "FIND", "tt|i", 'O', find, FALSE },
  { "SEARCH", "tt|i", 'O', find, TRUE },
  { "STRINGCOUNT", "tt", 'O', count_parts },
  { "SUBSTITUTE", "ttt|i", 'O', substitute },
  { "REPT", "ti", 'O', repeat },
  { "TRIM", "t", 'O', tidy, SPACES },
  { "CLEAN", "t", 'O', tidy, CONTROLS },
  { "ASC", "t", 'O', tidy, WIDTH },
  { "PROPER", "t", 'O', tidy, WORDS },
  { "UPPER", "t", 'O', ladle_call_change_case, LADLE_CASE_UPPER },
  { "LOWER", "t", 'O', ladle_call_change_case, LADLE_CASE_LOWER },
  { "EXACT", "tt", 'O', test_sameness },
  { "BEGINSWITH", "tt", 'O', ladle_call_test_part, LADLE_AT_START },
  { "ENDSWITH", "tt", 'O', ladle_call_test_part, LADLE_AT_END },
  { "CONTAINS", "tt", 'O', ladle_call_test_part, LADLE_ANYWHERE },
  { "LIKE", "tt", 'O', test_likeness },
  { "CHAR", "i", 'O', make_character },
  { "UNICHAR", "i", 'O', make_character },
  { "CODE", "t", 'O', get_code },
  { "UNICODE", "t", 'O', get_code },
  { "T", "O", 'O', keep_text },
  { "TEXT", "O|t", 'O', write_text },
  { "FIXED", "n|il", 'O', write_fixed },
  { "DOLLAR", "n|i", 'O', write_fixed, '$' },
  { "URLENCODE", "t|t", 'O', ladle_call_encode_url },
  { 0 },
};

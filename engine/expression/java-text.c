/* The methods of Java's strings, and its ways between text and other types. */

#include "expression/text-tools.h"
#include "value/compare.h"
#include "value/encoding.h"
#include "value/regex.h"

static LadleValue
as_text (const LadleCall *call, guint index)
{
  return call->a[index].type == LADLE_VALUE_INTEGER
             ? ladle_text_from_character (call->a[index].integer, call->arena)
             : call->a[index];
}

/* The variant says whether null is allowed. */
static gboolean
write_value (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue value = call->a[0];

  if (ladle_value_is_null (value))
    return call->variant ? ladle_give (result, ladle_value_string ("null"))
                         : ladle_fail (error, LADLE_ERROR_VALUE, _ ("“%s” is used with null"),
                                       call->term->operator->name);
  if (ladle_value_type_is_date (value.type))
    return ladle_call_convert (call, ladle_value_string ("EEE MMM dd HH:mm:ss zzz yyyy"),
                               ladle_value_date (value.integer), LADLE_VALUE_STRING, result, error);
  if (value.type > LADLE_VALUE_BIGNUMBER)
    return ladle_fail (error, LADLE_ERROR_VALUE, _ ("“%s” is used with a value of type %s"),
                       call->term->operator->name, ladle_value_type_to_name (value.type));
  return ladle_give (result, call->term->arguments[0]->type == 'C'
                                 ? as_text (call, 0)
                                 : ladle_value_to_plain_text (value, call->arena));
}

static gboolean
write_without_exponent (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue value = call->a[0];

  return memchr (value.bytes, 'E', value.length) == NULL
             ? ladle_give (result, ladle_value_text (value.bytes, value.length))
             : ladle_call_convert (
                 call, ladle_value_string ("0.########################################"), value,
                 LADLE_VALUE_STRING, result, error);
}

static gboolean
parse_value (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue text = ladle_value_to_plain_text (call->a[0], call->arena);
  g_autofree char *string = ladle_value_dup_string (text);
  char type = call->term->operator->type;
  char *end;

  if (type == 'Z')
    return ladle_give (result, ladle_value_boolean (g_ascii_strcasecmp (string, "true") == 0));
  if (type == 'D')
    *result = ladle_value_number (g_ascii_strtod (g_strstrip (string), &end));
  else if (type != 'B')
    result->type = LADLE_VALUE_INTEGER;
  return (type == 'D'   ? end > string && *end == '\0'
          : type == 'B' ? ladle_big_number_parse (text, call->arena, result)
                        : g_ascii_string_to_signed (
                            string, 10, type == 'I' ? G_MININT32 : G_MININT64,
                            type == 'I' ? G_MAXINT32 : G_MAXINT64, &result->integer, NULL))
         || ladle_fail (error, LADLE_ERROR_VALUE, _ ("%s needs %s, but has “%s”"),
                        call->term->operator->name, _ ("a number"), string);
}

/* A format is its pattern. The variant is the type to convert to. */
static gboolean
apply_format (const LadleCall *call, LadleValue *result, GError **error)
{
  return call->n == 1
             ? ladle_give (result, call->a[0])
             : ladle_call_convert (call, call->a[0], call->a[1], call->variant, result, error);
}

static gboolean
measure (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result, call->variant
                                 ? ladle_value_boolean (call->a[0].length == 0)
                                 : ladle_value_integer ((gint64) ladle_text_length (call->a[0])));
}

/* With a variant, the result is the one character. */
static gboolean
take_part (const LadleCall *call, LadleValue *result, GError **error)
{
  gint64 length = (gint64) ladle_text_length (call->a[0]);
  gint64 start = call->a[1].integer;
  gint64 end = call->variant ? start + 1 : call->n > 2 ? call->a[2].integer : length;

  if (start < 0 || end < start || end > length)
    return ladle_fail (error, LADLE_ERROR_VALUE, _ ("%s reaches outside “%.*s”"),
                       call->term->operator->name, (int) call->a[0].length, call->a[0].bytes);
  *result = ladle_text_slice (call->a[0], start, end);
  return !call->variant
         || ladle_give (result, ladle_value_integer (
                                    result->length > 0 ? g_utf8_get_char (result->bytes) : '?'));
}

static gboolean
trim (const LadleCall *call, LadleValue *result, GError **error)
{
  *result = call->a[0];
  for (; result->length > 0 && (guchar) *result->bytes <= ' '; result->length--)
    result->bytes++;
  while (result->length > 0 && (guchar) result->bytes[result->length - 1] <= ' ')
    result->length--;
  return TRUE;
}

static gboolean
find_first (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (
      result, ladle_value_integer (ladle_text_index_of (call->a[0], as_text (call, 1),
                                                        call->n > 2 ? call->a[2].integer : 0)));
}

static gboolean
find_last (const LadleCall *call, LadleValue *result, GError **error)
{
  LadleValue text = call->a[0];
  LadleValue part = as_text (call, 1);
  gint64 start = (gint64) text.length - part.length;

  while (start >= 0 && memcmp (text.bytes + start, part.bytes, part.length) != 0)
    start--;
  return ladle_give (result, ladle_value_integer (start >= 0 ? (gint64) ladle_text_length (
                                                      ladle_value_text (text.bytes, start))
                                                             : -1));
}

static gboolean
compare (const LadleCall *call, LadleValue *result, GError **error)
{
  gsize lengths[2];
  const gunichar2 *left = ladle_text_to_units (
      call->variant ? ladle_text_change_case (call->a[0], LADLE_CASE_LOWER, call->arena)
                    : call->a[0],
      call->arena, &lengths[0]);
  const gunichar2 *right = ladle_text_to_units (
      call->variant ? ladle_text_change_case (call->a[1], LADLE_CASE_LOWER, call->arena)
                    : call->a[1],
      call->arena, &lengths[1]);

  for (gsize i = 0; i < MIN (lengths[0], lengths[1]); i++)
    if (left[i] != right[i])
      return ladle_give (result, ladle_value_integer (left[i] - right[i]));
  return ladle_give (result, ladle_value_integer ((gint64) lengths[0] - (gint64) lengths[1]));
}

static gboolean
test_likeness (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (
      result,
      ladle_value_boolean (call->a[1].type == LADLE_VALUE_STRING
                           && ladle_text_compare_ignoring_case (call->a[0], call->a[1]) == 0));
}

static gboolean
hash (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_value_integer ((gint32) ladle_value_java_hash (call->a[0])));
}

static gboolean
replace (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_call_substitute (call, call->a[0], as_text (call, 1), as_text (call, 2), result,
                                error);
}

static gboolean
match (const LadleCall *call, LadleValue *result, GError **error)
{
  GRegex *regex = ladle_call_get_regex (call, call->a[1], TRUE, error);
  gboolean matches;

  return regex != NULL && ladle_regex_match (regex, call->a[0], 0, &matches, NULL, error)
         && ladle_give (result, ladle_value_boolean (matches));
}

/* The variant stops after the first. */
static gboolean
replace_matches (const LadleCall *call, LadleValue *result, GError **error)
{
  g_auto (LadleRegexSearch)
      search = { ladle_call_get_regex (call, call->a[1], FALSE, error), call->a[0] };
  g_autoptr (GString) out = g_string_new (NULL);

  while (search.regex != NULL && ladle_regex_search_next (&search, error))
    {
      ladle_text_append (out, search.before);
      if (search.match != NULL
          && (!ladle_regex_expand (search.match, call->a[2], out, error)
              || !ladle_require_short (out->len, error)))
        break;
      if (search.match != NULL && call->variant)
        g_string_append_len (out, search.text.bytes + search.end,
                             (gssize) (search.text.length - search.end));
      if (search.match == NULL || call->variant)
        return ladle_give (result, ladle_text_from_buffer (out, call->arena));
    }
  return FALSE;
}

/* An array is the bytes of its LadleValues. */
static gboolean
split (const LadleCall *call, LadleValue *result, GError **error)
{
  g_auto (LadleRegexSearch)
      search = { ladle_call_get_regex (call, call->a[1], FALSE, error), call->a[0] };
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (LadleValue));
  gint64 most = call->n > 2 ? call->a[2].integer : 0;

  do
    if (most > 0 && parts->len + 1 == most)
      g_array_append_vals (parts,
                           (LadleValue[]){ ladle_value_text (search.text.bytes + search.end,
                                                             search.text.length - search.end) },
                           1);
    else if (search.regex == NULL || !ladle_regex_search_next (&search, error)
             || !ladle_require_short (parts->len * sizeof (LadleValue), error))
      return FALSE;
    else if (search.end > 0 || search.match == NULL)
      g_array_append_val (parts, search.before);
  while (search.match != NULL && (most <= 0 || parts->len < most));
  while (most == 0 && call->a[0].length > 0 && parts->len > 0
         && g_array_index (parts, LadleValue, parts->len - 1).length == 0)
    g_array_set_size (parts, parts->len - 1);
  return ladle_give (result, ladle_value_copy (ladle_value_bytes (LADLE_VALUE_BINARY, parts->data,
                                                                  parts->len * sizeof (LadleValue)),
                                               call->arena));
}

/* Without an index, it is the length. */
static gboolean
get_item (const LadleCall *call, LadleValue *result, GError **error)
{
  gint64 length = call->a[0].length / (gint64) sizeof (LadleValue);

  if (call->term->arguments[0]->type != 'A'
      || (call->n > 1 && (call->a[1].integer < 0 || call->a[1].integer >= length)))
    return ladle_call_refuse_range (call, error);
  *result = ladle_value_integer (length);
  if (call->n > 1)
    memcpy (result, call->a[0].bytes + call->a[1].integer * sizeof (LadleValue),
            sizeof (LadleValue));
  return TRUE;
}

static gboolean
decode_url (const LadleCall *call, LadleValue *result, GError **error)
{
  g_autofree char *text = g_strdelimit (ladle_value_dup_string (call->a[0]), "+", ' ');
  g_autofree char *encoding = call->n > 1 ? ladle_value_dup_string (call->a[1]) : NULL;
  g_autoptr (GBytes) bytes = g_uri_unescape_bytes (text, -1, NULL, error);

  return bytes != NULL
         && ladle_encoding_decode (
             ladle_encoding_or_default (encoding),
             ladle_value_copy (ladle_value_bytes (LADLE_VALUE_BINARY,
                                                  g_bytes_get_size (bytes) > 0
                                                      ? g_bytes_get_data (bytes, NULL)
                                                      : "",
                                                  g_bytes_get_size (bytes)),
                               call->arena),
             call->arena, result, error);
}

static gboolean
make_uuid (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result, ladle_text_take (g_uuid_string_random (), call->arena));
}

/* The variant ignores white space. */
static gboolean
test_emptiness (const LadleCall *call, LadleValue *result, GError **error)
{
  return ladle_give (result,
                     ladle_value_boolean (
                         ladle_text_is_empty (call->a[0].type == LADLE_VALUE_STRING && call->variant
                                                  ? ladle_text_trim (call->a[0], LADLE_TRIM_BOTH)
                                                  : call->a[0])
                         != (strstr (call->term->operator->name, "Not") != NULL)));
}

const LadleOperator ladle_java_text_operators[] = {
  { "+", "SS", 'S', ladle_call_concatenate },
  { ".concat", "SS", 'S', ladle_call_concatenate },
  { "new String", "|S", 'S', ladle_call_concatenate },
  { "String.valueOf", "O", 'S', write_value, TRUE },
  { ".toString", "O", 'S', write_value },
  { "Long.toString", "J", 'S', write_value },
  { "Integer.toString", "I", 'S', write_value },
  { "Double.toString", "D", 'S', write_value },
  { ".toPlainString", "B", 'S', write_without_exponent },
  { "Integer.parseInt", "S", 'I', parse_value },
  { "Integer.valueOf", "S", 'I', parse_value },
  { "new Integer", "S", 'I', parse_value },
  { "Long.parseLong", "S", 'J', parse_value },
  { "Long.valueOf", "S", 'J', parse_value },
  { "new Long", "S", 'J', parse_value },
  { "Double.parseDouble", "S", 'D', parse_value },
  { "Double.valueOf", "S", 'D', parse_value },
  { "new Double", "S", 'D', parse_value },
  { "Boolean.parseBoolean", "S", 'Z', parse_value },
  { "Boolean.valueOf", "S", 'Z', parse_value },
  { "new Boolean", "S", 'Z', parse_value },
  { "new BigDecimal", "S", 'B', parse_value },
  { "new BigDecimal", "J", 'B', parse_value },
  { "new BigDecimal", "D", 'B', parse_value },
  { "BigDecimal.valueOf", "J", 'B', parse_value },
  { "BigDecimal.valueOf", "D", 'B', parse_value },
  { "new SimpleDateFormat", "S", 'F', apply_format },
  { "new DecimalFormat", "S", 'M', apply_format },
  { ".format", "FT", 'S', apply_format, LADLE_VALUE_STRING },
  { ".parse", "FS", 'T', apply_format, LADLE_VALUE_DATE },
  { ".format", "MJ", 'S', apply_format, LADLE_VALUE_STRING },
  { ".format", "MD", 'S', apply_format, LADLE_VALUE_STRING },
  { ".format", "MB", 'S', apply_format, LADLE_VALUE_STRING },
  { ".length", "S", 'I', measure, FALSE },
  { ".isEmpty", "S", 'Z', measure, TRUE },
  { ".substring", "SI|I", 'S', take_part, FALSE },
  { ".charAt", "SI", 'C', take_part, TRUE },
  { ".trim", "S", 'S', trim },
  { ".toUpperCase", "S", 'S', ladle_call_change_case, LADLE_CASE_UPPER },
  { ".toLowerCase", "S", 'S', ladle_call_change_case, LADLE_CASE_LOWER },
  { ".startsWith", "SS", 'Z', ladle_call_test_part, LADLE_AT_START },
  { ".endsWith", "SS", 'Z', ladle_call_test_part, LADLE_AT_END },
  { ".contains", "SS", 'Z', ladle_call_test_part, LADLE_ANYWHERE },
  { ".indexOf", "SS|I", 'I', find_first },
  { ".indexOf", "SI|I", 'I', find_first },
  { ".lastIndexOf", "SS", 'I', find_last },
  { ".lastIndexOf", "SI", 'I', find_last },
  { ".compareTo", "SS", 'I', compare, FALSE },
  { ".compareToIgnoreCase", "SS", 'I', compare, TRUE },
  { ".equalsIgnoreCase", "SO", 'Z', test_likeness },
  { ".hashCode", "O", 'I', hash },
  { ".replace", "SSS", 'S', replace },
  { ".replace", "SCC", 'S', replace },
  { ".matches", "SS", 'Z', match },
  { ".replaceAll", "SSS", 'S', replace_matches, FALSE },
  { ".replaceFirst", "SSS", 'S', replace_matches, TRUE },
  { ".split", "SS|I", 'A', split },
  { "[]", "AI", 'S', get_item },
  { ".length", "A", 'I', get_item },
  { "URLEncoder.encode", "S|S", 'S', ladle_call_encode_url, '+' },
  { "URLDecoder.decode", "S|S", 'S', decode_url },
  { "UUID.randomUUID", "", 'S', make_uuid },
  { "StringUtils.isEmpty", "O", 'Z', test_emptiness, FALSE },
  { "StringUtils.isNotEmpty", "O", 'Z', test_emptiness, FALSE },
  { "StringUtils.isBlank", "O", 'Z', test_emptiness, TRUE },
  { "StringUtils.isNotBlank", "O", 'Z', test_emptiness, TRUE },
  { 0 },
};

/* Masks, conversions and regular expressions. */

#include "value/compare.h"
#include "value/convert.h"
#include "value/regex.h"

#define SEED 20261226
#define N_TRIALS 2000

static LadleField
make_field (LadleValueType type, const char *mask)
{
  LadleField field = ladle_field_make ("f", type);

  field.format.mask = mask;
  return field;
}

static char *
format (const LadleField *field, LadleValue value)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();

  g_assert_true (ladle_value_convert (field, value, LADLE_VALUE_STRING, arena, &value, NULL));
  return ladle_value_dup_string (value);
}

static void
assert_comes_back (const LadleField *field, LadleValue value)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *text = format (field, value);
  LadleValue again;

  if (!ladle_value_parse (field, text, arena, &again, &error)
      || ladle_value_compare (value, again) != 0)
    g_error ("“%s” does not come back under %s", text, field->format.mask);
}

static void
test_number_masks_round_trip (void)
{
  static const char *const masks[] = {
    "0.00",         "#,##0.00",       "#.####", "0000000.000", "#,##0.00;(#,##0.00)",
    "'#'0.00' 元'", "0.###########E0"
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);

  for (guint i = 0; i < N_TRIALS; i++)
    {
      LadleField field = make_field (i % 2 ? LADLE_VALUE_NUMBER : LADLE_VALUE_INTEGER,
                                     masks[i % G_N_ELEMENTS (masks)]);
      gint32 whole = (gint32) g_rand_int (random) >> g_rand_int_range (random, 0, 31);

      if (i % 3 == 0)
        {
          field.format.decimal = ",";
          field.format.grouping = ".";
        }
      assert_comes_back (&field, field.type == LADLE_VALUE_NUMBER
                                     ? ladle_value_number (whole / 100.0)
                                     : ladle_value_integer (whole));
    }
}

static void
test_date_masks_round_trip (void)
{
  static const char *const masks[] = { "yyyy-MM-dd HH:mm:ss.SSS XXX", "yyyyMMddHHmmssSSSZ",
                                       "EEE, d MMM yyyy h:mm:ss.SSS a Z",
                                       "yyyy'年'M'月'd'日' H:m:s.S Z", "yyyy DDD HH mm ss SSS Z" };
  static const char *const zones[] = { "UTC", "Asia/Shanghai", "America/New_York" };
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);

  for (guint i = 0; i < N_TRIALS; i++)
    {
      LadleField field = make_field (LADLE_VALUE_DATE, masks[i % G_N_ELEMENTS (masks)]);

      field.format.zone = zones[i % G_N_ELEMENTS (zones)];
      field.format.locale = i % 2 ? "zh_CN" : NULL;
      assert_comes_back (&field,
                         ladle_value_date ((gint64) g_rand_double_range (random, -1e12, 4e12)));
    }
}

static void
test_reading_and_writing (void)
{
  static const struct
  {
    LadleValueType type;
    const char *mask;
    const char *text;
    const char *written; /* NULL if it is refused */
  } cases[] = {
    { LADLE_VALUE_NUMBER, "0.00", "2.675", "2.67" },
    { LADLE_VALUE_BIGNUMBER, "0.00", "2.675", "2.68" },
    { LADLE_VALUE_NUMBER, "0.00", "-0.001", "-0.00" },
    { LADLE_VALUE_NUMBER, NULL, "1,5", "15.0" },
    { LADLE_VALUE_NUMBER, NULL, "1E3", "1000.0" },
    { LADLE_VALUE_NUMBER, NULL, "1e3", NULL },
    { LADLE_VALUE_INTEGER, NULL, "2.9", "2" },
    { LADLE_VALUE_INTEGER, NULL, "+4", NULL },
    { LADLE_VALUE_INTEGER, NULL, "9223372036854775808", NULL },
    { LADLE_VALUE_DATE, "yyyy-MM-dd", "2024-2-9 and more", "2024-02-09" },
    { LADLE_VALUE_DATE, "yyyy-MM-dd", "2023-02-29", NULL },
    { LADLE_VALUE_DATE, "yyyy-MM-dd", "1582-10-10", NULL },
    { LADLE_VALUE_BOOLEAN, NULL, "yes", "Y" },
    { LADLE_VALUE_BOOLEAN, NULL, "oui", "N" },
  };
  g_autoptr (LadleArena) arena = ladle_arena_new ();

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      LadleField field = make_field (cases[i].type, cases[i].mask);
      g_autoptr (GError) error = NULL;
      LadleValue value;
      g_autofree char *written = ladle_value_parse (&field, cases[i].text, arena, &value, &error)
                                     ? format (&field, value)
                                     : NULL;

      g_assert_cmpstr (written, ==, cases[i].written);
      if (error != NULL)
        g_assert_nonnull (strstr (error->message, cases[i].text));
    }
}

static void
test_java_regular_expressions (void)
{
  static const struct
  {
    const char *pattern;
    const char *text;
    gboolean matches;
  } cases[] = {
    { "\\w+", "仓库", FALSE },
    { "(?U)\\w+", "仓库", TRUE },
    { "[\\u4e00-\\u9fa5]+", "仓库", TRUE },
    { "\\p{IsHan}{2}", "仓库", TRUE },
    { "[a-z&&[^aeiou]]+", "xyz", TRUE },
    { "[a-z&&[^aeiou]]+", "xaz", FALSE },
    { "[a-c[x-z]]+", "az", TRUE },
    { "[^a[b]]", "b", FALSE },
    { "[\\w-.]+", "a-.", TRUE },
    { "[+-]\\d", "-1", TRUE },
    { "[]a]+", "]a", TRUE },
    { "(?i)é", "É", FALSE },
    { "(?iu)é", "É", TRUE },
    { "(?i)[eé]", "E", TRUE },
    { "a.b", "a\u2028b", FALSE },
    { "(?s:a.)b.", "a\nb\n", FALSE },
    { "(?s)a.b", "a\nb", TRUE },
    { "(?x) a b # [note", "ab", TRUE },
    { "\\Q[.\\E", "[.", TRUE },
  };
  static const char *const mistakes[] = { "[a", "(a", "a\\", "[a-", "(?i", "[a&&", "\\p{" };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GRegex) regex = ladle_regex_new (cases[i].pattern, TRUE, NULL);
      gboolean matches;

      if (regex == NULL
          || !ladle_regex_match (regex, ladle_value_string (cases[i].text), 0, &matches, NULL, NULL)
          || matches != cases[i].matches)
        g_error ("%s is wrong on “%s”", cases[i].pattern, cases[i].text);
    }
  for (guint i = 0; i < G_N_ELEMENTS (mistakes); i++)
    g_assert_null (ladle_regex_new (mistakes[i], FALSE, NULL));
}

static void
test_plain_numbers_of_every_length (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  LadleField field = make_field (LADLE_VALUE_STRING, "0.#");

  for (guint i = 0; i < N_TRIALS; i++)
    {
      char text[16] = "";
      int length = g_rand_int_range (random, 2, 14);
      LadleValue value;
      g_autoptr (GError) error = NULL;

      for (int j = 0; j < length; j++)
        text[j] = (char) g_rand_int_range (random, '0', '9' + 1);
      if (g_rand_boolean (random))
        text[g_rand_int_range (random, 0, length - 1)] = '.';
      g_assert_true (ladle_value_convert (&field, ladle_value_string (text), LADLE_VALUE_NUMBER,
                                          arena, &value, NULL));
      g_assert_cmpfloat (value.number, ==, g_ascii_strtod (text, NULL));

      /* These are the neighbours of the digits. */
      text[g_rand_int_range (random, 0, length)] = "/:"[i % 2];
      g_assert_false (ladle_value_convert (&field, ladle_value_string (text), LADLE_VALUE_NUMBER,
                                           arena, &value, &error));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/values/number-masks-round-trip", test_number_masks_round_trip);
  g_test_add_func ("/values/plain-numbers-of-every-length", test_plain_numbers_of_every_length);
  g_test_add_func ("/values/date-masks-round-trip", test_date_masks_round_trip);
  g_test_add_func ("/values/reading-and-writing", test_reading_and_writing);
  g_test_add_func ("/values/java-regular-expressions", test_java_regular_expressions);
  return g_test_run ();
}

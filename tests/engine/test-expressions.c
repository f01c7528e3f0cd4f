/* Formulas and Java expressions against the answers in tests/engine/expressions.
 *
 * A line has the type of the result, the expression and the answer, between tabs. The answer is
 * a value, "null", or "error" if it fails or is refused. "↵" in an expression is a line break, and
 * an answer shows a control character by its picture. */

#include "expression/expression.h"
#include "value/convert.h"

#define CONTROL_PICTURES 0x2400

/* The row that every expression sees. */
static const struct
{
  const char *name;
  LadleValueType type;
  const char *text;
} cells[] = {
  { "s", LADLE_VALUE_STRING, "Hello wörld" },
  { "e", LADLE_VALUE_STRING, "" },
  { "ns", LADLE_VALUE_STRING, "12" },
  { "fs", LADLE_VALUE_STRING, "2.50" },
  { "ds", LADLE_VALUE_STRING, "2024-02-29" },
  { "ts", LADLE_VALUE_STRING, "true" },
  { "sp", LADLE_VALUE_STRING, "  a  b " },
  { "cn", LADLE_VALUE_STRING, "北京,a" },
  { "i", LADLE_VALUE_INTEGER, "7" },
  { "z", LADLE_VALUE_INTEGER, "0" },
  { "m", LADLE_VALUE_INTEGER, "-3" },
  { "k", LADLE_VALUE_INTEGER, "1234567890123456789" },
  { "x", LADLE_VALUE_NUMBER, "2.675" },
  { "w", LADLE_VALUE_NUMBER, "3" },
  { "h", LADLE_VALUE_NUMBER, "12500000000" },
  { "b", LADLE_VALUE_BIGNUMBER, "1.50" },
  { "d", LADLE_VALUE_DATE, "2024/02/29 13:05:09.120" },
  { "c", LADLE_VALUE_DATE, "2021/12/31 00:00:00.000" },
  { "t", LADLE_VALUE_BOOLEAN, "Y" },
  { "f", LADLE_VALUE_BOOLEAN, "N" },
  { "sn", LADLE_VALUE_STRING },
  { "in", LADLE_VALUE_INTEGER },
  { "xn", LADLE_VALUE_NUMBER },
  { "dn", LADLE_VALUE_DATE },
  { "tn", LADLE_VALUE_BOOLEAN },
  { "bn", LADLE_VALUE_BIGNUMBER },
};

static char *
describe (LadleValue value, LadleArena *arena)
{
  LadleValue text = ladle_value_to_plain_text (value, arena);
  const char *quote = value.type == LADLE_VALUE_STRING ? "\"" : "";
  GString *out;

  if (ladle_value_is_null (value))
    return g_strdup ("null");
  out = g_string_new (quote);
  for (guint i = 0; i < text.length; i++)
    if ((guchar) text.bytes[i] < ' ')
      g_string_append_unichar (out, CONTROL_PICTURES + text.bytes[i]);
    else
      g_string_append_c (out, text.bytes[i]);
  return g_string_free (g_string_append (out, quote), FALSE);
}

static char *
answer (LadleLanguage language, const char *type, const char *text)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  g_autoptr (LadleSchema) fields = ladle_schema_new ();
  g_autoptr (LadleExpression) expression = NULL;
  g_autoptr (GString) source = g_string_new (text);
  g_autoptr (GError) error = NULL;
  LadleField target = ladle_field_make ("result", ladle_value_type_from_name (type));
  LadleValue values[G_N_ELEMENTS (cells)];
  LadleValue result;

  for (guint i = 0; i < G_N_ELEMENTS (cells); i++)
    {
      LadleField *field = ladle_schema_add (fields,
                                            ladle_field_make (cells[i].name, cells[i].type));

      values[i] = ladle_value_string (cells[i].text);
      if (field->type != LADLE_VALUE_STRING)
        g_assert_true (ladle_value_parse (field, cells[i].text, arena, &values[i], NULL));
    }
  g_string_replace (source, "↵", "\n", 0);
  expression = ladle_expression_new (language, source->str, fields, &error);
  if (expression != NULL
      && ladle_expression_evaluate_for (expression, &target, values, arena, &result, &error))
    return describe (result, arena);
  g_assert_nonnull (error);
  return g_strdup ("error");
}

static void
check_table (LadleLanguage language, const char *name)
{
  g_autofree char *contents = NULL;
  g_auto (GStrv) lines = NULL;

  g_assert_true (
      g_file_get_contents (g_test_get_filename (G_TEST_DIST, "engine", "expressions", name, NULL),
                           &contents, NULL, NULL));
  lines = g_strsplit (contents, "\n", -1);
  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (lines[i], "\t", -1);
      g_autofree char *given = NULL;

      if (*lines[i] == '\0' || *lines[i] == '#')
        continue;
      g_assert_cmpuint (g_strv_length (parts), ==, 3);
      given = answer (language, parts[0], parts[1]);
      if (!g_str_equal (given, parts[2]))
        {
          g_test_message ("%s:%u: %s is %s, not %s", name, i + 1, parts[1], given, parts[2]);
          g_test_fail ();
        }
    }
}

static void
test_formula (gconstpointer name)
{
  check_table (LADLE_LANGUAGE_FORMULA, name);
}

static void
test_java (gconstpointer name)
{
  check_table (LADLE_LANGUAGE_JAVA, name);
}

int
main (int argc, char **argv)
{
  g_setenv ("TZ", "Europe/Berlin", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/expressions/formula", "formula.tsv", test_formula);
  g_test_add_data_func ("/expressions/java", "java.tsv", test_java);
  return g_test_run ();
}

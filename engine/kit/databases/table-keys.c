#include "kit/databases/table-keys.h"
#include "kit/cells.h"

static const LadleChoice tests[] = {
  { "=", "=", LADLE_KEY_EQUAL },
  { "= ~NULL", "= ~NULL", LADLE_KEY_EQUAL_OR_NULL },
  { "<>", "<>", LADLE_KEY_UNEQUAL, .old_code = "!=" },
  { "<", "<", LADLE_KEY_LESS },
  { "<=", "<=", LADLE_KEY_AT_MOST },
  { ">", ">", LADLE_KEY_MORE },
  { ">=", ">=", LADLE_KEY_AT_LEAST },
  { "LIKE", "LIKE", LADLE_KEY_LIKE },
  { "BETWEEN", "BETWEEN", LADLE_KEY_BETWEEN },
  { "IS NULL", "IS NULL", LADLE_KEY_NULL },
  { "IS NOT NULL", "IS NOT NULL", LADLE_KEY_NOT_NULL },
  { 0 },
};

const LadleOption ladle_table_key_columns[] = {
  { "field", LADLE_OPTION_DB_COLUMN, N_ ("Table column"),
    N_ ("The column to test. An index on these columns makes the step much faster."),
    .flags = LADLE_OPTION_REQUIRED },
  { "condition", LADLE_OPTION_CHOICE, N_ ("Comparator"),
    N_ ("The column is on its left. = never matches null, but = ~NULL does."), .initial = "=",
    .missing = "=", .choices = tests },
  { "name", LADLE_OPTION_FIELD, N_ ("Stream field"),
    N_ ("The field that the column is compared with. IS NULL needs none."),
    .flags = LADLE_OPTION_MAIN | LADLE_OPTION_REQUIRED, .when = "condition!=IS NULL|IS NOT NULL" },
  { "name2", LADLE_OPTION_FIELD, N_ ("Second field"), N_ ("The upper end for BETWEEN."),
    .flags = LADLE_OPTION_REQUIRED, .when = "condition=BETWEEN" },
  { 0 },
};

/* A NULL @test is read from each row. */
static GArray *
read_keys (LadleStep *step, const char *table, const LadleKeyTest *test, GError **error)
{
  GArray *keys = ladle_step_keep (step, g_array_new (FALSE, FALSE, sizeof (LadleTableKey)),
                                  g_array_unref);

  if (!ladle_settings_require_fields (ladle_step_get_settings (step), table, error))
    return NULL;
  for (guint i = 0; i < ladle_settings_get_n_rows (ladle_step_get_settings (step), table); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (ladle_step_get_settings (step), table, i);
      LadleTableKey key = { ladle_settings_get_string (row, test != NULL ? "lookup" : "field"),
                            test != NULL ? *test : ladle_settings_get_choice (row, "condition") };

      if (test == NULL
          && ladle_choices_find (tests, ladle_settings_get_string (row, "condition")) == NULL)
        {
          g_set_error (error, LADLE_ERROR, LADLE_ERROR_UNSUPPORTED,
                       _ ("The comparator “%s” is unsupported"),
                       ladle_settings_get_string (row, "condition"));
          return NULL;
        }
      key.n_operands = key.test > LADLE_KEY_BETWEEN ? 0 : key.test == LADLE_KEY_BETWEEN ? 2 : 1;
      for (guint j = 0; j < key.n_operands; j++)
        {
          /* Only some steps have this option. */
          const char *name = ladle_settings_get_string (row, j == 0 ? "name" : "name2");

          if (!ladle_schema_require (ladle_step_get_input_fields (step), name, &key.places[j],
                                     error))
            return NULL;
          key.fields[j] = ladle_step_get_parsed_field (step, key.places[j]);
        }
      g_array_append_val (keys, key);
    }
  if (keys->len == 0)
    g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_SETTINGS, _ ("No keys are listed"));
  return keys->len > 0 ? keys : NULL;
}

GArray *
ladle_step_read_table_keys (LadleStep *step, GError **error)
{
  return read_keys (step, LADLE_KEYS, NULL, error);
}

GArray *
ladle_step_read_equal_keys (LadleStep *step, const char *table, LadleKeyTest test, GError **error)
{
  return read_keys (step, table, &test, error);
}

void
ladle_table_keys_list_places (const GArray *keys, GArray *places)
{
  for (guint i = 0; i < keys->len; i++)
    g_array_append_vals (places, ladle_table_keys_get (keys, i)->places,
                         ladle_table_keys_get (keys, i)->n_operands);
}

void
ladle_statement_append_conditions (LadleStatement *statement, const GArray *keys, guint offset)
{
  for (guint i = 0; i < keys->len; i++)
    {
      const LadleTableKey *key = ladle_table_keys_get (keys, i);

      ladle_statement_append_name (statement, i == 0 ? "(" : " AND (", key->column, " ");
      if (key->admits_null)
        ladle_statement_append_name (statement, "IS NULL OR ", key->column, " ");
      if (key->test == LADLE_KEY_EQUAL_OR_NULL)
        {
          ladle_statement_append_name (statement, "= ? OR ", key->column, " IS NULL AND ");
          ladle_statement_append (statement, "%s IS NULL)",
                                  ladle_statement_get_dialect (statement)->untyped_mark);
          ladle_statement_bind (statement, &key->fields[0], key->places[0] + offset);
        }
      else
        ladle_statement_append (statement, "%s%s)", tests[key->test].code,
                                key->n_operands == 0   ? ""
                                : key->n_operands == 1 ? " ?"
                                                       : " ? AND ?");
      for (guint j = 0; j < key->n_operands; j++)
        ladle_statement_bind (statement, &key->fields[j], key->places[j] + offset);
    }
}

const char *
ladle_key_test_get_sql (LadleKeyTest test)
{
  return tests[test].code;
}

void
ladle_statement_append_keys (LadleStatement *statement, const GArray *keys, guint offset)
{
  ladle_statement_append (statement, " WHERE ");
  ladle_statement_append_conditions (statement, keys, offset);
}

char *
ladle_table_keys_describe (const GArray *keys, const LadleValue *values)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < keys->len; i++)
    {
      const LadleTableKey *key = ladle_table_keys_get (keys, i);

      g_string_append_printf (text, "%s%s %s", i > 0 ? ", " : "", key->column,
                              tests[key->test].code);
      for (guint j = 0; j < key->n_operands; j++)
        {
          g_autofree char *value = ladle_value_describe (&key->fields[j], values[key->places[j]]);

          g_string_append_printf (text, " %s", value != NULL ? value : "null");
        }
    }
  return g_string_free (text, FALSE);
}

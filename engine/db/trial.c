#include "db/trial.h"
#include "db/driver.h"
#include "db/sql/sql-text.h"
#include "value/convert.h"

#define READING_STATEMENT \
  "^([({]|(SELECT|WITH|VALUES|TABLE|SHOW|DESC|DESCRIBE|EXPLAIN|PRAGMA|CALL|EXEC|EXECUTE|DECLARE|SET)\\b)"

gboolean
ladle_sql_check_reading (const LadleDialect *dialect, const char *sql, gboolean explains,
                         GError **error)
{
  g_auto (GStrv) statements = ladle_sql_split (dialect, sql, TRUE);

  if (statements[0] == NULL)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s", _ ("The SQL holds no statement"));
  for (guint i = explains ? 1 : 0; statements[i] != NULL; i++)
    if (!g_regex_match_simple (READING_STATEMENT, statements[i], G_REGEX_CASELESS, 0))
      return ladle_fail (error, LADLE_ERROR_SETTINGS,
                         _ ("A preview changes nothing, so it does not run “%.*s”"),
                         (int) strcspn (statements[i], " \t\r\n"), statements[i]);
  return TRUE;
}

static gboolean
execute_filled (LadleDatabase *self, const char *template, const char *sql, GError **error)
{
  g_autofree char *filled = template != NULL ? ladle_sql_fill (template, sql, NULL) : NULL;

  return filled == NULL || ladle_database_execute (self, filled, self->cancellable, error);
}

gboolean
ladle_database_begin_reading (LadleDatabase *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleDatabaseCall) call = ladle_database_enter (self, cancellable);

  self->only_reads = TRUE;
  return execute_filled (call, self->dialect->read_only_session, "", error)
         && ladle_database_begin (call, cancellable, error)
         && execute_filled (call, self->dialect->read_only_transaction, "", error);
}

/* Oracle writes a plan into a table of the session's. */
static gboolean
begin (LadleDatabase *self, gboolean explains, GError **error)
{
  return (explains && self->dialect->before_plan != NULL
              ? ladle_database_begin
              : ladle_database_begin_reading) (self, self->cancellable, error);
}

LadleCursor *
ladle_database_query_verbatim (LadleDatabase *self, const char *sql, gboolean explains,
                               const LadleSchema *parameters, const LadleValue *values,
                               GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleDatabaseCall) call = ladle_database_enter (self, cancellable);
  const char *template = explains ? self->dialect->plan : "$1";
  g_autofree char *query = NULL;
  const char *place;
  LadleCursor *cursor;

  g_return_val_if_fail (template != NULL, NULL);

  if (explains && !execute_filled (call, self->dialect->before_plan, sql, error))
    return NULL;
  query = ladle_sql_fill (template, sql, NULL);
  place = strstr (template, "$1");
  self->starts_verbatim = TRUE;
  cursor = ladle_database_query (call, query, place != NULL ? parameters : NULL, values, 0,
                                 cancellable, error);
  self->starts_verbatim = FALSE;
  self->error_offset = place != NULL ? MAX (self->error_offset - (place - template), -1) : -1;
  return cursor;
}

LadleCursor *
ladle_database_try_query (LadleDatabase *self, const char *sql, gboolean explains,
                          const LadleSchema *parameters, const LadleValue *values,
                          GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleDatabaseCall) call = ladle_database_enter (self, cancellable);

  if (explains && self->dialect->plan == NULL)
    {
      g_set_error (error, LADLE_ERROR, LADLE_ERROR_UNSUPPORTED,
                   _ ("Showing a plan is unsupported on %s"), self->dialect->name);
      return NULL;
    }
  if (!ladle_sql_check_reading (self->dialect, sql, explains, error)
      || !begin (call, explains, error))
    return NULL;
  return ladle_database_query_verbatim (call, sql, explains, parameters, values, cancellable,
                                        error);
}

LadleValue
ladle_parse_typed_value (const char *text, LadleArena *arena, LadleField *field)
{
  static const struct
  {
    const char *pattern;
    LadleValueType type;
    const char *mask;
  } forms[] = {
    { "^-?(0|[1-9]\\d{0,17})$", LADLE_VALUE_INTEGER, "#" },
    { "^-?(0|[1-9]\\d*)(\\.\\d+)?$", LADLE_VALUE_BIGNUMBER, "#.#" },
    { "^\\d{4}-\\d\\d-\\d\\d$", LADLE_VALUE_DATE, "yyyy-MM-dd" },
    { "^\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d$", LADLE_VALUE_DATE, "yyyy-MM-dd HH:mm:ss" },
  };
  gsize length = strlen (text);
  LadleValue value;

  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      *field = ladle_field_make ("?", forms[i].type);
      field->format = (LadleFormat){ .mask = forms[i].mask, .decimal = ".", .grouping = "," };
      if (g_regex_match_simple (forms[i].pattern, text, 0, 0)
          && ladle_value_parse (field, text, arena, &value, NULL))
        return value;
    }
  *field = ladle_field_make ("?", LADLE_VALUE_STRING);
  if (length >= 2 && text[0] == '\'' && text[length - 1] == '\'')
    return ladle_value_copy (ladle_value_text (text + 1, length - 2), arena);
  return g_ascii_strcasecmp (text, "NULL") == 0
             ? LADLE_NULL
             : ladle_value_copy (ladle_value_string (text), arena);
}

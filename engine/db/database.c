#include "db/driver.h"
#include "value/arithmetic.h"

static const LadleDriver *const drivers[] = { &ladle_postgresql_driver, &ladle_sqlite_driver };

static const LadleDriver *
find_driver (LadleElement *connection)
{
  for (guint i = 0; i < G_N_ELEMENTS (drivers); i++)
    if (ladle_names_equal (drivers[i]->type, ladle_element_get_text (connection, "type")))
      return drivers[i];
  return NULL;
}

gboolean
ladle_connection_has_one_writer (LadleElement *connection)
{
  const LadleDriver *driver = find_driver (connection);

  return driver != NULL && driver->has_one_writer;
}

LadleDatabaseCall *
ladle_database_enter (LadleDatabase *self, GCancellable *cancellable)
{
  g_rec_mutex_lock (&self->lock);
  self->cancellable = cancellable;
  return self;
}

void
ladle_database_leave (LadleDatabaseCall *self)
{
  g_rec_mutex_unlock (&self->lock);
}

LadleDatabase *
ladle_database_open (LadleElement *connection, LadleVariables *variables, GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (LadleDatabase) self = NULL;
  const char *sql;

  if (!ladle_connection_check (connection, error))
    return NULL;

  self = g_atomic_rc_box_new0 (LadleDatabase);
  g_rec_mutex_init (&self->lock);
  self->driver = find_driver (connection);
  self->connection = ladle_element_ref (connection);
  self->variables = ladle_variables_ref (variables);
  self->settings = ladle_settings_new (ladle_connection_options, connection, variables);
  self->has_booleans = ladle_settings_get_boolean (
      self->settings, LADLE_CONNECTION_ATTRIBUTE ("SUPPORTS_BOOLEAN_DATA_TYPE"));
  self->has_timestamps = ladle_settings_get_boolean (
      self->settings, LADLE_CONNECTION_ATTRIBUTE ("SUPPORTS_TIMESTAMP_DATA_TYPE"));
  self->cancellable = cancellable;

  sql = ladle_settings_get_string (self->settings, LADLE_CONNECTION_ATTRIBUTE ("SQL_CONNECT"));
  if (self->driver->open (self, error) && (sql == NULL || self->driver->execute (self, sql, error)))
    return g_steal_pointer (&self);
  g_prefix_error (error, _ ("Cannot connect to “%s”: "),
                  ladle_element_get_text (connection, "name"));
  return NULL;
}

LadleDatabase *
ladle_database_ref (LadleDatabase *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_database (gpointer data)
{
  LadleDatabase *self = data;

  self->cancellable = NULL;
  if (self->handle != NULL)
    self->driver->close (self);
  ladle_settings_free (self->settings);
  ladle_variables_unref (self->variables);
  ladle_element_unref (self->connection);
  g_rec_mutex_clear (&self->lock);
}

void
ladle_database_unref (LadleDatabase *self)
{
  g_atomic_rc_box_release_full (self, clear_database);
}

char *
ladle_database_describe_server (LadleDatabase *self)
{
  return self->driver->describe_server (self);
}

char *
ladle_database_dup_extra_option (LadleDatabase *self, const char *name)
{
  g_autofree char *path = g_strdup_printf (LADLE_CONNECTION_ATTRIBUTE ("EXTRA_OPTION_%s.%s"),
                                           self->driver->type, name);

  return ladle_variables_expand (self->variables, ladle_element_get_text (self->connection, path));
}

LadleValue
ladle_database_adapt_value (LadleDatabase *self, const LadleField *field, LadleValue value)
{
  if (value.type == LADLE_VALUE_STRING && value.length == 0 && ladle_field_is_null (field, value))
    return LADLE_NULL;
  if (value.type == LADLE_VALUE_NUMBER && field->precision >= 0)
    return ladle_value_number (
        ladle_number_round (value.number, field->precision, LADLE_ROUND_HALF_EVEN));
  if (value.type == LADLE_VALUE_BOOLEAN && !self->has_booleans)
    return ladle_value_string (value.integer != 0 ? "Y" : "N");
  return value;
}

char *
ladle_database_quote_name (LadleDatabase *self, const char *name)
{
  const LadleSettings *settings = self->settings;
  g_autofree char *cased = NULL;
  g_autofree char *upper = g_utf8_strup (name, -1);
  g_autofree char *word = g_strconcat (" ", upper, " ", NULL);
  gboolean reserved = strchr (name, ' ') == NULL
                      && strstr (self->driver->reserved_words, word) != NULL;

  if (ladle_settings_get_boolean (settings,
                                  LADLE_CONNECTION_ATTRIBUTE ("FORCE_IDENTIFIERS_TO_LOWERCASE"))
      || (reserved
          && !ladle_settings_get_boolean (
              settings, LADLE_CONNECTION_ATTRIBUTE ("PRESERVE_RESERVED_WORD_CASE"))))
    cased = g_utf8_strdown (name, -1);
  else
    cased = g_strdup (ladle_settings_get_boolean (
                          settings, LADLE_CONNECTION_ATTRIBUTE ("FORCE_IDENTIFIERS_TO_UPPERCASE"))
                          ? upper
                          : name);

  /* Users write names that are already quoted, in whole or in part, and those stay as they are. */
  if (strchr (cased, '"') != NULL
      && g_regex_match_simple ("^(\"([^\"]|\"\")++\"|\\w++)(\\.(?1))*\\z", cased, 0, 0))
    return g_steal_pointer (&cased);
  if (reserved || strpbrk (cased, " ./-+,*(){}[]%@?\"';`\t\r\n") != NULL
      || ladle_settings_get_boolean (settings, LADLE_CONNECTION_ATTRIBUTE ("QUOTE_ALL_FIELDS")))
    {
      g_autoptr (GString) escaped = g_string_new (cased);

      g_string_replace (escaped, "\"", "\"\"", 0);
      return g_strconcat ("\"", escaped->str, "\"", NULL);
    }
  return g_steal_pointer (&cased);
}

char *
ladle_database_quote_table (LadleDatabase *self, const char *schema, const char *table)
{
  g_autofree char *quoted_table = ladle_database_quote_name (self, table);
  g_autofree char *quoted_schema = NULL;

  if (schema == NULL)
    schema = ladle_settings_get_string (self->settings,
                                        LADLE_CONNECTION_ATTRIBUTE ("PREFERRED_SCHEMA_NAME"));
  if (schema == NULL)
    return g_steal_pointer (&quoted_table);
  quoted_schema = ladle_database_quote_name (self, schema);
  return g_strconcat (quoted_schema, ".", quoted_table, NULL);
}

gboolean
ladle_database_settle (LadleDatabase *self, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (g_steal_pointer (&self->loading) != NULL)
    return self->driver->end_load (self, error);
  return self->streaming == NULL || ladle_cursor_set_aside (self->streaming, error);
}

gboolean
ladle_database_execute (LadleDatabase *self, const char *sql, GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (LadleDatabaseCall) call = ladle_database_enter (self, cancellable);

  return ladle_database_settle (call, error) && self->driver->execute (call, sql, error);
}

static gboolean
set_transaction (LadleDatabase *self, gboolean open, GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleDatabaseCall) call = ladle_database_enter (self, cancellable);

  if (self->in_transaction != open
      && !ladle_database_execute (call, open ? "BEGIN" : "COMMIT", cancellable, error))
    return FALSE;
  self->in_transaction = open;
  return TRUE;
}

gboolean
ladle_database_begin (LadleDatabase *self, GCancellable *cancellable, GError **error)
{
  return set_transaction (self, TRUE, cancellable, error);
}

gboolean
ladle_database_commit (LadleDatabase *self, GCancellable *cancellable, GError **error)
{
  return set_transaction (self, FALSE, cancellable, error);
}

gboolean
ladle_database_roll_back (LadleDatabase *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleDatabaseCall) call = ladle_database_enter (self, cancellable);
  g_autoptr (GError) refusal = NULL;

  if (!ladle_database_settle (call, &refusal))
    g_debug ("Rolling back after: %s", refusal->message);
  self->in_transaction = FALSE;
  return ladle_database_execute (call, "ROLLBACK", cancellable, error);
}

gboolean
ladle_database_truncate (LadleDatabase *self, const char *table, gboolean by_deleting,
                         GCancellable *cancellable, GError **error)
{
  g_autofree char *sql = g_strconcat (
      by_deleting || !self->driver->has_truncate ? "DELETE FROM " : "TRUNCATE TABLE ", table, NULL);

  return ladle_database_execute (self, sql, cancellable, error);
}

LadleCursor *
ladle_database_query_sequence (LadleDatabase *self, const char *schema, const char *name,
                               guint count, GCancellable *cancellable, GError **error)
{
  g_autofree char *quoted = ladle_database_quote_table (self, schema, name);
  g_autoptr (LadleSchema) parameters = ladle_schema_new ();
  const LadleValue values[] = { ladle_value_string (quoted), ladle_value_integer (count) };

  if (!self->driver->has_sequences)
    {
      g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS, _ ("A %s database has no sequences"),
                   self->driver->type);
      return NULL;
    }
  ladle_schema_add (parameters, ladle_field_make ("name", LADLE_VALUE_STRING));
  ladle_schema_add (parameters, ladle_field_make ("count", LADLE_VALUE_INTEGER));
  return ladle_database_query (self, "SELECT nextval(?::regclass) FROM generate_series(1, ?)",
                               parameters, values, 0, cancellable, error);
}

LadleSchema *
ladle_database_describe_query (LadleDatabase *self, const char *sql, GCancellable *cancellable,
                               GError **error)
{
  g_autoptr (LadleDatabaseCall) call = ladle_database_enter (self, cancellable);

  return ladle_database_settle (call, error) ? self->driver->describe (call, sql, error) : NULL;
}

gboolean
ladle_database_check_parameters (guint n_marks, const LadleSchema *parameters, GError **error)
{
  return n_marks == parameters->n_fields
         || ladle_fail (
             error, LADLE_ERROR_SETTINGS,
             _ ("The number of “?” in the SQL is %u, but the number of values for them is %u"),
             n_marks, parameters->n_fields);
}

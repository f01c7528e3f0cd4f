#include "steps/common/keyed-target.h"
#include "steps/common/key-table.h"
#include "value/calendar.h"

#define MOST_PARAMETERS 30000

static void
append_lookup (LadleKeyedWriter *writer, LadleStatement *statement, const char *table, guint number)
{
  ladle_statement_append (statement, "%sSELECT ", number > 0 ? " UNION ALL " : "");
  for (guint i = 0; i < writer->columns->n_fields; i++)
    ladle_statement_append_name (statement, "", writer->columns->fields[i].name, ", ");
  ladle_statement_append (statement, "%u FROM %s", number, table);
  ladle_statement_append_keys (statement, writer->keys, number * writer->parsers->len);
}

static void
make_writes (LadleKeyedTarget *self, LadleKeyedWriter *writer)
{
  LadleStatement *insert = self->writes[LADLE_WRITE_INSERT] = ladle_session_new_statement (
      &writer->session, 0, "INSERT INTO ", self->table);
  LadleStatement *update = self->writes[LADLE_WRITE_UPDATE] = ladle_session_new_statement (
      &writer->session, 0, "UPDATE ", self->table);
  LadleStatement *removal = self->writes[LADLE_WRITE_DELETE] = ladle_session_new_statement (
      &writer->session, 0, "DELETE FROM ", self->table);
  const LadleField *columns = writer->columns->fields;

  for (guint i = 0; i < writer->columns->n_fields; i++)
    {
      ladle_statement_append_name (insert, i == 0 ? " (" : ", ", columns[i].name, "");
      ladle_statement_bind (insert, &columns[i], g_array_index (writer->sources, guint, i));
    }
  for (guint i = 0; i < writer->columns->n_fields; i++)
    ladle_statement_append (insert, "%s", i == 0 ? ") VALUES (?" : ", ?");
  ladle_statement_append (insert, ")");
  for (guint i = 0; i < writer->updated->len; i++)
    {
      guint column = g_array_index (writer->updated, guint, i);

      ladle_statement_append_name (update, i == 0 ? " SET " : ", ", columns[column].name, " = ?");
      ladle_statement_bind (update, &columns[column],
                            g_array_index (writer->sources, guint, column));
    }
  ladle_statement_append_keys (update, writer->keys, 0);
  ladle_statement_append_keys (removal, writer->keys, 0);
}

/* Whether a write leaves a row with the keys that it was looked up by. */
static gboolean
keeps_keys (const LadleKeyedWriter *writer)
{
  for (guint i = 0; i < writer->keys->len; i++)
    {
      const LadleTableKey *key = ladle_table_keys_get (writer->keys, i);
      int column = ladle_schema_find (writer->columns, key->column);

      if (key->test > LADLE_KEY_EQUAL_OR_NULL
          || (column >= 0
                  ? g_array_index (writer->sources, guint, column) != key->places[0]
                  : writer->rule.if_missing == LADLE_WRITE_INSERT || writer->choose_rule != NULL))
        return FALSE;
    }
  return TRUE;
}

/* A failure here shows again in the first row's own statement. */
static LadleSchema *
describe_keys (LadleKeyedTarget *self, LadleKeyedWriter *writer)
{
  LadleSession *session = &writer->session;
  g_autoptr (LadleStatement) query = ladle_statement_new (
      session->database, LADLE_STATEMENT_ONCE | LADLE_STATEMENT_GUARDED, "SELECT ");
  g_autoptr (LadleResult) result = NULL;

  for (guint i = 0; i < writer->keys->len; i++)
    ladle_statement_append_name (query, i > 0 ? ", " : "",
                                 ladle_table_keys_get (writer->keys, i)->column, "");
  ladle_statement_append (query, " FROM %s WHERE 1 = 0", self->table);
  result = ladle_statement_fetch (query, NULL, 0, session->cancellable, NULL);
  return result != NULL ? ladle_step_keep (session->step, ladle_schema_ref (result->fields),
                                           ladle_schema_unref)
                        : NULL;
}

typedef struct
{
  const char *column;
  const LadleField *field;
  guint place;
} Given;

/* The keys, and then the first @n_updated of the columns that an update sets. */
static GArray *
list_given (const LadleKeyedWriter *writer, guint n_updated)
{
  GArray *given = g_array_new (FALSE, FALSE, sizeof (Given));

  for (guint i = 0; i < writer->keys->len; i++)
    {
      const LadleTableKey *key = ladle_table_keys_get (writer->keys, i);

      g_array_append_vals (given, &(Given){ key->column, &key->fields[0], key->places[0] }, 1);
    }
  for (guint i = 0; i < n_updated; i++)
    {
      guint column = g_array_index (writer->updated, guint, i);
      const LadleField *field = &writer->columns->fields[column];

      g_array_append_vals (
          given, &(Given){ field->name, field, g_array_index (writer->sources, guint, column) }, 1);
    }
  return given;
}

/* The table "given" has a row's number in column1, and then its values. Its first row matches
 * nothing, and lends the columns' types to values that come without one. */
static void
append_given (LadleStatement *statement, const LadleKeyedWriter *writer, const char *table,
              guint n_updated)
{
  g_autoptr (GArray) list = list_given (writer, n_updated);
  const Given *given = (Given *) list->data;

  ladle_statement_append (statement, " FROM (VALUES (-1");
  for (guint i = 0; i < list->len; i++)
    if (given[i].field->type == LADLE_VALUE_STRING
        || ladle_value_type_is_date (given[i].field->type))
      {
        ladle_statement_append_name (statement, ", (SELECT ", given[i].column, "");
        ladle_statement_append (statement, " FROM %s WHERE false)", table);
      }
    else
      ladle_statement_append (statement, ", NULL");
  for (guint row = 0; row < LADLE_LOOKUP_GROUP; row++)
    {
      ladle_statement_append (statement, "), (%u", row);
      for (guint i = 0; i < list->len; i++)
        {
          ladle_statement_append (statement, ", ?");
          ladle_statement_bind (statement, given[i].field,
                                row * writer->parsers->len + given[i].place);
        }
    }
  ladle_statement_append (statement, ")) given");
}

static void
append_matches (LadleStatement *statement, const LadleKeyedWriter *writer)
{
  for (guint i = 0; i < writer->keys->len; i++)
    {
      ladle_statement_append_name (statement, i == 0 ? " WHERE target." : " AND target.",
                                   ladle_table_keys_get (writer->keys, i)->column, "");
      ladle_statement_append (statement, " = given.column%u", i + 2);
    }
}

/* PostgreSQL takes far longer to start a plan than to run it for one more row. */
static void
make_joins (LadleKeyedTarget *self, LadleKeyedWriter *writer)
{
  LadleSession *session = &writer->session;
  LadleStatement *lookup = ladle_session_new_statement (session, LADLE_STATEMENT_GUARDED,
                                                        "SELECT found.*, given.column1", "");
  LadleStatement *update = ladle_session_new_statement (session, 0, "UPDATE ", self->table);

  append_given (lookup, writer, self->table, 0);
  ladle_statement_append (lookup, ", LATERAL (SELECT ");
  for (guint i = 0; i < writer->columns->n_fields; i++)
    ladle_statement_append_name (lookup, i > 0 ? ", target." : "target.",
                                 writer->columns->fields[i].name, "");
  ladle_statement_append (lookup, " FROM %s target", self->table);
  append_matches (lookup, writer);
  ladle_statement_append (lookup, " LIMIT 1) found");
  self->group_lookup = lookup;

  for (guint i = 0; i < writer->updated->len; i++)
    {
      ladle_statement_append_name (
          update, i == 0 ? " target SET " : ", ",
          writer->columns->fields[g_array_index (writer->updated, guint, i)].name, "");
      ladle_statement_append (update, " = given.column%u", writer->keys->len + i + 2);
    }
  append_given (update, writer, self->table, writer->updated->len);
  append_matches (update, writer);
  self->group_update = writer->updated->len > 0 ? update : NULL;
}

/* A table that takes bulk loads has no triggers or rules that could tell a join from single rows.
 */
static gboolean
can_join (LadleKeyedTarget *self, LadleKeyedWriter *writer)
{
  for (guint i = 0; i < writer->keys->len; i++)
    if (ladle_table_keys_get (writer->keys, i)->test != LADLE_KEY_EQUAL)
      return FALSE;
  return ladle_database_has_pipeline (writer->session.database) && writer->keys->len > 0
         && (writer->keys->len + writer->updated->len) * LADLE_LOOKUP_GROUP <= MOST_PARAMETERS
         && ladle_table_writer_can_load (self->loader, writer->session.cancellable);
}

LadleKeyedTarget *
ladle_keyed_target_new (LadleKeyedWriter *writer, const char *name)
{
  LadleSession *session = &writer->session;
  LadleStep *step = session->step;
  LadleKeyedTarget *self = ladle_step_new_array (step, LadleKeyedTarget, 1);

  self->table = ladle_session_get_table (session, name);
  self->zone = ladle_step_keep (step, ladle_zone_new (NULL), ladle_zone_free);
  self->comparators = ladle_step_new_array (step, LadleComparator *, writer->columns->n_fields);
  self->loader = ladle_step_keep (
      step,
      ladle_table_writer_new (session->database, self->table, writer->columns, LADLE_WRITER_PLAIN),
      ladle_table_writer_free);
  self->lookup = ladle_session_new_statement (session, 0, "", "");
  self->group_lookup = ladle_session_new_statement (session, LADLE_STATEMENT_GUARDED, "", "");
  append_lookup (writer, self->lookup, self->table, 0);
  for (guint i = 0; i < LADLE_LOOKUP_GROUP; i++)
    append_lookup (writer, self->group_lookup, self->table, i);
  make_writes (self, writer);
  /* SQLite is in this process, so there is no waiting to save. */
  if (ladle_database_get_dialect (session->database)->family != LADLE_FAMILY_SQLITE
      && keeps_keys (writer))
    self->key_columns = describe_keys (self, writer);
  if (self->key_columns != NULL && can_join (self, writer))
    make_joins (self, writer);
  return self;
}

/* Collations differ over case, trailing spaces, accents and control characters. */
static gboolean
blur_text (LadleValue *key, LadleArena *arena)
{
  char *bytes;

  while (key->length > 0 && key->bytes[key->length - 1] == ' ')
    key->length--;
  for (const char *c = key->bytes; c < key->bytes + key->length; c = g_utf8_next_char (c))
    if (!g_ascii_isprint (*c) && !(g_utf8_get_char (c) >= 0x4e00 && g_utf8_get_char (c) <= 0x9fa5))
      return FALSE;
  bytes = ladle_arena_alloc (arena, key->length);
  for (guint i = 0; i < key->length; i++)
    bytes[i] = g_ascii_tolower (key->bytes[i]);
  *key = key->length > 0 ? ladle_value_text (bytes, key->length) : LADLE_NULL;
  return TRUE;
}

/* Makes keys identical that the server could take for equal. Returns FALSE where that is not known.
 */
static gboolean
blur_key (LadleKeyedTarget *self, LadleValueType column, LadleValue *key, LadleArena *arena)
{
  gint64 wall;

  switch (key->type)
    {
    case LADLE_VALUE_NONE:
      return TRUE;
    case LADLE_VALUE_STRING:
      return column == LADLE_VALUE_STRING && blur_text (key, arena);
    case LADLE_VALUE_INTEGER:
      return column == LADLE_VALUE_INTEGER || column == LADLE_VALUE_BIGNUMBER;
    case LADLE_VALUE_BIGNUMBER:
      return (column == LADLE_VALUE_INTEGER || column == LADLE_VALUE_BIGNUMBER)
             && memchr (key->bytes, '.', key->length) == NULL
             && memchr (key->bytes, 'E', key->length) == NULL;
    case LADLE_VALUE_DATE:
    case LADLE_VALUE_TIMESTAMP:
      wall = ladle_zone_to_wall (self->zone, key->integer);
      if (key->nanoseconds != 0 || !ladle_value_type_is_date (column)
          || wall % (column == LADLE_VALUE_DATE ? LADLE_DAY : 1000) != 0)
        return FALSE;
      *key = ladle_value_integer (wall);
      return TRUE;
    default:
      return FALSE;
    }
}

guint
ladle_keyed_target_count_independent (LadleKeyedTarget *self, LadleKeyedWriter *writer,
                                      const LadleValue *rows, guint n_rows)
{
  g_autoptr (LadleKeyTable) seen = ladle_key_table_new (writer->keys->len);
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  g_autofree LadleValue *key = g_new (LadleValue, writer->keys->len);

  for (guint row = 0; self->key_columns != NULL && row < n_rows; row++)
    {
      for (guint i = 0; i < writer->keys->len; i++)
        {
          const LadleTableKey *declared = ladle_table_keys_get (writer->keys, i);

          key[i] = rows[(gsize) row * writer->parsers->len + declared->places[0]];
          if ((key[i].type == LADLE_VALUE_DATE && declared->fields[0].precision == 1)
              || !blur_key (self, self->key_columns->fields[i].type, &key[i], arena))
            return MAX (row, 1);
        }
      if (ladle_key_table_add (seen, key) < row)
        return row;
    }
  return self->key_columns != NULL ? n_rows : 1;
}

/* SQLite's types follow the values, so they may change from one result to the next. */
static LadleComparator *
get_comparator (LadleKeyedTarget *self, LadleKeyedWriter *writer, const LadleSchema *fields,
                guint column)
{
  LadleStep *step = writer->session.step;
  const LadleField *stream = &writer->columns->fields[column];

  if (self->compared == NULL)
    self->compared = ladle_step_keep (step, ladle_schema_copy (fields), ladle_schema_unref);
  if (self->compared->fields[column].type != fields->fields[column].type)
    return NULL;
  if (self->comparators[column] == NULL)
    self->comparators[column] = ladle_step_keep (
        step,
        writer->choose_rule != NULL ? ladle_comparator_new (stream, &fields->fields[column])
                                    : ladle_comparator_new (&fields->fields[column], stream),
        ladle_comparator_free);
  return self->comparators[column];
}

gboolean
ladle_keyed_target_differs (LadleKeyedTarget *self, LadleKeyedWriter *writer,
                            const LadleSchema *fields, const LadleValue *found,
                            const LadleValue *row, gboolean *differs, GError **error)
{
  int order = 0;

  for (guint i = 0; order == 0 && i < writer->updated->len; i++)
    {
      guint column = g_array_index (writer->updated, guint, i);
      LadleValue value = row[g_array_index (writer->sources, guint, column)];
      LadleComparator *kept = get_comparator (self, writer, fields, column);
      g_autoptr (LadleComparator)
          own = kept == NULL ? ladle_comparator_new (&fields->fields[column],
                                                     &writer->columns->fields[column])
                             : NULL;
      /* Synchronize after merge compares in the stream's type, and the others in the column's. */
      gboolean swaps = kept != NULL && writer->choose_rule != NULL;

      if (!ladle_comparator_compare (kept != NULL ? kept : own, swaps ? value : found[column],
                                     swaps ? found[column] : value, &order, error))
        return FALSE;
    }
  *differs = order != 0;
  return TRUE;
}

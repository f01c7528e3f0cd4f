#include "steps/common/lookahead.h"

#define GROUP 64
/* Fewer rows than this are not worth the query for a whole group. */
#define FEWEST 16

struct _LadleLookahead
{
  LadleSession *session;
  const GArray *sources;
  LadleConverter **converters;
  LadleValue *operands;
  LadleStatement *query; /* NULL once the server has refused it */

  LadleResult *result;
  gint64 first_number; /* of the rows that the result is for */
  guint n_rows;
  LadleMatches matches[GROUP];
};

static void
free_lookahead (LadleLookahead *self)
{
  g_clear_pointer (&self->result, ladle_result_free);
  g_free (self);
}

LadleLookahead *
ladle_lookahead_new (LadleSession *session, const GArray *keys, const GArray *sources, guint limit,
                     LadleLookupFunc append)
{
  LadleStep *step = session->step;
  LadleLookahead *self;

  if (ladle_database_get_dialect (session->database)->family > LADLE_FAMILY_MYSQL)
    return NULL;
  self = ladle_step_keep (step, g_new0 (LadleLookahead, 1), free_lookahead);
  self->session = session;
  self->sources = sources;
  self->converters = ladle_step_new_array (step, LadleConverter *, sources->len);
  self->operands = ladle_step_new_array (step, LadleValue, GROUP * sources->len);
  for (guint i = 0; i < keys->len; i++)
    {
      const LadleTableKey *key = ladle_table_keys_get (keys, i);

      for (guint j = 0; j < key->n_operands; j++)
        self->converters[key->places[j]] = ladle_step_keep (
            step,
            ladle_converter_new (&ladle_step_get_input_fields (step)
                                      ->fields[g_array_index (sources, guint, key->places[j])],
                                 key->fields[j].type),
            ladle_converter_free);
    }
  self->query = ladle_session_new_statement (session, LADLE_STATEMENT_GUARDED, "", "");
  for (guint i = 0; i < GROUP; i++)
    {
      ladle_statement_append (self->query, "%s(", i > 0 ? " UNION ALL " : "");
      append (step, self->query, i * sources->len, i);
      ladle_statement_append (self->query, " LIMIT %u)", limit);
    }
  return self;
}

/* A value that does not convert is null here, and its row meets the error by itself. */
static void
gather_operands (LadleLookahead *self, const LadleBatch *batch, guint start, LadleArena *arena)
{
  LadleValue *operand = self->operands;

  for (guint row = 0; row < GROUP; row++)
    for (guint i = 0; i < self->sources->len; i++, operand++)
      if (!ladle_converter_convert (self->converters[i],
                                    ladle_batch_get (batch, g_array_index (self->sources, guint, i),
                                                     MIN (start + row, batch->n_rows - 1)),
                                    arena, operand, NULL))
        *operand = LADLE_NULL;
}

static gboolean
ask (LadleLookahead *self, LadleRow *row, GError **error)
{
  g_autoptr (GError) failure = NULL;
  guint start;
  const LadleBatch *batch = ladle_row_get_batch (row, &start);

  self->n_rows = 0;
  if (batch->n_rows - start < FEWEST)
    return TRUE;
  gather_operands (self, batch, start, ladle_row_get_scratch (row));
  g_clear_pointer (&self->result, ladle_result_free);
  self->result = ladle_statement_fetch (self->query, self->operands, 0, self->session->cancellable,
                                        &failure);
  if (self->result == NULL)
    {
      self->query = NULL;
      if (g_error_matches (failure, LADLE_ERROR, LADLE_ERROR_VALUE))
        return TRUE;
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  self->first_number = ladle_row_get_number (row);
  self->n_rows = MIN (batch->n_rows - start, GROUP);
  for (guint i = 0; i < GROUP; i++)
    self->matches[i] = (LadleMatches){ self->result };
  for (guint i = 0; i < self->result->rows->len; i++)
    {
      gint64 number;

      if (!ladle_result_get_integer (self->result, i, self->result->fields->n_fields - 1, &number,
                                     error))
        return FALSE;
      self->matches[(guint64) number % GROUP].first = i;
      self->matches[(guint64) number % GROUP].count++;
    }
  return TRUE;
}

gboolean
ladle_lookahead_find (LadleLookahead *self, LadleRow *row, LadleMatches *matches, GError **error)
{
  *matches = (LadleMatches){ NULL };
  if (self == NULL || self->query == NULL)
    return TRUE;
  if (ladle_row_get_number (row) >= self->first_number + self->n_rows && !ask (self, row, error))
    return FALSE;
  if (self->n_rows > 0)
    *matches = self->matches[ladle_row_get_number (row) - self->first_number];
  return TRUE;
}

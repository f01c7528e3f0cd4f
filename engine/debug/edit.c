/* Changes a value of the row that the debugger has stopped on. */

#include "debug/debugger-private.h"
#include "value/convert.h"

/* The one row of @mark, with the field at @index read from @text. */
static LadleBatch *
make_edited (LadleMark mark, guint index, const char *text, GError **error)
{
  const LadleField *field = &mark.origin->rows->schema->fields[index];
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  g_autoptr (LadleBatch) row = ladle_batch_slice (mark.origin->rows, mark.row, 1);
  g_autoptr (LadleBatch) edited = ladle_batch_extend (row, row->schema);
  LadleValue given = *text != '\0' ? ladle_value_string (text) : LADLE_NULL;
  LadleField as_text = *field;
  LadleValue value;

  if (!field->lazy)
    as_text.type = LADLE_VALUE_STRING;
  if (!ladle_value_convert (&as_text, given, field->type, arena, &value, error))
    return NULL;
  ladle_batch_set_column (edited, index,
                          ladle_column_new_constant (field->lazy ? given : value, 1));
  return ladle_batch_start_trace (edited, mark.origin->step, mark.origin->first_number + mark.row);
}

LadleStop *
ladle_debugger_edit (LadleDebugger *self, const LadleStop *stop, const char *field,
                     const char *text, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  LadleBatch *edited;
  guint index;

  if (!self->is_stopped || self->stopped_post == NULL || !stop->is_editable)
    {
      g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_FAILED,
                           _ ("This row cannot be edited here"));
      return NULL;
    }
  if (!ladle_schema_require (self->current.origin->rows->schema, field, &index, error)
      || (edited = make_edited (self->current, index, text, error)) == NULL)
    return NULL;

  g_clear_pointer (&self->stopped_post->edited, ladle_batch_unref);
  self->stopped_post->edited = edited;
  ladle_mark_set (&self->current, (LadleMark){ .origin = edited->origin });
  return ladle_stop_new_edited (stop, edited);
}

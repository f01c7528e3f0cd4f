/* Takes rows through an export, and puts its file in place. */

#include <glib/gstdio.h>

#include "db/export-private.h"
#include "rows/verbatim.h"
#include "storage/stream.h"

#define BUFFER_BYTES ((gsize) 64 * 1024)
#define DATE_MASK "yyyy-MM-dd HH:mm:ss.SSS"
#define TIMESTAMP_MASK "yyyy-MM-dd HH:mm:ss.SSSSSSSSS"

LadleExport *
ladle_export_new (const LadleExportPlan *plan)
{
  LadleExport *self = g_new0 (LadleExport, 1);

  self->plan = *plan;
  self->plan.path = g_strdup (plan->path);
  self->plan.table = g_strdup (plan->table);
  if (plan->cancellable != NULL)
    g_object_ref (plan->cancellable);
  self->arena = ladle_arena_new ();
  self->out = g_string_new (NULL);
  self->row_start = g_string_new (NULL);
  return self;
}

void
ladle_export_free (LadleExport *self)
{
  g_clear_object (&self->stream);
  g_clear_pointer (&self->sheet, ladle_sheet_writer_free);
  if (self->partial != NULL)
    ladle_location_delete (self->partial, NULL);
  g_clear_pointer (&self->partial, ladle_location_unref);
  g_clear_pointer (&self->file, ladle_location_unref);
  for (guint i = 0; self->fields != NULL && i < self->fields->n_fields; i++)
    {
      g_clear_pointer (&self->columns[i].reader, ladle_converter_free);
      g_clear_pointer (&self->columns[i].dates, ladle_date_mask_free);
    }
  g_clear_pointer (&self->fields, ladle_schema_unref);
  g_free (self->columns);
  g_free (self->values);
  ladle_arena_unref (self->arena);
  g_string_free (self->out, TRUE);
  g_string_free (self->row_start, TRUE);
  g_clear_object (&self->plan.cancellable);
  g_free ((char *) self->plan.path);
  g_free ((char *) self->plan.table);
  g_free (self);
}

gint64
ladle_export_count_rows (LadleExport *self)
{
  return self->n_rows;
}

static LadleExportColumn
plan_column (const LadleField *field)
{
  LadleExportColumn column = { 0 };

  if (ladle_field_is_verbatim (field))
    return column;
  if (field->lazy)
    column.reader = ladle_converter_new_reader (field);
  if (ladle_value_type_is_date (field->type))
    column.dates = ladle_date_mask_new (
        field->type == LADLE_VALUE_DATE ? DATE_MASK : TIMESTAMP_MASK,
        &(LadleFormat){ .zone = field->format.zone }, field->type, NULL);
  return column;
}

/* A link stays a link, and what is no plain file is never replaced. */
static LadleLocation *
find_target (const char *path, GError **error)
{
  g_autoptr (LadleLocation) file = ladle_location_new_local (path);
  LadleFileKind kind = ladle_location_query_kind (file);

  if (kind == LADLE_KIND_NONE)
    return g_steal_pointer (&file);
  if (kind == LADLE_KIND_FILE && ladle_location_permits (file, LADLE_ACCESS_WRITE))
    return ladle_location_resolve_links (file, error);
  g_set_error (error, LADLE_ERROR, LADLE_ERROR_FAILED, _ ("“%s” is not a file that can be written"),
               path);
  return NULL;
}

/* The new file is as private as the one that it replaces. */
static void
keep_permissions (LadleExport *self)
{
  GStatBuf old;

  if (g_stat (self->plan.path, &old) == 0)
    g_chmod (ladle_location_get_path (self->partial), (int) (old.st_mode & 0777));
}

static gboolean
begin (LadleExport *self, const LadleSchema *fields, GError **error)
{
  self->fields = ladle_schema_ref (fields);
  self->values = g_new0 (LadleValue, fields->n_fields + 1);
  self->columns = g_new0 (LadleExportColumn, fields->n_fields + 1);
  for (guint i = 0; i < fields->n_fields; i++)
    self->columns[i] = plan_column (&fields->fields[i]);

  if ((self->file = find_target (self->plan.path, error)) == NULL)
    return FALSE;
  self->partial = ladle_location_dup_partial (self->file);
  if ((self->stream = ladle_location_write (self->partial, LADLE_WRITE_CREATE, error)) == NULL)
    return ladle_location_settle (self->file, self->partial, FALSE, error);
  keep_permissions (self);
  return ladle_export_write_head (self, error);
}

/* Masks play no part. Lazy text that cannot be read stays as it is. */
static LadleValue
spell (LadleExport *self, guint index, LadleValue value)
{
  const LadleExportColumn *column = &self->columns[index];
  const LadleField *field = &self->fields->fields[index];
  LadleValue parsed;

  if (ladle_field_is_verbatim (field))
    return value;
  if (column->reader != NULL
      && ladle_converter_convert (column->reader, value, self->arena, &parsed, NULL))
    value = parsed;
  if (ladle_value_type_is_numeric (value.type))
    return ladle_verbatim_from_number (ladle_value_to_plain_text (value, self->arena));
  if (ladle_value_type_is_date (value.type) && column->dates != NULL)
    return ladle_date_mask_format (column->dates, value, self->arena);
  if (ladle_value_type_is_date (value.type) || value.type == LADLE_VALUE_INET)
    return ladle_value_to_plain_text (value, self->arena);
  return value;
}

static gboolean
flush (LadleExport *self, GError **error)
{
  if (!g_output_stream_write_all (self->stream, self->out->str, self->out->len, NULL, NULL, error))
    return FALSE;
  g_string_truncate (self->out, 0);
  return TRUE;
}

static gboolean
add_row (LadleExport *self, const LadleBatch *batch, guint row, GError **error)
{
  if (g_cancellable_set_error_if_cancelled (self->plan.cancellable, error))
    return FALSE;
  ladle_arena_reset (self->arena);
  for (guint i = 0; i < self->fields->n_fields; i++)
    self->values[i] = spell (self, i, ladle_batch_get (batch, i, row));
  if (!ladle_export_write_values (self, error))
    {
      g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, self->n_rows + 1);

      g_prefix_error (error, _ ("Row %s: "), number);
      return FALSE;
    }
  self->n_rows++;
  return self->out->len < BUFFER_BYTES || flush (self, error);
}

gboolean
ladle_export_add (LadleExport *self, const LadleSchema *fields, LadleBatch *batch, GError **error)
{
  if (self->fields == NULL && !begin (self, fields, error))
    return FALSE;
  for (guint row = 0; batch != NULL && row < batch->n_rows; row++)
    if (!add_row (self, batch, row, error))
      return FALSE;
  return TRUE;
}

gboolean
ladle_export_add_list (LadleExport *self, const LadleRowList *rows, const GArray *order,
                       GError **error)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_context_enter (rows->context);

  if (!ladle_export_add (self, rows->fields, NULL, error))
    return FALSE;
  for (guint i = 0; i < order->len; i++)
    {
      guint row = g_array_index (order, guint, i);
      const LadleBatch *batch = ladle_row_list_locate (rows, &row);

      if (!add_row (self, batch, row, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
write_rest (LadleExport *self, GError **error)
{
  if (self->sheet != NULL)
    {
      if (!g_output_stream_close (self->stream, NULL, error)
          || !ladle_sheet_writer_save (self->sheet, self->partial, error))
        return FALSE;
      keep_permissions (self);
      return TRUE;
    }
  ladle_export_write_tail (self);
  return flush (self, error) && ladle_stream_sync (self->stream, error)
         && g_output_stream_close (self->stream, NULL, error);
}

gboolean
ladle_export_finish (LadleExport *self, GError **error)
{
  g_return_val_if_fail (self->stream != NULL, FALSE);

  gboolean is_whole = write_rest (self, error)
                      && !g_cancellable_set_error_if_cancelled (self->plan.cancellable, error);
  g_autoptr (LadleLocation) partial = g_steal_pointer (&self->partial);

  return ladle_location_settle (self->file, partial, is_whole, error);
}

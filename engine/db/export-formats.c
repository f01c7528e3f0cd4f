/* A row of an export in each format. */

#include <float.h>
#include <math.h>

#include "db/export-private.h"
#include "db/sql/sql-text.h"
#include "formats/json/json-write.h"
#include "rows/display.h"
#include "rows/verbatim.h"
#include "value/encoding.h"
#include "value/text.h"

static LadleValue
get_name (LadleExport *self, guint column)
{
  const char *name = self->fields->fields[column].name;

  return ladle_value_string (name != NULL ? name : "");
}

static LadleValue
get_text (LadleExport *self, LadleValue value)
{
  if (value.type == LADLE_VALUE_BOOLEAN)
    return ladle_value_to_plain_text (value, self->arena);
  return ladle_verbatim_to_text (value, self->arena);
}

/* For the formats that have Booleans of their own. */
static LadleValue
get_typed (LadleExport *self, guint column)
{
  LadleValue value = self->values[column];

  if (self->fields->fields[column].type != LADLE_VALUE_BOOLEAN || value.type != LADLE_VALUE_STRING)
    return value;
  if (value.length == 1 && (*value.bytes == 't' || *value.bytes == 'f'))
    return ladle_value_boolean (*value.bytes == 't');
  return value;
}

static void
write_csv (LadleExport *self)
{
  gboolean guards = self->plan.format == LADLE_EXPORT_SPREADSHEET_CSV;

  for (guint i = 0; i < self->fields->n_fields; i++)
    {
      LadleValue value = self->values[i];

      if (i > 0)
        g_string_append_c (self->out, ',');
      ladle_csv_append_cell (self->out, get_text (self, value),
                             guards && value.type == LADLE_VALUE_STRING);
    }
  g_string_append_c (self->out, '\n');
}

static void
write_json (LadleExport *self)
{
  g_string_append (self->out, self->n_rows > 0 ? ",\n{" : "\n{");
  for (guint i = 0; i < self->fields->n_fields; i++)
    {
      LadleValue value = get_typed (self, i);

      if (i > 0)
        g_string_append_c (self->out, ',');
      ladle_json_append_string (self->out, get_name (self, i));
      g_string_append_c (self->out, ':');
      if (ladle_value_is_null (value))
        g_string_append (self->out, "null");
      else if (value.type == LADLE_VALUE_BIGNUMBER || value.type == LADLE_VALUE_BOOLEAN)
        ladle_text_append (self->out, get_text (self, value));
      else
        ladle_json_append_string (self->out, get_text (self, value));
    }
  g_string_append_c (self->out, '}');
}

static char *
dup_bytes_literal (LadleExport *self, LadleValue value)
{
  const char *template = self->plan.dialect->bytes_literal;
  LadleValue bytes = ladle_value_bytes (LADLE_VALUE_BINARY, value.bytes, value.length);
  g_autofree char *spelt = ladle_value_dup_string (get_text (self, bytes));

  return ladle_sql_fill (template != NULL ? template : "X'$1'", spelt + strlen ("\\x"), NULL);
}

static char *
dup_text_literal (LadleExport *self, LadleValue value)
{
  const LadleDialect *dialect = self->plan.dialect;
  g_autofree char *text = ladle_value_dup_string (value);
  g_autofree char *literal = NULL;

  /* A script cannot hold a NUL, and some clients drop a carriage return from the end of a line. */
  if (strlen (text) < value.length
      || (strchr (text, '\r') != NULL && dialect->bytes_to_text != NULL))
    {
      literal = dup_bytes_literal (self, value);
      return ladle_sql_fill (dialect->bytes_to_text != NULL ? dialect->bytes_to_text
                                                            : "CAST($1 AS CHAR)",
                             literal, NULL);
    }
  literal = ladle_dialect_quote_text (dialect, text);
  return g_strconcat (dialect->marks_unicode_literals ? "N" : "", literal, NULL);
}

static char *
dup_literal (LadleExport *self, LadleValue value)
{
  switch (value.type)
    {
    case LADLE_VALUE_NONE:
      return g_strdup ("NULL");
    case LADLE_VALUE_BOOLEAN:
      return g_strdup (value.integer != 0 ? "TRUE" : "FALSE");
    case LADLE_VALUE_BINARY:
      return dup_bytes_literal (self, value);
    case LADLE_VALUE_BIGNUMBER:
      /* As a number, it would lose its sign. */
      if (ladle_text_equal (get_text (self, value), ladle_value_string ("-0")))
        return g_strdup ("'-0'");
      return ladle_value_dup_string (value);
    default:
      return dup_text_literal (self, value);
    }
}

static void
prepare_inserts (LadleExport *self)
{
  g_string_printf (self->row_start, "INSERT INTO %s (", self->plan.table);
  for (guint i = 0; i < self->fields->n_fields; i++)
    {
      g_autofree char *name = ladle_dialect_quote_name (self->plan.dialect,
                                                        get_name (self, i).bytes);

      g_string_append_printf (self->row_start, "%s%s", i > 0 ? ", " : "", name);
    }
  g_string_append (self->row_start, ") VALUES (");
}

static void
write_insert (LadleExport *self)
{
  g_string_append (self->out, self->row_start->str);
  for (guint i = 0; i < self->fields->n_fields; i++)
    {
      g_autofree char *literal = dup_literal (self, self->values[i]);

      if (i > 0)
        g_string_append (self->out, ", ");
      g_string_append (self->out, literal);
    }
  g_string_append (self->out, ");\n");
}

/* From the first digit that is not 0 to the last. */
static guint
count_significant_digits (const char *number)
{
  guint n_digits = 0;
  guint n_significant = 0;

  for (const char *c = number; *c != '\0' && g_ascii_tolower (*c) != 'e'; c++)
    {
      if (!g_ascii_isdigit (*c) || (*c == '0' && n_digits == 0))
        continue;
      n_digits++;
      if (*c != '0')
        n_significant = n_digits;
    }
  return n_significant;
}

/* A cell holds a double, so a number that would change in one is written as text. */
static LadleValue
make_cell_value (LadleExport *self, guint column)
{
  LadleValue value = get_typed (self, column);
  g_autofree char *digits = NULL;
  guint n_digits;
  double number;

  if (value.type == LADLE_VALUE_BOOLEAN)
    return value;
  if (value.type != LADLE_VALUE_BIGNUMBER)
    return get_text (self, value);
  digits = ladle_value_dup_string (value);
  number = g_ascii_strtod (digits, NULL);
  n_digits = count_significant_digits (digits);
  if (n_digits > 0 && !isnormal (number))
    return get_text (self, value);
  if (n_digits > DBL_DIG && self->fields->fields[column].type != LADLE_VALUE_NUMBER)
    return get_text (self, value);
  return ladle_value_number (number);
}

static gboolean
write_sheet_row (LadleExport *self, gint64 row, GError **error)
{
  g_autofree LadleCell *cells = g_new0 (LadleCell, self->fields->n_fields + 1);

  for (guint i = 0; i < self->fields->n_fields; i++)
    cells[i].value = make_cell_value (self, i);
  return ladle_sheet_writer_add_row (self->sheet, row, 0, cells, self->fields->n_fields, 0, error);
}

gboolean
ladle_export_write_head (LadleExport *self, GError **error)
{
  for (guint i = 0; i < self->fields->n_fields; i++)
    self->values[i] = get_name (self, i);
  switch (self->plan.format)
    {
    case LADLE_EXPORT_XLSX:
      self->sheet = ladle_sheet_writer_new (
          &(LadleSheetPlan){
              .is_xlsx = TRUE, .name = "Sheet1", .cancellable = self->plan.cancellable },
          error);
      return self->sheet != NULL && write_sheet_row (self, 0, error);
    case LADLE_EXPORT_JSON:
      g_string_append_c (self->out, '[');
      break;
    case LADLE_EXPORT_INSERTS:
      prepare_inserts (self);
      break;
    case LADLE_EXPORT_SPREADSHEET_CSV:
      /* Without it, Excel takes the file for the system's own encoding. */
      g_string_append (self->out, LADLE_BYTE_ORDER_MARK);
      G_GNUC_FALLTHROUGH;
    default:
      write_csv (self);
    }
  return TRUE;
}

gboolean
ladle_export_write_values (LadleExport *self, GError **error)
{
  switch (self->plan.format)
    {
    case LADLE_EXPORT_XLSX:
      return write_sheet_row (self, self->n_rows + 1, error);
    case LADLE_EXPORT_JSON:
      write_json (self);
      break;
    case LADLE_EXPORT_INSERTS:
      write_insert (self);
      break;
    default:
      write_csv (self);
    }
  return TRUE;
}

void
ladle_export_write_tail (LadleExport *self)
{
  if (self->plan.format == LADLE_EXPORT_JSON)
    g_string_append (self->out, "\n]\n");
}

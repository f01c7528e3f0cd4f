#include "spreadsheet/workbook-private.h"
#include "value/text.h"

#define ESCAPE_LENGTH 7

typedef struct
{
  LadleWorkbook *book;
  GHashTable *members; /* from the id of a relation, and from the last word of its type */
  GString *text;
  gboolean is_phonetic;
  gboolean in_cell_styles;

  gint64 row;
  gint64 column;
  guint style;
  char type; /* the first letter of the cell's, or "f" for a formula's text */
  gboolean has_value;
} Reader;

static gboolean
is (const LadleXmlTag *tag, const char *name)
{
  return *tag->name == *name && g_str_equal (tag->name, name);
}

static gboolean
skip (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  return TRUE;
}

static gboolean
start_relation (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  Reader *self = data;
  g_autofree char *target = ladle_value_dup_string (ladle_xml_tag_get (tag, "Target"));
  g_autofree char *type = ladle_value_dup_string (ladle_xml_tag_get (tag, "Type"));
  g_autofree char *path = target != NULL ? g_canonicalize_filename (target, "/xl") : NULL;

  if (path == NULL || type == NULL || ladle_value_is_null (ladle_xml_tag_get (tag, "Id")))
    return TRUE;
  g_hash_table_insert (self->members, ladle_value_dup_string (ladle_xml_tag_get (tag, "Id")),
                       g_strdup (path + 1));
  g_hash_table_insert (self->members, g_path_get_basename (type), g_strdup (path + 1));
  return TRUE;
}

static gboolean
start_book (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  Reader *self = data;
  g_autofree char *id = ladle_value_dup_string (ladle_xml_tag_get (tag, "id"));

  if (is (tag, "workbookPr"))
    self->book->counts_from_1904 |= ladle_value_text_is_true (ladle_xml_tag_get (tag, "date1904"));
  if (!is (tag, "sheet"))
    return TRUE;
  if (id == NULL || !g_hash_table_contains (self->members, id)
      || ladle_value_is_null (ladle_xml_tag_get (tag, "name")))
    return ladle_workbook_fail (error);
  g_ptr_array_add (self->book->names, ladle_value_dup_string (ladle_xml_tag_get (tag, "name")));
  g_ptr_array_add (self->book->parts, g_strdup (g_hash_table_lookup (self->members, id)));
  return TRUE;
}

static gboolean
start_style (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  Reader *self = data;
  guint format = ladle_text_to_integer (ladle_xml_tag_get (tag, "numFmtId"), 0);

  if (is (tag, "numFmt") && self->book->styles->len == 0)
    ladle_workbook_add_format (self->book, format, ladle_xml_tag_get (tag, "formatCode"));
  else if (is (tag, "xf") && self->in_cell_styles)
    g_array_append_val (self->book->styles, format);
  else if (g_str_has_suffix (tag->name, "Xfs"))
    self->in_cell_styles = is (tag, "cellXfs");
  return ladle_check_whole_size ((gsize) self->book->styles->len * sizeof (LadleValue), error);
}

/* "_x000D_" stands for a character. */
static void
append_unescaped (GString *out, LadleValue text)
{
  const char *end = text.bytes + text.length;
  const char *start = text.bytes;

  for (const char *c = start; (c = memchr (c, '_', end - c)) != NULL && end - c >= ESCAPE_LENGTH;
       c++)
    if (c[1] == 'x' && c[6] == '_' && g_ascii_isxdigit (c[2]) && g_ascii_isxdigit (c[3])
        && g_ascii_isxdigit (c[4]) && g_ascii_isxdigit (c[5])
        && g_unichar_validate (g_ascii_strtoull (c + 2, NULL, 16)))
      {
        g_string_append_unichar (g_string_append_len (out, start, c - start),
                                 g_ascii_strtoull (c + 2, NULL, 16));
        c += ESCAPE_LENGTH - 1;
        start = c + 1;
      }
  g_string_append_len (out, start, end - start);
}

static gboolean
start_text (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  ((Reader *) data)->is_phonetic |= is (tag, "rPh");
  return TRUE;
}

static gboolean
end_text (Reader *self, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  self->is_phonetic &= !is (tag, "rPh");
  if (self->is_phonetic || (!is (tag, "t") && !is (tag, "v")))
    return TRUE;
  append_unescaped (self->text, text);
  self->has_value = TRUE;
  return ladle_check_whole_size (self->text->len, error);
}

static gboolean
end_string (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  Reader *self = data;

  if (!is (tag, "si"))
    return end_text (self, text, tag, error);
  g_array_append_vals (self->book->strings,
                       (LadleValue[]){ ladle_text_from_buffer (self->text, self->book->arena) }, 1);
  g_string_truncate (self->text, 0);
  return ladle_check_whole_size (ladle_arena_get_size (self->book->arena)
                                     + self->book->strings->len * sizeof (LadleValue),
                                 error);
}

static gboolean
start_sheet (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  Reader *self = data;
  LadleValue type;
  guint row;
  guint column;

  if (is (tag, "row"))
    {
      gint64 before = self->row;

      self->row = ladle_text_to_integer (ladle_xml_tag_get (tag, "r"), before + 2) - 1;
      self->column = -1;
      return self->row > before || ladle_workbook_fail (error);
    }
  if (!is (tag, "c"))
    return start_text (self, text, tag, error);
  type = ladle_xml_tag_get (tag, "t");
  self->column = ladle_cell_name_parse (ladle_xml_tag_get (tag, "r"), &row, &column)
                     ? column
                     : self->column + 1;
  self->style = ladle_text_to_integer (ladle_xml_tag_get (tag, "s"), 0);
  self->type = (char) (type.length == 0 ? 'n' : ladle_text_is (type, "str") ? 'f' : *type.bytes);
  self->has_value = FALSE;
  g_string_truncate (self->text, 0);
  return TRUE;
}

static gboolean
end_cell (Reader *self, GError **error)
{
  LadleWorkbook *book = self->book;
  LadleValue text = ladle_value_text (self->text->str, self->text->len);
  LadleValue value = LADLE_NULL;

  if (self->type == 'i' || self->type == 'f')
    value = ladle_value_copy (text, book->scratch);
  else if (text.length == 0)
    return TRUE;
  else if (self->type == 'n')
    value = ladle_workbook_make_number (book, g_ascii_strtod (text.bytes, NULL), self->style);
  else if (self->type == 'b')
    value = ladle_value_boolean (ladle_value_text_is_true (text));
  else if (self->type == 'd')
    value = ladle_text_to_wall_time (text);
  else if (self->type == 's' && ladle_text_to_integer (text, 0) >= book->strings->len)
    return ladle_workbook_fail (error);
  else if (self->type == 's')
    value = g_array_index (book->strings, LadleValue, ladle_text_to_integer (text, 0));
  return ladle_workbook_set_cell (book, self->column, value, error);
}

static gboolean
end_sheet (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  Reader *self = data;

  if (is (tag, "row"))
    return ladle_workbook_end_row (self->book, self->row, 1, error);
  return is (tag, "c") ? !self->has_value || end_cell (self, error)
                       : end_text (self, text, tag, error);
}

static gboolean
read_sheet (LadleWorkbook *book, guint sheet, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  return ladle_workbook_scan (book, book->parts->pdata[sheet],
                              &(LadleXmlEvents){ start_sheet, end_sheet },
                              &(Reader){ book, .text = text, .row = -1 }, error);
}

static gboolean
scan_related (Reader *self, const char *type, const LadleXmlEvents *events, GError **error)
{
  const char *member = g_hash_table_lookup (self->members, type);

  return member == NULL || ladle_workbook_scan (self->book, member, events, self, error);
}

gboolean
ladle_xlsx_open (LadleWorkbook *book, GError **error)
{
  g_autoptr (GHashTable) members = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GString) text = g_string_new (NULL);
  Reader self = { book, members, text };

  book->read = read_sheet;
  return ladle_workbook_scan (book, "xl/_rels/workbook.xml.rels",
                              &(LadleXmlEvents){ start_relation, skip }, &self, error)
         && ladle_workbook_scan (book, "xl/workbook.xml", &(LadleXmlEvents){ start_book, skip },
                                 &self, error)
         && scan_related (&self, "styles", &(LadleXmlEvents){ start_style, skip }, error)
         && scan_related (&self, "sharedStrings", &(LadleXmlEvents){ start_text, end_string },
                          error);
}

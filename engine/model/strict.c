#include "model/strict.h"

#include "model/edit-private.h"
#include "model/template.h"

/* Kettle has a fixed list of these, and fails on one more. */
#define RUN_LOG_FIELDS "info/log/trans-log-table/field"
/* Kettle makes an array of this size as it loads. */
#define INPUT_COUNT "number_input"

/* What Java reads as a double. */
#define FRACTION_PATTERN "^\\s*[+-]?(NaN|Infinity|(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?)\\s*$"

static void
free_flaw (gpointer data)
{
  g_free (((LadleFlaw *) data)->message);
  g_free (data);
}

/* Takes over @message. */
static void
add_flaw (GPtrArray *flaws, const char *key, int row, char *message)
{
  LadleFlaw flaw = { .key = key, .row = row, .message = message };

  g_ptr_array_add (flaws, g_memdup2 (&flaw, sizeof flaw));
}

gboolean
ladle_option_refuses_blank (const LadleOption *self)
{
  if (!(self->flags & LADLE_OPTION_STRICT))
    return FALSE;
  if (self->kind == LADLE_OPTION_INTEGER || self->kind == LADLE_OPTION_CHOICE
      || (self->flags & LADLE_OPTION_FRACTION))
    return (self->flags & LADLE_OPTION_REQUIRED) != 0;
  return TRUE;
}

static gboolean
is_readable (const LadleOption *option, const char *text)
{
  if (option->kind == LADLE_OPTION_INTEGER)
    {
      gint64 least = g_str_equal (option->path, INPUT_COUNT) ? 0 : G_MININT32;

      return g_ascii_string_to_signed (text, 10, least, G_MAXINT32, NULL, NULL);
    }
  if (option->kind == LADLE_OPTION_CHOICE)
    {
      const LadleChoice *choice = ladle_choices_find (option->choices, text);

      return choice != NULL && g_str_equal (choice->code, text);
    }
  if (option->flags & LADLE_OPTION_FRACTION)
    return g_regex_match_simple (FRACTION_PATTERN, text, 0, 0);
  return TRUE;
}

/* NULL if the value has no flaw. */
static char *
describe_flaw (const LadleElement *element, const LadleOption *option)
{
  const char *text;

  if (!(option->flags & LADLE_OPTION_STRICT))
    return NULL;
  text = ladle_element_get_text (element, option->path);
  if (text != NULL && !is_readable (option, text))
    return g_strdup_printf (_ ("Kettle cannot open a file in which “%s” is “%s”"),
                            _ (option->label), text);
  if (text != NULL || !ladle_option_refuses_blank (option))
    return NULL;
  if (option->missing == NULL)
    return g_strdup_printf (_ ("Kettle cannot use a file in which “%s” is blank"),
                            _ (option->label));
  return g_strdup_printf (
      _ ("Kettle cannot open a file in which “%s” is blank. Saving any change fills it in"),
      _ (option->label));
}

static void
find_repeats (GPtrArray *flaws, const LadleOption *table, const LadleOption *column,
              const GPtrArray *rows)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < rows->len; i++)
    {
      const char *text = ladle_element_get_text (rows->pdata[i], column->path);

      if (text == NULL)
        text = "";
      if (!g_hash_table_add (seen, (gpointer) text))
        add_flaw (flaws, table->path, (int) i,
                  g_strdup_printf (_ ("Kettle cannot open a file in which “%s” is “%s” twice"),
                                   _ (column->label), text));
    }
}

static void
find_surplus_log_fields (GPtrArray *flaws, const LadleOption *table, const GPtrArray *rows)
{
  g_autoptr (LadleElement) model = ladle_template_new_root (LADLE_DOCUMENT_TRANSFORMATION, NULL);
  g_autoptr (GPtrArray) known = ladle_element_find_all (model, RUN_LOG_FIELDS);

  for (guint i = known->len; i < rows->len; i++)
    {
      const char *id = ladle_element_get_text (rows->pdata[i], "id");
      gboolean is_known = FALSE;

      for (guint j = 0; j < known->len; j++)
        is_known |= ladle_names_equal (id, ladle_element_get_text (known->pdata[j], "id"));
      if (!is_known)
        add_flaw (flaws, table->path, (int) i,
                  g_strdup (_ ("Kettle cannot open a file whose log table has an extra column")));
    }
}

static gboolean
has_demanding_column (const LadleOption *option)
{
  if (option->kind != LADLE_OPTION_TABLE)
    return FALSE;
  for (const LadleOption *column = option->columns; column->kind != LADLE_OPTION_END; column++)
    if (column->flags & (LADLE_OPTION_STRICT | LADLE_OPTION_UNIQUE))
      return TRUE;
  return g_str_equal (option->path, RUN_LOG_FIELDS);
}

static void
find_in_table (GPtrArray *flaws, const LadleElement *element, const LadleOption *table)
{
  g_autoptr (GPtrArray) rows = ladle_element_find_all (element, table->path);

  for (const LadleOption *column = table->columns; column->kind != LADLE_OPTION_END; column++)
    {
      for (guint i = 0; i < rows->len; i++)
        {
          char *message = describe_flaw (rows->pdata[i], column);

          if (message != NULL)
            add_flaw (flaws, table->path, (int) i, message);
        }
      if (column->flags & LADLE_OPTION_UNIQUE)
        find_repeats (flaws, table, column, rows);
    }
  if (g_str_equal (table->path, RUN_LOG_FIELDS))
    find_surplus_log_fields (flaws, table, rows);
}

GPtrArray *
ladle_element_find_flaws (const LadleElement *element, const LadleOption *options)
{
  GPtrArray *flaws = g_ptr_array_new_with_free_func (free_flaw);

  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    {
      char *message = describe_flaw (element, option);

      if (message != NULL)
        add_flaw (flaws, option->path, -1, message);
      if (has_demanding_column (option))
        find_in_table (flaws, element, option);
    }
  return flaws;
}

static gboolean
has_text (const LadleElement *row)
{
  for (guint i = 0; i < ladle_element_get_n_children (row); i++)
    if (ladle_element_get_text (ladle_element_get_child (row, i), ".") != NULL)
      return TRUE;
  return FALSE;
}

static LadleElement *
mend_row (LadleElement *row, gpointer data)
{
  const LadleOption *columns = data;

  if (!has_text (row))
    for (const LadleOption *column = columns; column->kind != LADLE_OPTION_END; column++)
      if ((column->flags & LADLE_OPTION_UNIQUE)
          || (ladle_option_refuses_blank (column) && column->missing == NULL))
        return NULL;
  return ladle_element_mend_flaws (row, columns);
}

LadleElement *
ladle_element_mend_flaws (LadleElement *element, const LadleOption *options)
{
  ladle_element_ref (element);
  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    {
      if (has_demanding_column (option))
        ladle_edit_map (&element, option->path, mend_row, (gpointer) option->columns);
      else if (ladle_option_refuses_blank (option) && option->missing != NULL
               && ladle_element_get_text (element, option->path) == NULL)
        ladle_element_set_text (&element, option->path, option->missing);
    }
  return element;
}

#include "formats/table-guess.h"

#include "formats/field-guess.h"
#include "value/convert.h"
#include "value/text.h"

/* A line of a title has a text, or a label and its value. */
#define MOST_TITLE_CELLS 2

struct _LadleTableGuess
{
  GPtrArray *columns; /* of LadleFieldGuess */
  GPtrArray *names;   /* some may be empty */
  guint n_named;
};

static gboolean
is_filled (LadleValue cell)
{
  if (cell.type == LADLE_VALUE_STRING)
    return ladle_text_trim (cell, LADLE_TRIM_LEFT).length > 0;
  return !ladle_value_is_null (cell);
}

LadleRowShape
ladle_row_shape_measure (const LadleValue *cells, guint n_cells, gint64 place)
{
  LadleRowShape shape = { .place = place };

  for (guint i = 0; i < n_cells; i++)
    if (is_filled (cells[i]))
      {
        if (shape.n_filled++ == 0 && cells[i].type == LADLE_VALUE_STRING)
          shape.starts_with_word = strchr ("-0123456789", *cells[i].bytes) == NULL;
        shape.extent = i + 1;
      }
  return shape;
}

/* The extent that most rows have, or the greatest of several. */
static guint
find_usual_extent (const LadleRowShape *rows, guint n_rows)
{
  guint usual = 0;
  guint most = 0;

  for (guint i = 0; i < n_rows; i++)
    {
      guint count = 0;

      for (guint j = 0; j < n_rows; j++)
        count += rows[j].extent == rows[i].extent;
      if (count > most || (count == most && rows[i].extent > usual))
        {
          most = count;
          usual = rows[i].extent;
        }
    }
  return usual;
}

guint
ladle_table_find_header (const GArray *shapes)
{
  const LadleRowShape *rows = (LadleRowShape *) shapes->data;
  guint width = find_usual_extent (rows, shapes->len);

  for (guint i = 0; i < shapes->len; i++)
    {
      /* The column of an index often has no name. */
      gboolean lacks_one = rows[i].extent >= width && rows[i].n_filled + 1 >= width;

      if (lacks_one || 3 * rows[i].n_filled > 2 * width)
        return rows[i].starts_with_word ? i : 0;
      if (rows[i].n_filled > MOST_TITLE_CELLS && 2 * rows[i].n_filled > width)
        break;
    }
  return 0;
}

LadleTableGuess *
ladle_table_guess_new (void)
{
  LadleTableGuess *self = g_new0 (LadleTableGuess, 1);

  self->columns = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_field_guess_free);
  self->names = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
ladle_table_guess_free (LadleTableGuess *self)
{
  g_ptr_array_unref (self->columns);
  g_ptr_array_unref (self->names);
  g_free (self);
}

static void
widen (LadleTableGuess *self, guint width)
{
  while (self->columns->len < width)
    g_ptr_array_add (self->columns, ladle_field_guess_new ());
}

static char *
dup_name (LadleValue cell)
{
  LadleField field = ladle_field_make (NULL, cell.type);

  if (!is_filled (cell))
    return g_strdup ("");
  if (cell.type == LADLE_VALUE_STRING)
    return ladle_value_dup_string (ladle_text_trim (cell, LADLE_TRIM_BOTH));
  field.format.mask = cell.type == LADLE_VALUE_DATE ? "yyyy-MM-dd" : "0.######";
  return ladle_value_describe (&field, cell);
}

void
ladle_table_guess_add_header (LadleTableGuess *self, const LadleValue *cells, guint n_cells)
{
  LadleRowShape shape = ladle_row_shape_measure (cells, n_cells, 0);

  if (shape.n_filled <= self->n_named)
    return;
  self->n_named = shape.n_filled;
  g_ptr_array_set_size (self->names, 0);
  for (guint i = 0; i < shape.extent; i++)
    g_ptr_array_add (self->names, dup_name (cells[i]));
  widen (self, shape.extent);
}

void
ladle_table_guess_add_row (LadleTableGuess *self, const LadleValue *cells, guint n_cells)
{
  while (n_cells > self->columns->len && !is_filled (cells[n_cells - 1]))
    n_cells--;
  widen (self, n_cells);
  for (guint i = 0; i < n_cells; i++)
    ladle_field_guess_add (self->columns->pdata[i], cells[i]);
}

/* A name that no column has in the header, since that would look like another order. */
static const char *
invent_name (GHashTable *taken, const char *stem)
{
  g_autofree char *name = g_strdup (stem);

  for (guint number = 2; g_hash_table_contains (taken, name); number++)
    {
      g_free (name);
      name = g_strdup_printf ("%s_%u", stem, number);
    }
  g_hash_table_add (taken, (gpointer) g_intern_string (name));
  return g_intern_string (name);
}

LadleSchema *
ladle_table_guess_get_fields (LadleTableGuess *self, gboolean expects_comma)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (ladle_name_hash, ladle_names_equal);
  g_autoptr (GHashTable) used = g_hash_table_new (ladle_name_hash, ladle_names_equal);
  LadleSchema *fields = ladle_schema_new ();

  for (guint i = 0; i < self->names->len; i++)
    g_hash_table_add (taken, self->names->pdata[i]);
  for (guint i = 0; i < self->columns->len; i++)
    {
      g_autofree char *numbered = g_strdup_printf ("Field_%03u", i);
      const char *name = i < self->names->len ? self->names->pdata[i] : "";

      if (*name == '\0')
        name = invent_name (taken, numbered);
      else if (!g_hash_table_add (used, (gpointer) name))
        name = invent_name (taken, name);
      ladle_schema_add (fields,
                        ladle_field_guess_get_field (self->columns->pdata[i], name, expects_comma));
    }
  return fields;
}

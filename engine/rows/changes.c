#include "rows/changes.h"
#include "rows/display.h"

/* One side of a comparison. */
typedef struct
{
  const LadleRowList *rows;
  LadleDisplay *display;
  guint column;
} Column;

static gboolean
are_alike (const LadleField *a, const LadleField *b)
{
  return a->type == b->type && a->length == b->length && a->precision == b->precision
         && g_strcmp0 (a->format.mask, b->format.mask) == 0;
}

LadleChanges *
ladle_changes_new (const LadleSchema *before, const LadleSchema *after)
{
  LadleChanges *self = g_new0 (LadleChanges, 1);

  self->n_columns = after->n_fields;
  self->columns = g_new0 (LadleColumnChange, after->n_fields);
  self->removed = g_ptr_array_new ();
  for (guint i = 0; i < after->n_fields; i++)
    {
      int source = ladle_schema_find (before, after->fields[i].name);

      if (source < 0)
        self->columns[i] = LADLE_COLUMN_NEW;
      else if (!are_alike (&before->fields[source], &after->fields[i]))
        self->columns[i] = LADLE_COLUMN_CHANGED;
    }
  for (guint i = 0; i < before->n_fields && !after->open; i++)
    if (before->fields[i].name != NULL && ladle_schema_find (after, before->fields[i].name) < 0)
      g_ptr_array_add (self->removed, (gpointer) before->fields[i].name);
  return self;
}

LadleChanges *
ladle_changes_copy (const LadleChanges *self)
{
  LadleChanges *copy = g_memdup2 (self, sizeof *self);

  copy->columns = g_memdup2 (self->columns, self->n_columns * sizeof *self->columns);
  copy->removed = g_ptr_array_copy (self->removed, NULL, NULL);
  copy->cells = g_memdup2 (self->cells, (gsize) self->n_rows * self->n_columns);
  return copy;
}

void
ladle_changes_free (LadleChanges *self)
{
  g_free (self->columns);
  g_ptr_array_unref (self->removed);
  g_free (self->cells);
  g_free (self);
}

/* Its first byte tells null from empty text. */
static char *
dup_text (const Column *self, guint row)
{
  LadleValue shown = ladle_display_format (self->display, self->column,
                                           ladle_row_list_get (self->rows, row, self->column));
  g_autofree char *text = ladle_value_dup_string (shown);

  return g_strconcat (ladle_value_is_null (shown) ? "-" : "+", text, NULL);
}

static gboolean
compare_pairs (LadleChanges *self, const Column *before, const Column *after)
{
  gboolean differs = FALSE;

  for (guint row = 0; row < self->n_rows; row++)
    {
      g_autofree char *old = dup_text (before, row);
      g_autofree char *new = dup_text (after, row);

      if (g_str_equal (old, new))
        continue;
      self->cells[(gsize) row * self->n_columns + after->column] = TRUE;
      differs = TRUE;
    }
  return differs;
}

static gboolean
compare_sets (LadleChanges *self, const Column *before, const Column *after)
{
  g_autoptr (GHashTable) unseen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint row = 0; row < after->rows->n_rows; row++)
    g_hash_table_add (unseen, dup_text (after, row));
  for (guint row = 0; row < before->rows->n_rows && g_hash_table_size (unseen) > 0; row++)
    {
      g_autofree char *text = dup_text (before, row);

      g_hash_table_remove (unseen, text);
    }
  return g_hash_table_size (unseen) > 0;
}

static void
compare_columns (LadleChanges *self, const LadleRowList *before, const LadleRowList *after,
                 gboolean (*differs) (LadleChanges *, const Column *, const Column *))
{
  g_autoptr (LadleDisplay) old = ladle_display_new (before->fields, before->context);
  g_autoptr (LadleDisplay) new = ladle_display_new (after->fields, after->context);

  for (guint i = 0; i < self->n_columns; i++)
    {
      int source = ladle_schema_find (before->fields, after->fields->fields[i].name);

      if (source < 0)
        continue;
      if (differs (self, &(Column){ .rows = before, .display = old, .column = source },
                   &(Column){ .rows = after, .display = new, .column = i }))
        self->columns[i] = LADLE_COLUMN_CHANGED;
    }
}

LadleChanges *
ladle_changes_new_for_pairs (const LadleRowList *before, const LadleRowList *after)
{
  LadleChanges *self = ladle_changes_new (before->fields, after->fields);

  self->n_rows = MIN (before->n_rows, after->n_rows);
  self->cells = g_malloc0_n (self->n_rows, self->n_columns);
  compare_columns (self, before, after, compare_pairs);
  return self;
}

LadleChanges *
ladle_changes_new_for_sets (const LadleRowList *before, const LadleRowList *after)
{
  LadleChanges *self = ladle_changes_new (before->fields, after->fields);

  compare_columns (self, before, after, compare_sets);
  return self;
}

gboolean
ladle_changes_has_cell (const LadleChanges *self, guint row, guint column)
{
  return row < self->n_rows && column < self->n_columns
         && self->cells[(gsize) row * self->n_columns + column];
}

guint
ladle_changes_count (const LadleChanges *self, LadleColumnChange change)
{
  guint count = 0;

  for (guint i = 0; i < self->n_columns; i++)
    count += self->columns[i] == change;
  return count;
}

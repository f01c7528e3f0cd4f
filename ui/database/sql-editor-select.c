/* Get SQL: writes a SELECT of the columns of a table or view that the user picks. */

#include "ui/database/sql-editor-private.h"
#include "ui/model/catalog.h"
#include "ui/widgets/picker.h"

#define STATE_KEY "ladle-select"

typedef struct
{
  LadleSqlEditor *editor;
  LadlePicker *picker;
  char *chosen; /* the id of the table whose columns are awaited, or NULL */
} State;

static void
free_state (gpointer data)
{
  g_free (((State *) data)->chosen);
  g_free (data);
}

static const LadleListing *
list (State *self, LadleCatalogKind kind, const char *schema, const char *table)
{
  return ladle_editor_list (self->editor->editor, self->editor->connection, kind, schema, table);
}

/* Returns whether the server has given it. */
static gboolean
check_listing (State *self, const LadleListing *listing)
{
  if (listing->problem != NULL)
    ladle_picker_explain (self->picker, listing->problem, FALSE);
  else if (listing->entries == NULL)
    ladle_picker_explain (self->picker, _ ("Asking the server…"), TRUE);
  return listing->entries != NULL;
}

/* As SQL, which also tells one from all others. */
static char *
dup_table_name (State *self, const LadleListing *tables, const LadleCatalogEntry *table)
{
  gboolean qualifies = !ladle_sql_editor_get_dialect (self->editor)->catalog.lists_one_schema;

  return ladle_database_quote_listed (tables->quoter, qualifies ? table->detail : NULL,
                                      table->name);
}

static void
write_select (State *self, const LadleCatalogEntry *table)
{
  const LadleListing *columns = list (self, LADLE_CATALOG_COLUMNS, table->detail, table->name);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->editor->view));
  g_autoptr (GString) sql = g_string_new ("SELECT");
  GtkTextIter start;
  GtkTextIter end;

  if (!check_listing (self, columns))
    return;
  for (guint i = 0; i < columns->entries->len; i++)
    {
      const LadleCatalogEntry *column = columns->entries->pdata[i];
      g_autofree char *name = ladle_database_quote_exactly (columns->quoter, column->name);

      g_string_append_printf (sql, "%s\n  %s", i > 0 ? "," : "", name);
    }
  if (columns->entries->len == 0)
    g_string_append (sql, " *");
  g_string_append_printf (sql, "\nFROM %s", self->chosen);
  ladle_picker_close (self->picker);
  gtk_toggle_button_set_active (self->editor->resolves, FALSE);
  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_text_buffer_select_range (buffer, &start, &end);
  ladle_source_view_insert (self->editor->view, sql->str, NULL);
}

static void
fill (gpointer data, LadlePicker *picker)
{
  State *self = data;

  if (ladle_editor_find_connection (self->editor->editor, self->editor->connection) == NULL)
    {
      ladle_picker_explain (picker, _ ("Choose a connection first"), FALSE);
      return;
    }
  for (LadleCatalogKind kind = LADLE_CATALOG_TABLES; kind <= LADLE_CATALOG_VIEWS; kind++)
    {
      const LadleListing *tables = list (self, kind, NULL, NULL);

      if (!check_listing (self, tables))
        continue;
      for (guint i = 0; i < tables->entries->len; i++)
        {
          g_autofree char *name = dup_table_name (self, tables, tables->entries->pdata[i]);

          if (self->chosen == NULL)
            ladle_picker_add (picker, name, name,
                              kind == LADLE_CATALOG_VIEWS ? C_ ("database", "View") : NULL);
          else if (g_str_equal (name, self->chosen))
            {
              write_select (self, tables->entries->pdata[i]);
              return;
            }
        }
    }
}

static void
start (gpointer data)
{
  State *self = data;

  g_clear_pointer (&self->chosen, g_free);
  ladle_editor_forget_failed_listings (self->editor->editor);
}

static void
pick (gpointer data, const char *id)
{
  State *self = data;

  g_free (self->chosen);
  self->chosen = g_strdup (id);
  ladle_picker_refresh (self->picker);
}

GtkWidget *
ladle_sql_editor_make_select_button (LadleSqlEditor *editor)
{
  static const LadlePickerSource source = { .open = start, .fill = fill, .pick = pick };

  g_return_val_if_fail (LADLE_IS_SQL_EDITOR (editor), NULL);

  State *self = g_new0 (State, 1);

  self->editor = editor;
  self->picker = ladle_picker_new (_ ("Get S_QL"), _ ("Search tables and views"), &source, self);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->picker),
                               _ ("Replace the SQL with a SELECT of a table’s columns"));
  g_object_set_data_full (G_OBJECT (self->picker), STATE_KEY, self, free_state);
  ladle_connect (editor->editor, "catalog-changed", ladle_picker_refresh, self->picker);
  return GTK_WIDGET (self->picker);
}

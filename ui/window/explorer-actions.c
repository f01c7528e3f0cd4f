/* What can be done with a connection or a table in the explorer. */

#include "ui/canvas/canvas.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/connection-dialog.h"
#include "ui/model/database-task.h"
#include "ui/model/editor-connections.h"
#include "ui/model/shared-editor.h"
#include "ui/widgets/prompts.h"
#include "ui/window/explorer-private.h"
#include "ui/window/sharing.h"

static LadleDatabase *
get_quoter (LadleExplorer *self, const LadleExplored *item)
{
  return ladle_editor_list (self->editor, item->connection, LADLE_CATALOG_SCHEMAS, NULL, NULL)
      ->quoter;
}

static char *
dup_query (LadleExplorer *self, const LadleExplored *item, const char *columns)
{
  LadleDatabase *quoter = get_quoter (self, item);
  g_autofree char *table = NULL;

  if (quoter == NULL)
    return NULL;
  table = ladle_database_quote_listed (quoter, item->schema, item->table);
  return g_strdup_printf ("SELECT %s FROM %s", columns, table);
}

GVariant *
ladle_explorer_describe_table (LadleExplorer *self, const LadleExplored *item)
{
  g_autofree char *query = dup_query (self, item, "*");
  LadleDatabase *quoter = get_quoter (self, item);
  g_autofree char *schema = NULL;
  g_autofree char *table = NULL;

  if (query == NULL)
    return NULL;
  if (item->schema != NULL)
    schema = ladle_database_quote_exactly (quoter, item->schema);
  else
    schema = g_strdup ("");
  table = ladle_database_quote_exactly (quoter, item->table);
  return g_variant_new (LADLE_TABLE_FORMAT, item->table, item->connection, schema, table, query);
}

static void
open_sql (LadleExplorer *self, const LadleExplored *item, const char *sql, gboolean previews)
{
  if (sql != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.open-sql", "(sssb)",
                                item->table != NULL ? item->table : _ ("SQL"), item->connection,
                                sql, previews);
}

static void
preview (LadleExplorer *self)
{
  g_autofree char *sql = dup_query (self, &self->chosen, "*");

  open_sql (self, &self->chosen, sql, TRUE);
}

static void
count (LadleExplorer *self)
{
  g_autofree char *sql = dup_query (self, &self->chosen, "count(*)");

  open_sql (self, &self->chosen, sql, TRUE);
}

typedef struct
{
  LadleExplorer *explorer;
  LadleExplored table;
} Definition;

static gpointer
define_in_thread (LadleDatabase *database, gpointer data, GCancellable *cancellable, GError **error)
{
  const Definition *definition = data;

  return ladle_database_dup_definition (database, definition->table.schema, definition->table.table,
                                        cancellable, error);
}

static void
on_defined (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Definition *definition = user_data;
  g_autoptr (GError) error = NULL;
  g_autofree char *sql = g_task_propagate_pointer (G_TASK (result), &error);

  if (sql != NULL)
    open_sql (definition->explorer, &definition->table, sql, FALSE);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ladle_ask (GTK_WIDGET (definition->explorer), _ ("The Definition Was Not Read"), error->message,
               NULL);
}

static void
define (LadleExplorer *self)
{
  Definition *definition = g_memdup2 (&(Definition){ .explorer = self, .table = self->chosen },
                                      sizeof *definition);

  ladle_database_work_async (
      self->editor, self->chosen.connection,
      &(LadleDatabaseWork){
          .func = define_in_thread, .data = definition, .free_data = NULL, .free_result = g_free },
      self->cancellable, on_defined, definition);
}

static void
add_step (LadleExplorer *self, gboolean writes)
{
  GVariant *table = ladle_explorer_describe_table (self, &self->chosen);

  if (table != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.add-table", "(@" LADLE_TABLE_FORMAT "b)",
                                table, writes);
}

static void
add_input (LadleExplorer *self)
{
  add_step (self, FALSE);
}

static void
add_output (LadleExplorer *self)
{
  add_step (self, TRUE);
}

static void
compare (LadleExplorer *self)
{
  ladle_present_compare_tables (self->editor, GTK_WIDGET (self), self->chosen.connection,
                                self->chosen.schema, self->chosen.table);
}

static void
copy (LadleExplorer *self)
{
  ladle_present_copy_tables (self->editor, GTK_WIDGET (self), self->chosen.connection);
}

static void
find_uses (LadleExplorer *self)
{
  const LadleExplored *item = &self->chosen;

  if (item->table != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.find-table", "(smss)", item->connection,
                                item->schema, item->table);
  else
    gtk_widget_activate_action (GTK_WIDGET (self), "win.find-connection", "s", item->connection);
}

static void
write_sql (LadleExplorer *self)
{
  open_sql (self, &self->chosen, "", FALSE);
}

static void
refresh (LadleExplorer *self)
{
  ladle_editor_forget_listings (self->editor);
}

static void
edit (LadleExplorer *self)
{
  ladle_present_connection_dialog (self->editor, GTK_WIDGET (self), self->chosen.connection, NULL);
}

static void
create (LadleExplorer *self)
{
  ladle_present_connection_dialog (self->editor, GTK_WIDGET (self), NULL, NULL);
}

static void
share (LadleExplorer *self)
{
  const char *name = self->chosen.connection;
  LadleElement *connection = ladle_editor_find_connection (self->editor, name);

  if (connection != NULL)
    ladle_editor_set_connection (self->editor, name, connection, TRUE);
}

static void
stop_sharing (LadleExplorer *self)
{
  ladle_window_stop_sharing (LADLE_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), self->editor,
                             self->chosen.connection);
}

static void
duplicate (LadleExplorer *self)
{
  ladle_editor_duplicate_connection (self->editor, self->chosen.connection);
}

static void
delete_connection (LadleExplorer *self)
{
  ladle_editor_set_connection (self->editor, self->chosen.connection, NULL, FALSE);
}

typedef enum
{
  ON_TABLE = 1 << 0,
  ON_OWN = 1 << 1,
  ON_SHARED = 1 << 2,
  WITH_FILE_ONLY = 1 << 3,
} Subjects;

static const struct
{
  const char *name;
  const char *label;
  Subjects subjects;
  void (*func) (LadleExplorer *self);
} commands[] = {
  { "explorer.preview", N_ ("_Preview Rows"), ON_TABLE, preview },
  { "explorer.count", N_ ("_Count Rows"), ON_TABLE, count },
  { "explorer.define", N_ ("Show _Definition"), ON_TABLE, define },
  { "explorer.add-input", N_ ("Add Table _Input"), ON_TABLE, add_input },
  { "explorer.add-output", N_ ("Add Table _Output"), ON_TABLE, add_output },
  { "explorer.sql", N_ ("New S_QL Tab"), ON_OWN | ON_SHARED, write_sql },
  { "explorer.copy", N_ ("_Copy Tables…"), ON_OWN | ON_SHARED, copy },
  { "explorer.compare", N_ ("Co_mpare Tables…"), ON_TABLE | ON_OWN | ON_SHARED, compare },
  { "explorer.where-used", N_ ("_Where Used"), ON_TABLE | ON_OWN | ON_SHARED, find_uses },
  { "explorer.refresh", N_ ("_Refresh"), ON_OWN | ON_SHARED, refresh },
  { "explorer.edit", N_ ("_Edit…"), ON_OWN | ON_SHARED, edit },
  { "explorer.duplicate", N_ ("D_uplicate"), ON_OWN | ON_SHARED, duplicate },
  { "explorer.share", N_ ("_Share"), ON_OWN, share },
  { "explorer.unshare", N_ ("_Stop Sharing"), ON_SHARED | WITH_FILE_ONLY, stop_sharing },
  { "explorer.delete", N_ ("_Delete"), ON_OWN, delete_connection },
  { "explorer.new", NULL, 0, create },
};

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, name) && LADLE_EXPLORER (widget)->editor != NULL)
      commands[i].func (LADLE_EXPLORER (widget));
}

void
ladle_explorer_class_install_actions (GtkWidgetClass *klass)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    gtk_widget_class_install_action (klass, commands[i].name, NULL, run_command);
}

void
ladle_explorer_show_menu (LadleExplorer *self, const LadleExplored *item, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  Subjects subject = ON_OWN;
  Subjects barred = ladle_editor_is_for_sharing (self->editor) ? WITH_FILE_ONLY : 0;

  if (item->table != NULL)
    subject = ON_TABLE;
  else if (ladle_editor_is_shared (self->editor, item->connection))
    subject = ON_SHARED;
  self->chosen = *item;
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if ((commands[i].subjects & subject) && !(commands[i].subjects & barred))
      g_menu_append (menu, _ (commands[i].label), commands[i].name);
  ladle_popover_present (gtk_popover_menu_new_from_model (G_MENU_MODEL (menu)), GTK_WIDGET (self),
                         x, y);
}

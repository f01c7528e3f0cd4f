/* Makes a Table input or a Table output of a table from the explorer. */

#include "ui/canvas/canvas-private.h"

static void
add_table_at (LadleCanvas *self, GVariant *table, gboolean writes, graphene_point_t centre)
{
  const LadleDescriptor *descriptor = ladle_descriptor_find_step (writes ? "TableOutput"
                                                                         : "TableInput");
  g_autoptr (LadleElement) step = NULL;
  g_autofree char *name = NULL;
  const char *title;
  const char *connection;
  const char *schema;
  const char *quoted;
  const char *query;

  if (ladle_graph_is_job (self->graph))
    {
      ladle_editor_tell (self->editor, _ ("Tables are read and written by transformations"));
      return;
    }
  g_variant_get (table, "(&s&s&s&s&s)", &title, &connection, &schema, &quoted, &query);
  name = g_strdup_printf (writes ? _ ("Write %s") : _ ("Read %s"), title);
  step = ladle_canvas_make_step (self, descriptor, name, centre);
  ladle_element_set_text (&step, "connection", connection);
  if (writes)
    {
      ladle_element_set_text (&step, "table", quoted);
      ladle_element_set_text (&step, "schema", schema);
    }
  else
    ladle_element_set_text (&step, "sql", query);
  if (!writes && g_regex_match_simple ("\\$\\{|%%\\S+%%", query, 0, 0))
    ladle_element_set_text (&step, "variables_active", "Y");
  ladle_canvas_place_step (self, step, centre, writes ? self->current : NULL);
}

void
ladle_canvas_add_table (LadleCanvas *self, GVariant *table, gboolean writes)
{
  g_return_if_fail (LADLE_IS_CANVAS (self));

  add_table_at (self, table, writes, ladle_canvas_find_free_place (self));
}

static void
add_dropped (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autoptr (GVariant) table = NULL;
  gboolean writes;
  double x;
  double y;

  g_variant_get (parameter, "(@" LADLE_TABLE_FORMAT "bdd)", &table, &writes, &x, &y);
  add_table_at (LADLE_CANVAS (widget), table, writes,
                ladle_canvas_to_file (LADLE_CANVAS (widget), x, y));
}

static gboolean
on_drop (LadleCanvas *self, const GValue *value, double x, double y)
{
  static const char *const labels[] = { N_ ("Table _Input"), N_ ("Table _Output") };
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint writes = 0; writes < 2; writes++)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new (_ (labels[writes]), NULL);

      g_menu_item_set_action_and_target (item, "canvas.add-table", "(@" LADLE_TABLE_FORMAT "bdd)",
                                         g_value_get_variant (value), writes, x, y);
      g_menu_append_item (menu, item);
    }
  ladle_popover_present (gtk_popover_menu_new_from_model (G_MENU_MODEL (menu)), GTK_WIDGET (self),
                         x, y);
  return TRUE;
}

void
ladle_canvas_class_install_tables (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "canvas.add-table", "(" LADLE_TABLE_FORMAT "bdd)",
                                   add_dropped);
}

void
ladle_canvas_accept_tables (LadleCanvas *self)
{
  GtkDropTarget *drop = gtk_drop_target_new (G_TYPE_VARIANT, GDK_ACTION_COPY);

  ladle_connect (drop, "drop", on_drop, self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));
}

/* The editor of kettle.properties hides passwords, and Enter chooses in a searched list. */

#include "support.h"
#include "ui/dialogs/property-row.h"
#include "ui/widgets/searched-drop-down.h"

static void
test_hidden_values (gconstpointer unused)
{
  g_autofree char *url = g_strdup ("jdbc:mysql://db/shop?password=x");
  LadleProperty entry = { .name = g_strdup ("HOST"), .value = g_strdup ("db") };
  g_autoptr (GtkWidget) row = g_object_ref_sink (ladle_property_row_new (&entry));
  gpointer name = test_find (row, NULL, GTK_TYPE_ENTRY);
  gpointer value = gtk_widget_get_next_sibling (name);

  g_assert_true (gtk_entry_get_visibility (value));
  gtk_editable_set_text (name, "db.Password");
  g_assert_false (gtk_entry_get_visibility (value));
  gtk_editable_set_text (name, "URL");
  gtk_editable_set_text (value, url);
  g_assert_false (gtk_entry_get_visibility (value));
  gtk_widget_activate_action (row, "property.reveal", NULL);
  g_assert_true (gtk_entry_get_visibility (value));
  g_assert_cmpstr (entry.value, ==, url);
  g_free (entry.name);
  g_free (entry.value);
}

static void
test_enter_chooses (gconstpointer unused)
{
  GtkWidget *drop_down = gtk_drop_down_new_from_strings (
      (const char *[]){ "None", "items", "orders", "others", NULL });
  GtkWindow *window = g_object_new (GTK_TYPE_WINDOW, "child", drop_down, NULL);
  g_autoptr (GtkExpression)
      text = gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string");
  gpointer entry = test_find (drop_down, NULL, GTK_TYPE_SEARCH_ENTRY);

  gtk_drop_down_set_expression (GTK_DROP_DOWN (drop_down), text);
  ladle_drop_down_enable_search (GTK_DROP_DOWN (drop_down));
  gtk_editable_set_text (entry, "or");
  g_signal_emit_by_name (entry, "activate");
  g_assert_cmpuint (gtk_drop_down_get_selected (GTK_DROP_DOWN (drop_down)), ==, 2);
  gtk_editable_set_text (entry, "nothing");
  g_signal_emit_by_name (entry, "activate");
  g_assert_cmpuint (gtk_drop_down_get_selected (GTK_DROP_DOWN (drop_down)), ==, 2);
  gtk_window_destroy (window);
}

int
main (int argc, char **argv)
{
  test_init_widgets (&argc, &argv);
  test_add_with_display ("/project/hidden-values", NULL, test_hidden_values);
  test_add_with_display ("/project/enter-chooses", NULL, test_enter_chooses);
  return g_test_run ();
}

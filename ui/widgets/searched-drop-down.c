#include "ui/widgets/searched-drop-down.h"

/* GtkDropDown offers no other way to its parts. */
static GtkWidget *
find_part (GtkWidget *widget, GType type)
{
  GtkWidget *found = G_TYPE_CHECK_INSTANCE_TYPE (widget, type) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_part (child, type);
  return found;
}

static void
choose_first_match (GtkWidget *list, GtkEditable *entry)
{
  GtkSelectionModel *matches = gtk_list_view_get_model (GTK_LIST_VIEW (list));

  if (*gtk_editable_get_text (entry) == '\0')
    return;
  /* The entry tells of typing only after a pause. */
  g_signal_emit_by_name (entry, "search-changed");
  if (g_list_model_get_n_items (G_LIST_MODEL (matches)) == 0)
    return;
  gtk_selection_model_select_item (matches, 0, TRUE);
  g_signal_emit_by_name (list, "activate", 0);
}

/* Enter then takes the first match, and not the row that had the focus. */
static void
take_focus (GtkEditable *entry)
{
  GtkEditable *text = gtk_editable_get_delegate (entry);

  if (*gtk_editable_get_text (entry) != '\0' && !gtk_widget_is_focus (GTK_WIDGET (text)))
    gtk_text_grab_focus_without_selecting (GTK_TEXT (text));
}

void
ladle_drop_down_enable_search (GtkDropDown *drop_down)
{
  g_return_if_fail (GTK_IS_DROP_DOWN (drop_down));

  GtkWidget *entry = find_part (GTK_WIDGET (drop_down), GTK_TYPE_SEARCH_ENTRY);
  GtkWidget *list = find_part (GTK_WIDGET (drop_down), GTK_TYPE_LIST_VIEW);

  gtk_drop_down_set_enable_search (drop_down, TRUE);
  if (entry == NULL || list == NULL)
    return;
  gtk_search_entry_set_key_capture_widget (GTK_SEARCH_ENTRY (entry), list);
  g_signal_connect (entry, "changed", G_CALLBACK (take_focus), NULL);
  ladle_connect (entry, "activate", choose_first_match, list);
}

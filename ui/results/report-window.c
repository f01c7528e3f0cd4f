/* The parameters, error, metrics and log of an entry or a round that has ended. */

#include "ui/results/report-window.h"
#include "ui/results/results.h"

#define FILE_KEY "ladle-file"

char *
ladle_entry_visit_dup_title (const LadleEntryVisit *self)
{
  if (self->round == 0)
    return g_strdup (self->entry);
  return g_strdup_printf (_ ("%s, round %u"), self->entry, self->round);
}

static void
add_text (GtkBox *box, const char *text, const char *style)
{
  GtkWidget *label;

  if (text == NULL)
    return;
  label = ladle_label_new (text, style);
  g_object_set (label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", 3, "selectable",
                TRUE, "tooltip-text", text, "margin-start", 12, "margin-end", 12, "margin-top", 6,
                NULL);
  gtk_box_append (box, label);
}

static GtkWidget *
make_log_view (LadleReport *report)
{
  g_autofree char *log = ladle_report_dup_log (report);
  GtkWidget *view = g_object_new (GTK_TYPE_TEXT_VIEW, "editable", FALSE, "monospace", TRUE,
                                  "accepts-tab", FALSE, "wrap-mode", GTK_WRAP_WORD_CHAR,
                                  "left-margin", 8, "top-margin", 6, NULL);

  gtk_text_buffer_set_text (gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)), log, -1);
  ladle_widget_set_label (view, _ ("Log"));
  return view;
}

static void
open_file (GtkWindow *window)
{
  g_autofree char *uri = g_filename_to_uri (g_object_get_data (G_OBJECT (window), FILE_KEY), NULL,
                                            NULL);

  if (uri != NULL)
    gtk_widget_activate_action (GTK_WIDGET (gtk_window_get_transient_for (window)), "win.open-uri",
                                "s", uri);
  gtk_window_close (window);
}

void
ladle_present_report (GtkWidget *parent, const LadleEntryVisit *visit)
{
  g_return_if_fail (GTK_IS_WIDGET (parent));

  g_autofree char *title = ladle_entry_visit_dup_title (visit);
  g_autofree char *values = ladle_report_dup_values (visit->report);
  g_autofree char *error = ladle_report_dup_error (visit->report);
  GArray *metrics = ladle_report_dup_metrics (visit->report);
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkWidget *header = gtk_header_bar_new ();
  GtkWidget *log = make_log_view (visit->report);
  GtkWindow *window = g_object_new (GTK_TYPE_WINDOW, "title", title, "titlebar", header, "child",
                                    box, "transient-for", gtk_widget_get_root (parent),
                                    "destroy-with-parent", TRUE, "default-width", 900,
                                    "default-height", 520, NULL);

  if (visit->called != NULL)
    {
      GtkWidget *open = gtk_button_new_with_mnemonic (_ ("_Open the File"));

      g_object_set_data (G_OBJECT (window), FILE_KEY, (gpointer) visit->called);
      ladle_connect (open, "clicked", open_file, window);
      gtk_header_bar_pack_start (GTK_HEADER_BAR (header), open);
    }
  add_text (box, values, "heading");
  if (visit->state == LADLE_VISIT_FALSE)
    add_text (box, error, "error");
  if (metrics != NULL)
    gtk_box_append (box, ladle_scrolled_new (ladle_metrics_grid_new (metrics)));
  gtk_box_append (box, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append (box, ladle_scrolled_new (log));
  gtk_box_set_spacing (box, 6);
  ladle_widget_add_shortcut (GTK_WIDGET (window), "Escape", gtk_named_action_new ("window.close"));
  gtk_window_set_focus (window, log);
  gtk_window_present (window);
}

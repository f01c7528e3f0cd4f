/* The last lines of a run's log, with errors in red. */

#include "ui/results/results.h"

#define MOST_LINES 5000
#define LONGEST_MESSAGE 20000

static void
append (GtkTextView *view, const char *lines, gboolean is_error)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  g_autofree char *text = g_utf8_make_valid (lines, (gssize) strnlen (lines, LONGEST_MESSAGE));
  GdkRGBA red = ladle_widget_get_color (GTK_WIDGET (view), "error_color", 1);
  GtkTextIter start;
  GtkTextIter end;

  if (is_error)
    g_object_set (gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (buffer), "error"),
                  "foreground-rgba", &red, NULL);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name (buffer, &end, text, -1, is_error ? "error" : NULL,
                                            NULL);
  if (!g_str_has_suffix (text, "\n"))
    gtk_text_buffer_insert (buffer, &end, "…\n", -1);
  if (gtk_text_buffer_get_line_count (buffer) > MOST_LINES)
    {
      gtk_text_buffer_get_start_iter (buffer, &start);
      gtk_text_buffer_get_iter_at_line (buffer, &end,
                                        gtk_text_buffer_get_line_count (buffer) - MOST_LINES);
      gtk_text_buffer_delete (buffer, &start, &end);
    }
  if (!gtk_text_buffer_get_has_selection (buffer))
    gtk_text_view_scroll_mark_onscreen (view, gtk_text_buffer_get_mark (buffer, "end"));
}

static void
empty (GtkTextBuffer *buffer)
{
  gtk_text_buffer_set_text (buffer, "", 0);
}

GtkWidget *
ladle_log_view_new (LadleEditor *editor)
{
  GtkTextView *view = g_object_new (GTK_TYPE_TEXT_VIEW, "editable", FALSE, "monospace", TRUE,
                                    "accepts-tab", FALSE, "wrap-mode", GTK_WRAP_WORD_CHAR,
                                    "left-margin", 8, "top-margin", 6, NULL);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkTextIter end;

  gtk_text_buffer_set_enable_undo (buffer, FALSE);
  gtk_text_buffer_create_tag (buffer, "error", NULL);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_create_mark (buffer, "end", &end, FALSE);
  ladle_widget_set_label (view, _ ("Log of the run"));
  ladle_connect (editor, "logged", append, view);
  ladle_connect (editor, "run-started", empty, buffer);
  return ladle_scrolled_new (GTK_WIDGET (view));
}

#include "ui/widgets/source-view.h"
#include "ui/widgets/text-difference.h"

#define ERROR_TAG "error"

static GtkTextBuffer *
get_buffer (GtkWidget *view)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (view));
}

static void
follow_theme (GtkSourceBuffer *buffer)
{
  GtkSourceStyleSchemeManager *schemes = gtk_source_style_scheme_manager_get_default ();
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  const char *id = is_dark ? "Adwaita-dark" : "Adwaita";

  gtk_source_buffer_set_style_scheme (buffer,
                                      gtk_source_style_scheme_manager_get_scheme (schemes, id));
}

static void
clear_error (GtkTextBuffer *buffer)
{
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_text_buffer_remove_tag_by_name (buffer, ERROR_TAG, &start, &end);
}

/* Tab indents code. In a view that cannot be edited, it moves the focus. */
static void
free_tab_key (GtkTextView *view)
{
  if (!gtk_text_view_get_editable (view))
    gtk_text_view_set_accepts_tab (view, FALSE);
}

GtkWidget *
ladle_source_view_new (const char *language, const char *label)
{
  g_autoptr (GtkSourceBuffer) buffer = gtk_source_buffer_new (NULL);
  gboolean is_code = language != NULL;
  GtkWidget *view = g_object_new (
      GTK_SOURCE_TYPE_VIEW, "buffer", buffer, "monospace", is_code, "show-line-numbers", is_code,
      "accepts-tab", is_code, "insert-spaces-instead-of-tabs", TRUE, "indent-width", 2, "tab-width",
      4, "smart-backspace", is_code, "smart-home-end", GTK_SOURCE_SMART_HOME_END_BEFORE,
      "auto-indent", is_code, "wrap-mode", is_code ? GTK_WRAP_NONE : GTK_WRAP_WORD_CHAR,
      "left-margin", 6, "top-margin", 6, NULL);

  if (is_code && *language != '\0')
    gtk_source_buffer_set_language (buffer,
                                    gtk_source_language_manager_get_language (
                                        gtk_source_language_manager_get_default (), language));
  gtk_text_buffer_create_tag (GTK_TEXT_BUFFER (buffer), ERROR_TAG, "underline",
                              PANGO_UNDERLINE_ERROR, "background-rgba",
                              &(GdkRGBA){ 0.88F, 0.11F, 0.14F, 0.2F }, NULL);
  /* Prose has the colours of any other text. */
  gtk_source_buffer_set_style_scheme (buffer, NULL);
  if (is_code)
    {
      follow_theme (buffer);
      ladle_connect (adw_style_manager_get_default (), "notify::dark", follow_theme, buffer);
    }
  g_signal_connect (view, "notify::editable", G_CALLBACK (free_tab_key), NULL);
  ladle_widget_set_label (view, label);
  g_signal_connect (buffer, "changed", G_CALLBACK (clear_error), NULL);
  return view;
}

char *
ladle_source_view_dup_text (GtkWidget *view)
{
  char *text;

  g_return_val_if_fail (GTK_SOURCE_IS_VIEW (view), NULL);

  g_object_get (get_buffer (view), "text", &text, NULL);
  return text;
}

void
ladle_source_view_set_text (GtkWidget *view, const char *text)
{
  g_return_if_fail (GTK_SOURCE_IS_VIEW (view));

  GtkTextBuffer *buffer = get_buffer (view);
  g_autofree char *shown = ladle_source_view_dup_text (view);
  LadleTextDifference difference = ladle_text_difference_find (shown, text != NULL ? text : "");
  GtkTextIter start;
  GtkTextIter end;

  if (difference.start == difference.end && difference.n_bytes == 0)
    return;
  gtk_text_buffer_begin_irreversible_action (buffer);
  gtk_text_buffer_get_iter_at_offset (buffer, &start, difference.start);
  gtk_text_buffer_get_iter_at_offset (buffer, &end, difference.end);
  gtk_text_buffer_delete (buffer, &start, &end);
  gtk_text_buffer_insert (buffer, &start, difference.inserted, difference.n_bytes);
  gtk_text_buffer_end_irreversible_action (buffer);
  if (!gtk_widget_get_realized (view))
    gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_place_cursor (buffer, &start);
  if (gtk_widget_get_realized (view))
    gtk_text_view_scroll_mark_onscreen (GTK_TEXT_VIEW (view), gtk_text_buffer_get_insert (buffer));
}

void
ladle_source_view_place_cursor (GtkWidget *view, const graphene_point_t *point)
{
  GtkTextIter place;
  int trailing = 0;
  int x;
  int y;

  g_return_if_fail (GTK_SOURCE_IS_VIEW (view));

  gtk_text_view_window_to_buffer_coords (GTK_TEXT_VIEW (view), GTK_TEXT_WINDOW_WIDGET,
                                         (int) point->x, (int) point->y, &x, &y);
  gtk_text_view_get_iter_at_position (GTK_TEXT_VIEW (view), &place, &trailing, x, y);
  gtk_text_iter_forward_chars (&place, trailing);
  gtk_text_buffer_place_cursor (get_buffer (view), &place);
}

static GdkDragAction
on_drag_motion (GtkWidget *view, double x, double y)
{
  gtk_widget_grab_focus (view);
  ladle_source_view_place_cursor (view, &GRAPHENE_POINT_INIT (x, y));
  return GDK_ACTION_COPY;
}

void
ladle_source_view_follow_drop (GtkWidget *view, GtkDropTarget *target)
{
  g_return_if_fail (GTK_SOURCE_IS_VIEW (view));

  ladle_connect (target, "motion", on_drag_motion, view);
}

void
ladle_source_view_insert (GtkWidget *view, const char *text, const graphene_point_t *point)
{
  g_return_if_fail (GTK_SOURCE_IS_VIEW (view));

  GtkTextBuffer *buffer = get_buffer (view);
  GtkSourceCompletion *completion = gtk_source_view_get_completion (GTK_SOURCE_VIEW (view));
  GtkTextMark *drop_caret = gtk_text_buffer_get_mark (buffer, "gtk_drag_target");

  /* GTK's own caret for a drop stays in view when another target has taken that. */
  if (drop_caret != NULL)
    gtk_text_mark_set_visible (drop_caret, FALSE);
  if (point != NULL)
    ladle_source_view_place_cursor (view, point);
  gtk_source_completion_block_interactive (completion);
  gtk_text_buffer_begin_user_action (buffer);
  gtk_text_buffer_delete_selection (buffer, TRUE, TRUE);
  gtk_text_buffer_insert_at_cursor (buffer, text, -1);
  gtk_text_buffer_end_user_action (buffer);
  gtk_source_completion_unblock_interactive (completion);
  gtk_widget_grab_focus (view);
}

void
ladle_source_view_mark_error (GtkWidget *view, int offset)
{
  g_return_if_fail (GTK_SOURCE_IS_VIEW (view));

  GtkTextBuffer *buffer = get_buffer (view);
  GtkTextIter start;
  GtkTextIter end;

  clear_error (buffer);
  gtk_text_buffer_get_iter_at_offset (buffer, &start, offset);
  if (gtk_text_iter_is_end (&start))
    gtk_text_iter_backward_char (&start);
  end = start;
  while (gtk_text_iter_forward_char (&end)
         && (g_unichar_isalnum (gtk_text_iter_get_char (&end))
             || gtk_text_iter_get_char (&end) == '_'))
    continue;
  gtk_text_buffer_apply_tag_by_name (buffer, ERROR_TAG, &start, &end);
  gtk_text_buffer_place_cursor (buffer, &start);
  gtk_text_view_scroll_mark_onscreen (GTK_TEXT_VIEW (view), gtk_text_buffer_get_insert (buffer));
}

void
ladle_source_view_mark_line (GtkWidget *view, guint line)
{
  GtkTextIter start;
  GtkTextIter end;

  g_return_if_fail (GTK_SOURCE_IS_VIEW (view));

  clear_error (get_buffer (view));
  if (line == 0)
    return;
  gtk_text_buffer_get_iter_at_line (get_buffer (view), &start, (int) line - 1);
  end = start;
  gtk_text_iter_forward_line (&end);
  gtk_text_buffer_apply_tag_by_name (get_buffer (view), ERROR_TAG, &start, &end);
}

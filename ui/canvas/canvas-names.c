/* The names of steps as text: measured into words for labels.c, and set in the lines that it chose.
 */

#include "ui/canvas/canvas-private.h"

#define FONT_SIZE 12
/* In characters. It is more than the lines of a label can hold. */
#define LONGEST_SHOWN 200

static char *
dup_shown_name (const LadleNode *node)
{
  glong length = g_utf8_strlen (node->name, -1);

  return g_strdelimit (g_utf8_substring (node->name, 0, MIN (length, LONGEST_SHOWN)), "\t\r\n",
                       ' ');
}

/* The width of each character, at its offset in bytes. */
static float *
measure_characters (PangoLayout *layout, gsize length)
{
  float *widths = g_new0 (float, length + 1);
  PangoLayoutIter *iter = pango_layout_get_iter (layout);

  do
    {
      PangoRectangle extents;

      pango_layout_iter_get_cluster_extents (iter, NULL, &extents);
      widths[pango_layout_iter_get_index (iter)] += (float) ABS (extents.width) / PANGO_SCALE;
    }
  while (pango_layout_iter_next_cluster (iter));
  pango_layout_iter_free (iter);
  return widths;
}

static void
measure (LadleCanvas *self, const LadleNode *node, LadleLabelView *view)
{
  g_autofree char *text = dup_shown_name (node);
  g_autoptr (PangoLayout) layout = ladle_canvas_make_label (self, text, FONT_SIZE, -1, 1);
  g_autofree float *widths = measure_characters (layout, strlen (text));
  const PangoLogAttr *traits = pango_layout_get_log_attrs_readonly (layout, NULL);

  view->words = g_array_new (FALSE, FALSE, sizeof (LadleWord));
  pango_layout_get_pixel_size (layout, NULL, &view->line_height);
  for (const char *c = text; *c != '\0'; c = g_utf8_next_char (c), traits++)
    {
      gboolean follows_underscore = c > text + 1 && c[-1] == '_' && *c != '_' && !traits->is_white;
      LadleWord *word;

      if (c == text || traits->is_line_break || follows_underscore)
        g_array_append_vals (view->words, &(LadleWord){ .offset = c - text }, 1);
      word = &g_array_index (view->words, LadleWord, view->words->len - 1);
      word->space += widths[c - text];
      if (!traits->is_white)
        {
          word->width += word->space;
          word->space = 0;
        }
    }
}

LadleName
ladle_canvas_measure_name (LadleCanvas *self, const LadleNode *node)
{
  LadleLabelView *view = &self->steps[node->index].label;

  if (view->words == NULL)
    measure (self, node, view);
  return (LadleName){
    .words = (const LadleWord *) view->words->data,
    .n_words = view->words->len,
    .line_height = (float) view->line_height,
    .is_top_taken = strcmp (node->copies, "1") != 0,
  };
}

static char *
break_lines (const LadleNode *node, const GArray *words, const LadleWrapping *wrapping)
{
  g_autofree char *name = dup_shown_name (node);
  GString *text = g_string_new (NULL);
  guint start = 0;

  for (guint i = 1; i < wrapping->n_lines; i++)
    {
      guint end = g_array_index (words, LadleWord, wrapping->first_words[i]).offset;
      g_autofree char *line = g_strndup (name + start, end - start);

      g_string_append_printf (text, "%s\n", g_strchomp (line));
      start = end;
    }
  return g_string_free (g_string_append (text, g_strchomp (name + start)), FALSE);
}

PangoLayout *
ladle_canvas_get_label (LadleCanvas *self, const LadleNode *node)
{
  LadleLabelView *view = &self->steps[node->index].label;
  const LadleWrapping *wrapping = ladle_canvas_get_wrapping (self, node);
  LadleSide side = ladle_canvas_get_shape (self, node)->label_side;

  if (view->layout == NULL || view->wrapping.width != wrapping->width
      || view->wrapping.hidden_width != wrapping->hidden_width
      || view->wrapping.n_lines != wrapping->n_lines)
    {
      g_autofree char *text = break_lines (node, view->words, wrapping);
      int width = wrapping->hidden_width > 0 ? (int) wrapping->width : -1;

      g_clear_object (&view->layout);
      /* Each line is a paragraph, which Pango may cut short but not break. */
      view->layout = ladle_canvas_make_label (self, text, FONT_SIZE, width, 1);
      view->wrapping = *wrapping;
    }
  if (side == LADLE_SIDE_RIGHT)
    pango_layout_set_alignment (view->layout, PANGO_ALIGN_LEFT);
  else if (side == LADLE_SIDE_LEFT)
    pango_layout_set_alignment (view->layout, PANGO_ALIGN_RIGHT);
  else
    pango_layout_set_alignment (view->layout, PANGO_ALIGN_CENTER);
  return view->layout;
}

void
ladle_label_view_clear (LadleLabelView *view)
{
  g_clear_pointer (&view->words, g_array_unref);
  g_clear_object (&view->layout);
}

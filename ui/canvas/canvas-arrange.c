/* Moving, aligning and laying out. */

#include "ui/canvas/canvas-private.h"

/* Makes @document, which it takes over, the base of the next part of one edit. */
static void
continue_with (LadleGraph **graph, LadleDocument *document)
{
  g_autoptr (LadleDocument) owned = document;

  ladle_graph_unref (*graph);
  *graph = ladle_graph_new (owned);
}

void
ladle_canvas_move_selection (LadleCanvas *self, graphene_point_t shift, const LadleHop *onto)
{
  g_autoptr (GPtrArray) nodes = ladle_canvas_get_selected_steps (self);
  g_autofree LadleMove *moves = g_new (LadleMove, nodes->len + 1);
  g_autoptr (LadleGraph) graph = ladle_graph_ref (self->graph);
  guint hop;

  for (guint i = 0; i < nodes->len; i++)
    {
      const LadleNode *node = nodes->pdata[i];

      moves[i] = (LadleMove){
        .node = node,
        .x = node->x + (int) shift.x,
        .y = node->y + (int) shift.y,
      };
    }
  continue_with (&graph, ladle_edit_move_steps (graph, moves, nodes->len));
  for (guint i = 0; i < graph->notes->len; i++)
    {
      g_autoptr (LadleElement) note = ladle_element_ref (graph->notes->pdata[i]);

      if (!self->notes[i].selected)
        continue;
      ladle_element_set_integer (&note, "xloc",
                                 (gint64) (self->notes[i].bounds.origin.x + shift.x));
      ladle_element_set_integer (&note, "yloc",
                                 (gint64) (self->notes[i].bounds.origin.y + shift.y));
      continue_with (&graph, ladle_edit_set_note (graph, graph->notes->pdata[i], note));
    }
  if (onto != NULL && nodes->len == 1 && g_ptr_array_find (self->graph->hops, onto, &hop))
    continue_with (&graph, ladle_edit_insert_on_hop (graph, graph->hops->pdata[hop],
                                                     graph->nodes->pdata[moves[0].node->index]));
  ladle_editor_apply (self->editor, ladle_document_ref (graph->document));
}

static int
compare_moves (gconstpointer a, gconstpointer b, gpointer vertical)
{
  const LadleMove *left = a;
  const LadleMove *right = b;

  return *(gboolean *) vertical ? left->y - right->y : left->x - right->x;
}

/* How far step @index of those up to @last goes from the first, when all lie within @span. */
static gint64
get_offset (const char *how, gint64 span, guint index, guint last)
{
  if (g_str_equal (how, "left") || g_str_equal (how, "top"))
    return 0;
  if (g_str_equal (how, "right") || g_str_equal (how, "bottom"))
    return span;
  return span * index / last;
}

/* The parameter is "left", "right", "top" or "bottom" to align, or "across" or "down" to space. */
static void
arrange (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleCanvas *self = LADLE_CANVAS (widget);
  const char *how = g_variant_get_string (parameter, NULL);
  gboolean vertical = g_strv_contains ((const char *[]){ "top", "bottom", "down", NULL }, how);
  g_autoptr (GPtrArray) nodes = ladle_canvas_get_selected_steps (self);
  g_autofree LadleMove *moves = g_new (LadleMove, nodes->len + 1);
  guint last = nodes->len - 1;
  gint64 low;
  gint64 span;

  if (nodes->len < 2)
    return;
  for (guint i = 0; i < nodes->len; i++)
    moves[i] = (LadleMove){
      .node = nodes->pdata[i],
      .x = ((LadleNode *) nodes->pdata[i])->x,
      .y = ((LadleNode *) nodes->pdata[i])->y,
    };
  g_qsort_with_data (moves, (int) nodes->len, sizeof *moves, compare_moves, &vertical);
  low = vertical ? moves[0].y : moves[0].x;
  span = compare_moves (&moves[last], &moves[0], &vertical);
  for (guint i = 0; i < nodes->len; i++)
    {
      int place = (int) (low + get_offset (how, span, i, last));

      if (vertical)
        moves[i].y = place;
      else
        moves[i].x = place;
    }
  ladle_editor_apply (self->editor, ladle_edit_move_steps (self->graph, moves, nodes->len));
}

static void
lay_out (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleCanvas *self = LADLE_CANVAS (widget);

  ladle_editor_apply (self->editor, ladle_edit_lay_out (self->graph));
  ladle_canvas_fit (self);
}

void
ladle_canvas_class_install_arranging (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "canvas.arrange", "s", arrange);
  gtk_widget_class_install_action (klass, "canvas.lay-out", NULL, lay_out);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_Left, GDK_CONTROL_MASK, "canvas.arrange", "s",
                                       "left");
  gtk_widget_class_add_binding_action (klass, GDK_KEY_Right, GDK_CONTROL_MASK, "canvas.arrange",
                                       "s", "right");
  gtk_widget_class_add_binding_action (klass, GDK_KEY_Up, GDK_CONTROL_MASK, "canvas.arrange", "s",
                                       "top");
  gtk_widget_class_add_binding_action (klass, GDK_KEY_Down, GDK_CONTROL_MASK, "canvas.arrange", "s",
                                       "bottom");
  gtk_widget_class_add_binding_action (klass, GDK_KEY_Right, GDK_ALT_MASK, "canvas.arrange", "s",
                                       "across");
  gtk_widget_class_add_binding_action (klass, GDK_KEY_Up, GDK_ALT_MASK, "canvas.arrange", "s",
                                       "down");
  gtk_widget_class_add_binding_action (klass, GDK_KEY_l, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "canvas.lay-out", NULL);
}

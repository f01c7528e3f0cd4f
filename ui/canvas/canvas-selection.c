/* What is selected. The canvas knows all of it, and the editor the one place that commands act on.
 * Whatever changes it ends with ladle_canvas_publish_selection(), so the two agree at once. */

#include "ui/canvas/canvas-private.h"

static LadlePlace
get_place (const LadleCanvas *self)
{
  if (self->selected_hop != NULL)
    return (LadlePlace){ .step = self->selected_hop->from->name,
                         .to = self->selected_hop->to->name };
  if (self->current != NULL)
    return (LadlePlace){ .step = self->current->name };
  return (LadlePlace){ 0 };
}

static void
show_selection (LadleCanvas *self)
{
  gtk_widget_queue_draw (GTK_WIDGET (self));
  ladle_canvas_queue_proxies (self);
}

void
ladle_canvas_publish_selection (LadleCanvas *self)
{
  show_selection (self);
  ladle_editor_select (self->editor, get_place (self));
}

void
ladle_canvas_clear_selection (LadleCanvas *self)
{
  for (guint i = 0; i < self->graph->nodes->len; i++)
    self->steps[i].selected = FALSE;
  for (guint i = 0; i < self->graph->notes->len; i++)
    self->notes[i].selected = FALSE;
  self->selected_hop = NULL;
  self->current = NULL;
}

void
ladle_canvas_add_to_selection (LadleCanvas *self, const LadleNode *node)
{
  self->steps[node->index].selected = TRUE;
  self->current = node;
}

void
ladle_canvas_select_none (LadleCanvas *self)
{
  ladle_canvas_clear_selection (self);
  ladle_canvas_publish_selection (self);
}

void
ladle_canvas_follow_selection (LadleCanvas *self)
{
  LadlePlace place = ladle_editor_get_selection (self->editor);
  LadlePlace own = get_place (self);
  const LadleNode *node = ladle_graph_find_node (self->graph, place.step);

  if (g_strcmp0 (place.step, own.step) == 0 && g_strcmp0 (place.to, own.to) == 0)
    return;
  ladle_canvas_clear_selection (self);
  if (place.to != NULL)
    self->selected_hop = ladle_canvas_find_hop_between (self, place.step, place.to);
  else if (node != NULL)
    ladle_canvas_add_to_selection (self, node);
  show_selection (self);
}

void
ladle_canvas_reveal_step (LadleCanvas *self, const char *name)
{
  const LadleNode *node;

  g_return_if_fail (LADLE_IS_CANVAS (self));

  node = ladle_graph_find_node (self->graph, name);
  ladle_canvas_clear_selection (self);
  if (node != NULL)
    {
      ladle_canvas_add_to_selection (self, node);
      ladle_canvas_bring_into_view (self, ladle_canvas_get_step_bounds (self, node));
    }
  ladle_canvas_publish_selection (self);
}

void
ladle_canvas_reveal_note (LadleCanvas *self, guint index)
{
  g_return_if_fail (LADLE_IS_CANVAS (self));

  ladle_canvas_clear_selection (self);
  if (index < self->graph->notes->len)
    {
      self->notes[index].selected = TRUE;
      ladle_canvas_bring_into_view (self, self->notes[index].bounds);
    }
  ladle_canvas_publish_selection (self);
}

GPtrArray *
ladle_canvas_get_selected_steps (const LadleCanvas *self)
{
  GPtrArray *nodes = g_ptr_array_new ();

  for (guint i = 0; i < self->graph->nodes->len; i++)
    if (self->steps[i].selected)
      g_ptr_array_add (nodes, self->graph->nodes->pdata[i]);
  return nodes;
}

GPtrArray *
ladle_canvas_get_selected_notes (const LadleCanvas *self)
{
  GPtrArray *notes = g_ptr_array_new ();

  for (guint i = 0; i < self->graph->notes->len; i++)
    if (self->notes[i].selected)
      g_ptr_array_add (notes, self->graph->notes->pdata[i]);
  return notes;
}

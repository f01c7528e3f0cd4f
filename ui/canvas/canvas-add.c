/* Adding a step: where it goes, and the search that chooses it. */

#include <math.h>

#include "ui/canvas/canvas-private.h"
#include "ui/canvas/step-list.h"
#include "ui/model/preferences.h"

#define COLUMN_WIDTH (9 * GRID_SIZE)
#define ROW_HEIGHT (7 * GRID_SIZE)

typedef struct
{
  LadleCanvas *canvas;
  graphene_point_t centre;
  const char *after; /* interned */
} Search;

static gboolean
is_taken (const LadleCanvas *self, graphene_point_t place)
{
  for (guint i = 0; i < self->graph->nodes->len; i++)
    {
      graphene_point_t centre = ladle_canvas_get_centre (self, self->graph->nodes->pdata[i]);

      if (fabsf (centre.x - place.x) < LABEL_WIDTH && fabsf (centre.y - place.y) < 2 * CARD_SIZE)
        return TRUE;
    }
  return FALSE;
}

graphene_point_t
ladle_canvas_find_free_place (const LadleCanvas *self)
{
  graphene_point_t place;

  if (self->current != NULL)
    place = GRAPHENE_POINT_INIT (self->current->x + ICON_CENTRE + COLUMN_WIDTH,
                                 self->current->y + ICON_CENTRE);
  else if (self->has_pointer)
    place = ladle_canvas_to_file (self, self->pointer.x, self->pointer.y);
  else
    place = ladle_canvas_to_file (self, ROW_HEIGHT, ROW_HEIGHT);
  while (is_taken (self, place))
    place.y += ROW_HEIGHT;
  return place;
}

const LadleNode *
ladle_canvas_avoid_step (const LadleCanvas *self, graphene_point_t *centre)
{
  for (guint i = 0; i < self->graph->nodes->len; i++)
    {
      const LadleNode *node = self->graph->nodes->pdata[i];
      graphene_point_t other = ladle_canvas_get_centre (self, node);

      if (fabsf (other.x - centre->x) > CARD_SIZE / 2.0F
          || fabsf (other.y - centre->y) > CARD_SIZE / 2.0F)
        continue;
      *centre = GRAPHENE_POINT_INIT (other.x + COLUMN_WIDTH, other.y);
      while (is_taken (self, *centre))
        centre->y += ROW_HEIGHT;
      return node;
    }
  return NULL;
}

LadleElement *
ladle_canvas_make_step (LadleCanvas *self, const LadleDescriptor *descriptor, const char *name,
                        graphene_point_t centre)
{
  g_autofree char *unique = ladle_graph_make_unique_name (self->graph, name);
  graphene_point_t place = ladle_canvas_snap (centre);

  return ladle_step_element_new (descriptor, unique, (int) place.x - ICON_CENTRE,
                                 (int) place.y - ICON_CENTRE);
}

static gboolean
takes_input (const LadleGraph *graph, const LadleNode *node, const LadleDescriptor *descriptor)
{
  if (node == ladle_graph_find_start (graph))
    return FALSE;
  if (descriptor->category != LADLE_CATEGORY_INPUT)
    return TRUE;
  return ladle_options_have_kind (descriptor->options, LADLE_OPTION_INFO_STEP);
}

void
ladle_canvas_place_step (LadleCanvas *self, LadleElement *step, graphene_point_t centre,
                         const LadleNode *after)
{
  const LadleDescriptor *descriptor = ladle_descriptor_find (
      ladle_document_get_kind (self->graph->document), ladle_element_get_text (step, "type"));
  const char *name = ladle_element_get_text (step, "name");
  g_autoptr (LadleDocument) document = ladle_edit_add_step (self->graph, step);
  g_autoptr (LadleGraph) graph = ladle_graph_new (document);
  const LadleNode *node = ladle_graph_find_node (graph, name);
  const LadleHop *under;
  guint hop;

  if (after != NULL && takes_input (graph, node, descriptor))
    {
      ladle_canvas_connect (self, g_steal_pointer (&document), after->name, name);
      return;
    }
  under = ladle_canvas_find_hop (self, centre, CARD_SIZE / 2.0F);
  if (node != NULL && g_ptr_array_find (self->graph->hops, under, &hop))
    ladle_editor_apply (self->editor,
                        ladle_edit_insert_on_hop (graph, graph->hops->pdata[hop], node));
  else
    ladle_editor_apply (self->editor, g_steal_pointer (&document));
  gtk_widget_grab_focus (GTK_WIDGET (self));
  ladle_canvas_reveal_step (self, name);
}

void
ladle_canvas_add_step_at (LadleCanvas *self, const LadleDescriptor *descriptor,
                          graphene_point_t centre, const LadleNode *after)
{
  gboolean is_special = descriptor == ladle_descriptor_find_entry ("SPECIAL");
  gboolean is_dummy = is_special && ladle_graph_find_start (self->graph) != NULL;
  const char *name = _ (descriptor->name);
  g_autoptr (LadleElement) step = NULL;

  /* Kettle has one kind of entry for both Start and Dummy, and a job has only one Start. */
  if (is_special)
    name = is_dummy ? _ ("Dummy") : _ ("Start");
  step = ladle_canvas_make_step (self, descriptor, name, centre);
  if (is_dummy)
    ladle_entry_make_dummy (&step);

  ladle_add_recent_step (descriptor->id);
  ladle_canvas_place_step (self, step, centre, after);
}

void
ladle_canvas_add_step (LadleCanvas *self, const LadleDescriptor *descriptor)
{
  g_return_if_fail (LADLE_IS_CANVAS (self));
  g_return_if_fail (descriptor != NULL);

  ladle_canvas_add_step_at (self, descriptor, ladle_canvas_find_free_place (self), self->current);
}

static void
on_chosen (GtkWidget *list, const char *id, const Search *search)
{
  gtk_popover_popdown (GTK_POPOVER (gtk_widget_get_ancestor (list, GTK_TYPE_POPOVER)));
  ladle_canvas_add_step_at (
      search->canvas,
      ladle_descriptor_find (ladle_document_get_kind (search->canvas->graph->document), id),
      search->centre, ladle_graph_find_node (search->canvas->graph, search->after));
}

static LadleStepPosition
get_position (const LadleCanvas *self, const LadleNode *after)
{
  if (after != NULL)
    return LADLE_STEP_AFTER_ANOTHER;
  return self->graph->nodes->len == 0 ? LADLE_STEP_FIRST : LADLE_STEP_ANYWHERE;
}

GPtrArray *
ladle_canvas_find_steps (const LadleCanvas *self, const char *text)
{
  return ladle_find_steps (ladle_document_get_kind (self->graph->document), text,
                           get_position (self, self->current));
}

void
ladle_canvas_search_steps (LadleCanvas *self, const char *text, graphene_point_t centre,
                           const LadleNode *after)
{
  Search *search = g_memdup2 (
      &(Search){ .canvas = self,
                 .centre = centre,
                 .after = after != NULL ? g_intern_string (after->name) : NULL },
      sizeof (Search));
  GtkWidget *list = ladle_step_list_new (TRUE);
  GtkWidget *popover = g_object_new (GTK_TYPE_POPOVER, "child", list, NULL);
  graphene_point_t at = ladle_canvas_to_widget (self, centre);

  ladle_step_list_set_kind (LADLE_STEP_LIST (list),
                            ladle_document_get_kind (self->graph->document));
  ladle_step_list_set_position (LADLE_STEP_LIST (list), get_position (self, after));
  gtk_widget_set_size_request (list, 270, 300);
  gtk_widget_add_css_class (popover, "step-search");
  g_object_set_data_full (G_OBJECT (list), "ladle-search", search, g_free);
  g_signal_connect (list, "chosen", G_CALLBACK (on_chosen), search);
  ladle_popover_present (popover, GTK_WIDGET (self),
                         CLAMP (at.x, 0, gtk_widget_get_width (GTK_WIDGET (self)) - 1.0),
                         CLAMP (at.y, 0, gtk_widget_get_height (GTK_WIDGET (self)) - 1.0));
  ladle_step_list_search (LADLE_STEP_LIST (list), text);
}

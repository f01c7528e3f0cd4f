/* Keeps the places of the labels and the routes of the hops. They are found once for each graph,
 * and during a drag again for what it moves. */

#include "ui/canvas/canvas-private.h"

typedef struct
{
  LadleShape *shapes;
  LadleWrapping *wrappings;
  LadleRoute *routes;
} Arrangement;

struct _LadleLayout
{
  LadleName *names;
  LadleLink *links;
  LadleBox *notes;
  LadleBackdrop backdrop; /* those two */
  GHashTable *hop_indexes;
  Arrangement resting;
  Arrangement dragged;    /* empty until there is a drag */
  graphene_point_t shift; /* that it is for */
};

static void
clear_arrangement (Arrangement *self)
{
  g_clear_pointer (&self->shapes, g_free);
  g_clear_pointer (&self->wrappings, g_free);
  g_clear_pointer (&self->routes, g_free);
}

void
ladle_layout_free (LadleLayout *self)
{
  clear_arrangement (&self->resting);
  clear_arrangement (&self->dragged);
  g_hash_table_unref (self->hop_indexes);
  g_free (self->notes);
  g_free (self->links);
  g_free (self->names);
  g_free (self);
}

void
ladle_canvas_update_layout (LadleCanvas *self)
{
  guint n_steps = self->graph->nodes->len;
  guint n_hops = self->graph->hops->len;
  LadleLayout *layout = g_new0 (LadleLayout, 1);
  Arrangement *resting = &layout->resting;

  layout->names = g_new (LadleName, n_steps);
  layout->links = g_new (LadleLink, n_hops);
  layout->notes = g_new (LadleBox, self->graph->notes->len);
  layout->backdrop = (LadleBackdrop){
    .links = layout->links,
    .n_links = n_hops,
    .notes = layout->notes,
    .n_notes = self->graph->notes->len,
  };
  layout->hop_indexes = g_hash_table_new (NULL, NULL);
  resting->shapes = g_new0 (LadleShape, n_steps);
  resting->wrappings = g_new0 (LadleWrapping, n_steps);
  resting->routes = g_new0 (LadleRoute, n_hops);
  for (guint i = 0; i < n_steps; i++)
    {
      const LadleNode *node = self->graph->nodes->pdata[i];

      layout->names[i] = ladle_canvas_measure_name (self, node);
      resting->shapes[i].centre = GRAPHENE_POINT_INIT ((float) node->x + ICON_CENTRE,
                                                       (float) node->y + ICON_CENTRE);
    }
  for (guint i = 0; i < n_hops; i++)
    {
      const LadleHop *hop = self->graph->hops->pdata[i];

      layout->links[i] = (LadleLink){
        .from = hop->from->index,
        .to = hop->to->index,
        .n_badges = ladle_canvas_count_badges (self, hop),
      };
      g_hash_table_insert (layout->hop_indexes, (gpointer) hop, GUINT_TO_POINTER (i));
    }
  for (guint i = 0; i < self->graph->notes->len; i++)
    layout->notes[i] = ladle_box_from_rect (self->notes[i].bounds);
  ladle_place_labels (resting->shapes, resting->wrappings, layout->names, n_steps,
                      &layout->backdrop, NULL);
  ladle_find_routes (resting->routes, layout->links, n_hops, resting->shapes, n_steps);
  g_clear_pointer (&self->layout, ladle_layout_free);
  self->layout = layout;
}

/* What does not move stays as it is, so that a hop does not dodge the step that is to go into it.
 */
static void
follow_drag (const LadleCanvas *self)
{
  guint n_steps = self->graph->nodes->len;
  guint n_hops = self->graph->hops->len;
  LadleLayout *layout = self->layout;
  Arrangement *dragged = &layout->dragged;
  g_autofree gboolean *is_stretched = g_new0 (gboolean, n_steps);

  clear_arrangement (dragged);
  dragged->shapes = g_memdup2 (layout->resting.shapes, n_steps * sizeof (LadleShape));
  dragged->wrappings = g_memdup2 (layout->resting.wrappings, n_steps * sizeof (LadleWrapping));
  dragged->routes = g_memdup2 (layout->resting.routes, n_hops * sizeof (LadleRoute));
  layout->shift = self->shift;
  for (guint i = 0; i < n_steps; i++)
    if (self->steps[i].selected)
      {
        dragged->shapes[i].centre = ladle_canvas_get_centre (self, self->graph->nodes->pdata[i]);
        dragged->shapes[i].label = ladle_box_move (dragged->shapes[i].label, self->shift);
      }
  for (guint i = 0; i < n_hops; i++)
    {
      const LadleLink *link = &layout->links[i];
      gboolean moves_start = self->steps[link->from].selected;
      gboolean moves_end = self->steps[link->to].selected;

      if (moves_start && moves_end)
        ladle_route_move (&dragged->routes[i], self->shift);
      else if (moves_start || moves_end)
        {
          dragged->routes[i].n_points = 0;
          is_stretched[moves_start ? link->from : link->to] = TRUE;
        }
    }
  ladle_place_labels (dragged->shapes, dragged->wrappings, layout->names, n_steps,
                      &layout->backdrop, is_stretched);
  ladle_find_routes (dragged->routes, layout->links, n_hops, dragged->shapes, n_steps);
}

static const Arrangement *
get_arrangement (const LadleCanvas *self)
{
  LadleLayout *layout = self->layout;

  if (self->shift.x == 0 && self->shift.y == 0)
    {
      layout->shift = self->shift;
      return &layout->resting;
    }
  if (self->shift.x != layout->shift.x || self->shift.y != layout->shift.y)
    follow_drag (self);
  return &layout->dragged;
}

const LadleShape *
ladle_canvas_get_shape (const LadleCanvas *self, const LadleNode *node)
{
  return &get_arrangement (self)->shapes[node->index];
}

const LadleWrapping *
ladle_canvas_get_wrapping (const LadleCanvas *self, const LadleNode *node)
{
  return &get_arrangement (self)->wrappings[node->index];
}

const LadleRoute *
ladle_canvas_get_route (const LadleCanvas *self, const LadleHop *hop)
{
  return &get_arrangement (self)
              ->routes[GPOINTER_TO_UINT (g_hash_table_lookup (self->layout->hop_indexes, hop))];
}

graphene_rect_t
ladle_canvas_get_step_bounds (const LadleCanvas *self, const LadleNode *node)
{
  const LadleShape *shape = ladle_canvas_get_shape (self, node);

  return ladle_box_to_rect (ladle_box_join (ladle_shape_get_card (shape), shape->label));
}

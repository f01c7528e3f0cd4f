/* Which part of a file is shown when it opens. */

#include "ui/canvas/canvas-private.h"

/* Below this, names are hard to read. */
#define LEAST_LEGIBLE_ZOOM 0.8F
#define MARGIN 16

static gboolean
is_source (const LadleNode *node)
{
  gboolean leads_on = FALSE;

  for (guint i = 0; i < node->hops_in->len; i++)
    if (((LadleHop *) node->hops_in->pdata[i])->enabled)
      return FALSE;
  for (guint i = 0; i < node->hops_out->len; i++)
    leads_on |= ((LadleHop *) node->hops_out->pdata[i])->enabled;
  return leads_on;
}

static gboolean
comes_before (const LadleNode *node, const LadleNode *other)
{
  if (is_source (node) != is_source (other))
    return is_source (node);
  return (gint64) node->x + node->y < (gint64) other->x + other->y;
}

/* A job's Start, or the source of rows that is nearest the top left. NULL if there are no steps. */
static const LadleNode *
find_beginning (const LadleGraph *graph)
{
  const LadleNode *first = ladle_graph_find_start (graph);

  if (first != NULL)
    return first;
  for (guint i = 0; i < graph->nodes->len; i++)
    if (first == NULL || comes_before (graph->nodes->pdata[i], first))
      first = graph->nodes->pdata[i];
  return first;
}

typedef struct
{
  float low;
  float length;
} Range;

/* Where a view of @size starts along one axis. It shows all the steps, and with them as much of the
 * notes as it can, or else as many steps as it can around @focus. */
static float
choose_start (Range all, Range steps, float focus, float size)
{
  float first = steps.low - MARGIN;
  float last = steps.low + steps.length + MARGIN - size;

  if (all.length + 2 * MARGIN <= size)
    return all.low - (size - all.length) / 2;
  if (last <= first)
    return CLAMP (all.low - MARGIN, last, first);
  return CLAMP (focus - size / 2, first, last);
}

static float
get_fitting_zoom (LadleCanvas *self, graphene_rect_t bounds)
{
  return MIN ((float) gtk_widget_get_width (GTK_WIDGET (self)) / (bounds.size.width + 2 * MARGIN),
              (float) gtk_widget_get_height (GTK_WIDGET (self))
                  / (bounds.size.height + 2 * MARGIN));
}

void
ladle_canvas_show_beginning (LadleCanvas *self)
{
  const LadleNode *first = find_beginning (self->graph);
  graphene_rect_t all = self->extent;
  graphene_rect_t steps = first != NULL ? self->steps_extent : all;
  graphene_point_t focus = first != NULL ? ladle_canvas_get_centre (self, first) : all.origin;
  float zoom = CLAMP (get_fitting_zoom (self, all), LEAST_LEGIBLE_ZOOM, 1);
  float x = choose_start ((Range){ all.origin.x, all.size.width },
                          (Range){ steps.origin.x, steps.size.width }, focus.x,
                          (float) gtk_widget_get_width (GTK_WIDGET (self)) / zoom);
  float y = choose_start ((Range){ all.origin.y, all.size.height },
                          (Range){ steps.origin.y, steps.size.height }, focus.y,
                          (float) gtk_widget_get_height (GTK_WIDGET (self)) / zoom);

  ladle_canvas_set_view (self, GRAPHENE_POINT_INIT (roundf (x), roundf (y)), zoom);
}

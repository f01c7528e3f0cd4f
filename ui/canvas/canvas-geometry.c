/* Where steps, hops and notes are, and what lies at a point. */

#include <math.h>

#include "ui/canvas/canvas-private.h"
#include "ui/model/preferences.h"

#define HOP_REACH 7

graphene_point_t
ladle_canvas_get_centre (const LadleCanvas *self, const LadleNode *node)
{
  graphene_point_t shift = self->steps[node->index].selected ? self->shift
                                                             : GRAPHENE_POINT_INIT (0, 0);

  return GRAPHENE_POINT_INIT ((float) node->x + ICON_CENTRE + shift.x,
                              (float) node->y + ICON_CENTRE + shift.y);
}

graphene_rect_t
ladle_canvas_get_card (const LadleCanvas *self, const LadleNode *node)
{
  graphene_point_t centre = ladle_canvas_get_centre (self, node);

  return GRAPHENE_RECT_INIT (centre.x - CARD_SIZE / 2.0, centre.y - CARD_SIZE / 2.0, CARD_SIZE,
                             CARD_SIZE);
}

graphene_rect_t
ladle_canvas_get_note_bounds (const LadleCanvas *self, guint index)
{
  graphene_rect_t bounds = self->notes[index].bounds;

  if (self->notes[index].selected)
    graphene_rect_offset (&bounds, self->shift.x, self->shift.y);
  return bounds;
}

const LadleHop *
ladle_canvas_find_hop (const LadleCanvas *self, graphene_point_t point, float reach)
{
  const LadleHop *nearest = NULL;

  for (guint i = 0; i < self->graph->hops->len; i++)
    {
      const LadleHop *hop = self->graph->hops->pdata[i];
      float distance = ladle_route_get_distance (ladle_canvas_get_route (self, hop), point);

      if (distance < reach)
        {
          nearest = hop;
          reach = distance;
        }
    }
  return nearest;
}

const LadleNode *
ladle_canvas_find_label (const LadleCanvas *self, graphene_point_t point)
{
  for (guint i = self->graph->nodes->len; i-- > 0;)
    {
      const LadleNode *node = self->graph->nodes->pdata[i];

      if (ladle_boxes_overlap (ladle_canvas_get_shape (self, node)->label,
                               ladle_box_around (point, 0)))
        return node;
    }
  return NULL;
}

LadleHit
ladle_canvas_hit (const LadleCanvas *self, graphene_point_t point)
{
  for (guint i = self->graph->nodes->len; i-- > 0;)
    {
      const LadleNode *node = self->graph->nodes->pdata[i];
      graphene_point_t centre = ladle_canvas_get_centre (self, node);
      gboolean on_port = hypotf (point.x - centre.x - CARD_SIZE / 2.0F, point.y - centre.y)
                         <= PORT_RADIUS + 2;

      if (on_port
          || (fabsf (point.x - centre.x) <= CARD_SIZE / 2.0
              && fabsf (point.y - centre.y) <= CARD_SIZE / 2.0))
        return (LadleHit){
          .node = node,
          .on_port = on_port,
          .hop = NULL,
          .note = -1,
        };
    }

  LadleHit hit = { .hop = ladle_canvas_find_hop (self, point, HOP_REACH / MIN (self->zoom, 1)),
                   .note = -1 };

  for (guint i = 0; hit.hop == NULL && i < self->graph->notes->len; i++)
    if (graphene_rect_contains_point (&self->notes[i].bounds, &point))
      hit.note = (int) i;
  return hit;
}

graphene_point_t
ladle_canvas_snap (graphene_point_t point)
{
  float size = g_settings_get_boolean (ladle_get_preferences (), "snap-to-grid") ? GRID_SIZE : 1;

  return GRAPHENE_POINT_INIT (roundf (point.x / size) * size, roundf (point.y / size) * size);
}

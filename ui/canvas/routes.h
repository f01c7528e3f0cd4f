/* The ways that hops take among steps and their labels.
 *
 * A hop is the straight line between the centres of its steps wherever that is free, as its author
 * saw it in Spoon. Otherwise it is the shortest way with few bends. The same input always gives the
 * same routes. The search for detours has a budget, which the shortest hops use first: past it, or
 * where there is no way, a hop is straight and passes under what is in its way. */

#pragma once

#include "ui/canvas/boxes.h"

#define LADLE_MOST_ROUTE_POINTS 12
#define LADLE_ARROW_LENGTH 8
#define LADLE_BADGE_RADIUS 7

/* A line of at least two points, the last of which is the tip of the arrow. */
typedef struct
{
  graphene_point_t points[LADLE_MOST_ROUTE_POINTS];
  guint n_points;
  float length;
  float badge;     /* how far along it its badge is, or else its middle */
  LadleBox bounds; /* with its arrowhead and badge */
} LadleRoute;

/* Several badges stand in a row, around a route's `badge`. */
static inline float
ladle_get_badge_offset (guint index, guint n_badges)
{
  return (2 * (float) index + 1 - (float) n_badges) * (LADLE_BADGE_RADIUS + 0.5F);
}

/* Sets the route of each link whose route has no points. The others stay, and are kept clear of. */
void ladle_find_routes (LadleRoute *routes, const LadleLink *links, guint n_links,
                        const LadleShape *shapes, guint n_shapes);

/* From the edge of the card at @centre to @tip. */
LadleRoute ladle_route_to_point (graphene_point_t centre, graphene_point_t tip);
void ladle_route_move (LadleRoute *self, graphene_point_t by);
/* The point that is @distance along it. */
graphene_point_t ladle_route_at (const LadleRoute *self, float distance);
float ladle_route_get_distance (const LadleRoute *self, graphene_point_t point);

#include "ui/canvas/detour.h"

#define SLOT_SPACING 13
#define N_SLOTS 3
#define N_PORTS (LADLE_N_SIDES * N_SLOTS)
#define MOST_BOXES (LADLE_MOST_OBSTACLES + 4)
#define MOST_PLACES (4 * N_PORTS + 4 * MOST_BOXES)
/* The cosine of the flattest angle at which a hop may meet a side. */
#define LEAST_STEEPNESS 0.42F
#define LEAST_LAST_LEG (LADLE_ARROW_LENGTH + 4)
#define LEAST_END_DISTANCE 10
#define COUNT_HEIGHT 14

/* As lengths. */
#define COST_OF_BEND 30
#define COST_OF_SIDE_SLOT 14
#define COST_OF_WRONG_LANE 20
#define COST_OF_LABEL_PORT 10
#define COST_OF_SHARED_START 12
#define COST_OF_SHARED_END 70
#define COST_OF_SLANT 24
#define COST_OF_CROSSING 45
#define COST_OF_SHORTNESS 70

typedef enum
{
  START,
  BEND,
  END,
} PlaceKind;

typedef struct
{
  PlaceKind kind;
  graphene_point_t point;
  graphene_point_t outward; /* of a port */
  float toll;
  float estimate; /* never more than the cost from here on */
  float cost;
  int previous;
  guint n_points;
  gboolean is_settled;
} Place;

typedef struct
{
  const LadleDetour *detour;
  LadleBox boxes[MOST_BOXES];
  guint n_boxes;
  Place places[MOST_PLACES];
  guint n_places;
} Search;

static const graphene_point_t outwards[LADLE_N_SIDES] = {
  [LADLE_SIDE_BOTTOM] = { 0, 1 },
  [LADLE_SIDE_RIGHT] = { 1, 0 },
  [LADLE_SIDE_TOP] = { 0, -1 },
  [LADLE_SIDE_LEFT] = { -1, 0 },
};

static gboolean
is_free (const Search *self, graphene_point_t a, graphene_point_t b)
{
  LadleBox span = ladle_box_between (a, b);

  for (guint i = 0; i < self->n_boxes; i++)
    if (ladle_boxes_overlap (self->boxes[i], span)
        && ladle_box_is_crossed (self->boxes[i], a, b, NULL))
      return FALSE;
  return TRUE;
}

static gboolean
add_place (Search *self, Place place)
{
  if (!is_free (self, place.point, place.point))
    return FALSE;
  place.cost = place.kind == START ? place.toll : INFINITY;
  place.previous = -1;
  place.n_points = 1;
  self->places[self->n_places++] = place;
  return TRUE;
}

static graphene_point_t
advance (graphene_point_t point, graphene_point_t way, float distance)
{
  return GRAPHENE_POINT_INIT (point.x + way.x * distance, point.y + way.y * distance);
}

/* Hops may fan out from one port, but an arrowhead needs its own. */
static float
rate_sharing (const LadleTerminal *terminal, graphene_point_t point, gboolean arrives)
{
  float cost = 0;

  for (guint i = 0; terminal->taken != NULL && i < terminal->taken->len; i++)
    {
      const LadleHopEnd *end = &g_array_index (terminal->taken, LadleHopEnd, i);

      if (ladle_distance (end->point, point) < LEAST_END_DISTANCE)
        cost = MAX (cost, arrives || end->arrives ? COST_OF_SHARED_END : COST_OF_SHARED_START);
    }
  return cost;
}

static float
rate_slot (const LadleDetour *detour, graphene_point_t along, int slot)
{
  graphene_point_t from = detour->from.shape->centre;
  graphene_point_t to = detour->to.shape->centre;
  float rightward = ((to.x - from.x) * along.y - (to.y - from.y) * along.x) * (float) slot;

  if (detour->keeps_right)
    return rightward > 0 ? 0 : COST_OF_WRONG_LANE;
  return slot != 0 ? COST_OF_SIDE_SLOT : 0;
}

/* Each side has three ports, and before each is a place to turn. A label under the card has the
 * ports of that side under it. */
static void
add_ports (Search *self, const LadleTerminal *terminal, PlaceKind kind)
{
  const LadleShape *shape = terminal->shape;

  for (LadleSide side = 0; side < LADLE_N_SIDES; side++)
    {
      graphene_point_t outward = outwards[side];
      graphene_point_t along = GRAPHENE_POINT_INIT (outward.y, outward.x);
      gboolean has_label = side == shape->label_side;
      float depth = has_label ? shape->label.bottom + 1 - shape->centre.y : CARD_SIZE / 2.0F;
      graphene_point_t middle = advance (shape->centre, outward, depth);

      if (has_label && side != LADLE_SIDE_BOTTOM)
        continue;
      for (int slot = -1; slot <= 1; slot++)
        {
          graphene_point_t edge = advance (middle, along, (float) slot * SLOT_SPACING);
          Place port = {
            .kind = kind,
            .point = advance (edge, outward, kind == END ? LADLE_TIP_GAP : 0),
            .outward = outward,
            .toll = rate_slot (self->detour, along, slot)
                    + rate_sharing (terminal, edge, kind == END)
                    + (has_label ? COST_OF_LABEL_PORT : 0),
          };
          Place turn = {
            .kind = BEND,
            .point = advance (edge, outward, self->detour->margin + LADLE_ARROW_LENGTH),
            .toll = COST_OF_BEND,
          };

          if (add_place (self, port))
            add_place (self, turn);
        }
    }
}

static gboolean
add_bend (Search *self, float x, float y)
{
  return add_place (self, (Place){ .kind = BEND, .point = { x, y }, .toll = COST_OF_BEND });
}

/* A run writes a count under a label, so a hop passes lower there if it can. */
static void
add_corners (Search *self, LadleBox box)
{
  const float sides[] = { box.left, box.right };

  for (guint i = 0; i < G_N_ELEMENTS (sides); i++)
    {
      add_bend (self, sides[i], box.top);
      if (!add_bend (self, sides[i], box.bottom + COUNT_HEIGHT))
        add_bend (self, sides[i], box.bottom);
    }
}

static void
prepare (Search *self)
{
  const LadleDetour *detour = self->detour;
  const LadleShape *ends[] = { detour->from.shape, detour->to.shape };

  for (guint i = 0; i < G_N_ELEMENTS (ends); i++)
    {
      LadleBox label = ends[i]->label;

      self->boxes[self->n_boxes++] = ladle_box_grow (ladle_shape_get_card (ends[i]), -1);
      self->boxes[self->n_boxes++] = (LadleBox){ label.left - LADLE_CLEARANCE,
                                                 label.top - LADLE_CLEARANCE,
                                                 label.right + LADLE_CLEARANCE, label.bottom };
    }
  for (guint i = 0; i < detour->n_obstacles; i++)
    self->boxes[self->n_boxes++] = ladle_box_grow (detour->obstacles[i], LADLE_CLEARANCE);

  add_ports (self, &detour->from, START);
  add_ports (self, &detour->to, END);
  for (guint i = 0; i < self->n_boxes; i++)
    add_corners (self, ladle_box_grow (self->boxes[i], detour->margin - LADLE_CLEARANCE));
  for (guint i = 0; i < self->n_places; i++)
    {
      Place *place = &self->places[i];

      place->estimate = place->kind == END ? 0 : INFINITY;
      for (guint j = 0; j < MIN (self->n_places, 4 * N_PORTS) && place->kind != END; j++)
        if (self->places[j].kind == END)
          place->estimate = fminf (place->estimate,
                                   ladle_distance (place->point, self->places[j].point)
                                       + self->places[j].toll);
    }
}

/* What it costs to meet @port from the side of @other. */
static float
rate_angle (const Place *port, graphene_point_t other, float length)
{
  float steepness;

  if (port->kind == BEND)
    return 0;
  steepness = ((other.x - port->point.x) * port->outward.x
               + (other.y - port->point.y) * port->outward.y)
              / length;
  return steepness < LEAST_STEEPNESS ? INFINITY : COST_OF_SLANT * (1 - steepness);
}

/* Hops that meet one step should not cross on the way to it. */
static float
rate_crossings (const LadleTerminal *terminal, graphene_point_t a, graphene_point_t b)
{
  for (guint i = 0; terminal->taken != NULL && i < terminal->taken->len; i++)
    {
      const LadleHopEnd *end = &g_array_index (terminal->taken, LadleHopEnd, i);

      if (ladle_segments_cross (a, b, end->point, end->next))
        return COST_OF_CROSSING;
    }
  return 0;
}

static void
go_on_from (Search *self, guint index)
{
  const Place *from = &self->places[index];

  for (guint i = 0; i < self->n_places && from->n_points < LADLE_MOST_ROUTE_POINTS; i++)
    {
      Place *to = &self->places[i];
      float length;
      float cost;

      if (to->is_settled || to->kind == START)
        continue;
      length = ladle_distance (from->point, to->point);
      cost = from->cost + length + to->toll;
      if (cost >= to->cost || length < (to->kind == END ? LEAST_LAST_LEG : 1))
        continue;
      cost += rate_angle (from, to->point, length) + rate_angle (to, from->point, length);
      if (from->kind == START && to->kind == END && length < self->detour->least_length)
        cost += COST_OF_SHORTNESS;
      if (cost < to->cost)
        cost += rate_crossings (&self->detour->from, from->point, to->point)
                + rate_crossings (&self->detour->to, from->point, to->point);
      if (cost >= to->cost || !is_free (self, from->point, to->point))
        continue;
      to->cost = cost;
      to->previous = (int) index;
      to->n_points = from->n_points + 1;
    }
}

/* -1 if no place is left that can be reached. */
static int
find_most_promising (const Search *self)
{
  float least = INFINITY;
  int best = -1;

  for (guint i = 0; i < self->n_places; i++)
    if (!self->places[i].is_settled && self->places[i].cost + self->places[i].estimate < least)
      {
        least = self->places[i].cost + self->places[i].estimate;
        best = (int) i;
      }
  return best;
}

gboolean
ladle_detour_find (const LadleDetour *self, LadleRoute *route, gint64 *budget)
{
  Search search = { .detour = self };
  int index;

  prepare (&search);
  *budget -= (gint64) search.n_places * N_PORTS;
  while ((index = find_most_promising (&search)) >= 0 && search.places[index].kind != END)
    {
      search.places[index].is_settled = TRUE;
      go_on_from (&search, index);
      *budget -= (gint64) search.n_places * (1 + search.n_boxes / 8);
    }
  if (index < 0)
    return FALSE;
  route->n_points = search.places[index].n_points;
  for (; index >= 0; index = search.places[index].previous)
    route->points[search.places[index].n_points - 1] = search.places[index].point;
  return TRUE;
}

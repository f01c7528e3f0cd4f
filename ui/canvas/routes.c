#include "ui/canvas/detour.h"

/* Two hops between the same steps are each this far from the line between the centres. */
#define LANE_OFFSET 9
#define FIRST_MARGIN 10
#define MARGIN_STEP 11
#define N_MARGINS 4
#define LEAST_HOP_DISTANCE 6
#define SAMPLE_DISTANCE 12
#define MOST_SAMPLES 32
#define BADGE_STEP 6
#define MOST_BADGE_STEPS 20
#define MOST_NEIGHBOURS 32
/* In places looked at. It is about a tenth of a second, and far more than real files need. */
#define SEARCH_BUDGET 4000000

/* What a badge should keep off, as distances from the middle of its hop. */
#define COST_OF_COVERING 1000
#define COST_OF_OTHER_HOP 150
#define COST_OF_BEND 60

typedef struct
{
  LadleRoute *routes;
  const LadleLink *links;
  const LadleShape *shapes;
  LadleBoxIndex
      *obstacles;         /* twice the index of a shape for its card, and one more for its label */
  LadleBoxIndex *drawn;   /* the routes so far */
  GArray **ends;          /* of each shape: LadleHopEnd, or NULL */
  guint *n_earlier_twins; /* of each link: those before it that join the same steps */
  gboolean *has_twin;
  gint64 budget;
} Routing;

static void
measure (LadleRoute *self)
{
  self->length = 0;
  self->bounds = ladle_box_around (self->points[0], 0);
  for (guint i = 1; i < self->n_points; i++)
    {
      self->length += ladle_distance (self->points[i - 1], self->points[i]);
      self->bounds = ladle_box_join (self->bounds, ladle_box_around (self->points[i], 0));
    }
  self->bounds = ladle_box_grow (self->bounds, LADLE_BADGE_RADIUS + 1);
  self->badge = self->length / 2;
}

graphene_point_t
ladle_route_at (const LadleRoute *self, float distance)
{
  for (guint i = 1; i < self->n_points; i++)
    {
      float length = ladle_distance (self->points[i - 1], self->points[i]);

      if (distance < length && length > 0)
        return ladle_point_between (self->points[i - 1], self->points[i],
                                    MAX (distance, 0) / length);
      distance -= length;
    }
  return self->points[self->n_points - 1];
}

float
ladle_route_get_distance (const LadleRoute *self, graphene_point_t point)
{
  float least = INFINITY;

  for (guint i = 1; i < self->n_points; i++)
    least = fminf (least, ladle_distance_to_segment (point, self->points[i - 1], self->points[i]));
  return least;
}

void
ladle_route_move (LadleRoute *self, graphene_point_t by)
{
  for (guint i = 0; i < self->n_points; i++)
    self->points[i] = GRAPHENE_POINT_INIT (self->points[i].x + by.x, self->points[i].y + by.y);
  self->bounds = ladle_box_move (self->bounds, by);
}

/* The part of the line from @a to @b that is outside the boxes of its ends, or all of it if they
 * leave none. */
static LadleRoute
make_line (graphene_point_t a, LadleBox around_a, graphene_point_t b, LadleBox around_b)
{
  LadleRoute route = { .points = { a, b }, .n_points = 2 };
  float start = 0;
  float end = 0;

  ladle_box_is_crossed (around_a, a, b, &start);
  ladle_box_is_crossed (around_b, b, a, &end);
  if (start + end < 1)
    {
      route.points[0] = ladle_point_between (a, b, start);
      route.points[1] = ladle_point_between (b, a, end);
    }
  measure (&route);
  return route;
}

LadleRoute
ladle_route_to_point (graphene_point_t centre, graphene_point_t tip)
{
  return make_line (centre, ladle_box_around (centre, CARD_SIZE / 2.0F), tip,
                    ladle_box_around (tip, 0));
}

static LadleRoute
make_straight (const Routing *self, guint index)
{
  const LadleShape *from = &self->shapes[self->links[index].from];
  const LadleShape *to = &self->shapes[self->links[index].to];
  float length = MAX (ladle_distance (from->centre, to->centre), 1);
  float offset = self->has_twin[index] ? LANE_OFFSET : 0;
  graphene_point_t aside;

  /* Hops in opposite directions each keep right. One that repeats another takes the other lane. */
  if (self->n_earlier_twins[index] > 0)
    offset = -offset;
  aside = GRAPHENE_POINT_INIT ((from->centre.y - to->centre.y) / length * offset,
                               (to->centre.x - from->centre.x) / length * offset);
  /* The start lies under the card, whose corners are round. */
  return make_line (GRAPHENE_POINT_INIT (from->centre.x + aside.x, from->centre.y + aside.y),
                    ladle_box_grow (ladle_shape_get_card (from), -3),
                    GRAPHENE_POINT_INIT (to->centre.x + aside.x, to->centre.y + aside.y),
                    ladle_box_grow (ladle_shape_get_card (to), LADLE_TIP_GAP));
}

/* For a job's hop from an entry to itself: round the top right corner. */
static LadleRoute
make_loop (const LadleShape *shape)
{
  LadleBox card = ladle_shape_get_card (shape);
  LadleBox outer = ladle_box_grow (card, FIRST_MARGIN + LADLE_ARROW_LENGTH);
  LadleRoute route = {
    .points = { { card.right, card.top + FIRST_MARGIN },
                { outer.right, card.top + FIRST_MARGIN },
                { outer.right, outer.top },
                { shape->centre.x, outer.top },
                { shape->centre.x, card.top - LADLE_TIP_GAP } },
    .n_points = 5,
  };

  measure (&route);
  return route;
}

static LadleBox
get_obstacle (const Routing *self, guint id)
{
  return id % 2 == 0 ? ladle_shape_get_card (&self->shapes[id / 2]) : self->shapes[id / 2].label;
}

static gboolean
crosses (const LadleRoute *route, LadleBox box)
{
  for (guint i = 1; i < route->n_points; i++)
    if (ladle_box_is_crossed (box, route->points[i - 1], route->points[i], NULL))
      return TRUE;
  return FALSE;
}

/* Counts the cards and labels of other steps that @route crosses, and adds them to @detour while
 * that has room. It may be NULL. */
static guint
collect_obstacles (Routing *self, const LadleLink *link, const LadleRoute *route,
                   LadleDetour *detour)
{
  const GArray *near = ladle_box_index_find (self->obstacles, route->bounds);
  guint count = 0;

  for (guint i = 0; i < near->len; i++)
    {
      guint id = g_array_index (near, guint, i);
      LadleBox box = get_obstacle (self, id);

      /* A little less than the search keeps, so that rounding brings no box back. */
      if (id / 2 == link->from || id / 2 == link->to
          || !crosses (route, ladle_box_grow (box, LADLE_CLEARANCE - 0.5F)))
        continue;
      count++;
      if (detour == NULL || detour->n_obstacles == LADLE_MOST_OBSTACLES)
        break;
      detour->obstacles[detour->n_obstacles++] = box;
    }
  return count;
}

/* The corners of a card have badges, which would hide an arrowhead. */
static gboolean
ends_at_corner (const LadleRoute *route, const LadleShape *shape)
{
  graphene_point_t tip = route->points[route->n_points - 1];

  return MIN (fabsf (tip.x - shape->centre.x), fabsf (tip.y - shape->centre.y))
         > CARD_SIZE / 2.0F - LADLE_BADGE_RADIUS;
}

static gboolean
is_free (Routing *self, const LadleLink *link, const LadleRoute *route)
{
  if (link->from == link->to || ends_at_corner (route, &self->shapes[link->to]))
    return FALSE;

  return !crosses (route, ladle_box_grow (self->shapes[link->from].label, LADLE_CLEARANCE))
         && !crosses (route, ladle_box_grow (self->shapes[link->to].label, LADLE_CLEARANCE))
         && collect_obstacles (self, link, route, NULL) == 0;
}

static void
add_end (Routing *self, guint shape, LadleHopEnd end)
{
  if (self->ends[shape] == NULL)
    self->ends[shape] = g_array_new (FALSE, FALSE, sizeof (LadleHopEnd));
  if (self->ends[shape]->len < MOST_NEIGHBOURS)
    g_array_append_val (self->ends[shape], end);
}

static void
note_route (Routing *self, guint index)
{
  const LadleRoute *route = &self->routes[index];

  ladle_box_index_add (self->drawn, route->bounds, index);
  add_end (self, self->links[index].from,
           (LadleHopEnd){ .point = route->points[0], .next = route->points[1] });
  add_end (self, self->links[index].to,
           (LadleHopEnd){ .point = route->points[route->n_points - 1],
                          .next = route->points[route->n_points - 2],
                          .arrives = TRUE });
}

/* Roughly how far @route runs along other hops. Crossing one counts for nothing. */
static float
measure_shared_way (Routing *self, const LadleRoute *route)
{
  const GArray *near = ladle_box_index_find (self->drawn, route->bounds);
  float step = MAX (SAMPLE_DISTANCE, route->length / MOST_SAMPLES);
  guint n_samples = (guint) (route->length / step);
  float shared = 0;

  for (guint i = 0; i < MIN (near->len, MOST_NEIGHBOURS); i++)
    {
      const LadleRoute *other = &self->routes[g_array_index (near, guint, i)];
      gboolean was_close = FALSE;

      for (guint j = 1; j < n_samples; j++)
        {
          gboolean is_close = ladle_route_get_distance (other,
                                                        ladle_route_at (route, (float) j * step))
                              < LEAST_HOP_DISTANCE;

          if (is_close && was_close)
            shared += step;
          was_close = is_close;
        }
      self->budget -= 2 * (gint64) n_samples;
    }
  return shared;
}

/* The search knows only the boxes that an earlier try has run into, which keeps it small. */
static gboolean
find_free_way (Routing *self, const LadleLink *link, LadleDetour *detour, LadleRoute *route)
{
  while (self->budget > 0 && detour->n_obstacles < LADLE_MOST_OBSTACLES)
    {
      if (!ladle_detour_find (detour, route, &self->budget))
        return FALSE;
      measure (route);
      if (collect_obstacles (self, link, route, detour) == 0)
        return TRUE;
    }
  return FALSE;
}

/* Where the closest way is another hop's, it tries wider ones. */
static LadleRoute
make_detour (Routing *self, guint index)
{
  const LadleLink *link = &self->links[index];
  LadleRoute best = make_straight (self, index);
  float least = INFINITY;
  LadleDetour detour = {
    .from = { .shape = &self->shapes[link->from], .taken = self->ends[link->from] },
    .to = { .shape = &self->shapes[link->to], .taken = self->ends[link->to] },
    .keeps_right = self->has_twin[index],
    .least_length = ladle_link_get_least_length (link) - LADLE_TIP_GAP,
  };

  if (link->from == link->to)
    return make_loop (detour.from.shape);
  if (self->budget <= 0
      || ladle_boxes_overlap (ladle_shape_get_card (detour.from.shape),
                              ladle_shape_get_card (detour.to.shape)))
    return best;
  collect_obstacles (self, link, &best, &detour);
  for (guint i = 0; i < N_MARGINS; i++)
    {
      LadleRoute route = { 0 };
      float shared;
      float cost;

      detour.margin = FIRST_MARGIN + (float) i * MARGIN_STEP;
      if (!find_free_way (self, link, &detour, &route))
        break;
      shared = measure_shared_way (self, &route);
      cost = route.length + 4 * shared;
      if (cost < least)
        {
          least = cost;
          best = route;
        }
      if (shared == 0)
        break;
    }
  return best;
}

static float
rate_cover (graphene_point_t badge, graphene_point_t other, float room)
{
  float distance = ladle_distance (badge, other);

  return distance < room ? COST_OF_COVERING * (2 - distance / room) : 0;
}

/* The badges of the routes that @waits lists have no place yet. */
static float
rate_badge (Routing *self, guint index, graphene_point_t at, const gboolean *waits)
{
  const LadleRoute *route = &self->routes[index];
  LadleBox box = ladle_box_around (at, LADLE_BADGE_RADIUS + 1);
  float cost = COST_OF_COVERING * (float) ladle_box_index_find (self->obstacles, box)->len;
  const GArray *near = ladle_box_index_find (self->drawn, ladle_box_grow (box, 2));

  for (guint i = 1; i + 1 < route->n_points; i++)
    if (ladle_distance (at, route->points[i]) < 2 * LADLE_BADGE_RADIUS)
      cost += COST_OF_BEND;
  for (guint i = 0; i < MIN (near->len, MOST_NEIGHBOURS); i++)
    {
      guint id = g_array_index (near, guint, i);
      const LadleRoute *other = &self->routes[id];
      float distance = id != index ? ladle_route_get_distance (other, at) : INFINITY;

      if (distance > 3 * LADLE_BADGE_RADIUS)
        continue;
      if (distance < LADLE_BADGE_RADIUS + 3)
        cost += COST_OF_OTHER_HOP;
      cost += rate_cover (at, ladle_route_at (other, other->length - LADLE_ARROW_LENGTH / 2.0F),
                          LADLE_BADGE_RADIUS + LADLE_ARROW_LENGTH);
      for (guint j = 0; j < self->links[id].n_badges && !waits[id]; j++)
        cost += rate_cover (
            at,
            ladle_route_at (other,
                            other->badge + ladle_get_badge_offset (j, self->links[id].n_badges)),
            2 * LADLE_BADGE_RADIUS + 3);
    }
  return cost;
}

/* As near to the middle of the shaft as is free. */
static void
place_badge (Routing *self, guint index, const gboolean *waits)
{
  LadleRoute *route = &self->routes[index];
  guint n_badges = self->links[index].n_badges;
  float middle = MAX (route->length - LADLE_ARROW_LENGTH, 0) / 2;
  float step = MAX (BADGE_STEP, middle / MOST_BADGE_STEPS);
  float least = INFINITY;

  for (int i = 0; i <= 2 * MOST_BADGE_STEPS; i++)
    {
      int n_steps = (i + 1) / 2;
      float away = (float) n_steps * step;
      float distance = i % 2 == 0 ? middle + away : middle - away;
      float cost = away;

      if (i > 0 && (away >= least || away > middle - (float) n_badges * LADLE_BADGE_RADIUS))
        break;
      for (guint j = 0; j < n_badges; j++)
        cost += rate_badge (self, index,
                            ladle_route_at (route, distance + ladle_get_badge_offset (j, n_badges)),
                            waits);
      if (cost < least)
        {
          least = cost;
          route->badge = distance;
        }
    }
}

static gint64
make_key (guint from, guint to)
{
  /* The factor spreads the keys over a hash table, which folds their halves together. */
  return (gint64) from * 2654435761 + to;
}

/* Twins wait together, since they have the same steps. */
static void
find_twins (Routing *self, guint n_links, const gboolean *waits)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autofree gint64 *keys = g_new (gint64, n_links);

  for (guint i = 0; i < n_links; i++)
    if (waits[i])
      {
        keys[i] = make_key (self->links[i].from, self->links[i].to);
        self->n_earlier_twins[i] = GPOINTER_TO_UINT (g_hash_table_lookup (counts, &keys[i]));
        g_hash_table_insert (counts, &keys[i], GUINT_TO_POINTER (self->n_earlier_twins[i] + 1));
      }
  for (guint i = 0; i < n_links; i++)
    if (waits[i])
      {
        gint64 opposite = make_key (self->links[i].to, self->links[i].from);

        self->has_twin[i] = GPOINTER_TO_UINT (g_hash_table_lookup (counts, &keys[i])) > 1
                            || g_hash_table_contains (counts, &opposite);
      }
}

static int
compare_lengths (gconstpointer a, gconstpointer b, gpointer data)
{
  const LadleRoute *routes = data;
  float left = routes[*(const guint *) a].length;
  float right = routes[*(const guint *) b].length;

  return (left > right) - (left < right);
}

void
ladle_find_routes (LadleRoute *routes, const LadleLink *links, guint n_links,
                   const LadleShape *shapes, guint n_shapes)
{
  g_autoptr (LadleBoxIndex) obstacles = ladle_box_index_new ();
  g_autoptr (LadleBoxIndex) drawn = ladle_box_index_new ();
  g_autoptr (GArray) blocked = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree GArray **ends = g_new0 (GArray *, n_shapes);
  g_autofree guint *n_earlier_twins = g_new0 (guint, n_links);
  g_autofree gboolean *has_twin = g_new0 (gboolean, n_links);
  g_autofree gboolean *waits = g_new (gboolean, n_links);
  Routing self = {
    .routes = routes,
    .links = links,
    .shapes = shapes,
    .obstacles = obstacles,
    .drawn = drawn,
    .ends = ends,
    .n_earlier_twins = n_earlier_twins,
    .has_twin = has_twin,
    .budget = SEARCH_BUDGET,
  };

  for (guint id = 0; id < 2 * n_shapes; id++)
    ladle_box_index_add (obstacles, get_obstacle (&self, id), id);
  for (guint i = 0; i < n_links; i++)
    waits[i] = routes[i].n_points == 0;
  find_twins (&self, n_links, waits);

  for (guint i = 0; i < n_links; i++)
    {
      if (waits[i])
        routes[i] = make_straight (&self, i);
      if (waits[i] && !is_free (&self, &links[i], &routes[i]))
        g_array_append_val (blocked, i);
      else
        note_route (&self, i);
    }
  /* The short ones go first, so that the long ones go round them. */
  g_array_sort_with_data (blocked, compare_lengths, routes);
  for (guint i = 0; i < blocked->len; i++)
    {
      guint index = g_array_index (blocked, guint, i);

      routes[index] = make_detour (&self, index);
      note_route (&self, index);
    }
  for (guint i = 0; i < n_links; i++)
    {
      if (waits[i] && links[i].n_badges > 0)
        place_badge (&self, i, waits);
      waits[i] = FALSE;
    }

  for (guint i = 0; i < n_shapes; i++)
    g_clear_pointer (&ends[i], g_array_unref);
}

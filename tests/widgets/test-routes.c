/* The geometry of labels and hops, which needs no display. */

#include "ui/canvas/labels.h"
#include "ui/canvas/routes.h"

#define MOST 1000
#define LINE_HEIGHT 15

typedef struct
{
  guint n_shapes;
  guint n_links;
  LadleShape shapes[MOST];
  LadleName names[MOST];
  LadleWrapping wrappings[MOST];
  LadleLink links[MOST];
  LadleRoute routes[MOST];
  LadleBox note;
} Diagram;

static const LadleWord words[] = {
  { .width = 36, .space = 4 },
  { .width = 40, .space = 4 },
  { .width = 28, .space = 4 },
  { .width = 44, .space = 4 },
};

static void
add_step (Diagram *self, float x, float y, guint n_words)
{
  self->names[self->n_shapes] = (LadleName){ .words = words,
                                             .n_words = n_words,
                                             .line_height = LINE_HEIGHT };
  self->shapes[self->n_shapes++].centre = GRAPHENE_POINT_INIT (x, y);
}

static const LadleRoute *
add_hop (Diagram *self, guint from, guint to)
{
  self->links[self->n_links] = (LadleLink){ .from = from, .to = to, .n_badges = 1 };
  return &self->routes[self->n_links++];
}

static void
lay_out (Diagram *self)
{
  LadleBackdrop backdrop = {
    .links = self->links, .n_links = self->n_links, .notes = &self->note, .n_notes = 1
  };

  ladle_place_labels (self->shapes, self->wrappings, self->names, self->n_shapes, &backdrop, NULL);
  ladle_find_routes (self->routes, self->links, self->n_links, self->shapes, self->n_shapes);
}

static graphene_point_t
get_badge (const LadleRoute *route)
{
  return ladle_route_at (route, route->badge);
}

static void
assert_route_is_clear (const Diagram *self, guint index)
{
  const LadleRoute *route = &self->routes[index];
  const LadleLink *link = &self->links[index];

  for (guint i = 0; i < self->n_shapes; i++)
    {
      const LadleShape *shape = &self->shapes[i];
      gboolean is_own = i == link->from || i == link->to;
      LadleBox card = ladle_box_grow (ladle_shape_get_card (shape), is_own ? -4 : 0);

      for (guint j = 1; j < route->n_points; j++)
        {
          g_assert_false (
              ladle_box_is_crossed (card, route->points[j - 1], route->points[j], NULL));
          g_assert_false (
              ladle_box_is_crossed (shape->label, route->points[j - 1], route->points[j], NULL));
        }
    }
}

static void
assert_all_is_clear (const Diagram *self)
{
  for (guint i = 0; i < self->n_links; i++)
    assert_route_is_clear (self, i);
  for (guint i = 0; i < self->n_shapes; i++)
    for (guint j = 0; j < self->n_shapes; j++)
      {
        g_assert_false (
            ladle_boxes_overlap (self->shapes[i].label, ladle_shape_get_card (&self->shapes[j])));
        g_assert_false (i != j
                        && ladle_boxes_overlap (self->shapes[i].label, self->shapes[j].label));
      }
}

static void
test_wrapping (void)
{
  LadleName name = { .words = words, .n_words = 4 };
  LadleWrapping whole = ladle_name_wrap (&name, 80, 2);
  LadleWrapping cut = ladle_name_wrap (&name, 38, 3);

  g_assert_cmpuint (whole.n_lines, ==, 2);
  g_assert_cmpuint (whole.first_words[1], ==, 2);
  g_assert_cmpfloat (whole.width, ==, 80);
  g_assert_cmpfloat (whole.hidden_width, ==, 0);
  g_assert_cmpuint (cut.n_lines, ==, 3);
  g_assert_cmpfloat (cut.width, ==, 38);
  g_assert_cmpfloat (cut.hidden_width, ==, 2 + 38);
}

static void
test_leftward_row (void)
{
  g_autofree Diagram *self = g_new0 (Diagram, 1);
  const LadleRoute *route = add_hop (self, 1, 0);

  add_step (self, 100, 200, 2);
  add_step (self, 200, 200, 2);
  add_step (self, 150, 120, 2);
  lay_out (self);
  g_assert_cmpuint (route->n_points, ==, 2);
  g_assert_cmpfloat (route->points[0].y, ==, 200);
  g_assert_cmpfloat (route->points[1].y, ==, 200);
  assert_all_is_clear (self);
}

static void
test_loops_nest (void)
{
  g_autofree Diagram *self = g_new0 (Diagram, 1);
  const LadleRoute *outer = add_hop (self, 4, 0);
  const LadleRoute *inner = add_hop (self, 3, 1);

  for (guint i = 0; i < 5; i++)
    add_step (self, 100 * (float) i, 200, 2);
  for (guint i = 0; i < 4; i++)
    add_hop (self, i, i + 1);
  add_hop (self, 0, 0);
  lay_out (self);
  assert_all_is_clear (self);
  g_assert_cmpfloat (ladle_route_get_distance (outer, get_badge (inner)), >, LADLE_BADGE_RADIUS);
}

static void
test_both_ways (void)
{
  for (int degrees = 0; degrees < 360; degrees += 15)
    {
      g_autofree Diagram *self = g_new0 (Diagram, 1);
      const LadleRoute *there = add_hop (self, 0, 1);
      const LadleRoute *back = add_hop (self, 1, 0);
      float angle = (float) degrees * (float) G_PI / 180;

      add_step (self, 0, 0, 2);
      add_step (self, 130 * cosf (angle), 130 * sinf (angle), 2);
      lay_out (self);
      assert_all_is_clear (self);
      g_assert_cmpfloat (ladle_route_get_distance (there, get_badge (back)), >, LADLE_BADGE_RADIUS);
      g_assert_cmpfloat (ladle_distance (get_badge (there), get_badge (back)), >,
                         2 * LADLE_BADGE_RADIUS);
    }
}

static void
test_crossing_badges (void)
{
  g_autofree Diagram *self = g_new0 (Diagram, 1);
  const LadleRoute *down = add_hop (self, 0, 3);
  const LadleRoute *up = add_hop (self, 2, 1);

  for (guint i = 0; i < 4; i++)
    add_step (self, i % 2 == 0 ? 0 : 200, i < 2 ? 0 : 100, 1);
  lay_out (self);
  g_assert_cmpfloat (ladle_route_get_distance (up, get_badge (down)), >, LADLE_BADGE_RADIUS);
  g_assert_cmpfloat (ladle_distance (get_badge (up), get_badge (down)), >, 2 * LADLE_BADGE_RADIUS);
}

static void
test_labels_give_way (void)
{
  g_autofree Diagram *self = g_new0 (Diagram, 1);
  const LadleRoute *tight = add_hop (self, 0, 1);
  const LadleRoute *roomy = add_hop (self, 1, 2);

  add_step (self, 0, 0, 2);
  add_step (self, 0, 70, 2);
  add_step (self, 0, 200, 2);
  add_step (self, 400, 0, 2);
  self->note = (LadleBox){ 300, 26, 500, 60 };
  lay_out (self);
  assert_all_is_clear (self);
  g_assert_cmpuint (tight->n_points, ==, 2);
  g_assert_cmpint (self->shapes[0].label_side, !=, LADLE_SIDE_BOTTOM);
  g_assert_cmpuint (roomy->n_points, ==, 2);
  g_assert_cmpint (self->shapes[1].label_side, ==, LADLE_SIDE_BOTTOM);
  g_assert_false (ladle_boxes_overlap (self->shapes[3].label, self->note));
}

static Diagram *
make_random (guint32 seed, guint n_steps, guint n_columns, float spacing)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Diagram *self = g_new0 (Diagram, 1);

  for (guint i = 0; i < n_steps; i++)
    {
      guint row = i / n_columns;

      add_step (self, spacing * (float) (i % n_columns) + (float) g_rand_int_range (random, 0, 10),
                spacing * (float) row + (float) g_rand_int_range (random, 0, 10),
                g_rand_int_range (random, 1, 5));
      if (i > 0)
        add_hop (self, g_rand_int_range (random, 0, (gint32) i), i);
    }
  lay_out (self);
  return self;
}

static void
test_random (void)
{
  for (guint32 seed = 0; seed < 30; seed++)
    {
      g_autofree Diagram *self = make_random (seed, 16, 4, 110);

      assert_all_is_clear (self);
    }
}

/* In a heap, a tangle, or at the ends of the plane, a hop may be hidden but still has a route. */
static void
test_hopeless (void)
{
  static const float spacings[] = { 0, 60, 5e7F };

  for (guint i = 0; i < G_N_ELEMENTS (spacings); i++)
    {
      g_autofree Diagram *self = make_random (i, 300, 20, spacings[i]);

      for (guint j = 0; j < self->n_links; j++)
        {
          g_assert_cmpuint (self->routes[j].n_points, >=, 2);
          g_assert_true (isfinite (get_badge (&self->routes[j]).x));
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/labels/wrapping", test_wrapping);
  g_test_add_func ("/labels/give-way", test_labels_give_way);
  g_test_add_func ("/routes/leftward-row", test_leftward_row);
  g_test_add_func ("/routes/loops-nest", test_loops_nest);
  g_test_add_func ("/routes/both-ways", test_both_ways);
  g_test_add_func ("/routes/crossing-badges", test_crossing_badges);
  g_test_add_func ("/routes/random", test_random);
  g_test_add_func ("/routes/hopeless", test_hopeless);
  return g_test_run ();
}

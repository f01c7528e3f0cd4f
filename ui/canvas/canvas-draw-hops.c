/* Draws the hops. GTK 4.8 has no paths, so they share one Cairo node. */

#include <math.h>

#include "ui/canvas/canvas-private.h"

#define BEND_RADIUS 12

/* The strokes of the marks; see draw_mark(). */
#define MARK_ALERT "52555858"
#define MARK_TICK "25474783"
#define MARK_CROSS "33773773"
#define MARK_ALWAYS "24842686"
#define MARK_ARROW "258585628568"
#define MARK_COPY "23832787"
#define MARK_INFO "52525558"

/* The point that is @distance from @from on the way to @to, but at most @share of that way. */
static graphene_point_t
step_towards (graphene_point_t from, graphene_point_t to, float distance, float share)
{
  return ladle_point_between (from, to, MIN (distance / MAX (ladle_distance (from, to), 1), share));
}

static void
draw_arrow (cairo_t *cr, const LadleRoute *route, gboolean dashed)
{
  const graphene_point_t *p = route->points;
  guint last = route->n_points - 1;
  graphene_point_t neck = step_towards (p[last], p[last - 1], LADLE_ARROW_LENGTH - 1, 1);

  cairo_set_dash (cr, (double[]){ 5, 4 }, dashed ? 2 : 0, 0);
  cairo_move_to (cr, p[0].x, p[0].y);
  for (guint i = 1; i < last; i++)
    {
      graphene_point_t before = step_towards (p[i], p[i - 1], BEND_RADIUS, 0.5F);
      graphene_point_t after = step_towards (p[i], i + 1 < last ? p[i + 1] : neck, BEND_RADIUS,
                                             i + 1 < last ? 0.5F : 1);
      graphene_point_t first = ladle_point_between (before, p[i], 2 / 3.0F);
      graphene_point_t second = ladle_point_between (after, p[i], 2 / 3.0F);

      cairo_line_to (cr, before.x, before.y);
      cairo_curve_to (cr, first.x, first.y, second.x, second.y, after.x, after.y);
    }
  cairo_line_to (cr, neck.x, neck.y);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);

  cairo_save (cr);
  cairo_translate (cr, p[last].x, p[last].y);
  cairo_rotate (cr, atan2f (p[last].y - p[last - 1].y, p[last].x - p[last - 1].x));
  cairo_move_to (cr, 0, 0);
  cairo_line_to (cr, -LADLE_ARROW_LENGTH, 4);
  cairo_line_to (cr, -LADLE_ARROW_LENGTH, -4);
  cairo_fill (cr);
  cairo_restore (cr);
}

/* A disc with strokes on it, each four digits: x and y of its two ends, where 5 is the centre. */
static void
draw_mark (cairo_t *cr, graphene_point_t at, const char *strokes, const GdkRGBA *ground)
{
  cairo_save (cr);
  cairo_arc (cr, at.x, at.y, LADLE_BADGE_RADIUS, 0, 2 * G_PI);
  cairo_fill (cr);
  gdk_cairo_set_source_rgba (cr, ground);
  cairo_set_line_width (cr, 1.5);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  for (const char *c = strokes; *c != '\0'; c += 4)
    {
      cairo_move_to (cr, at.x + (float) (c[0] - '5'), at.y + (float) (c[1] - '5'));
      cairo_line_to (cr, at.x + (float) (c[2] - '5'), at.y + (float) (c[3] - '5'));
    }
  cairo_stroke (cr);
  cairo_restore (cr);
}

/* A filter's two ways look like a job's. */
static gboolean
is_for (const LadleCanvas *self, const LadleHop *hop, gboolean outcome)
{
  if (ladle_graph_is_job (self->graph))
    return ladle_hop_get_condition (hop) == (outcome ? LADLE_HOP_IF_TRUE : LADLE_HOP_IF_FALSE);
  return hop->target_option != NULL
         && strcmp (hop->target_option->path, outcome ? "send_true_to" : "send_false_to") == 0;
}

static gboolean
copies_rows (const LadleHop *hop)
{
  guint n_enabled = 0;

  for (guint i = 0; !hop->from->distributes && i < hop->from->hops_out->len && n_enabled < 2; i++)
    n_enabled += ((LadleHop *) hop->from->hops_out->pdata[i])->enabled;
  return n_enabled > 1;
}

static const char *
choose_mark (const LadleCanvas *self, const LadleHop *hop)
{
  if (hop->roles & LADLE_HOP_ERROR)
    return MARK_ALERT;
  if (is_for (self, hop, TRUE))
    return MARK_TICK;
  if (is_for (self, hop, FALSE))
    return MARK_CROSS;
  if (ladle_graph_is_job (self->graph))
    return MARK_ALWAYS;
  if (hop->roles & LADLE_HOP_TARGET)
    return MARK_ARROW;
  return copies_rows (hop) ? MARK_COPY : NULL;
}

static const char *
choose_color (const LadleCanvas *self, const LadleHop *hop)
{
  if (hop == self->selected_hop || hop == self->drop_hop)
    return "accent_color";
  if (!hop->enabled)
    return "disabled_hop_color";
  if (hop->roles & LADLE_HOP_ERROR)
    return "error_color";
  if (is_for (self, hop, FALSE))
    return ladle_graph_is_job (self->graph) ? "error_color" : "warning_color";
  return is_for (self, hop, TRUE) ? "success_color" : "hop_color";
}

guint
ladle_canvas_count_badges (const LadleCanvas *self, const LadleHop *hop)
{
  return ((hop->roles & LADLE_HOP_INFO) != 0) + (choose_mark (self, hop) != NULL);
}

static void
use_color (LadleCanvas *self, cairo_t *cr, const LadleHop *hop)
{
  GdkRGBA color = ladle_widget_get_color (GTK_WIDGET (self), choose_color (self, hop), 1);

  gdk_cairo_set_source_rgba (cr, &color);
}

static void
draw_line (LadleCanvas *self, cairo_t *cr, const LadleHop *hop)
{
  use_color (self, cr, hop);
  cairo_set_line_width (cr, hop == self->selected_hop || hop == self->drop_hop ? 3 : 1.5);
  draw_arrow (cr, ladle_canvas_get_route (self, hop),
              !hop->enabled || (hop->roles & LADLE_HOP_ERROR)
                  || ladle_element_get_boolean (hop->from->element, "parallel", FALSE));
}

static void
draw_badges (LadleCanvas *self, cairo_t *cr, const LadleHop *hop, const GdkRGBA *ground)
{
  const LadleRoute *route = ladle_canvas_get_route (self, hop);
  const char *mark = choose_mark (self, hop);
  guint n_badges = ladle_canvas_count_badges (self, hop);

  for (guint i = 0; i < n_badges; i++)
    {
      use_color (self, cr, hop);
      draw_mark (cr, ladle_route_at (route, route->badge + ladle_get_badge_offset (i, n_badges)),
                 i == 0 && mark != NULL ? mark : MARK_INFO, ground);
    }
}

/* Adds the hops of @layer that touch @area to @hops, and returns the part of @area that they cover.
 */
static graphene_rect_t
collect_hops (LadleCanvas *self, const graphene_rect_t *area, LadleLayer layer, GPtrArray *hops)
{
  graphene_rect_t covered = *graphene_rect_zero ();

  for (guint i = 0; i < self->graph->hops->len; i++)
    {
      const LadleHop *hop = self->graph->hops->pdata[i];
      gboolean moves = self->steps[hop->from->index].selected
                       || self->steps[hop->to->index].selected;
      graphene_rect_t bounds;

      if (!ladle_layer_has (layer, moves) && (layer != LADLE_LAYER_MOVING || hop != self->drop_hop))
        continue;
      bounds = ladle_box_to_rect (ladle_box_grow (ladle_canvas_get_route (self, hop)->bounds, 2));
      if (!graphene_rect_intersection (&bounds, area, &bounds))
        continue;
      graphene_rect_union (hops->len > 0 ? &covered : &bounds, &bounds, &covered);
      g_ptr_array_add (hops, (gpointer) hop);
    }
  return covered;
}

void
ladle_canvas_draw_hops (LadleCanvas *self, GtkSnapshot *snapshot, const graphene_rect_t *area,
                        LadleLayer layer)
{
  GdkRGBA ground = ladle_widget_get_color (GTK_WIDGET (self), "view_bg_color", 1);
  g_autoptr (GPtrArray) hops = g_ptr_array_new ();
  graphene_rect_t covered = collect_hops (self, area, layer, hops);
  g_autoptr (GskRenderNode) drawing = NULL;
  gboolean has_new_hop = self->is_asking || (self->drag == LADLE_DRAG_HOP && self->has_dragged);
  cairo_t *cr;

  if (hops->len == 0 && !has_new_hop)
    return;
  /* gtk_snapshot_append_cairo() misplaces its drawing under a zoom in GTK 4.8. */
  drawing = gsk_cairo_node_new (has_new_hop ? area : &covered);
  cr = gsk_cairo_node_get_draw_context (drawing);
  for (guint i = 0; i < hops->len; i++)
    draw_line (self, cr, hops->pdata[i]);
  for (guint i = 0; i < hops->len; i++)
    draw_badges (self, cr, hops->pdata[i], &ground);
  if (has_new_hop)
    {
      LadleRoute route = self->is_asking
                             ? ladle_route_to_point (self->asked_from, self->asked_to)
                             : ladle_route_to_point (ladle_canvas_get_centre (self, self->dragged),
                                                     self->drag_end);
      GdkRGBA accent = ladle_widget_get_color (GTK_WIDGET (self), "accent_color", 1);

      gdk_cairo_set_source_rgba (cr, &accent);
      cairo_set_line_width (cr, 2);
      draw_arrow (cr, &route, FALSE);
    }
  cairo_destroy (cr);
  gtk_snapshot_append_node (snapshot, drawing);
  for (guint i = 0; self->zoom >= LEAST_ZOOM_FOR_TEXT && i < hops->len; i++)
    ladle_canvas_draw_hop_marks (self, snapshot, hops->pdata[i]);
}

/* Draws the marks of steps and hops. */

#include "ui/canvas/canvas-private.h"

#define BADGE_SIZE 16
#define HOP_TEXT_GAP 12
#define N_FLOWING_DOTS 3
#define FLOW_MILLISECONDS 2400

#define theme(name, alpha) ladle_widget_get_color (GTK_WIDGET (self), name, alpha)

static void
draw_badge (LadleCanvas *self, GtkSnapshot *snapshot, float x, float y, const char *icon,
            const char *color)
{
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot,
                          &GRAPHENE_POINT_INIT (x - BADGE_SIZE / 2.0, y - BADGE_SIZE / 2.0));
  ladle_draw_box (snapshot, GRAPHENE_RECT_INIT (-1, -1, BADGE_SIZE + 2, BADGE_SIZE + 2), BADGE_SIZE,
                  theme (color, 1), theme ("view_bg_color", 1), 1);
  ladle_canvas_draw_icon (self, snapshot, icon, 3, BADGE_SIZE - 6, (GdkRGBA){ 1, 1, 1, 1 });
  gtk_snapshot_restore (snapshot);
}

static void
draw_dot (GtkSnapshot *snapshot, graphene_point_t at, float radius, GdkRGBA color)
{
  ladle_draw_box (snapshot,
                  GRAPHENE_RECT_INIT (at.x - radius, at.y - radius, 2 * radius, 2 * radius), radius,
                  color, color, 0);
}

void
ladle_canvas_draw_halo (LadleCanvas *self, GtkSnapshot *snapshot, const LadleStepMarks *marks)
{
  static const char *const lineage_colors[] = { NULL, "hop_color", "success_color",
                                                "transform_color" };
  const char *color = NULL;

  if (marks->debug.has_row)
    color = "warning_badge_color";
  else if (marks->lineage != NULL)
    color = lineage_colors[marks->lineage->role];

  if (color != NULL)
    ladle_draw_box (snapshot, GRAPHENE_RECT_INIT (-8, -8, CARD_SIZE + 16, CARD_SIZE + 16), 19,
                    theme (color, 0.4F), (GdkRGBA){ 0 }, 0);
}

/* How long an entry took, or how many rows a step had. */
static char *
dup_count (LadleCanvas *self, const LadleStepMarks *marks)
{
  if (ladle_graph_is_job (self->graph))
    return g_strdup_printf (_ ("%.1f s"), (double) marks->microseconds / G_USEC_PER_SEC);
  return g_strdup_printf ("%'" G_GINT64_FORMAT, marks->n_rows);
}

/* A NULL @color is dim. */
static void
draw_remark (LadleCanvas *self, GtkSnapshot *snapshot, const char *text, const char *color,
             int width, LadleCaptionPlace *place, GdkRGBA ground)
{
  g_autoptr (PangoLayout) layout = ladle_canvas_make_label (self, text, 11, width, 3);
  GdkRGBA ink = color != NULL ? theme (color, 1) : theme ("view_fg_color", 0.6F);

  pango_layout_set_alignment (layout, place->alignment);
  ladle_draw_caption (snapshot, layout, place, ink, ground);
}

void
ladle_canvas_draw_remarks (LadleCanvas *self, GtkSnapshot *snapshot, const LadleStepMarks *marks,
                           LadleCaptionPlace place, GdkRGBA ground)
{
  if (marks->error != NULL)
    draw_remark (self, snapshot, marks->error, "error_color", 2 * LABEL_WIDTH, &place, ground);
  else if (marks->has_run)
    {
      g_autofree char *count = dup_count (self, marks);

      draw_remark (self, snapshot, count, NULL, 2 * LABEL_WIDTH, &place, ground);
    }
  if (marks->is_bottleneck)
    draw_remark (self, snapshot, _ ("Bottleneck"), "warning_color", LABEL_WIDTH, &place, ground);
  if (marks->is_muted)
    draw_remark (self, snapshot, _ ("Does not act"), NULL, LABEL_WIDTH, &place, ground);
  if (marks->lineage != NULL && marks->lineage->fields != NULL)
    {
      gboolean uses = marks->lineage->role == LADLE_LINEAGE_USES;
      const char *color = uses ? "transform_color" : "success_color";

      draw_remark (self, snapshot, marks->lineage->fields, color, LABEL_WIDTH, &place, ground);
    }
}

void
ladle_canvas_draw_badges (LadleCanvas *self, GtkSnapshot *snapshot, const LadleStepMarks *marks)
{
  static const char *const state_icons[] = { "ladle-running-symbolic", "ladle-running-symbolic",
                                             "ladle-done-symbolic", "ladle-stopped-symbolic",
                                             "ladle-cross-symbolic" };
  static const char *const state_colors[] = { "accent_bg_color", "accent_bg_color",
                                              "success_bg_color", "unknown_color",
                                              "error_bg_color" };
  gboolean is_held = ladle_run_session_is_paused (self->run) && marks->state <= LADLE_STEP_RUNNING;

  if (marks->has_run)
    draw_badge (self, snapshot, CARD_SIZE - 2, 2,
                is_held ? "media-playback-pause-symbolic" : state_icons[marks->state],
                state_colors[marks->state]);
  if (marks->problem != NULL)
    draw_badge (self, snapshot, 2, 2, "ladle-alert-symbolic",
                marks->problem->severity == LADLE_PROBLEM_WARNING ? "warning_badge_color"
                                                                  : "error_bg_color");
  if (marks->is_muted)
    draw_badge (self, snapshot, 2, CARD_SIZE - 2, "ladle-noeffect-symbolic", "unknown_color");
  if (marks->debug.has_breakpoint)
    draw_badge (self, snapshot, CARD_SIZE - 2, CARD_SIZE - 2, "ladle-breakpoint-symbolic",
                "error_bg_color");
}

/* Above or below the badge, or on a steep hop to its left or right. */
static void
draw_hop_text (LadleCanvas *self, GtkSnapshot *snapshot, const LadleRoute *route,
               gboolean is_second, const char *text, GdkRGBA color)
{
  g_autoptr (PangoLayout) layout = ladle_canvas_make_label (self, text, 10, LABEL_WIDTH, 1);
  graphene_point_t at = ladle_route_at (route, route->badge);
  graphene_point_t next = ladle_route_at (route, route->badge + 1);
  LadleCaptionPlace place = { .x = roundf (at.x),
                              .y = roundf (at.y),
                              .alignment = PANGO_ALIGN_CENTER };

  if (fabsf (next.y - at.y) > fabsf (next.x - at.x) / 2)
    {
      place.x += is_second ? HOP_TEXT_GAP : -HOP_TEXT_GAP;
      place.y -= LADLE_BADGE_RADIUS;
      place.alignment = is_second ? PANGO_ALIGN_LEFT : PANGO_ALIGN_RIGHT;
    }
  else
    place.y += is_second ? 9 : -23;
  ladle_draw_caption (snapshot, layout, &place, color, theme ("view_bg_color", 0.85F));
}

static void
draw_flow (LadleCanvas *self, GtkSnapshot *snapshot, const LadleRoute *route)
{
  float phase = 0;

  if (adw_get_enable_animations (GTK_WIDGET (self)))
    phase = (float) (g_get_monotonic_time () / 1000 % FLOW_MILLISECONDS) / FLOW_MILLISECONDS;

  for (guint i = 0; i < N_FLOWING_DOTS; i++)
    {
      float t = phase + ((float) i + 0.5F) / N_FLOWING_DOTS;

      draw_dot (snapshot, ladle_route_at (route, route->length * (t - floorf (t))), 3,
                theme ("accent_color", 1));
    }
}

void
ladle_canvas_draw_hop_marks (LadleCanvas *self, GtkSnapshot *snapshot, const LadleHop *hop)
{
  const LadleHopMarks *marks = g_hash_table_lookup (self->hop_marks, hop);
  const LadleRoute *route;
  graphene_point_t early;

  if (marks == NULL)
    return;
  route = ladle_canvas_get_route (self, hop);
  early = ladle_route_at (route, route->length / 5);
  if (marks->is_flowing)
    draw_flow (self, snapshot, route);
  if (marks->has_run)
    {
      g_autofree char *sent = g_strdup_printf ("%'" G_GINT64_FORMAT, marks->n_sent);

      draw_hop_text (self, snapshot, route, FALSE, sent, theme ("view_fg_color", 0.6F));
    }
  if (marks->n_waiting > 0)
    {
      g_autofree char *count = g_strdup_printf ("%'" G_GINT64_FORMAT, marks->n_waiting);
      g_autofree char *waiting = g_strdup_printf (_ ("%s wait"), count);

      draw_hop_text (self, snapshot, route, TRUE, waiting, theme ("warning_color", 1));
    }
  if (marks->debug.has_row)
    draw_dot (snapshot, early, 13, theme ("warning_badge_color", 0.5F));
  if (marks->debug.has_breakpoint)
    draw_badge (self, snapshot, early.x, early.y, "ladle-breakpoint-symbolic", "error_bg_color");
}

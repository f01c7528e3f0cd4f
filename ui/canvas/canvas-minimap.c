/* A small picture of the whole drawing, shown while some of it is out of view. */

#include "ui/canvas/canvas-private.h"
#include "ui/model/preferences.h"

#define WIDTH 150
#define HEIGHT 96
#define MARGIN 10
#define PADDING 6
#define HIDDEN GRAPHENE_RECT_INIT (-1, -1, 0, 0)

static gboolean
covers (const LadleCanvas *self, graphene_rect_t bounds, const LadleNode *node)
{
  graphene_point_t corner = ladle_canvas_to_file (self, bounds.origin.x, bounds.origin.y);
  graphene_rect_t area = GRAPHENE_RECT_INIT (corner.x, corner.y, WIDTH / self->zoom,
                                             HEIGHT / self->zoom);
  graphene_rect_t step = ladle_canvas_get_step_bounds (self, node);

  return graphene_rect_intersection (graphene_rect_inset (&step, -MARGIN, -MARGIN), &area, NULL);
}

static gboolean
covers_selection (const LadleCanvas *self, graphene_rect_t bounds)
{
  for (guint i = 0; i < self->graph->nodes->len; i++)
    if (self->steps[i].selected && covers (self, bounds, self->graph->nodes->pdata[i]))
      return TRUE;
  return FALSE;
}

/* The first corner, from the bottom right, where it covers no selected step. */
static graphene_rect_t
choose_corner (const LadleCanvas *self, int width, int height)
{
  for (guint i = 0; i < 4; i++)
    {
      graphene_rect_t bounds = GRAPHENE_RECT_INIT (i < 2 ? width - WIDTH - MARGIN : MARGIN,
                                                   i % 2 == 0 ? height - HEIGHT - MARGIN : MARGIN,
                                                   WIDTH, HEIGHT);

      if (!covers_selection (self, bounds))
        return bounds;
    }
  return HIDDEN;
}

graphene_rect_t
ladle_canvas_get_minimap (const LadleCanvas *self)
{
  graphene_rect_t view = ladle_canvas_get_view (self);
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int height = gtk_widget_get_height (GTK_WIDGET (self));

  if (self->drag == LADLE_DRAG_MINIMAP)
    return self->held_minimap;
  graphene_rect_inset (&view, -LABEL_WIDTH / 2.0F, -LABEL_WIDTH / 2.0F);
  if (self->extent.size.width == 0 || width < 2 * WIDTH || height < 2 * HEIGHT
      || !g_settings_get_boolean (ladle_get_preferences (), "show-minimap")
      || graphene_rect_contains_rect (&view, &self->extent))
    return HIDDEN;
  return choose_corner (self, width, height);
}

static float
get_scale (const LadleCanvas *self)
{
  return MIN (MIN ((WIDTH - 2 * PADDING) / self->extent.size.width,
                   (HEIGHT - 2 * PADDING) / self->extent.size.height),
              0.2F);
}

/* From the file's coordinates to the minimap's. */
static graphene_rect_t
shrink (const LadleCanvas *self, graphene_rect_t bounds)
{
  float scale = get_scale (self);
  graphene_point_t centre;

  graphene_rect_get_center (&self->extent, &centre);
  return GRAPHENE_RECT_INIT ((bounds.origin.x - centre.x) * scale + WIDTH / 2.0,
                             (bounds.origin.y - centre.y) * scale + HEIGHT / 2.0,
                             MAX (bounds.size.width * scale, 1.5),
                             MAX (bounds.size.height * scale, 1.5));
}

static GskRenderNode *
draw_picture (LadleCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  float scale = (float) gtk_widget_get_scale_factor (widget);
  graphene_rect_t bounds = GRAPHENE_RECT_INIT (0, 0, WIDTH, HEIGHT);
  g_autoptr (GskRenderNode) drawing = NULL;
  g_autoptr (GdkTexture) texture = NULL;

  gtk_snapshot_scale (snapshot, scale, scale);
  ladle_draw_box (snapshot, bounds, 8, ladle_widget_get_color (widget, "window_bg_color", 0.95F),
                  ladle_widget_get_color (widget, "view_fg_color", 0.15F), 1);
  for (guint i = 0; i < self->graph->notes->len; i++)
    {
      graphene_rect_t note = shrink (self, self->notes[i].bounds);

      gtk_snapshot_append_color (snapshot, &self->notes[i].background, &note);
    }
  for (guint i = 0; i < self->graph->nodes->len; i++)
    {
      graphene_rect_t card = shrink (self,
                                     ladle_canvas_get_card (self, self->graph->nodes->pdata[i]));
      GdkRGBA tint = ladle_canvas_get_tint (self, self->graph->nodes->pdata[i], 0.8F);

      gtk_snapshot_append_color (snapshot, &tint, &card);
    }
  drawing = gtk_snapshot_free_to_node (snapshot);
  texture = gsk_renderer_render_texture (gtk_native_get_renderer (gtk_widget_get_native (widget)),
                                         drawing,
                                         &GRAPHENE_RECT_INIT (0, 0, WIDTH * scale, HEIGHT * scale));
  return gsk_texture_node_new (texture, &bounds);
}

void
ladle_canvas_draw_minimap (LadleCanvas *self, GtkSnapshot *snapshot)
{
  graphene_rect_t bounds = ladle_canvas_get_minimap (self);
  graphene_rect_t view;

  if (bounds.size.width == 0)
    return;
  if (self->minimap == NULL)
    self->minimap = draw_picture (self);
  view = shrink (self, ladle_canvas_get_view (self));
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &bounds.origin);
  gtk_snapshot_append_node (snapshot, self->minimap);
  if (graphene_rect_intersection (&view, &GRAPHENE_RECT_INIT (2, 2, WIDTH - 4, HEIGHT - 4), &view))
    ladle_draw_box (snapshot, view, 3,
                    ladle_widget_get_color (GTK_WIDGET (self), "accent_color", 0.1F),
                    ladle_widget_get_color (GTK_WIDGET (self), "accent_color", 0.8F), 1);
  gtk_snapshot_restore (snapshot);
}

void
ladle_canvas_follow_minimap (LadleCanvas *self, double x, double y)
{
  graphene_rect_t bounds = ladle_canvas_get_minimap (self);
  graphene_rect_t view = ladle_canvas_get_view (self);
  graphene_point_t centre;

  graphene_rect_get_center (&self->extent, &centre);
  x = CLAMP (x - bounds.origin.x, 0, WIDTH) - WIDTH / 2.0;
  y = CLAMP (y - bounds.origin.y, 0, HEIGHT) - HEIGHT / 2.0;
  ladle_canvas_set_view (
      self,
      GRAPHENE_POINT_INIT (centre.x + x / get_scale (self) - view.size.width / 2,
                           centre.y + y / get_scale (self) - view.size.height / 2),
      self->zoom);
}

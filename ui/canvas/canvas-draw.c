/* Draws the steps and notes, and what a drag shows. Only what is in view is drawn. */

#include <math.h>

#include "ui/canvas/canvas-private.h"
#include "ui/model/preferences.h"
#include "ui/widgets/step-icon.h"

#define ICON_SIZE 24
#define CAPTION_GAP 3
/* Between a hop and the lines that stand beside it. */
#define HOP_GAP 8

#define theme(name, alpha) ladle_widget_get_color (GTK_WIDGET (self), name, alpha)

void
ladle_draw_box (GtkSnapshot *snapshot, graphene_rect_t bounds, float radius, GdkRGBA fill,
                GdkRGBA border, float border_width)
{
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect (&outline, &bounds, radius);
  if (fill.alpha > 0)
    {
      gtk_snapshot_push_rounded_clip (snapshot, &outline);
      gtk_snapshot_append_color (snapshot, &fill, &bounds);
      gtk_snapshot_pop (snapshot);
    }
  if (border_width > 0)
    gtk_snapshot_append_border (snapshot, &outline,
                                (float[]){ border_width, border_width, border_width, border_width },
                                (GdkRGBA[]){ border, border, border, border });
}

GdkRGBA
ladle_canvas_get_tint (LadleCanvas *self, const LadleNode *node, float alpha)
{
  char name[32];

  g_snprintf (name, sizeof name, "%s_color",
              node->descriptor != NULL ? ladle_category_get_id (node->descriptor->category)
                                       : "unknown");
  return theme (name, alpha);
}

static GdkRGBA
blend (GdkRGBA base, GdkRGBA top, float share)
{
  return (GdkRGBA){ base.red + (top.red - base.red) * share,
                    base.green + (top.green - base.green) * share,
                    base.blue + (top.blue - base.blue) * share, 1 };
}

void
ladle_canvas_draw_icon (LadleCanvas *self, GtkSnapshot *snapshot, const char *name, float offset,
                        int size, GdkRGBA color)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      gtk_icon_theme_get_for_display (gtk_widget_get_display (widget)), name, NULL, size,
      2 * gtk_widget_get_scale_factor (widget), GTK_TEXT_DIR_LTR, 0);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (offset, offset));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), snapshot, size, size,
                                            (GdkRGBA[]){ color, color, color, color }, 4);
  gtk_snapshot_restore (snapshot);
}

static void
draw_card (LadleCanvas *self, GtkSnapshot *snapshot, const LadleNode *node, GdkRGBA tint)
{
  g_autofree char *name = ladle_descriptor_dup_icon_name (node->descriptor);
  GdkRGBA background = theme ("view_bg_color", 1);

  ladle_draw_box (snapshot, GRAPHENE_RECT_INIT (0, 0, CARD_SIZE, CARD_SIZE), 11,
                  blend (background, tint, 0.13F), blend (background, tint, 0.55F), 1);
  ladle_canvas_draw_icon (self, snapshot, name, (CARD_SIZE - ICON_SIZE) / 2.0F, ICON_SIZE, tint);
}

static GtkSnapshot *
start_texture (LadleCanvas *self)
{
  float scale = (float) gtk_widget_get_scale_factor (GTK_WIDGET (self));
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  gtk_snapshot_scale (snapshot, scale, scale);
  return snapshot;
}

/* Frees @snapshot. */
static GskRenderNode *
finish_texture (LadleCanvas *self, GtkSnapshot *snapshot, int width, int height)
{
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  g_autoptr (GskRenderNode) drawing = gtk_snapshot_free_to_node (snapshot);
  g_autoptr (GdkTexture) texture = gsk_renderer_render_texture (
      gtk_native_get_renderer (gtk_widget_get_native (GTK_WIDGET (self))), drawing,
      &GRAPHENE_RECT_INIT (0, 0, width * scale, height * scale));

  return gsk_texture_node_new (texture, &GRAPHENE_RECT_INIT (0, 0, width, height));
}

/* Each kind of step is drawn once, into a texture, and that is what moves. */
static GskRenderNode *
get_card (LadleCanvas *self, const LadleNode *node)
{
  GskRenderNode *card = g_hash_table_lookup (self->icons, node->descriptor);
  GtkSnapshot *snapshot;

  if (card != NULL)
    return card;
  snapshot = start_texture (self);
  draw_card (self, snapshot, node, ladle_canvas_get_tint (self, node, 1));
  card = finish_texture (self, snapshot, CARD_SIZE, CARD_SIZE);
  g_hash_table_insert (self->icons, (gpointer) node->descriptor, card);
  return card;
}

PangoLayout *
ladle_canvas_make_label (LadleCanvas *self, const char *text, int size, int width, int n_lines)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  PangoFontDescription *font = pango_font_description_new ();
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_font_description_set_absolute_size (font, size * PANGO_SCALE);
  pango_layout_set_font_description (layout, font);
  pango_font_description_free (font);
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_width (layout, width < 0 ? -1 : width * PANGO_SCALE);
  pango_layout_set_height (layout, -n_lines);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_alignment (layout, PANGO_ALIGN_CENTER);
  return layout;
}

void
ladle_draw_caption (GtkSnapshot *snapshot, PangoLayout *layout, LadleCaptionPlace *place,
                    GdkRGBA color, GdkRGBA ground)
{
  float left = place->x;
  PangoRectangle text;

  pango_layout_get_pixel_extents (layout, NULL, &text);
  if (place->alignment == PANGO_ALIGN_CENTER)
    left -= floorf ((float) text.width / 2);
  else if (place->alignment == PANGO_ALIGN_RIGHT)
    left -= (float) text.width;
  gtk_snapshot_append_color (snapshot, &ground,
                             &GRAPHENE_RECT_INIT (left - 1, place->y, text.width + 2, text.height));
  ladle_snapshot_append_text (snapshot, layout, left - (float) text.x, place->y, &color);
  place->y += (float) text.height;
}

static LadleCaptionPlace
get_name_place (const LadleShape *shape)
{
  LadleBox card = ladle_shape_get_card (shape);
  LadleCaptionPlace place = { .x = CARD_SIZE / 2.0F,
                              .y = shape->label.top - card.top,
                              .alignment = PANGO_ALIGN_CENTER };

  if (shape->label_side == LADLE_SIDE_RIGHT)
    {
      place.x = shape->label.left - card.left;
      place.alignment = PANGO_ALIGN_LEFT;
    }
  else if (shape->label_side == LADLE_SIDE_LEFT)
    {
      place.x = shape->label.right - card.left;
      place.alignment = PANGO_ALIGN_RIGHT;
    }
  return place;
}

/* Moves @place, which is under the card, to the side of the hops that meet the step there. */
static void
give_way_to_hops (LadleCanvas *self, const LadleNode *node, LadleCaptionPlace *place)
{
  graphene_rect_t card = ladle_canvas_get_card (self, node);
  const GPtrArray *lists[] = { node->hops_in, node->hops_out };
  float left = INFINITY;
  float right = -INFINITY;

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (guint j = 0; j < lists[i]->len; j++)
      {
        const LadleRoute *route = ladle_canvas_get_route (self, lists[i]->pdata[j]);
        gboolean arrives = lists[i] == node->hops_in;
        graphene_point_t end = ladle_route_at (route, arrives ? route->length : 0);
        graphene_point_t next = ladle_route_at (route, arrives ? route->length - 2 * HOP_GAP
                                                               : 2 * HOP_GAP);

        if (end.y < card.origin.y + place->y - HOP_GAP)
          continue;
        left = MIN (left, MIN (end.x, next.x) - card.origin.x);
        right = MAX (right, MAX (end.x, next.x) - card.origin.x);
      }
  if (left > right)
    return;
  place->alignment = left + right > CARD_SIZE + 1 ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT;
  place->x = roundf (place->alignment == PANGO_ALIGN_RIGHT ? left - HOP_GAP : right + HOP_GAP);
}

static void
draw_captions (LadleCanvas *self, GtkSnapshot *snapshot, const LadleNode *node, GdkRGBA ink,
               GdkRGBA ground)
{
  const LadleShape *shape = ladle_canvas_get_shape (self, node);
  LadleCaptionPlace place = get_name_place (shape);

  ladle_draw_caption (snapshot, ladle_canvas_get_label (self, node), &place, ink, ground);
  if (shape->label_side == LADLE_SIDE_TOP)
    place.y = CARD_SIZE + CAPTION_GAP;
  if (place.alignment == PANGO_ALIGN_CENTER)
    give_way_to_hops (self, node, &place);
  ladle_canvas_draw_remarks (self, snapshot, &self->steps[node->index].marks, place, ground);
  if (strcmp (node->copies, "1") != 0)
    {
      g_autofree char *text = g_strconcat ("×", node->copies, NULL);
      g_autoptr (PangoLayout) layout = ladle_canvas_make_label (self, text, 11, LABEL_WIDTH, 1);
      LadleCaptionPlace above = { .x = CARD_SIZE / 2.0F + HOP_GAP,
                                  .y = -21,
                                  .alignment = PANGO_ALIGN_LEFT };

      ladle_draw_caption (snapshot, layout, &above, ink, ground);
    }
}

static void
draw_step (LadleCanvas *self, GtkSnapshot *snapshot, const LadleNode *node, gboolean sharp,
           GdkRGBA ink, GdkRGBA ground)
{

  const LadleStepView *view = &self->steps[node->index];
  graphene_rect_t card = ladle_canvas_get_card (self, node);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &card.origin);
  ladle_canvas_draw_halo (self, snapshot, &view->marks);
  if (view->marks.error != NULL)
    draw_card (self, snapshot, node, theme ("error_color", 1));
  else if (sharp)
    draw_card (self, snapshot, node, ladle_canvas_get_tint (self, node, 1));
  else
    gtk_snapshot_append_node (snapshot, get_card (self, node));
  if (view->selected || (self->drag == LADLE_DRAG_HOP && node == self->hovered))
    ladle_draw_box (snapshot, GRAPHENE_RECT_INIT (-3, -3, CARD_SIZE + 6, CARD_SIZE + 6), 14,
                    (GdkRGBA){ 0 }, theme ("accent_color", 1), 2);

  if (self->zoom >= LEAST_ZOOM_FOR_TEXT || sharp)
    {
      draw_captions (self, snapshot, node, ink, ground);
      ladle_canvas_draw_badges (self, snapshot, &view->marks);
    }
  if (node == self->hovered && self->drag == LADLE_DRAG_NONE)
    ladle_draw_box (snapshot,
                    GRAPHENE_RECT_INIT (CARD_SIZE - PORT_RADIUS, CARD_SIZE / 2.0 - PORT_RADIUS,
                                        2 * PORT_RADIUS, 2 * PORT_RADIUS),
                    PORT_RADIUS, theme ("view_bg_color", 1), theme ("accent_color", 1), 2);
  gtk_snapshot_restore (snapshot);
}

static void
draw_note (LadleCanvas *self, GtkSnapshot *snapshot, const LadleNoteView *view,
           graphene_rect_t bounds)
{
  GdkRGBA border = view->selected ? theme ("accent_color", 1)
                                  : blend (view->background, view->border, 0.5F);

  ladle_draw_box (snapshot, bounds, 6, view->background, border, view->selected ? 2 : 1);
  ladle_snapshot_append_text (snapshot, view->text, bounds.origin.x + 8, bounds.origin.y + 4,
                              &view->color);
}

void
ladle_canvas_draw_scene (LadleCanvas *self, GtkSnapshot *snapshot, const graphene_rect_t *area,
                         LadleLayer layer)
{
  /* A texture would blur when it is enlarged or exported. */
  gboolean sharp = self->zoom > 1 || area == &self->extent;
  GdkRGBA ink = theme ("view_fg_color", 1);
  GdkRGBA ground = theme ("view_bg_color", 0.85F);
  graphene_rect_t wider;

  for (guint i = 0; i < self->graph->notes->len; i++)
    {
      graphene_rect_t bounds = ladle_canvas_get_note_bounds (self, i);

      if (ladle_layer_has (layer, self->notes[i].selected)
          && graphene_rect_intersection (&bounds, area, NULL))
        draw_note (self, snapshot, &self->notes[i], bounds);
    }
  ladle_canvas_draw_hops (self, snapshot, area, layer);
  graphene_rect_inset_r (area, -2 * LABEL_WIDTH, -LABEL_WIDTH, &wider);
  for (guint i = 0; i < self->graph->nodes->len; i++)
    {
      graphene_point_t centre = ladle_canvas_get_centre (self, self->graph->nodes->pdata[i]);

      if (ladle_layer_has (layer, self->steps[i].selected)
          && graphene_rect_contains_point (&wider, &centre))
        draw_step (self, snapshot, self->graph->nodes->pdata[i], sharp, ink, ground);
    }
}

static void
draw_grid (LadleCanvas *self, GtkSnapshot *snapshot, const graphene_rect_t *view)
{
  GdkRGBA color = theme ("view_fg_color", 0.04F);
  int size = 4 * GRID_SIZE;

  for (int x = (int) floorf (view->origin.x / (float) size) * size;
       (float) x < view->origin.x + view->size.width; x += size)
    gtk_snapshot_append_color (
        snapshot, &color,
        &GRAPHENE_RECT_INIT (x, view->origin.y, 1 / self->zoom, view->size.height));
  for (int y = (int) floorf (view->origin.y / (float) size) * size;
       (float) y < view->origin.y + view->size.height; y += size)
    gtk_snapshot_append_color (
        snapshot, &color,
        &GRAPHENE_RECT_INIT (view->origin.x, y, view->size.width, 1 / self->zoom));
}

static void
draw_drag (LadleCanvas *self, GtkSnapshot *snapshot, const graphene_rect_t *view)
{
  GdkRGBA accent = theme ("accent_color", 0.6F);
  graphene_rect_t band;

  graphene_rect_init (&band, self->drag_start.x, self->drag_start.y,
                      self->drag_end.x - self->drag_start.x, self->drag_end.y - self->drag_start.y);
  if (self->drag == LADLE_DRAG_BAND)
    ladle_draw_box (snapshot, band, 0, theme ("accent_color", 0.12F), accent, 1 / self->zoom);
  if (self->drag == LADLE_DRAG_MOVE && !isnan (self->guide.x))
    gtk_snapshot_append_color (
        snapshot, &accent,
        &GRAPHENE_RECT_INIT (self->guide.x, view->origin.y, 1 / self->zoom, view->size.height));
  if (self->drag == LADLE_DRAG_MOVE && !isnan (self->guide.y))
    gtk_snapshot_append_color (
        snapshot, &accent,
        &GRAPHENE_RECT_INIT (view->origin.x, self->guide.y, view->size.width, 1 / self->zoom));
}

static void
draw_hint (LadleCanvas *self, GtkSnapshot *snapshot)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  g_autoptr (PangoLayout) layout = ladle_canvas_make_label (
      self, _ ("Drag a step here from the sidebar, or type its name"), 15, width, 2);
  GdkRGBA color = theme ("view_fg_color", 0.45F);

  ladle_snapshot_append_text (snapshot, layout, 0, gtk_widget_get_height (GTK_WIDGET (self)) * 0.45,
                              &color);
}

static void
draw_layer (LadleCanvas *self, GtkSnapshot *snapshot, LadleLayer layer)
{
  graphene_rect_t view = ladle_canvas_get_view (self);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (roundf (-view.origin.x * self->zoom),
                                                          roundf (-view.origin.y * self->zoom)));
  gtk_snapshot_scale (snapshot, self->zoom, self->zoom);
  if (layer != LADLE_LAYER_MOVING && self->zoom >= LEAST_ZOOM_FOR_TEXT
      && g_settings_get_boolean (ladle_get_preferences (), "show-grid"))
    draw_grid (self, snapshot, &view);
  if (layer != LADLE_LAYER_STILL && self->has_dragged)
    draw_drag (self, snapshot, &view);
  ladle_canvas_draw_scene (self, snapshot, &view, layer);
  gtk_snapshot_restore (snapshot);
}

static GskRenderNode *
make_still_layer (LadleCanvas *self)
{
  GtkSnapshot *snapshot = start_texture (self);

  draw_layer (self, snapshot, LADLE_LAYER_STILL);
  ladle_canvas_draw_minimap (self, snapshot);
  return finish_texture (self, snapshot, gtk_widget_get_width (GTK_WIDGET (self)),
                         gtk_widget_get_height (GTK_WIDGET (self)));
}

void
ladle_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  LadleCanvas *self = LADLE_CANVAS (widget);

  if (self->drag != LADLE_DRAG_MOVE || !self->has_dragged)
    g_clear_pointer (&self->still, gsk_render_node_unref);
  else if (self->still == NULL)
    self->still = make_still_layer (self);
  if (self->still != NULL)
    gtk_snapshot_append_node (snapshot, self->still);
  draw_layer (self, snapshot, self->still != NULL ? LADLE_LAYER_MOVING : LADLE_LAYER_ALL);
  if (self->extent.size.width == 0)
    draw_hint (self, snapshot);
  if (self->still == NULL)
    ladle_canvas_draw_minimap (self, snapshot);
}

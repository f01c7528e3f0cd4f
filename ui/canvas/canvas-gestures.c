/* The pointer: selecting, moving, drawing hops, panning, zooming and dropping. */

#include <math.h>

#include "ui/canvas/canvas-private.h"
#include "ui/widgets/clicks.h"

#define DRAG_THRESHOLD 4
#define GUIDE_REACH 6
#define MARK_REACH 12
#define SCROLL_STEP 48
#define ZOOM_STEP 1.12

static gboolean *
get_selected_flag (LadleCanvas *self, LadleHit hit)
{
  if (hit.node != NULL)
    return &self->steps[hit.node->index].selected;
  if (hit.note >= 0)
    return &self->notes[hit.note].selected;
  return NULL;
}

static void
select_hit (LadleCanvas *self, LadleHit hit, gboolean toggles)
{
  gboolean *selected = get_selected_flag (self, hit);

  if (!toggles && (selected == NULL || !*selected))
    ladle_canvas_clear_selection (self);
  if (selected != NULL)
    *selected = !toggles || !*selected;
  self->selected_hop = hit.hop;
  if (hit.node != NULL)
    self->current = *selected ? hit.node : NULL;
  ladle_canvas_publish_selection (self);
}

/* A popover's events pass through its parent too. */
static gboolean
is_own_event (LadleCanvas *self, gpointer controller)
{
  GdkEvent *event = gtk_event_controller_get_current_event (controller);

  return event == NULL
         || gdk_event_get_surface (event)
                == gtk_native_get_surface (gtk_widget_get_native (GTK_WIDGET (self)));
}

static void
on_drag_begin (LadleCanvas *self, double x, double y, GtkGesture *gesture)
{
  GdkModifierType state = gtk_event_controller_get_current_event_state (
      GTK_EVENT_CONTROLLER (gesture));
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  graphene_rect_t minimap = ladle_canvas_get_minimap (self);
  LadleHit hit = ladle_canvas_hit (self, ladle_canvas_to_file (self, x, y));

  if (!is_own_event (self, gesture) || button == GDK_BUTTON_SECONDARY)
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->drag_start = self->drag_end = ladle_canvas_to_file (self, x, y);
  self->has_dragged = FALSE;
  self->dragged = hit.node;

  if (graphene_rect_contains_point (&minimap, &GRAPHENE_POINT_INIT (x, y)))
    {
      self->held_minimap = minimap;
      self->drag = LADLE_DRAG_MINIMAP;
      ladle_canvas_follow_minimap (self, x, y);
    }
  else if (hit.node != NULL
           && (hit.on_port || (state & GDK_SHIFT_MASK) || button == GDK_BUTTON_MIDDLE))
    self->drag = LADLE_DRAG_HOP;
  else if (button == GDK_BUTTON_MIDDLE || (state & GDK_ALT_MASK))
    self->drag = LADLE_DRAG_PAN;
  else
    {
      select_hit (self, hit, (state & GDK_CONTROL_MASK) != 0);
      self->drag = get_selected_flag (self, hit) != NULL ? LADLE_DRAG_MOVE : LADLE_DRAG_BAND;
    }
}

/* Lines the dragged step up with another in view where it comes close, and else with the grid. */
static void
shift_selection (LadleCanvas *self)
{
  const LadleNode *node = self->dragged;
  graphene_rect_t view = ladle_canvas_get_view (self);
  graphene_point_t start = node != NULL
                               ? GRAPHENE_POINT_INIT (node->x + ICON_CENTRE, node->y + ICON_CENTRE)
                               : GRAPHENE_POINT_INIT (0, 0);
  graphene_point_t wanted = GRAPHENE_POINT_INIT (start.x + self->drag_end.x - self->drag_start.x,
                                                 start.y + self->drag_end.y - self->drag_start.y);
  graphene_point_t place = ladle_canvas_snap (wanted);
  guint n_selected = 0;

  self->guide = GRAPHENE_POINT_INIT (NAN, NAN);
  for (guint i = 0; node != NULL && i < self->graph->nodes->len; i++)
    {
      graphene_point_t other = ladle_canvas_get_centre (self, self->graph->nodes->pdata[i]);

      n_selected += self->steps[i].selected;
      if (self->steps[i].selected || !graphene_rect_contains_point (&view, &other))
        continue;
      if (fabsf (other.x - wanted.x) < GUIDE_REACH)
        place.x = self->guide.x = other.x;
      if (fabsf (other.y - wanted.y) < GUIDE_REACH)
        place.y = self->guide.y = other.y;
    }
  self->shift = GRAPHENE_POINT_INIT (place.x - start.x, place.y - start.y);
  /* Only one step, and one without hops, can be dropped into a hop. */
  self->drop_hop = NULL;
  if (n_selected == 1 && node->hops_in->len + node->hops_out->len == 0)
    self->drop_hop = ladle_canvas_find_hop (self, place, CARD_SIZE / 2.0F);
}

static void
on_drag_update (LadleCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;
  double y;

  if (self->drag == LADLE_DRAG_NONE || (!self->has_dragged && hypot (dx, dy) < DRAG_THRESHOLD))
    return;
  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  self->has_dragged = TRUE;
  self->drag_end = ladle_canvas_to_file (self, x + dx, y + dy);
  if (self->drag == LADLE_DRAG_MOVE)
    shift_selection (self);
  else if (self->drag == LADLE_DRAG_HOP)
    self->hovered = ladle_canvas_hit (self, self->drag_end).node;
  else if (self->drag == LADLE_DRAG_MINIMAP)
    ladle_canvas_follow_minimap (self, x + dx, y + dy);
  else if (self->drag == LADLE_DRAG_PAN)
    ladle_canvas_set_view (self,
                           GRAPHENE_POINT_INIT (self->drag_start.x - (x + dx) / self->zoom,
                                                self->drag_start.y - (y + dy) / self->zoom),
                           self->zoom);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
select_band (LadleCanvas *self)
{
  graphene_rect_t band;

  graphene_rect_init (&band, self->drag_start.x, self->drag_start.y,
                      self->drag_end.x - self->drag_start.x, self->drag_end.y - self->drag_start.y);
  self->selected_hop = NULL;
  for (guint i = 0; i < self->graph->nodes->len; i++)
    {
      graphene_rect_t card = ladle_canvas_get_card (self, self->graph->nodes->pdata[i]);

      if (graphene_rect_intersection (&card, &band, NULL))
        ladle_canvas_add_to_selection (self, self->graph->nodes->pdata[i]);
    }
  for (guint i = 0; i < self->graph->notes->len; i++)
    self->notes[i].selected |= graphene_rect_contains_rect (&band, &self->notes[i].bounds);
  ladle_canvas_publish_selection (self);
}

static void
on_drag_end (LadleCanvas *self)
{
  LadleDrag drag = self->has_dragged ? self->drag : LADLE_DRAG_NONE;
  const LadleHop *drop_hop = g_steal_pointer (&self->drop_hop);
  graphene_point_t shift = self->shift;

  self->drag = LADLE_DRAG_NONE;
  self->shift = GRAPHENE_POINT_INIT (0, 0);
  if (drag == LADLE_DRAG_BAND)
    select_band (self);
  else if (drag == LADLE_DRAG_MOVE)
    ladle_canvas_move_selection (self, shift, drop_hop);
  else if (drag == LADLE_DRAG_HOP && self->hovered == NULL)
    ladle_canvas_search_steps (self, "", self->drag_end, self->dragged);
  else if (drag == LADLE_DRAG_HOP && self->hovered != self->dragged)
    ladle_canvas_connect (self, ladle_document_ref (self->graph->document), self->dragged->name,
                          self->hovered->name);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  ladle_canvas_queue_proxies (self);
}

static void
on_pressed (LadleCanvas *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  LadleHit hit = ladle_canvas_hit (self, ladle_canvas_to_file (self, x, y));

  if (!is_own_event (self, gesture)
      || gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture))
             != GDK_BUTTON_SECONDARY)
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  select_hit (self, hit, FALSE);
  self->pointer = GRAPHENE_POINT_INIT (x, y);
  ladle_canvas_show_menu (self, self->pointer);
}

static void
on_released (LadleCanvas *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  if (self->has_dragged || !is_own_event (self, gesture)
      || gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) != GDK_BUTTON_PRIMARY)
    return;
  if (self->selected_hop != NULL && ladle_graph_is_job (self->graph))
    {
      const LadleRoute *route = ladle_canvas_get_route (self, self->selected_hop);
      graphene_point_t mark = ladle_route_at (route, route->badge);
      graphene_point_t pointer = ladle_canvas_to_file (self, x, y);

      if (graphene_point_distance (&mark, &pointer, NULL, NULL) < MARK_REACH)
        ladle_canvas_cycle_condition (self);
    }
  else if (ladle_click_is_double (gesture))
    {
      LadleHit hit = ladle_canvas_hit (self, ladle_canvas_to_file (self, x, y));

      /* A press on the port has selected nothing, since it may start a hop. */
      if (hit.on_port)
        select_hit (self, hit, FALSE);
      gtk_widget_activate_action (GTK_WIDGET (self), "canvas.edit", NULL);
    }
}

static void
on_motion (LadleCanvas *self, double x, double y, GtkEventController *controller)
{
  LadleHit hit;

  if (!is_own_event (self, controller))
    return;
  self->pointer = GRAPHENE_POINT_INIT (x, y);
  self->has_pointer = TRUE;
  if (self->drag != LADLE_DRAG_NONE)
    return;
  hit = ladle_canvas_hit (self, ladle_canvas_to_file (self, x, y));
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), hit.on_port ? "crosshair" : NULL);
  if (hit.node != self->hovered)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->hovered = hit.node;
}

static void
on_leave (LadleCanvas *self)
{
  self->has_pointer = FALSE;
}

static gboolean
on_scroll (LadleCanvas *self, double dx, double dy, GtkEventController *controller)
{
  GdkModifierType state = gtk_event_controller_get_current_event_state (controller);
  GdkScrollUnit unit = gtk_event_controller_scroll_get_unit (
      GTK_EVENT_CONTROLLER_SCROLL (controller));
  /* A wheel counts in notches, and a touchpad in pixels. */
  double step = unit == GDK_SCROLL_UNIT_WHEEL ? SCROLL_STEP : 1;

  if (!is_own_event (self, controller))
    return FALSE;
  if (state & GDK_CONTROL_MASK)
    ladle_canvas_zoom (self, (float) (self->zoom * pow (ZOOM_STEP, -dy * step / SCROLL_STEP)),
                       self->pointer);
  else if (state & GDK_SHIFT_MASK)
    ladle_canvas_set_view (self, ladle_canvas_to_file (self, dy * step, dx * step), self->zoom);
  else
    ladle_canvas_set_view (self, ladle_canvas_to_file (self, dx * step, dy * step), self->zoom);
  return TRUE;
}

static GdkDragAction
on_drop_motion (LadleCanvas *self, double x, double y)
{
  self->drop_hop = ladle_canvas_find_hop (self, ladle_canvas_to_file (self, x, y),
                                          CARD_SIZE / 2.0F);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  return GDK_ACTION_COPY;
}

static void
on_drop_leave (LadleCanvas *self)
{
  self->drop_hop = NULL;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
on_drop (LadleCanvas *self, const GValue *value, double x, double y)
{
  const LadleDescriptor *descriptor = ladle_descriptor_find (
      ladle_document_get_kind (self->graph->document), g_value_get_string (value));
  graphene_point_t centre = ladle_canvas_to_file (self, x, y);
  const LadleNode *after = ladle_canvas_avoid_step (self, &centre);

  if (descriptor != NULL)
    ladle_canvas_add_step_at (self, descriptor, centre, after);
  return descriptor != NULL;
}

/* Files offer text too, and those are for the window to open. */
static gboolean
on_drop_accept (LadleCanvas *self, GdkDrop *drop)
{
  return gdk_drop_get_drag (drop) != NULL
         && gdk_content_formats_contain_gtype (gdk_drop_get_formats (drop), G_TYPE_STRING);
}

void
ladle_canvas_init_gestures (LadleCanvas *self)
{
  gpointer drag = g_object_new (GTK_TYPE_GESTURE_DRAG, "button", 0, NULL);
  gpointer click = ladle_click_new ();
  gpointer motion = gtk_event_controller_motion_new ();
  gpointer scroll = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  gpointer drop = gtk_drop_target_new (G_TYPE_STRING, GDK_ACTION_COPY);
  gpointer controllers[] = { drag, click, motion, scroll, drop };

  ladle_connect (drag, "drag-begin", on_drag_begin, self);
  ladle_connect (drag, "drag-update", on_drag_update, self);
  ladle_connect (drag, "drag-end", on_drag_end, self);
  ladle_connect (click, "pressed", on_pressed, self);
  ladle_connect (click, "released", on_released, self);
  ladle_connect (motion, "motion", on_motion, self);
  ladle_connect (motion, "leave", on_leave, self);
  ladle_connect (scroll, "scroll", on_scroll, self);
  ladle_connect (drop, "accept", on_drop_accept, self);
  ladle_connect (drop, "motion", on_drop_motion, self);
  ladle_connect (drop, "leave", on_drop_leave, self);
  ladle_connect (drop, "drop", on_drop, self);
  for (guint i = 0; i < G_N_ELEMENTS (controllers); i++)
    gtk_widget_add_controller (GTK_WIDGET (self), controllers[i]);
}

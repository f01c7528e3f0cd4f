/* The canvas as a widget: what it knows of the editor, and its view. */

#include "ui/canvas/canvas-files.h"
#include "ui/canvas/canvas-private.h"
#include "ui/model/preferences.h"
#include "ui/widgets/step-icon.h"

#define LEAST_ZOOM 0.05F
#define MOST_ZOOM 4.0F
#define MARGIN 24

G_DEFINE_FINAL_TYPE (LadleCanvas, ladle_canvas, GTK_TYPE_WIDGET)

enum
{
  PROP_0,
  PROP_MUTES_EFFECTS,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

graphene_point_t
ladle_canvas_to_file (const LadleCanvas *self, double x, double y)
{
  return GRAPHENE_POINT_INIT (self->origin.x + x / self->zoom, self->origin.y + y / self->zoom);
}

graphene_point_t
ladle_canvas_to_widget (const LadleCanvas *self, graphene_point_t point)
{
  return GRAPHENE_POINT_INIT ((point.x - self->origin.x) * self->zoom,
                              (point.y - self->origin.y) * self->zoom);
}

graphene_rect_t
ladle_canvas_get_view (const LadleCanvas *self)
{
  return GRAPHENE_RECT_INIT (self->origin.x, self->origin.y,
                             gtk_widget_get_width (GTK_WIDGET (self)) / (double) self->zoom,
                             gtk_widget_get_height (GTK_WIDGET (self)) / (double) self->zoom);
}

void
ladle_canvas_set_view (LadleCanvas *self, graphene_point_t origin, float zoom)
{
  self->origin = origin;
  self->zoom = zoom;
  g_clear_pointer (&self->still, gsk_render_node_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  ladle_canvas_queue_proxies (self);
}

void
ladle_canvas_zoom (LadleCanvas *self, float zoom, graphene_point_t around)
{
  graphene_point_t fixed = ladle_canvas_to_file (self, around.x, around.y);

  zoom = CLAMP (zoom, LEAST_ZOOM, MOST_ZOOM);
  ladle_canvas_set_view (
      self, GRAPHENE_POINT_INIT (fixed.x - around.x / zoom, fixed.y - around.y / zoom), zoom);
}

void
ladle_canvas_fit (LadleCanvas *self)
{
  float width = (float) gtk_widget_get_width (GTK_WIDGET (self));
  float height = (float) gtk_widget_get_height (GTK_WIDGET (self));
  float zoom = MIN (width / (self->extent.size.width + 2 * MARGIN),
                    height / (self->extent.size.height + 2 * MARGIN));
  graphene_point_t centre;

  zoom = CLAMP (zoom, LEAST_ZOOM, 1);
  graphene_rect_get_center (&self->extent, &centre);
  ladle_canvas_set_view (self,
                         GRAPHENE_POINT_INIT ((int) (centre.x - width / zoom / 2),
                                              (int) (centre.y - height / zoom / 2)),
                         zoom);
}

void
ladle_canvas_bring_into_view (LadleCanvas *self, graphene_rect_t bounds)
{
  graphene_rect_t view = ladle_canvas_get_view (self);

  graphene_rect_inset (&bounds, -2 * MARGIN, -2 * MARGIN);
  view.origin.x = MIN (MAX (view.origin.x, bounds.origin.x + bounds.size.width - view.size.width),
                       bounds.origin.x);
  view.origin.y = MIN (MAX (view.origin.y, bounds.origin.y + bounds.size.height - view.size.height),
                       bounds.origin.y);
  ladle_canvas_set_view (self, view.origin, self->zoom);
}

const LadleHop *
ladle_canvas_find_hop_between (const LadleCanvas *self, const char *from, const char *to)
{
  const LadleNode *node = ladle_graph_find_node (self->graph, from);

  if (node == NULL)
    return NULL;
  return ladle_node_find_hop_to (node, ladle_graph_find_node (self->graph, to));
}

static void
follow_stop (LadleCanvas *self)
{
  const LadleStop *stop = ladle_run_session_get_stop (self->run, NULL);
  const LadleNode *node;

  if (stop == NULL || !ladle_run_session_is_paused (self->run))
    return;
  node = ladle_graph_find_node (self->graph, stop->place.step);
  if (node != NULL)
    ladle_canvas_bring_into_view (self, ladle_canvas_get_card (self, node));
}

static void
free_views (LadleGraph *graph, LadleStepView *steps, LadleNoteView *notes)
{
  for (guint i = 0; i < graph->nodes->len; i++)
    ladle_label_view_clear (&steps[i].label);
  for (guint i = 0; i < graph->notes->len; i++)
    g_clear_object (&notes[i].text);
  g_free (steps);
  g_free (notes);
  ladle_graph_unref (graph);
}

static void
add_to_extent (LadleCanvas *self, graphene_rect_t bounds)
{
  graphene_rect_union (self->extent.size.width > 0 ? &self->extent : &bounds, &bounds,
                       &self->extent);
}

/* Interned. */
static const char *
get_font_family (LadleCanvas *self)
{
  PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));

  return g_intern_string (
      pango_font_description_get_family (pango_context_get_font_description (context)));
}

static void
lay_out (LadleCanvas *self)
{
  self->font_family = get_font_family (self);
  ladle_canvas_update_layout (self);
  g_clear_pointer (&self->minimap, gsk_render_node_unref);
  self->extent = GRAPHENE_RECT_INIT (0, 0, 0, 0);
  for (guint i = 0; i < self->graph->nodes->len; i++)
    {
      const LadleNode *node = self->graph->nodes->pdata[i];
      graphene_point_t centre = ladle_canvas_get_centre (self, node);

      /* The first leaves room for what a run writes around the card. */
      add_to_extent (self, GRAPHENE_RECT_INIT (centre.x - LABEL_WIDTH / 2.0, centre.y - CARD_SIZE,
                                               LABEL_WIDTH, 2.5 * CARD_SIZE));
      add_to_extent (self, ladle_canvas_get_step_bounds (self, node));
    }
  for (guint i = 0; i < self->graph->hops->len; i++)
    add_to_extent (self, ladle_box_to_rect (
                             ladle_canvas_get_route (self, self->graph->hops->pdata[i])->bounds));
  self->steps_extent = self->extent;
  for (guint i = 0; i < self->graph->notes->len; i++)
    add_to_extent (self, self->notes[i].bounds);
}

/* What has become of @node of the graph before, or NULL. A renamed step keeps its index. */
static const LadleNode *
find_heir (const LadleCanvas *self, const LadleGraph *old, const LadleNode *node)
{
  const LadleNode *heir = ladle_graph_find_node (self->graph, node->name);

  if (heir != NULL || old->nodes->len != self->graph->nodes->len)
    return heir;
  heir = self->graph->nodes->pdata[node->index];
  return ladle_graph_find_node (old, heir->name) == NULL ? heir : NULL;
}

/* Carries the selection and the labels over from the graph before. */
static void
inherit (LadleCanvas *self, const LadleGraph *old, LadleStepView *steps, const LadleNoteView *notes)
{
  const LadleHop *hop = self->selected_hop;

  for (guint i = 0; i < old->nodes->len; i++)
    {
      const LadleNode *node = old->nodes->pdata[i];
      const LadleNode *heir = find_heir (self, old, node);
      LadleStepView *view = heir != NULL ? &self->steps[heir->index] : NULL;

      if (view == NULL)
        continue;
      view->selected |= steps[i].selected;
      if (view->label.words == NULL && strcmp (heir->name, node->name) == 0)
        {
          view->label = steps[i].label;
          steps[i].label = (LadleLabelView){ 0 };
        }
    }
  for (guint i = 0; old->notes->len == self->graph->notes->len && i < old->notes->len; i++)
    self->notes[i].selected = notes[i].selected;
  if (hop != NULL)
    {
      const LadleNode *from = find_heir (self, old, hop->from);

      self->selected_hop = from != NULL
                               ? ladle_node_find_hop_to (from, find_heir (self, old, hop->to))
                               : NULL;
    }
  if (self->current != NULL)
    self->current = find_heir (self, old, self->current);
}

static void
on_graph_changed (LadleCanvas *self)
{
  LadleGraph *old = self->graph;
  LadleStepView *steps = self->steps;
  LadleNoteView *notes = self->notes;

  self->graph = ladle_graph_ref (ladle_editor_get_graph (self->editor));
  self->steps = g_new0 (LadleStepView, self->graph->nodes->len + 1);
  self->notes = g_new0 (LadleNoteView, self->graph->notes->len + 1);
  self->hovered = self->dragged = NULL;
  self->drop_hop = NULL;
  self->drag = LADLE_DRAG_NONE;
  self->shift = GRAPHENE_POINT_INIT (0, 0);

  for (guint i = 0; i < self->graph->notes->len; i++)
    ladle_note_view_init (&self->notes[i], GTK_WIDGET (self), self->graph->notes->pdata[i]);
  if (old != NULL)
    {
      inherit (self, old, steps, notes);
      free_views (old, steps, notes);
    }
  lay_out (self);
  g_hash_table_remove_all (self->hop_marks);
  ladle_canvas_update_marks (self);
  if (old != NULL)
    ladle_canvas_publish_selection (self);
}

static void
on_marks_changed (LadleCanvas *self)
{
  ladle_canvas_update_marks (self);
  ladle_canvas_queue_proxies (self);
}

static guint
hash_states (const LadleCanvas *self)
{
  guint hash = 0;

  for (guint i = 0; i < self->graph->nodes->len; i++)
    hash = 31 * hash + self->steps[i].marks.has_run + self->steps[i].marks.state;
  return hash;
}

/* The counters change ten times a second, and the proxies do not tell them. */
static void
on_record_changed (LadleCanvas *self)
{
  guint old_states = hash_states (self);

  ladle_canvas_update_marks (self);
  if (hash_states (self) != old_states)
    ladle_canvas_queue_proxies (self);
}

static void
on_theme_changed (LadleCanvas *self)
{
  g_clear_pointer (&self->minimap, gsk_render_node_unref);
  g_hash_table_remove_all (self->icons);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_font_changed (LadleCanvas *self)
{
  for (guint i = 0; i < self->graph->nodes->len; i++)
    ladle_label_view_clear (&self->steps[i].label);
  lay_out (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* The names are measured again once the style has brought a new font. */
static void
ladle_canvas_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  LadleCanvas *self = LADLE_CANVAS (widget);

  GTK_WIDGET_CLASS (ladle_canvas_parent_class)->css_changed (widget, change);
  if (self->layout != NULL && get_font_family (self) != self->font_family)
    on_font_changed (self);
}

/* Brings back the steps that a dialog has pushed out at the left, if all of them fit. */
static void
take_room_back (LadleCanvas *self)
{
  graphene_rect_t view = ladle_canvas_get_view (self);
  graphene_rect_t steps = self->steps_extent;

  if (steps.size.width > 0 && steps.size.width <= view.size.width && steps.origin.x < view.origin.x)
    ladle_canvas_set_view (self, GRAPHENE_POINT_INIT (steps.origin.x, view.origin.y), self->zoom);
}

static void
ladle_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LadleCanvas *self = LADLE_CANVAS (widget);
  graphene_rect_t view = ladle_canvas_get_view (self);

  if (!self->has_been_shown && self->extent.size.width > 0
      && !graphene_rect_contains_rect (&view, &self->extent))
    ladle_canvas_show_beginning (self);
  /* A step's dialog takes its room from the canvas, and must not hide the step. */
  if (width < self->last_width && self->current != NULL)
    ladle_canvas_bring_into_view (self, ladle_canvas_get_card (self, self->current));
  if (self->has_been_shown && width > self->last_width)
    take_room_back (self);
  /* Other steps are in view now. */
  if (width != self->last_width || height != self->last_height)
    ladle_canvas_queue_proxies (self);
  self->last_width = width;
  self->last_height = height;
  self->has_been_shown = TRUE;
  ladle_canvas_allocate_proxies (self);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_POPOVER (child))
      gtk_popover_present (GTK_POPOVER (child));
}

/* A name that is cut short is whole in its tooltip. */
static LadleHit
find_subject (LadleCanvas *self, int x, int y)
{
  graphene_point_t point = ladle_canvas_to_file (self, x, y);
  LadleHit hit = ladle_canvas_hit (self, point);

  if (hit.node == NULL && hit.hop == NULL)
    hit.node = ladle_canvas_find_label (self, point);
  return hit;
}

static gboolean
ladle_canvas_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard,
                            GtkTooltip *tooltip)
{
  LadleCanvas *self = LADLE_CANVAS (widget);
  LadleHit hit = by_keyboard ? (LadleHit){ .node = self->current } : find_subject (self, x, y);
  g_autofree char *marks = ladle_canvas_describe_marks (self, hit.node, hit.hop);
  g_autofree char *hop = hit.hop != NULL ? ladle_canvas_describe_hop (hit.hop) : NULL;
  g_autofree char *text = NULL;

  if (hit.node != NULL && g_str_equal (hit.node->name, ladle_node_get_kind_name (hit.node)))
    text = g_strjoin ("\n", hit.node->name, marks, NULL);
  else if (hit.node != NULL)
    text = g_strjoin ("\n", hit.node->name, ladle_node_get_kind_name (hit.node), marks, NULL);
  else if (hop != NULL)
    text = g_strjoin ("\n", hop, marks, NULL);
  gtk_tooltip_set_text (tooltip, text);
  return text != NULL && self->drag == LADLE_DRAG_NONE;
}

static void
ladle_canvas_dispose (GObject *object)
{
  LadleCanvas *self = LADLE_CANVAS (object);

  g_clear_handle_id (&self->proxy_source, g_source_remove);
  g_ptr_array_set_size (self->proxies, 0);
  ladle_widget_remove_children (GTK_WIDGET (self));
  G_OBJECT_CLASS (ladle_canvas_parent_class)->dispose (object);
}

static void
ladle_canvas_finalize (GObject *object)
{
  LadleCanvas *self = LADLE_CANVAS (object);

  ladle_layout_free (self->layout);
  free_views (self->graph, self->steps, self->notes);
  g_clear_pointer (&self->minimap, gsk_render_node_unref);
  g_clear_pointer (&self->still, gsk_render_node_unref);
  g_hash_table_unref (self->icons);
  g_hash_table_unref (self->hop_marks);
  g_ptr_array_unref (self->proxies);
  g_object_unref (self->run);
  g_object_unref (self->editor);
  G_OBJECT_CLASS (ladle_canvas_parent_class)->finalize (object);
}

static void
ladle_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_MUTES_EFFECTS)
    g_value_set_boolean (value, LADLE_CANVAS (object)->mutes_effects);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
ladle_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  LadleCanvas *self = LADLE_CANVAS (object);

  if (id == PROP_MUTES_EFFECTS)
    ladle_publish_flag (self, pspec, &self->mutes_effects, g_value_get_boolean (value));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
ladle_canvas_class_init (LadleCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = ladle_canvas_dispose;
  object_class->finalize = ladle_canvas_finalize;
  object_class->get_property = ladle_canvas_get_property;
  object_class->set_property = ladle_canvas_set_property;
  properties[PROP_MUTES_EFFECTS] = g_param_spec_boolean ("mutes-effects", NULL, NULL, FALSE,
                                                         LADLE_PARAM_SETTING);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  widget_class->snapshot = ladle_canvas_snapshot;
  widget_class->css_changed = ladle_canvas_css_changed;
  widget_class->size_allocate = ladle_canvas_size_allocate;
  widget_class->query_tooltip = ladle_canvas_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "canvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST_BOX);
  ladle_canvas_class_install_actions (widget_class);
  ladle_canvas_class_install_arranging (widget_class);
  ladle_canvas_class_install_tables (widget_class);
}

static void
ladle_canvas_init (LadleCanvas *self)
{
  self->zoom = 1;
  self->hop_marks = g_hash_table_new (NULL, NULL);
  self->icons = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) gsk_render_node_unref);
  self->proxies = g_ptr_array_new ();
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN,
                "hexpand", TRUE, "vexpand", TRUE, "width-request", 200, "height-request", 120,
                NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
  ladle_widget_set_label (self, _ ("Canvas"));
  ladle_canvas_init_gestures (self);
  ladle_canvas_init_keys (self);
  ladle_canvas_accept_tables (self);
  ladle_canvas_accept_files (self);
  ladle_connect (ladle_get_preferences (), "changed", gtk_widget_queue_draw, self);
  ladle_connect (adw_style_manager_get_default (), "notify::dark", on_theme_changed, self);
  ladle_connect (self, "notify::scale-factor", on_theme_changed, self);
}

GtkWidget *
ladle_canvas_new (LadleRunSession *run)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (run), NULL);

  LadleCanvas *self = g_object_new (LADLE_TYPE_CANVAS, NULL);

  self->editor = g_object_ref (ladle_run_session_get_editor (run));
  self->run = g_object_ref (run);
  ladle_watch (self->editor, on_graph_changed, self, "graph");
  ladle_watch (self->editor, ladle_canvas_follow_selection, self, "selection");
  ladle_watch (self->editor, ladle_canvas_update_marks, self, "problems");
  ladle_watch (self->editor, on_marks_changed, self, "lineage");
  ladle_watch (run, on_record_changed, self, "record");
  ladle_watch (run, on_marks_changed, self, "stop", "job-pause", "paused", "breakpoints");
  ladle_watch (run, follow_stop, self, "stop");
  ladle_watch (self, on_marks_changed, self, "mutes-effects");
  on_graph_changed (self);
  ladle_canvas_follow_selection (self);
  ladle_canvas_queue_proxies (self);
  return GTK_WIDGET (self);
}

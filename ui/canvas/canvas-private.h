/* Coordinates are the file's unless they are said to be the widget's. */

#pragma once

#include "model/edit.h"
#include "model/lineage.h"
#include "ui/canvas/canvas.h"
#include "ui/canvas/labels.h"
#include "ui/canvas/routes.h"

/* Kettle places the corner of a 32-pixel icon, and the card is centred on that icon. */
#define ICON_CENTRE 16
#define LABEL_WIDTH 104
#define PORT_RADIUS 6
#define GRID_SIZE 16
#define LEAST_ZOOM_FOR_TEXT 0.35

typedef enum
{
  LADLE_DRAG_NONE,
  LADLE_DRAG_MOVE,
  LADLE_DRAG_BAND,
  LADLE_DRAG_HOP,
  LADLE_DRAG_PAN,
  LADLE_DRAG_MINIMAP,
} LadleDrag;

/* During a drag, what stays in place is drawn once. */
typedef enum
{
  LADLE_LAYER_ALL,
  LADLE_LAYER_STILL,
  LADLE_LAYER_MOVING,
} LadleLayer;

static inline gboolean
ladle_layer_has (LadleLayer layer, gboolean moves)
{
  return layer == LADLE_LAYER_ALL || (layer == LADLE_LAYER_MOVING) == moves;
}

typedef struct
{
  gboolean has_breakpoint;
  gboolean has_row; /* the debugger has stopped here */
} LadleDebugMarks;

typedef struct
{
  const LadleProblem *problem; /* its worst */
  gboolean has_run;
  LadleStepState state;
  gint64 n_rows;
  gint64 microseconds;
  const char *error;
  gboolean is_bottleneck;
  gboolean is_muted;
  const LadleLineage *lineage; /* NULL unless a field is traced */
  LadleDebugMarks debug;
} LadleStepMarks;

typedef struct
{
  gboolean has_run;
  gint64 n_sent;
  gint64 n_waiting; /* only in a pause */
  gboolean is_flowing;
  LadleDebugMarks debug;
} LadleHopMarks;

typedef struct
{
  GArray *words; /* of LadleWord */
  int line_height;
  PangoLayout *layout;    /* made when it is first drawn */
  LadleWrapping wrapping; /* of that */
} LadleLabelView;

/* How a step looks at the moment. */
typedef struct
{
  gboolean selected;
  LadleLabelView label;
  LadleStepMarks marks;
} LadleStepView;

typedef struct
{
  gboolean selected;
  PangoLayout *text;
  graphene_rect_t bounds;
  GdkRGBA color;
  GdkRGBA background;
  GdkRGBA border;
} LadleNoteView;

typedef struct
{
  const LadleNode *node;
  gboolean on_port;
  const LadleHop *hop;
  int note; /* or -1 */
} LadleHit;

typedef struct _LadleLayout LadleLayout;

/* Where the lines under a step's name go, from the corner of its card. */
typedef struct
{
  float x;
  float y;
  PangoAlignment alignment; /* whether they start, are centred or end at x */
} LadleCaptionPlace;

struct _LadleCanvas
{
  GtkWidget parent_instance;

  LadleEditor *editor;
  LadleRunSession *run;
  gboolean mutes_effects;

  LadleGraph *graph; /* the one that the views and pointers here belong to */
  LadleStepView *steps;
  LadleNoteView *notes;
  GHashTable *hop_marks; /* from each LadleHop that has any */
  const LadleHop *selected_hop;
  const LadleNode *current; /* selected last; the keys start from it */
  const LadleNode *hovered;
  LadleLayout *layout;
  const char *font_family; /* that it was made for; interned */
  graphene_rect_t extent;
  graphene_rect_t steps_extent; /* without the notes */

  graphene_point_t origin; /* at the widget's top left corner */
  float zoom;
  gboolean has_been_shown;
  int last_width;
  int last_height;
  graphene_point_t pointer; /* the widget's */
  gboolean has_pointer;

  LadleDrag drag;
  gboolean has_dragged;
  graphene_point_t drag_start;
  graphene_point_t drag_end;
  graphene_point_t shift; /* of the selection, while it is dragged */
  graphene_point_t guide; /* each is NAN unless the dragged step lines up there */
  const LadleNode *dragged;
  const LadleHop *drop_hop;
  graphene_rect_t held_minimap; /* where it was when its drag began */

  gboolean is_asking; /* about a new hop, which has these ends */
  graphene_point_t asked_from;
  graphene_point_t asked_to;

  GHashTable *icons;
  GskRenderNode *minimap; /* its steps, until the graph or the theme changes */
  GskRenderNode *still;   /* that layer, during a drag */
  GPtrArray *proxies;
  guint proxy_source;
};

/* canvas.c */
graphene_point_t ladle_canvas_to_file (const LadleCanvas *self, double x, double y);
graphene_point_t ladle_canvas_to_widget (const LadleCanvas *self, graphene_point_t point);
graphene_rect_t ladle_canvas_get_view (const LadleCanvas *self);
void ladle_canvas_set_view (LadleCanvas *self, graphene_point_t origin, float zoom);
/* @around is the widget's. */
void ladle_canvas_zoom (LadleCanvas *self, float zoom, graphene_point_t around);
void ladle_canvas_fit (LadleCanvas *self);
void ladle_canvas_bring_into_view (LadleCanvas *self, graphene_rect_t bounds);
/* NULL if the graph has no such hop. */
const LadleHop *ladle_canvas_find_hop_between (const LadleCanvas *self, const char *from,
                                               const char *to);

/* canvas-selection.c. The first two, and any change of the fields, are followed by the third. */
void ladle_canvas_clear_selection (LadleCanvas *self);
void ladle_canvas_add_to_selection (LadleCanvas *self, const LadleNode *node);
void ladle_canvas_publish_selection (LadleCanvas *self);
void ladle_canvas_select_none (LadleCanvas *self);
/* Selects what the editor has selected, unless that came from here. */
void ladle_canvas_follow_selection (LadleCanvas *self);
/* Of LadleNode and of LadleElement. The arrays are new. */
GPtrArray *ladle_canvas_get_selected_steps (const LadleCanvas *self);
GPtrArray *ladle_canvas_get_selected_notes (const LadleCanvas *self);

/* canvas-geometry.c. Places include the shift of a drag. */
graphene_point_t ladle_canvas_get_centre (const LadleCanvas *self, const LadleNode *node);
graphene_rect_t ladle_canvas_get_card (const LadleCanvas *self, const LadleNode *node);
graphene_rect_t ladle_canvas_get_note_bounds (const LadleCanvas *self, guint index);
const LadleHop *ladle_canvas_find_hop (const LadleCanvas *self, graphene_point_t point,
                                       float reach);
/* The step whose name is at @point, or NULL. */
const LadleNode *ladle_canvas_find_label (const LadleCanvas *self, graphene_point_t point);
LadleHit ladle_canvas_hit (const LadleCanvas *self, graphene_point_t point);
graphene_point_t ladle_canvas_snap (graphene_point_t point);

/* canvas-layout.c. Places include the shift of a drag, and last until that or the graph changes. */
void ladle_canvas_update_layout (LadleCanvas *self);
void ladle_layout_free (LadleLayout *self);
const LadleShape *ladle_canvas_get_shape (const LadleCanvas *self, const LadleNode *node);
const LadleWrapping *ladle_canvas_get_wrapping (const LadleCanvas *self, const LadleNode *node);
const LadleRoute *ladle_canvas_get_route (const LadleCanvas *self, const LadleHop *hop);
/* Of its card and its label. */
graphene_rect_t ladle_canvas_get_step_bounds (const LadleCanvas *self, const LadleNode *node);
/* canvas-names.c. Both results borrow from the step's view. */
LadleName ladle_canvas_measure_name (LadleCanvas *self, const LadleNode *node);
PangoLayout *ladle_canvas_get_label (LadleCanvas *self, const LadleNode *node);
void ladle_label_view_clear (LadleLabelView *view);
/* canvas-opening.c. Shows all if that is legible, and else where the flow starts. */
void ladle_canvas_show_beginning (LadleCanvas *self);

/* canvas-draw.c */
void ladle_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot);
/* The notes, hops and steps that touch @area. */
void ladle_canvas_draw_scene (LadleCanvas *self, GtkSnapshot *snapshot, const graphene_rect_t *area,
                              LadleLayer layer);
void ladle_draw_box (GtkSnapshot *snapshot, graphene_rect_t bounds, float radius, GdkRGBA fill,
                     GdkRGBA border, float border_width);
GdkRGBA ladle_canvas_get_tint (LadleCanvas *self, const LadleNode *node, float alpha);
void ladle_canvas_draw_icon (LadleCanvas *self, GtkSnapshot *snapshot, const char *name,
                             float offset, int size, GdkRGBA color);
/* A @width of -1 is no limit. */
PangoLayout *ladle_canvas_make_label (LadleCanvas *self, const char *text, int size, int width,
                                      int n_lines);
/* Draws @layout on a ground that hides hops, and moves @place below it. */
void ladle_draw_caption (GtkSnapshot *snapshot, PangoLayout *layout, LadleCaptionPlace *place,
                         GdkRGBA color, GdkRGBA ground);
/* canvas-draw-marks.c. Those of a step are drawn from the corner of its card. */
void ladle_canvas_draw_halo (LadleCanvas *self, GtkSnapshot *snapshot, const LadleStepMarks *marks);
void ladle_canvas_draw_remarks (LadleCanvas *self, GtkSnapshot *snapshot,
                                const LadleStepMarks *marks, LadleCaptionPlace place,
                                GdkRGBA ground);
void ladle_canvas_draw_badges (LadleCanvas *self, GtkSnapshot *snapshot,
                               const LadleStepMarks *marks);
void ladle_canvas_draw_hop_marks (LadleCanvas *self, GtkSnapshot *snapshot, const LadleHop *hop);
/* canvas-marks.c */
void ladle_canvas_update_marks (LadleCanvas *self);
/* Of a step or of a hop, as lines of text. NULL if it has none. */
char *ladle_canvas_describe_marks (LadleCanvas *self, const LadleNode *node, const LadleHop *hop);
/* canvas-draw-hops.c */
void ladle_canvas_draw_hops (LadleCanvas *self, GtkSnapshot *snapshot, const graphene_rect_t *area,
                             LadleLayer layer);
guint ladle_canvas_count_badges (const LadleCanvas *self, const LadleHop *hop);
/* canvas-notes.c */
void ladle_note_view_init (LadleNoteView *view, GtkWidget *widget, LadleElement *note);
/* canvas-minimap.c. Its bounds are the widget's, and empty where it is hidden. */
graphene_rect_t ladle_canvas_get_minimap (const LadleCanvas *self);
void ladle_canvas_draw_minimap (LadleCanvas *self, GtkSnapshot *snapshot);
void ladle_canvas_follow_minimap (LadleCanvas *self, double x, double y);

/* canvas-access.c */
void ladle_canvas_queue_proxies (LadleCanvas *self);
void ladle_canvas_allocate_proxies (LadleCanvas *self);
char *ladle_canvas_describe_hop (const LadleHop *hop);

/* canvas-tables.c */
void ladle_canvas_class_install_tables (GtkWidgetClass *klass);
void ladle_canvas_accept_tables (LadleCanvas *self);
/* canvas-gestures.c */
void ladle_canvas_init_gestures (LadleCanvas *self);
/* canvas-keys.c */
void ladle_canvas_init_keys (LadleCanvas *self);
/* canvas-actions.c */
void ladle_canvas_class_install_actions (GtkWidgetClass *klass);
/* For what is selected. @at is the widget's. */
void ladle_canvas_show_menu (LadleCanvas *self, graphene_point_t at);
/* canvas-arrange.c */
void ladle_canvas_class_install_arranging (GtkWidgetClass *klass);
/* With @onto, the selected step also goes into that hop. */
void ladle_canvas_move_selection (LadleCanvas *self, graphene_point_t shift, const LadleHop *onto);

/* canvas-connect.c. Adds a hop to @document, which it takes over, asking what it must, and applies
 * the result as one edit. */
void ladle_canvas_connect (LadleCanvas *self, LadleDocument *document, const char *from,
                           const char *to);
/* canvas-job.c. Gives the selected hop of a job its next condition. */
void ladle_canvas_cycle_condition (LadleCanvas *self);
void ladle_canvas_class_install_jobs (GtkWidgetClass *klass);
/* canvas-add.c. @after may be NULL. */
void ladle_canvas_add_step_at (LadleCanvas *self, const LadleDescriptor *descriptor,
                               graphene_point_t centre, const LadleNode *after);
/* The two halves of that. The name is made unique. */
LadleElement *ladle_canvas_make_step (LadleCanvas *self, const LadleDescriptor *descriptor,
                                      const char *name, graphene_point_t centre);
void ladle_canvas_place_step (LadleCanvas *self, LadleElement *step, graphene_point_t centre,
                              const LadleNode *after);
graphene_point_t ladle_canvas_find_free_place (const LadleCanvas *self);
/* Moves @centre beside the step that it would cover, and returns that step, or NULL. */
const LadleNode *ladle_canvas_avoid_step (const LadleCanvas *self, graphene_point_t *centre);
/* The descriptors that a search for @text would find now, the likeliest first. */
GPtrArray *ladle_canvas_find_steps (const LadleCanvas *self, const char *text);
void ladle_canvas_search_steps (LadleCanvas *self, const char *text, graphene_point_t centre,
                                const LadleNode *after);

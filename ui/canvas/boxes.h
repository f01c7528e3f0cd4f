/* Plane geometry for labels and routes: boxes, segments, and an index that finds the boxes near a
 * place. Nothing here knows of widgets or documents. */

#pragma once

#include <glib.h>
#include <graphene.h>
#include <math.h>

#define CARD_SIZE 44

/* Plainer and quicker than a graphene_rect_t, which normalises itself in every call. */
typedef struct
{
  float left;
  float top;
  float right;
  float bottom;
} LadleBox;

typedef enum
{
  LADLE_SIDE_BOTTOM,
  LADLE_SIDE_RIGHT,
  LADLE_SIDE_TOP,
  LADLE_SIDE_LEFT,
  LADLE_N_SIDES,
} LadleSide;

/* What a step covers: its card, and its label on one side of that. */
typedef struct
{
  graphene_point_t centre;
  LadleBox label;
  LadleSide label_side;
} LadleShape;

/* A hop, by the indexes of its shapes. */
typedef struct
{
  guint from;
  guint to;
  guint n_badges;
} LadleLink;

/* How much of a hop must be seen, for its arrowhead and its badges. */
static inline float
ladle_link_get_least_length (const LadleLink *self)
{
  return self->n_badges > 0 ? 15 * (float) (self->n_badges + 1) : 20;
}

static inline LadleBox
ladle_box_around (graphene_point_t centre, float reach)
{
  return (LadleBox){ centre.x - reach, centre.y - reach, centre.x + reach, centre.y + reach };
}

static inline LadleBox
ladle_box_between (graphene_point_t a, graphene_point_t b)
{
  return (LadleBox){ MIN (a.x, b.x), MIN (a.y, b.y), MAX (a.x, b.x), MAX (a.y, b.y) };
}

static inline LadleBox
ladle_box_grow (LadleBox box, float by)
{
  return (LadleBox){ box.left - by, box.top - by, box.right + by, box.bottom + by };
}

static inline LadleBox
ladle_box_move (LadleBox box, graphene_point_t by)
{
  return (LadleBox){ box.left + by.x, box.top + by.y, box.right + by.x, box.bottom + by.y };
}

static inline LadleBox
ladle_box_join (LadleBox a, LadleBox b)
{
  return (LadleBox){ MIN (a.left, b.left), MIN (a.top, b.top), MAX (a.right, b.right),
                     MAX (a.bottom, b.bottom) };
}

static inline gboolean
ladle_boxes_overlap (LadleBox a, LadleBox b)
{
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static inline LadleBox
ladle_box_from_rect (graphene_rect_t rect)
{
  return (LadleBox){ rect.origin.x, rect.origin.y, rect.origin.x + rect.size.width,
                     rect.origin.y + rect.size.height };
}

static inline graphene_rect_t
ladle_box_to_rect (LadleBox box)
{
  return GRAPHENE_RECT_INIT (box.left, box.top, box.right - box.left, box.bottom - box.top);
}

static inline LadleBox
ladle_shape_get_card (const LadleShape *self)
{
  return ladle_box_around (self->centre, CARD_SIZE / 2.0F);
}

static inline float
ladle_distance (graphene_point_t a, graphene_point_t b)
{
  return sqrtf ((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

/* The point that is @share of the way from @a to @b. */
static inline graphene_point_t
ladle_point_between (graphene_point_t a, graphene_point_t b, float share)
{
  return GRAPHENE_POINT_INIT (a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share);
}

/* Whether the segment from @a to @b passes through @box. @exit, which may be NULL, is then the
 * share of the way at which it comes out. */
gboolean ladle_box_is_crossed (LadleBox box, graphene_point_t a, graphene_point_t b, float *exit);
gboolean ladle_segments_cross (graphene_point_t a, graphene_point_t b, graphene_point_t c,
                               graphene_point_t d);
float ladle_distance_to_segment (graphene_point_t point, graphene_point_t a, graphene_point_t b);

/* Finding takes time in proportion to the area asked for, or to the number of boxes if that is
 * less. */
typedef struct _LadleBoxIndex LadleBoxIndex;

LadleBoxIndex *ladle_box_index_new (void);
void ladle_box_index_free (LadleBoxIndex *self);
void ladle_box_index_add (LadleBoxIndex *self, LadleBox box, guint id);
/* The ids, as guint, of the boxes that overlap @area. The array lasts until the next call. */
const GArray *ladle_box_index_find (LadleBoxIndex *self, LadleBox area);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleBoxIndex, ladle_box_index_free)

/* The search for one hop's way round the boxes that are in it, for routes.c. It is A* over the
 * ports of the two steps and the corners of the boxes, and a bend counts as extra length. */

#pragma once

#include "ui/canvas/routes.h"

#define LADLE_MOST_OBSTACLES 32
/* How close a hop may pass. */
#define LADLE_CLEARANCE 3
/* Between a card and the tip of an arrow. */
#define LADLE_TIP_GAP 2

/* Where another hop meets a step. */
typedef struct
{
  graphene_point_t point;
  graphene_point_t next; /* the other end of that leg */
  gboolean arrives;
} LadleHopEnd;

typedef struct
{
  const LadleShape *shape;
  const GArray *taken; /* of LadleHopEnd, or NULL */
} LadleTerminal;

typedef struct
{
  LadleTerminal from;
  LadleTerminal to;
  gboolean keeps_right; /* another hop joins the same two steps */
  float least_length;
  float margin; /* at which it turns round a box */
  /* The cards and labels of other steps. */
  LadleBox obstacles[LADLE_MOST_OBSTACLES];
  guint n_obstacles;
} LadleDetour;

/* Sets only the points of @route, and returns FALSE if there is no way. What it did is taken from
 * @budget. */
gboolean ladle_detour_find (const LadleDetour *self, LadleRoute *route, gint64 *budget);

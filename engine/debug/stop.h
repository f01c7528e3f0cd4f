/* What a debugger saw when it stopped. It is immutable, and keeps no other rows alive. */

#pragma once

#include "run/run.h"

typedef enum
{
  LADLE_STOP_BREAKPOINT,
  LADLE_STOP_STEPPED,
  /* For these, the step has made nothing of the last row of the trail. */
  LADLE_STOP_NOT_PASSED_ON,
  LADLE_STOP_REJECTED,
  LADLE_STOP_FAILED,
} LadleStopReason;

/* Between the name of a step and that of one inside the file that it calls. */
#define LADLE_CALL_SEPARATOR " ▸ "

/* A row as it left a step. */
typedef struct
{
  const char *step; /* interned, and named as in a stop's `site` */
  gint64 number;    /* from 1, among those of that step copy that go to the same target */
  LadleBatch *row;
} LadleVisit;

typedef struct
{
  LadleStopReason reason;
  LadlePlace site;  /* interned. A step in a called file is named after the steps that call it */
  LadlePlace place; /* interned. That, or else the step of the outermost file that it is inside */
  guint copy;
  char *message;         /* may be NULL */
  GArray *trail;         /* of LadleVisit, from where the row began. It may be empty */
  gboolean trail_is_cut; /* its first step made the row out of others */
  char *remark;          /* see remark.h. It may be NULL */
  GPtrArray *ways;       /* the interned names of the steps that the row can be followed to */
  gboolean moved_others; /* the followed row could not get here before other rows had moved */
  gboolean is_editable;  /* see ladle_debugger_edit() */
  gboolean is_at_writer;
  LadleVariables *variables;
} LadleStop;

/* For @row of @batch, which has an origin. @batch may be NULL. */
LadleStop *ladle_stop_new (LadleStep *step, LadleStopReason reason, LadlePlace site,
                           const LadleBatch *batch, guint row, const char *message);
/* A copy in which the one row of @edited has left the step. */
LadleStop *ladle_stop_new_edited (const LadleStop *stop, const LadleBatch *edited);
LadleStop *ladle_stop_ref (LadleStop *self);
void ladle_stop_unref (LadleStop *self);

/* The row as it went into the step, and as it came out. Either may be NULL. */
const LadleVisit *ladle_stop_get_input (const LadleStop *self);
const LadleVisit *ladle_stop_get_output (const LadleStop *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleStop, ladle_stop_unref)

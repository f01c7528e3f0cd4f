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

/* A row as it left a step. */
typedef struct
{
  const char *step; /* interned */
  gint64 number;    /* among those of that step copy, from 1 */
  LadleBatch *row;
} LadleVisit;

typedef struct
{
  LadleStopReason reason;
  LadlePlace place; /* interned */
  guint copy;
  char *message;         /* may be NULL */
  GArray *trail;         /* of LadleVisit, from where the row began. It may be empty */
  gboolean trail_is_cut; /* its first step made the row out of others */
  LadleVariables *variables;
} LadleStop;

/* For @row of @batch, which has an origin. @batch may be NULL. */
LadleStop *ladle_stop_new (LadleStep *step, LadleStopReason reason, const char *to,
                           const LadleBatch *batch, guint row, const char *message);
LadleStop *ladle_stop_ref (LadleStop *self);
void ladle_stop_unref (LadleStop *self);

/* The row as it went into the step, and as it came out. Either may be NULL. */
const LadleVisit *ladle_stop_get_input (const LadleStop *self);
const LadleVisit *ladle_stop_get_output (const LadleStop *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleStop, ladle_stop_unref)

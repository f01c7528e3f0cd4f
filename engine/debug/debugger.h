/* Stops a run on single rows.
 *
 * Rows still move in batches, which remember where their rows came from. A batch is split only at a
 * row that is stopped on. While it is stopped, every step is held at its next port. */

#pragma once

#include "debug/breakpoint.h"
#include "debug/stop.h"

typedef struct _LadleDebugger LadleDebugger;

/* Called on the thread of the step that has stopped. */
typedef void (*LadleStopFunc) (LadleDebugger *debugger, LadleStop *stop, gpointer user_data);

/* Before @run is executed. The run owns it. */
LadleDebugger *ladle_debugger_new (LadleRun *run, LadleStopFunc stopped, gpointer user_data,
                                   GDestroyNotify destroy);

/* These may be called from any thread at any time. */

/* Of elements; see breakpoint.h. */
void ladle_debugger_set_breakpoints (LadleDebugger *self, const GPtrArray *breakpoints);

typedef enum
{
  LADLE_DEBUG_CONTINUE,
  LADLE_DEBUG_PAUSE,  /* at the next row that leaves any step, unless it has stopped already */
  LADLE_DEBUG_RUN_TO, /* the next row at a place, or without one at any step */
  LADLE_DEBUG_FOLLOW, /* the row that it has stopped on, through the next step */
} LadleDebugCommand;

/* @place counts only for LADLE_DEBUG_RUN_TO. Breakpoints and failures stop it too. */
void ladle_debugger_command (LadleDebugger *self, LadleDebugCommand command, LadlePlace place);

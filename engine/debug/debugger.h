/* Stops a run on single rows.
 *
 * Rows still move in batches, which remember where their rows came from. A batch is split only at a
 * row that is stopped on. While it is stopped, every step is held at its next port. The runs inside
 * mappings and executors count as parts of the run. */

#pragma once

#include "debug/breakpoint.h"
#include "debug/stop.h"

typedef struct _LadleDebugger LadleDebugger;

/* Called on the thread of the step that has stopped. */
typedef void (*LadleStopFunc) (LadleDebugger *debugger, LadleStop *stop, gpointer user_data);

/* Before @run is executed. The run owns it. */
LadleDebugger *ladle_debugger_new (LadleRun *run, LadleStopFunc stopped, gpointer user_data,
                                   GDestroyNotify destroy);

/* Returns the breakpoints of a called file. Called on a step's thread, when one first calls it. */
typedef GPtrArray *(*LadleBreakpointsFunc) (const char *path, gpointer user_data);

/* These two come before the run is executed too. */
void ladle_debugger_set_breakpoints_func (LadleDebugger *self, LadleBreakpointsFunc func);
/* How long a stop waits for the rows before it to go their way. If negative, it waits for good. */
void ladle_debugger_set_patience (LadleDebugger *self, gint64 microseconds);

/* These may be called from any thread at any time. */

/* Of elements; see breakpoint.h. */
void ladle_debugger_set_breakpoints (LadleDebugger *self, const GPtrArray *breakpoints);
void ladle_debugger_set_called_breakpoints (LadleDebugger *self, const char *path,
                                            const GPtrArray *breakpoints);

typedef enum
{
  LADLE_DEBUG_CONTINUE,
  LADLE_DEBUG_PAUSE,  /* at the next row that leaves any step, unless it has stopped already */
  LADLE_DEBUG_RUN_TO, /* the next row at a place, or without one at any step */
  LADLE_DEBUG_FOLLOW, /* the row that it has stopped on, through the next step. All else is held */
} LadleDebugCommand;

/* For LADLE_DEBUG_RUN_TO, @place is as a stop's `site`. For LADLE_DEBUG_FOLLOW, its `to` is one of
 * the stop's `ways`, or NULL for the first. Breakpoints and failures stop it too. */
void ladle_debugger_command (LadleDebugger *self, LadleDebugCommand command, LadlePlace place);
/* As LADLE_DEBUG_RUN_TO, but to the next row there that has the values of @row. */
void ladle_debugger_seek (LadleDebugger *self, LadlePlace place, LadleBatch *row);
/* Sets @field of the row of @stop, at which it still stands, to @text in the field's format. An
 * empty text is null. Returns the stop as it is then. */
LadleStop *ladle_debugger_edit (LadleDebugger *self, const LadleStop *stop, const char *field,
                                const char *text, GError **error);

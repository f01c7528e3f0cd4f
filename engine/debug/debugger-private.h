/* One debugger serves a run and all the runs inside its mappings and executors.
 *
 * Its lock may be taken under that of a run, so no run is called with it held. */

#pragma once

#include "debug/debugger.h"
#include "run/observer.h"
#include "run/pause.h"

/* One row of the rows that left a step. */
typedef struct
{
  LadleOrigin *origin; /* NULL for no row */
  guint row;
} LadleMark;

/* How early a row is, whichever thread is quickest. */
typedef struct
{
  gint64 number;       /* at the start of its trail. In an executor, of the row that called it */
  gint64 inner_number; /* in an executor, at the start of its own trail. Otherwise 0 */
} LadleRank;

typedef struct _LadlePost LadlePost;

/* A run under the debugger. It does not change. */
typedef struct
{
  LadleDebugger *debugger;
  LadleRun *run;
  LadlePost *caller; /* NULL for the outermost */
  const char *file;  /* interned. NULL for the outermost */
  gboolean is_mapping;
  gint64 calling_number; /* see LadleRank. It is 0 outside executors */
  guint entered_turn;    /* the command that has led into this executor, or 0 */
} LadleMember;

/* A step that the stopped row goes to. Its pointers are only compared. */
typedef struct
{
  const char *name;
  const LadleMember *member;
  const LadleNode *node;
  const LadleStep *executor; /* if the row has come to its end inside this one, or NULL */
} LadleWay;

/* What the user wants. A step works from its own copy, until the serial number changes. */
typedef struct
{
  guint serial;
  guint turn; /* counts the commands */
  LadleDebugCommand command;
  LadlePlace place;   /* interned */
  LadleBatch *sought; /* the values of the row to run to, or NULL for any */
  LadleMark followed;
  LadleWay way;
  GPtrArray *breakpoints; /* in a step's copy, those of its file */
} LadleOrders;

/* What a step waits at the gate for. */
typedef struct
{
  LadleRank rank;
  guint depth;     /* the length of the row's trail */
  gboolean stops;  /* it is to show a stop, and not to move rows */
  gboolean is_due; /* it has the followed row, or a failure, so it waits for no other step */
} LadleRequest;

/* What the debugger keeps for a step copy. */
struct _LadlePost
{
  LadleMember *member;
  LadleStep *step;
  const char *subject; /* interned: its name, after those of the steps that call its file */
  gulong handlers[2];

  /* Under the lock. */
  LadleRequest request;
  gboolean is_released;
  LadleBatch *edited; /* goes on in place of the row that it has stopped on, or NULL */

  /* For its own thread. */
  LadleOrders orders;
  GPtrArray *watched;    /* the breakpoints that the watches were made from */
  GHashTable *watches;   /* by the name of the step that a hop leads to, or "" for the step */
  GHashTable *n_entered; /* by that name too */
  GHashTable *n_sent;    /* by the output that rows are addressed to, or NULL */
  gint64 n_rejected;
  LadleBatch *input;   /* the last that it took, with its origin */
  guint owed_turn;     /* in which it took the followed row, if nothing has come of that yet */
  gboolean is_sending; /* rows that have passed its port are on their way into its hops */
};

struct _LadleDebugger
{
  LadleStopFunc stopped;
  LadleBreakpointsFunc find_breakpoints;
  gpointer user_data;
  GDestroyNotify destroy;

  GMutex lock; /* guards all the rest */
  GCond changed;
  GPtrArray *members; /* that have not returned, the outermost first */
  GHashTable *posts;  /* by LadleStep */
  GHashTable *fed;    /* the subjects of the steps that have hops into them */
  GHashTable *called; /* the breakpoints of each called file */
  LadleOrders orders;
  gboolean is_stopped;
  LadlePost *stopped_post; /* while its row can be edited */
  LadleMark current;       /* the row that it has stopped on */
  GArray *ways;            /* of that row */

  /* For gate.c. */
  GPtrArray *waiting; /* the posts at the gate */
  guint n_asleep;     /* those of them that have looked at the latest change */
  guint n_aside;      /* steps that wait for another run */
  guint generation;   /* counts the changes that those at the gate must look at */
  guint epoch;        /* counts those, and every wait that begins */
  guint judged_epoch;
  gint64 patience;
  gboolean has_begun;    /* a row has come to the gate */
  gboolean is_urgent;    /* the next stop waits for no step */
  gboolean moved_others; /* since the last command, so that the followed row could go on */
};

/* debugger.c. All but the first two need the lock. */
void ladle_debugger_admit (gpointer member, LadleStep *step, LadleRun *run);
void ladle_member_free (gpointer self);
void ladle_debugger_note_pause (LadleDebugger *self);
void ladle_orders_clear (LadleOrders *self);
void ladle_mark_set (LadleMark *self, LadleMark value);

/* post.c. The post of @step, with the current orders and the watches for those. */
LadlePost *ladle_member_get_post (LadleMember *self, LadleStep *step);
void ladle_member_drop_post (LadleMember *self, LadleStep *step);
/* Whether the followed row is to come out of its step next. */
gboolean ladle_post_owes_answer (const LadlePost *self);
/* The first row of @batch from @start on that is the followed one, or else its number of rows. */
guint ladle_post_find_followed (const LadlePost *self, const LadleBatch *batch, guint start);
LadleRequest ladle_post_make_request (const LadlePost *self, const LadleBatch *batch, guint row);
/* The post of the executor that it is inside of, or NULL. */
LadlePost *ladle_post_get_executor (const LadlePost *self);

/* gate.c */

int ladle_rank_compare (LadleRank a, LadleRank b);
/* Makes those at the gate look again. Needs the lock. */
void ladle_gate_rouse (LadleDebugger *self);
/* Says that a step has begun to wait elsewhere. Needs the lock. */
void ladle_gate_notice (LadleDebugger *self);
/* Waits until rows may move, up to the rank @limit. It returns FALSE if the post's orders no longer
 * hold. It does not wait once the step is cancelled or its run stopped. */
gboolean ladle_gate_pass (LadlePost *post, LadleRequest request, LadleRank *limit);
/* The same for a stop, which it shows. It returns when the run is resumed. */
gboolean ladle_gate_stop (LadlePost *post, LadleRequest request, LadleStop *stop, LadleMark mark,
                          GArray *ways);

/* ports.c. Its data is a LadleMember. */
extern const LadleObserver ladle_debugger_observer;

/* Watches the connections of steps and entries for waits on locks.
 *
 * One thread serves the process while there is anything to watch. It asks a server only when a call
 * has lasted a second. It logs each wait once, lets a holder of the same run go on if it can, and
 * fails a step that would wait for ever. */

#pragma once

#include "db/database.h"
#include "run/frame.h"

typedef struct _LadleLockWatch LadleLockWatch;

/* All of it must outlive the watch. */
typedef struct
{
  const LadleFrame *frame;
  LadleStep *step;  /* NULL for a job entry */
  const char *name; /* of the step or entry */
  LadleLog *log;
  GCancellable *cancellable; /* that its calls are made with */
  LadleElement *connection;
  LadleVariables *variables;
} LadleLockClient;

/* For a connection that is not yet in a transaction, and whose locks are those of @client. Returns
 * NULL if its server cannot be watched. It keeps the connection open. */
LadleLockWatch *ladle_lock_watch_new (LadleDatabase *database, const LadleLockClient *client,
                                      GCancellable *cancellable);
/* The same for a connection that holds its locks until the run of @frame ends. */
LadleLockWatch *ladle_lock_watch_new_for_run (LadleDatabase *database, const LadleFrame *frame,
                                              GCancellable *cancellable);
/* For each @client that uses such a connection. */
LadleLockWatch *ladle_lock_watch_join (LadleDatabase *database, const LadleLockClient *client);
void ladle_lock_watch_free (LadleLockWatch *self);

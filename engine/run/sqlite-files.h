/* SQLite lets one connection write a file at a time, so all that runs under one transformation
 * reaches each file through the same handle. */

#pragma once

#include "db/database.h"
#include "run/frame.h"

/* ladle_database_open() for a step or an entry of @frame. */
LadleDatabase *ladle_frame_open_database (const LadleFrame *frame, LadleElement *connection,
                                          LadleVariables *variables, GCancellable *cancellable,
                                          GError **error);

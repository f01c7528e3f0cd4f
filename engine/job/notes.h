/* What a running job keeps for its scripts. Any thread may use it. */

#pragma once

#include "job/call.h"

typedef struct _LadleJobNotes LadleJobNotes;

/* If a script of @graph reads the log, *@log is replaced by one that lasts as long as the notes. */
LadleJobNotes *ladle_job_notes_new (const LadleGraph *graph, LadleLog **log);
void ladle_job_notes_free (LadleJobNotes *self);

/* The last lines of the log, or NULL if they are not kept. */
char *ladle_job_notes_dup_log (LadleJobNotes *self);
/* The values that scripts have given to the job's parameters. */
LadleVariables *ladle_job_notes_get_parameters (LadleJobNotes *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleJobNotes, ladle_job_notes_free)

/* How ready the Kettle files under a folder are to run. */

#pragma once

#include "document/variables.h"

typedef struct
{
  char *message;
  GPtrArray *paths; /* of the files that it blocks */
} LadleObstacle;

typedef struct
{
  char *folder;
  guint n_files;
  guint n_ready;
  GPtrArray *obstacles; /* those that block the most come first */
} LadleProjectReport;

/* Anything but a warning blocks a file. */
LadleProjectReport *ladle_project_check (const char *folder, LadleVariables *environment,
                                         GCancellable *cancellable, GError **error);
void ladle_project_report_free (LadleProjectReport *self);
char *ladle_project_report_summarise (const LadleProjectReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleProjectReport, ladle_project_report_free)

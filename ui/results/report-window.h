#pragma once

#include "job/monitor.h"
#include "ui/widgets/widgets.h"

/* The name of its entry, and the number of its round. */
char *ladle_entry_visit_dup_title (const LadleEntryVisit *self);
/* Shows what @visit did in a window of its own, so that rounds can be compared. */
void ladle_present_report (GtkWidget *parent, const LadleEntryVisit *visit);

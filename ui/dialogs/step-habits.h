/* How the dialog of each kind of step or entry opens: as the user last had it. A NULL descriptor is
 * that of an unsupported step. */

#pragma once

#include "model/descriptor.h"

/* Whether there is code or a wide table among them. */
gboolean ladle_options_need_room (const LadleOption *options);

/* Until the user chooses, those that need room take the whole page. */
gboolean ladle_habits_get_whole_page (const LadleDescriptor *descriptor);
void ladle_habits_set_whole_page (const LadleDescriptor *descriptor, gboolean is_whole_page);

/* The name of the form's page, or NULL. */
char *ladle_habits_dup_tab (const LadleDescriptor *descriptor);
void ladle_habits_set_tab (const LadleDescriptor *descriptor, const char *name);

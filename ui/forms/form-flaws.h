/* Keeps what Kettle could not open out of a file. */

#pragma once

#include "ui/forms/form.h"

/* Whether @stored, which has the form's settings, has a flaw as model/strict.h describes. The form
 * then shows the first. An element that is still the @old one has none. */
gboolean ladle_form_refuse_flaws (LadleForm *self, const LadleElement *old, LadleElement *stored);

/* Removes the rows of its tables that the user has added and left blank, or has emptied. */
void ladle_form_drop_blank_rows (LadleForm *self);

/* Values as text for people, and rows as CSV. A display belongs to one thread. */

#pragma once

#include "base/context.h"
#include "rows/batch.h"

typedef struct _LadleDisplay LadleDisplay;

/* @context is the one that the rows were made in. It gives the time zone and the default masks. */
LadleDisplay *ladle_display_new (const LadleSchema *fields, const LadleContext *context);
void ladle_display_free (LadleDisplay *self);

/* As ladle_value_describe(). The String, or null, lasts until the next call. */
LadleValue ladle_display_format (LadleDisplay *self, guint column, LadleValue value);

/* Appends a row of @batch, or for NULL the names of the fields. */
void ladle_display_append_csv (LadleDisplay *self, const LadleBatch *batch, guint row,
                               GString *out);
/* Null is nothing, and empty text is "". If it @is_guarded, text that a spreadsheet would take for
 * a formula gets a ' before it. */
void ladle_csv_append_cell (GString *out, LadleValue text, gboolean is_guarded);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleDisplay, ladle_display_free)

/* What goes into a step or comes out of it: its rows, or its fields where there are no rows. It
 * only shows what it is given. The fields of an input can be dragged out of it.
 *
 * Signals: "chosen" (another stream), "asked" (for rows), "wants-more", "wants-fresh" and
 * "field-activated" (a LadleField, by Enter or a double click). */

#pragma once

#include "rows/changes.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_ROWS_PANE (ladle_rows_pane_get_type ())
G_DECLARE_FINAL_TYPE (LadleRowsPane, ladle_rows_pane, LADLE, ROWS_PANE, GtkBox)

typedef enum
{
  LADLE_NOTICE_PLAIN,
  LADLE_NOTICE_OFFER, /* with the button that asks for rows */
  LADLE_NOTICE_ERROR,
} LadleNoticeKind;

LadleRowsPane *ladle_rows_pane_new (gboolean is_input);

/* The streams that the user can choose among. This emits no "chosen". */
void ladle_rows_pane_set_choices (LadleRowsPane *self, const char *const *labels, guint chosen);
guint ladle_rows_pane_get_choice (LadleRowsPane *self);

/* As far as they are known without rows. Either may be NULL. */
void ladle_rows_pane_set_fields (LadleRowsPane *self, const LadleSchema *fields,
                                 const LadleChanges *changes);
/* Takes over @rows. Either may be NULL. */
void ladle_rows_pane_set_rows (LadleRowsPane *self, LadleRowList *rows, const LadleChanges *changes,
                               gboolean has_more);
/* Scrolls to the column of @field, if there is one. */
void ladle_rows_pane_reveal (LadleRowsPane *self, const char *field);
/* Dims the rows that it has, until it gets others. */
void ladle_rows_pane_mark_stale (LadleRowsPane *self);
/* A NULL @text hides it. */
void ladle_rows_pane_set_notice (LadleRowsPane *self, LadleNoticeKind kind, const char *text);
/* For a pane with little height. */
void ladle_rows_pane_set_compact (LadleRowsPane *self, gboolean is_compact);
void ladle_rows_pane_set_busy (LadleRowsPane *self, gboolean is_busy);

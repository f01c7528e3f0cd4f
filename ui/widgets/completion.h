/* A list of suggestions under a text that is being typed. The text keeps the focus.
 *
 * Signals: "chosen" (the text now holds a suggestion). */

#pragma once

#include "ui/widgets/widgets.h"

#define LADLE_TYPE_COMPLETION (ladle_completion_get_type ())
G_DECLARE_FINAL_TYPE (LadleCompletion, ladle_completion, LADLE, COMPLETION, GtkPopover)

/* Calls ladle_completion_add() for each suggestion. With @variables, they are to be inserted at the
 * cursor, and otherwise they replace the text. */
typedef void (*LadleCompleteFunc) (LadleCompletion *completion, gboolean variables,
                                   gpointer user_data);

/* It becomes a child of @text, a GtkText, and goes with it. "${" and Alt+/ complete variables, and
 * Alt+Down values. An input method sees each key first. */
LadleCompletion *ladle_completion_new (GtkWidget *text, LadleCompleteFunc func, gpointer user_data);

/* @detail may be NULL. */
void ladle_completion_add (LadleCompletion *self, const char *value, const char *detail);
/* Says why there are none, or with @is_pending none yet. It is shown if the user asked for the
 * list. */
void ladle_completion_explain (LadleCompletion *self, const char *text, gboolean is_pending);
/* Says that the list that is being filled has all that may be typed. The best match is then
 * selected. */
void ladle_completion_set_closed (LadleCompletion *self);
/* The suggestion of a closed list that the text stands for, or NULL. Enter and Tab leave it to the
 * owner to take. */
const char *ladle_completion_get_match (LadleCompletion *self);
/* Whether the list that is being filled is one that the user has just asked for. */
gboolean ladle_completion_is_requested (LadleCompletion *self);
/* Fills it again, unless the user has dismissed it or gone elsewhere. */
void ladle_completion_refresh (LadleCompletion *self);
/* Shows the values, and with @matching only those that hold the text. */
void ladle_completion_show (LadleCompletion *self, gboolean matching);
void ladle_completion_dismiss (LadleCompletion *self);
/* Gives the text the focus and shows all values, or hides them. */
void ladle_completion_toggle (LadleCompletion *self);
const char *ladle_completion_get_text (LadleCompletion *self);
/* For an owner that sees keys first. Returns whether it used the key. */
gboolean ladle_completion_handle_key (LadleCompletion *self, guint key, GdkModifierType state);

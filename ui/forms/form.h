/* The widgets for a table of options, each chosen by its option's kind and named by its key.
 *
 * Properties: "can-undo" and "can-redo".
 *
 * Signals: "changed" (the user changed the settings), "activated" (Enter in an entry). */

#pragma once

#include "ui/model/editor.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_FORM (ladle_form_get_type ())
G_DECLARE_FINAL_TYPE (LadleForm, ladle_form, LADLE, FORM, GtkBox)

/* Takes over @settings. @step, which may be NULL, is the step whose fields and hops are offered.
 * @editor may be NULL too, if no option needs a file: none takes variables, SQL or a script, or
 * names a field, a step or anything in a database. */
LadleForm *ladle_form_new (LadleEditor *editor, const char *step, LadleSettings *settings);

/* Offers the fields that leave its step, in place of those that come in. */
void ladle_form_offer_output (LadleForm *self);

LadleEditor *ladle_form_get_editor (LadleForm *self);
/* The step's name in the document, which follows renames. */
const char *ladle_form_get_step (LadleForm *self);
/* With the cell that is being typed in. */
LadleSettings *ladle_form_get_settings (LadleForm *self);
/* Without that cell, so that the user can go on typing. */
const LadleSettings *ladle_form_peek_settings (LadleForm *self);
/* Shows its settings again, after the caller has changed them. */
void ladle_form_reload (LadleForm *self);
/* Takes over @settings, which have the same options, and shows them. */
void ladle_form_set_settings (LadleForm *self, LadleSettings *settings);

/* These go through what the user has changed in it, and move the focus there. What the caller
 * changes is no step. */
void ladle_form_undo (LadleForm *self);
void ladle_form_redo (LadleForm *self);
gboolean ladle_form_can_undo (LadleForm *self);
gboolean ladle_form_can_redo (LadleForm *self);
/* Makes the keys for those work anywhere in @around, which holds the form for as long as it lives,
 * and keeps them from the document. */
void ladle_form_take_undo_keys (LadleForm *self, GtkWidget *around);

/* A page is named by its untranslated label. NULL if there is none. */
const char *ladle_form_get_page (LadleForm *self);
/* Does nothing unless such a page is offered. */
void ladle_form_show_page (LadleForm *self, const char *name);
/* @row counts in a table, and is otherwise -1. A NULL @key is the first option. */
void ladle_form_focus_option (LadleForm *self, const char *key, int row);
/* Ticks the BOOLEAN @key as the user would. */
void ladle_form_turn_on (LadleForm *self, const char *key);
/* A line under the options, which a NULL @text hides. @style is "error", "success" or NULL. */
void ladle_form_set_status (LadleForm *self, const char *text, const char *style);
/* Marks the line of a script that @message blames. NULL marks none. */
void ladle_form_mark_problem (LadleForm *self, const char *message);

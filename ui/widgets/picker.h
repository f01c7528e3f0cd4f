/* A button that opens a list with a search entry, to choose one thing from many. */

#pragma once

#include "ui/widgets/widgets.h"

#define LADLE_TYPE_PICKER (ladle_picker_get_type ())
G_DECLARE_FINAL_TYPE (LadlePicker, ladle_picker, LADLE, PICKER, AdwBin)

typedef struct
{
  /* May be NULL. It comes before the first fill. */
  void (*open) (gpointer data);
  /* Calls ladle_picker_add() for everything that can be chosen. */
  void (*fill) (gpointer data, LadlePicker *picker);
  /* The list stays open until ladle_picker_close(). */
  void (*pick) (gpointer data, const char *id);
} LadlePickerSource;

/* @label has a mnemonic, and @subject is the hint in the search entry. */
LadlePicker *ladle_picker_new (const char *label, const char *subject,
                               const LadlePickerSource *source, gpointer data);
/* Lists it if @name holds what is searched for. @detail may be NULL. */
void ladle_picker_add (LadlePicker *self, const char *id, const char *name, const char *detail);
/* Says why the list is empty, or with @is_pending empty so far. */
void ladle_picker_explain (LadlePicker *self, const char *text, gboolean is_pending);
/* Fills it again, if it is open. */
void ladle_picker_refresh (LadlePicker *self);
void ladle_picker_close (LadlePicker *self);

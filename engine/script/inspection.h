/* What an editor can learn of a script without running it. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  char *problem; /* its first error of syntax, as "name:line: message", or NULL */
  GStrv globals; /* the functions that Kettle gives a step's scripts */
} LadleScriptInspection;

/* It loads JavaScriptCore, so call it off the main thread. */
LadleScriptInspection *ladle_script_inspect (const char *source, const char *name);
void ladle_script_inspection_free (LadleScriptInspection *self);

/* The line that @message blames in the script @name, from 1, or 0. */
guint ladle_script_find_blamed_line (const char *message, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleScriptInspection, ladle_script_inspection_free)

/* GLib's macros for translation, changed so that a label in a table can carry a context.
 *
 * Where an English label has two senses, mark the rarer as NC_ ("mail", "To"). The context is then
 * part of the string, as gettext itself stores it, and _() takes it like one marked with N_(). */

#pragma once

#include "config.h"

#include <glib/gi18n-lib.h>

#undef NC_
#define NC_(context, text) (context "\004" text)

#undef _
#define _(text) ((char *) ladle_translate (text))

/* Any thread may call this. The result has no context. */
const char *ladle_translate (const char *text) G_GNUC_FORMAT (1);

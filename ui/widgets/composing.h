/* While an input method composes text, the keys are its own. */

#pragma once

#include <gtk/gtk.h>

/* Takes over @action, and gives one that does nothing while text is being composed at the focus. */
GtkShortcutAction *ladle_action_unless_composing (GtkShortcutAction *action);

/* While an input method composes text, the keys are its own. */

#pragma once

#include <gtk/gtk.h>

/* Call it once, when GTK has started. It lets a composition begin over selected text. */
void ladle_composing_init (void);

/* That of a GtkText, or NULL. */
GtkIMContext *ladle_text_find_input_method (GtkWidget *text);

/* Takes over @action, and gives one that does nothing while text is being composed at the focus. */
GtkShortcutAction *ladle_action_unless_composing (GtkShortcutAction *action);

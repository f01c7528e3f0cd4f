/* Shows Markdown as labels, whose text can be selected and whose links take the focus. */

#pragma once

#include "ui/widgets/widgets.h"

/* Images are looked for in the resource folder @folder. A link activates @action with its target.
 */
GtkWidget *ladle_markdown_new (const char *text, const char *folder, const char *action);
/* The heading that a link with this @anchor means, or NULL. */
GtkWidget *ladle_markdown_find_heading (GtkWidget *self, const char *anchor);
/* The anchor of a heading with this text. A translated one ends with its English anchor, as
 * <a id="running"></a>, and that is cut off. */
char *ladle_markdown_take_anchor (char *heading);

/* The connections, steps and notes of a page, and a search through all that they hold. */

#pragma once

#include "ui/window/page.h"

#define LADLE_TYPE_OUTLINE (ladle_outline_get_type ())
G_DECLARE_FINAL_TYPE (LadleOutline, ladle_outline, LADLE, OUTLINE, GtkBox)

/* @page may be NULL. */
void ladle_outline_set_page (LadleOutline *self, LadlePage *page);

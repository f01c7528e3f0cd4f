/* For tests that make the designer's widgets in their own process. */

#pragma once

#include "drawing.h"
#include "ui/window/window.h"

/* Returns FALSE outside build-aux/with-servers, where there is no display for tests. */
gboolean test_init_widgets (int *argc, char ***argv);

/* Adds @test, which is skipped where there is no such display. */
void test_add_with_display (const char *path, gconstpointer data, GTestDataFunc test);

LadleEditor *test_editor_new (LadleDocument *document);
/* Shows @document in the one window, in place of the last. */
LadlePage *test_show (LadleDocument *document);
/* Runs the main loop until the window has drawn. */
void test_await_frame (gpointer widget);
/* The milliseconds from the start of a frame's work to its end, on average. @change comes before
 * each. */
double test_time_frames (gpointer widget, guint n_frames,
                         void (*change) (gpointer widget, guint frame));
/* The first descendant that has this name, or for NULL this type. */
gpointer test_find (gpointer root, const char *name, GType type);
/* Whether a label that is in sight in @widget contains @text. */
gboolean test_shows_text (GtkWidget *widget, const char *text);
void test_await_text (gpointer widget, const char *text);

/* Where LADLE_SCREENSHOTS names a folder, saves @widget there, light and dark. */
void test_take_screenshots (gpointer widget, const char *name);

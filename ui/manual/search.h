/* Searching the manual, in the window's language. */

#pragma once

#include <glib.h>

/* @subtitle says where @title is, and may be NULL. */
typedef void (*LadleManualFoundFunc) (const char *topic, const char *title, const char *subtitle,
                                      gpointer user_data);

/* Reports the sections that have each word of @query: a step of just that name, then by their
 * headings, then other steps and entries, then by their text. A word may be part of a longer one,
 * as Chinese needs.
 */
void ladle_manual_search (const char *query, LadleManualFoundFunc func, gpointer user_data);

#include <math.h>

#include "rows/bars.h"

char *
ladle_bars_to_string (const gint64 *heights, guint n_heights)
{
  GString *text = g_string_new (NULL);
  gint64 tallest = 0;

  for (guint i = 0; i < n_heights; i++)
    tallest = MAX (tallest, heights[i]);
  for (guint i = 0; tallest > 0 && i < n_heights; i++)
    g_string_append_unichar (
        text, LADLE_BAR_EMPTY
                  + (gunichar) ceil (LADLE_BAR_LEVELS * ((double) heights[i] / (double) tallest)));
  return g_string_free (text, FALSE);
}

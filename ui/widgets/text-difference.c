#include "ui/widgets/text-difference.h"

LadleTextDifference
ladle_text_difference_find (const char *old, const char *new)
{
  const char *old_end = old + strlen (old);
  const char *new_end = new + strlen (new);
  int start = 0;

  for (; *old != '\0' && g_utf8_get_char (old) == g_utf8_get_char (new); start++)
    {
      old = g_utf8_next_char (old);
      new = g_utf8_next_char (new);
    }
  while (old_end > old
         && new_end > new &&g_utf8_get_char (g_utf8_prev_char (old_end))
                == g_utf8_get_char (g_utf8_prev_char (new_end)))
    {
      old_end = g_utf8_prev_char (old_end);
      new_end = g_utf8_prev_char (new_end);
    }
  return (LadleTextDifference){
    .start = start,
    .end = start + (int) g_utf8_strlen (old, old_end - old),
    .inserted = new,
    .n_bytes = (int) (new_end - new),
  };
}

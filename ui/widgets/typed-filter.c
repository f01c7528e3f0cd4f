#include "ui/widgets/typed-filter.h"
#include "model/pinyin.h"

gboolean
ladle_text_passes_filter (const char *text, const char *filter)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  if (strstr (folded, filter) != NULL)
    return TRUE;
  if (g_str_is_ascii (folded))
    return FALSE;
  for (const char *at = folded; *at != '\0'; at = g_utf8_next_char (at))
    if (ladle_pinyin_skip (at, filter) != NULL)
      return TRUE;
  return FALSE;
}

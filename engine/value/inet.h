/* Internet addresses. Host names are never looked up. */

#pragma once

#include "value/value.h"

gboolean ladle_inet_parse (LadleValue text, LadleArena *arena, LadleValue *result);
LadleValue ladle_inet_format (LadleValue self, LadleArena *arena);

LadleValue ladle_inet_from_integer (gint64 integer, LadleArena *arena);
LadleValue ladle_inet_to_big_number (LadleValue self, LadleArena *arena);

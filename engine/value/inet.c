#include "value/inet.h"

#include <arpa/inet.h>
#include <gmp.h>

#include "value/text.h"

static LadleValue
make_address (const void *bytes, gsize length, LadleArena *arena)
{
  return ladle_value_copy (ladle_value_bytes (LADLE_VALUE_INET, bytes, length), arena);
}

gboolean
ladle_inet_parse (LadleValue text, LadleArena *arena, LadleValue *result)
{
  g_autofree char *string = ladle_value_dup_string (text);
  struct in_addr old;
  struct in6_addr address;

  if (inet_pton (AF_INET, string, &old) == 1)
    *result = make_address (&old, 4, arena);
  else if (inet_pton (AF_INET6, string, &address) != 1)
    return FALSE;
  else if (IN6_IS_ADDR_V4MAPPED (&address))
    *result = make_address (address.s6_addr + 12, 4, arena);
  else
    *result = make_address (&address, 16, arena);
  return TRUE;
}

LadleValue
ladle_inet_format (LadleValue self, LadleArena *arena)
{
  const guchar *bytes = (const guchar *) self.bytes;
  g_autoptr (GString) text = g_string_new (NULL);

  if (self.length == 4)
    g_string_printf (text, "%u.%u.%u.%u", bytes[0], bytes[1], bytes[2], bytes[3]);
  else
    for (guint i = 0; i < 16; i += 2)
      g_string_append_printf (text, i > 0 ? ":%x" : "%x", (guint) (bytes[i] << 8 | bytes[i + 1]));
  return ladle_text_from_buffer (text, arena);
}

LadleValue
ladle_inet_from_integer (gint64 integer, LadleArena *arena)
{
  guint64 words[2] = { 0, GUINT64_TO_BE ((guint64) integer) };
  gsize length = integer > G_MAXUINT32 ? 16 : 4;

  return make_address ((const char *) words + sizeof words - length, length, arena);
}

LadleValue
ladle_inet_to_big_number (LadleValue self, LadleArena *arena)
{
  char text[48];
  mpz_t number;

  mpz_init (number);
  mpz_import (number, self.length, 1, 1, 0, 0, self.bytes);
  mpz_get_str (text, 10, number);
  mpz_clear (number);
  return ladle_value_copy (ladle_value_bytes (LADLE_VALUE_BIGNUMBER, text, strlen (text)), arena);
}

#include "config.h"

#include "value/recoder.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <unicode/ucnv.h>
#include <unicode/ustring.h>

#include "value/charsets.h"

#define UNITS (G_BYTE_ORDER == G_LITTLE_ENDIAN ? "UTF-16LE" : "UTF-16BE")
/* Text passes through UTF-16 in pieces of this many bytes. */
#define PIECE_SIZE 2048
/* Room for the units of a piece, and for the bytes of a unit with the escapes around it. */
#define MOST_UNITS (4 * PIECE_SIZE)
#define MOST_BYTES_PER_UNIT 8

struct _LadleRecoder
{
  UConverter *icu; /* or else the next two */
  GIConv reader;
  GIConv writer;
  GString *unread; /* the start of a character, which iconv does not keep */
  const LadleRemap *remaps;
  gboolean may_be_remapped[256]; /* by a unit's low byte */
  UChar units[MOST_UNITS];
};

/* ICU's own callback for stopping drops invisible characters, such as U+200B. */
static void
keep_error (const void *context, UConverterFromUnicodeArgs *arguments, const UChar *units,
            int32_t length, UChar32 character, UConverterCallbackReason reason, UErrorCode *status)
{
}

static gboolean
open_icu (LadleRecoder *self, const char *table)
{
  UErrorCode status = U_ZERO_ERROR;

  self->icu = ucnv_open (table, &status);
  ucnv_setToUCallBack (self->icu, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
  ucnv_setFromUCallBack (self->icu, keep_error, NULL, NULL, NULL, &status);
  return U_SUCCESS (status);
}

static GIConv
open_direction (const char *to, const char *from)
{
  GIConv converter = g_iconv_open (to, from);

  return (gintptr) converter != -1 ? converter : NULL;
}

static gboolean
open_iconv (LadleRecoder *self, const char *table)
{
  self->reader = open_direction (UNITS, table);
  self->writer = open_direction (table, UNITS);
  return self->reader != NULL && self->writer != NULL;
}

LadleRecoder *
ladle_recoder_new (const char *encoding, GError **error)
{
  g_autoptr (LadleRecoder) self = g_new0 (LadleRecoder, 1);
  const LadleCharset *charset = ladle_charset_find (encoding);
  gboolean is_open = FALSE;

  self->unread = g_string_new (NULL);
  if (charset == NULL)
    is_open = open_iconv (self, encoding);
  else if (charset->icu != NULL)
    is_open = open_icu (self, charset->icu);
  else if (charset->iconv != NULL)
    is_open = open_iconv (self, charset->iconv);
  if (!is_open)
    {
      g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                   charset == NULL ? _ ("The encoding “%s” is not known")
                                   : _ ("The encoding “%s” is not supported"),
                   encoding);
      return NULL;
    }

  self->remaps = charset != NULL ? charset->remaps : NULL;
  for (const LadleRemap *remap = self->remaps; remap != NULL && remap->java != 0; remap++)
    {
      self->may_be_remapped[remap->java & 0xff] = TRUE;
      self->may_be_remapped[remap->library & 0xff] = TRUE;
    }
  return g_steal_pointer (&self);
}

void
ladle_recoder_free (LadleRecoder *self)
{
  g_clear_pointer (&self->icu, ucnv_close);
  g_clear_pointer (&self->reader, g_iconv_close);
  g_clear_pointer (&self->writer, g_iconv_close);
  g_string_free (self->unread, TRUE);
  g_free (self);
}

static void
remap_units (LadleRecoder *self, gsize n_units, gboolean to_java)
{
  for (gsize i = 0; self->remaps != NULL && i < n_units; i++)
    {
      if (!self->may_be_remapped[self->units[i] & 0xff])
        continue;
      for (const LadleRemap *remap = self->remaps; remap->java != 0; remap++)
        if (self->units[i] == (to_java ? remap->library : remap->java))
          {
            self->units[i] = to_java ? remap->java : remap->library;
            break;
          }
    }
}

/* Makes room for @size more bytes, and returns where it starts. */
static char *
extend (GString *out, gsize size)
{
  gsize length = out->len;

  return g_string_set_size (out, length + size)->str + length;
}

/* Fills the units up to @end. */
static gboolean
read_units (LadleRecoder *self, const char *bytes, gsize length, gboolean is_last, UChar **end)
{
  gsize room = sizeof self->units;
  char *out = (char *) self->units;
  gboolean is_valid;
  char *next;

  if (self->icu != NULL)
    {
      UErrorCode status = U_ZERO_ERROR;

      *end = self->units;
      ucnv_toUnicode (self->icu, end, self->units + MOST_UNITS, &bytes, bytes + length, NULL,
                      (UBool) is_last, &status);
      return U_SUCCESS (status);
    }

  next = g_string_append_len (self->unread, bytes, (gssize) length)->str;
  length = self->unread->len;
  is_valid = g_iconv (self->reader, &next, &length, &out, &room) != (gsize) -1
             || (errno == EINVAL && !is_last);
  g_string_erase (self->unread, 0, next - self->unread->str);
  if (is_last)
    g_iconv (self->reader, NULL, NULL, &out, &room);
  *end = self->units + (sizeof self->units - room) / sizeof (UChar);
  return is_valid;
}

static gboolean
decode_piece (LadleRecoder *self, const char *bytes, gsize length, gboolean is_last, GString *out)
{
  UChar *end;
  gboolean is_valid = read_units (self, bytes, length, is_last, &end);
  int32_t n_units = (int32_t) (end - self->units);
  int32_t room = 3 * n_units;
  UErrorCode status = U_ZERO_ERROR;
  gsize start = out->len;
  int32_t n_written = 0;

  remap_units (self, n_units, TRUE);
  u_strToUTF8 (extend (out, room), room, &n_written, self->units, n_units, &status);
  g_string_truncate (out, start + n_written);
  return is_valid && U_SUCCESS (status);
}

gboolean
ladle_recoder_decode (LadleRecoder *self, const char *bytes, gsize length, gboolean is_last,
                      GString *out)
{
  for (; length > PIECE_SIZE; bytes += PIECE_SIZE, length -= PIECE_SIZE)
    if (!decode_piece (self, bytes, PIECE_SIZE, FALSE, out))
      return FALSE;
  return decode_piece (self, length > 0 ? bytes : "", length, is_last, out);
}

/* Writes from @next to @end, and returns 0. At a character that the encoding lacks, it moves @next
 * past that and returns it. */
static gunichar
write_units (LadleRecoder *self, const UChar **next, const UChar *end, GString *out)
{
  gsize room = (end - *next + 1) * MOST_BYTES_PER_UNIT;
  char *bytes = extend (out, room);
  const UChar *start = *next;
  UChar32 lacking = 0;

  if (self->icu != NULL)
    {
      UErrorCode status = U_ZERO_ERROR;
      int32_t index;

      ucnv_fromUnicode (self->icu, &bytes, bytes + room, next, end, NULL, TRUE, &status);
      index = (int32_t) (*next - start);
      if (U_FAILURE (status))
        U16_PREV (start, 0, index, lacking);
    }
  else
    {
      char *in = (char *) start;
      gsize n_left = (end - start) * sizeof (UChar);
      gboolean has_failed = g_iconv (self->writer, &in, &n_left, &bytes, &room) == (gsize) -1;
      gsize index = (end - start) - n_left / sizeof (UChar);

      if (has_failed)
        U16_NEXT_UNSAFE (start, index, lacking);
      *next = start + index;
      g_iconv (self->writer, NULL, NULL, &bytes, &room);
    }
  g_string_truncate (out, bytes - out->str);
  return lacking;
}

static void
write_substitute (LadleRecoder *self, gunichar lacking, LadleUnmappable unmappable, GString *out)
{
  char text[sizeof "&#x10ffff;"] = "?";
  UChar units[sizeof text];
  const UChar *next = units;

  if (unmappable == LADLE_UNMAPPABLE_REFERENCE)
    g_snprintf (text, sizeof text, "&#x%x;", lacking);
  u_charsToUChars (text, units, sizeof text);
  write_units (self, &next, units + strlen (text), out);
}

static gunichar
encode_piece (LadleRecoder *self, const char *text, gsize length, LadleUnmappable unmappable,
              GString *out)
{
  UErrorCode status = U_ZERO_ERROR;
  int32_t n_units = 0;

  u_strFromUTF8WithSub (self->units, MOST_UNITS, &n_units, text, (int32_t) length, 0xfffd, NULL,
                        &status);
  remap_units (self, n_units, FALSE);
  for (const UChar *next = self->units, *end = next + n_units; next < end;)
    {
      gunichar lacking = write_units (self, &next, end, out);

      if (lacking != 0 && unmappable == LADLE_UNMAPPABLE_FAILS)
        return lacking;
      if (lacking != 0)
        write_substitute (self, lacking, unmappable, out);
    }
  return 0;
}

gunichar
ladle_recoder_encode (LadleRecoder *self, LadleValue text, LadleUnmappable unmappable, GString *out)
{
  gsize start = out->len;

  for (gsize done = 0; done < text.length;)
    {
      gsize end = MIN (done + PIECE_SIZE, text.length);
      gunichar lacking;

      /* A piece ends with a whole character. */
      for (int i = 1; i < U8_MAX_LENGTH && end < text.length && U8_IS_TRAIL (text.bytes[end]); i++)
        end++;
      lacking = encode_piece (self, text.bytes + done, end - done, unmappable, out);
      if (lacking != 0)
        {
          if (self->icu != NULL)
            ucnv_resetFromUnicode (self->icu);
          g_string_truncate (out, start);
          return lacking;
        }
      done = end;
    }
  return 0;
}

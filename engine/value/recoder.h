/* Converts between UTF-8 and one encoding, through iconv or ICU. One belongs to one thread. */

#pragma once

#include "value/value.h"

typedef struct _LadleRecoder LadleRecoder;

/* What becomes of a character that the encoding lacks. */
typedef enum
{
  LADLE_UNMAPPABLE_FAILS,
  LADLE_UNMAPPABLE_QUESTION_MARK,
  LADLE_UNMAPPABLE_REFERENCE, /* as in XML */
} LadleUnmappable;

LadleRecoder *ladle_recoder_new (const char *encoding, GError **error);
void ladle_recoder_free (LadleRecoder *self);

/* Appends the text of the next piece of a stream to @out. A character may span two pieces. At a
 * byte that is not in the encoding it returns FALSE, with the text before that appended. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_recoder_decode (LadleRecoder *self, const char *bytes,
                                                         gsize length, gboolean is_last,
                                                         GString *out);

/* Appends the bytes of @text to @out, with no byte order mark. Returns 0, or else the character
 * that fails, and then appends nothing. */
gunichar ladle_recoder_encode (LadleRecoder *self, LadleValue text, LadleUnmappable unmappable,
                               GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleRecoder, ladle_recoder_free)

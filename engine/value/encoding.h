/* Text encodings under Java's names. NULL is UTF-8. */

#pragma once

#include "value/value.h"

/* The encoding of a step that names none: Java's file.encoding. It is never NULL, and lasts as long
 * as the process. */
const char *ladle_encoding_get_default (void);
/* NULL restores UTF-8. No run may be under way. */
void ladle_encoding_set_default (const char *name);

gboolean ladle_encoding_is_utf8 (const char *name);
/* The name that GLib knows it by. */
const char *ladle_encoding_get_charset (const char *name);

G_GNUC_WARN_UNUSED_RESULT gboolean ladle_encoding_check (const char *name, GError **error);

/* From a String to Binary. A character that the encoding lacks becomes "?". */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_encoding_encode (const char *name, LadleValue text,
                                                          LadleArena *arena, LadleValue *result,
                                                          GError **error);
/* From Binary to a String. Bytes that are not UTF-8 become U+FFFD; other encodings refuse them. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_encoding_decode (const char *name, LadleValue bytes,
                                                          LadleArena *arena, LadleValue *result,
                                                          GError **error);

/* The same, but it refuses bad UTF-8 too. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_encoding_decode_strictly (
    const char *name, LadleValue bytes, LadleArena *arena, LadleValue *result, GError **error);

/* How many bytes at the start of @bytes are whole UTF-8 characters. NUL is a character. */
gsize ladle_utf8_get_valid_length (const char *bytes, gsize length);

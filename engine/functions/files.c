#include <libxml/parser.h>
#include <zlib.h>

#include "functions/functions-private.h"

static gboolean
is_well_formed (const char *bytes, gsize length)
{
  xmlDoc *document = length > 0 && length <= G_MAXINT
                         ? xmlReadMemory (bytes, (int) length, NULL, NULL,
                                          XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING)
                         : NULL;

  xmlFreeDoc (document);
  return document != NULL;
}

gboolean
ladle_function_is_xml (const LadleFunctionCall *call, LadleValue *result, GError **error)
{
  *result = ladle_value_boolean (is_well_formed (call->a.bytes, call->a.length));
  return TRUE;
}

static const char *
name_encoding (const char *bytes, gsize length)
{

  if (length >= 2 && memcmp (bytes, "\xff\xfe", 2) == 0)
    return "UTF-16LE";
  if (length >= 2 && memcmp (bytes, "\xfe\xff", 2) == 0)
    return "UTF-16BE";
  return "UTF-8";
}

static LadleValue
summarise (const LadleFunctionCall *call, const char *bytes, gsize length)
{
  switch (call->variant)
    {
    case LADLE_FILE_CRC32:
      return ladle_value_integer ((gint64) crc32_z (0, (const Bytef *) bytes, length));
    case LADLE_FILE_ADLER32:
      return ladle_value_integer ((gint64) adler32_z (1, (const Bytef *) bytes, length));
    case LADLE_FILE_CONTENT:
      return ladle_value_copy (ladle_value_bytes (LADLE_VALUE_BINARY, bytes, length), call->arena);
    case LADLE_FILE_IS_XML:
      return ladle_value_boolean (is_well_formed (bytes, length));
    case LADLE_FILE_ENCODING:
      return ladle_value_string (name_encoding (bytes, length));
    default:
      return ladle_text_take (g_compute_checksum_for_data (call->variant == LADLE_FILE_MD5
                                                               ? G_CHECKSUM_MD5
                                                               : G_CHECKSUM_SHA1,
                                                           (const guchar *) bytes, length),
                              call->arena);
    }
}

gboolean
ladle_function_read_file (const LadleFunctionCall *call, LadleValue *result, GError **error)
{
  g_autofree char *location = ladle_value_dup_string (call->a);
  g_autofree char *path = NULL;
  g_autoptr (GMappedFile) file = NULL;
  gsize length;

  if (call->variant <= LADLE_FILE_ADLER32)
    *result = ladle_value_integer (0);
  else if (call->variant == LADLE_FILE_IS_XML)
    *result = ladle_value_boolean (FALSE);
  if (location == NULL)
    return TRUE;
  if ((path = ladle_location_to_path (location, error)) == NULL)
    return FALSE;
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return !call->needs_files
           || ladle_fail (error, LADLE_ERROR_VALUE, _ ("There is no file “%s”"), path);
  if ((file = g_mapped_file_new (path, FALSE, error)) == NULL)
    return FALSE;

  length = g_mapped_file_get_length (file);
  if (call->variant == LADLE_FILE_CONTENT && length > LADLE_VALUE_MAX_LENGTH)
    return ladle_fail (error, LADLE_ERROR_LIMIT, _ ("“%s” is larger than 1 GiB"), path);
  *result = summarise (call, length > 0 ? g_mapped_file_get_contents (file) : "", length);
  return TRUE;
}

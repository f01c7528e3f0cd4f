#include <unicode/utf16.h>
#include <unicode/utf8.h>
#include <zlib.h>

#include "kit/options.h"
#include "kit/rows/java-text.h"
#include "value/text.h"

#define TABLE "fields/field"
#define IS_DIGEST "checksumtype!=CRC32|ADLER32"
#define LONGEST_DIGEST 32

enum
{
  CRC32,
  ADLER32,
  MD5,
  SHA1,
  SHA256
};
enum
{
  DECIMAL,
  HEXADECIMAL,
  BINARY
};

typedef struct
{
  GArray *fields;
  guint algorithm;
  guint form;
  gboolean is_compatible;
  LadleValue separator;
  LadleValue null_text;
  GChecksum *digest;
  GString *buffer;
} State;

static const LadleChoice algorithms[] = {
  { "CRC32", "CRC 32", CRC32 }, { "ADLER32", "Adler 32", ADLER32 }, { "MD5", "MD5", MD5 },
  { "SHA-1", "SHA-1", SHA1 },   { "SHA-256", "SHA-256", SHA256 },   { 0 },
};
static const LadleChoice forms[] = {
  { "string", N_ ("Decimal bytes"), DECIMAL },
  { "hexadecimal", N_ ("Hexadecimal"), HEXADECIMAL },
  { "binary", N_ ("Binary"), BINARY },
  { 0 },
};

static const LadleOption options[] = {
  { "checksumtype", LADLE_OPTION_CHOICE, N_ ("Algorithm"), .initial = "CRC32",
    .choices = algorithms },
  { "resultfieldName", LADLE_OPTION_NEW_FIELD, N_ ("Result field"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { "resultType", LADLE_OPTION_CHOICE, NC_ ("checksum", "Form"), .initial = "hexadecimal",
    .when = IS_DIGEST, .choices = forms },
  { "fieldSeparatorString", LADLE_OPTION_TEXT, N_ ("Separator"), .flags = LADLE_OPTION_OMITTED },
  { "compatibilityMode", LADLE_OPTION_BOOLEAN, N_ ("Write digits as the oldest Kettle did"),
    N_ ("This loses part of the digest."), .missing = "Y", .when = IS_DIGEST,
    .choices = ladle_y_n },
  { "oldChecksumBehaviour", LADLE_OPTION_BOOLEAN, N_ ("Take null for the text “null”"),
    .missing = "Y", .choices = ladle_y_n },
  { TABLE, LADLE_OPTION_TABLE, N_ ("Fields, or none for all"), .columns = ladle_field_columns,
    .suggest = ladle_suggest_input_fields },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  LadleValueType type = LADLE_VALUE_STRING;

  if (ladle_settings_get_choice (context->settings, "checksumtype") < MD5)
    type = LADLE_VALUE_INTEGER;
  else if (ladle_settings_get_choice (context->settings, "resultType") == BINARY)
    type = LADLE_VALUE_BINARY;
  ladle_schema_add_named (fields, context->settings, "resultfieldName", type, -1);
}

static gboolean
init (LadleStep *step, GError **error)
{
  return ladle_settings_require (ladle_step_get_settings (step), error);
}

static GChecksumType
get_digest_type (guint algorithm)
{
  if (algorithm == MD5)
    return G_CHECKSUM_MD5;
  return algorithm == SHA1 ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);

  self->algorithm = ladle_settings_get_choice (settings, "checksumtype");
  self->form = ladle_settings_get_choice (settings, "resultType");
  self->is_compatible = ladle_settings_get_boolean (settings, "compatibilityMode");
  self->separator = ladle_value_string (
      ladle_settings_get_string (settings, "fieldSeparatorString"));
  self->null_text = ladle_value_string (
      ladle_settings_get_boolean (settings, "oldChecksumBehaviour") ? "null" : NULL);
  self->digest = ladle_step_keep (step, g_checksum_new (get_digest_type (self->algorithm)),
                                  g_checksum_free);
  self->buffer = ladle_step_new_buffer (step);
  return (self->fields = ladle_step_find_fields_or_all (step, TABLE, "name", error)) != NULL;
}

/* The digest is read as UTF-8, as Java does it, and the low byte of each UTF-16 unit is written. */
static void
append_compatible (GString *out, const guint8 *bytes, int length)
{
  for (int i = 0; i < length;)
    {
      UChar32 character = 0xfffd;

      if (bytes[i] == 0xed && i + 1 < length && (bytes[i + 1] & 0xe0) == 0xa0)
        i += i + 2 < length && U8_IS_TRAIL (bytes[i + 2]) ? 3 : 2;
      else
        U8_NEXT_OR_FFFD (bytes, i, length, character);
      if (character > 0xffff)
        g_string_append_printf (out, "%02X", U16_LEAD (character) & 0xff);
      g_string_append_printf (out, "%02X", character & 0xff);
    }
}

static LadleValue
digest (State *self)
{
  GString *out = self->buffer;
  guint8 bytes[LONGEST_DIGEST];
  gsize length = sizeof bytes;

  g_checksum_reset (self->digest);
  g_checksum_update (self->digest, (guchar *) out->str, (gssize) out->len);
  if (self->form == HEXADECIMAL && !self->is_compatible)
    return ladle_value_string (g_checksum_get_string (self->digest));
  g_checksum_get_digest (self->digest, bytes, &length);
  g_string_truncate (out, 0);
  if (self->form == BINARY)
    g_string_append_len (out, (char *) bytes, (gssize) length);
  else if (self->form == HEXADECIMAL)
    append_compatible (out, bytes, (int) length);
  else
    for (guint i = 0; i < length; i++)
      g_string_append_printf (out, i > 0 ? "-%u" : "%u", bytes[i]);
  return ladle_value_bytes (self->form == BINARY ? LADLE_VALUE_BINARY : LADLE_VALUE_STRING,
                            out->str, out->len);
}

static LadleValue
sum_up (State *self, const GString *bytes)
{
  if (self->algorithm == CRC32)
    return ladle_value_integer ((gint64) crc32_z (0, (guchar *) bytes->str, bytes->len));
  if (self->algorithm == ADLER32)
    return ladle_value_integer ((gint64) adler32_z (1, (guchar *) bytes->str, bytes->len));
  return digest (self);
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  GString *bytes = g_string_truncate (self->buffer, 0);
  LadleValue text;

  for (guint i = 0; i < self->fields->len; i++)
    {
      if (!ladle_row_get_java_text (row, g_array_index (self->fields, guint, i), &text, error))
        return FALSE;
      ladle_text_append (bytes, i > 0 ? self->separator : LADLE_NULL);
      ladle_text_append (bytes, ladle_value_is_null (text) ? self->null_text : text);
    }
  ladle_row_set (row, ladle_step_get_input_fields (step)->n_fields, sum_up (self, bytes));
  return ladle_row_emit (row, error);
}

const LadleDescriptor ladle_step_check_sum = {
  .id = "CheckSum",
  .name = N_ ("Add a checksum"),
  .chinese_name = "Add a checksum",
  .summary = N_ ("Adds a checksum or a digest of some fields."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_REJECTS,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .init = init,
  .prepare = prepare,
  .process_row = process_row,
  .error_code = "CheckSum001",
};

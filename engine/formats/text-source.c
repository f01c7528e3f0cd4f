#include "config.h"

#include <glib/gi18n-lib.h>

#include "document/variables.h"
#include "formats/text-source.h"
#include "value/encoding.h"
#include "value/fault.h"

#define BLOCK_SIZE ((gsize) 96 * 1024)
#define MAX_LINE_MIB 256
#define LONGEST_CHARACTER 4

static const struct
{
  const char *bytes;
  gsize length;
  const char *encoding;
} marks[] = {
  { "\xef\xbb\xbf", 3, NULL },       { "\xff\xfe\0\0", 4, "UTF-32LE" },
  { "\0\0\xfe\xff", 4, "UTF-32BE" }, { "\xff\xfe", 2, "UTF-16LE" },
  { "\xfe\xff", 2, "UTF-16BE" },
};

static gboolean
skip_mark (LadleTextSource *self, GCancellable *cancellable, GError **error)
{
  GBufferedInputStream *stream = G_BUFFERED_INPUT_STREAM (self->stream);
  const char *start;
  gsize available;

  if (g_buffered_input_stream_fill (stream, -1, cancellable, error) < 0)
    return FALSE;
  start = g_buffered_input_stream_peek_buffer (stream, &available);
  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    if (available >= marks[i].length && memcmp (start, marks[i].bytes, marks[i].length) == 0)
      {
        self->encoding = marks[i].encoding;
        return g_input_stream_skip (self->stream, marks[i].length, cancellable, error) >= 0;
      }
  if (self->encoding == NULL && available >= 4 && (start[0] == '\0' || start[1] == '\0'))
    return ladle_fail (error, LADLE_ERROR_MALFORMED,
                       _ ("“%s” looks like UTF-16 or is not text; set the step’s encoding"),
                       self->path);
  return TRUE;
}

LadleTextSource *
ladle_text_source_open (const char *location, const char *encoding, LadleCompression compression,
                        GCancellable *cancellable, GError **error)
{
  g_autoptr (LadleTextSource) self = g_new0 (LadleTextSource, 1);
  g_autoptr (GInputStream) raw = NULL;
  g_autoptr (GInputStream) buffered = NULL;
  g_autoptr (GCharsetConverter) converter = NULL;

  self->line = 1;
  self->n_left = G_MAXINT64;
  self->encoding = ladle_encoding_is_utf8 (encoding) ? NULL : g_intern_string (encoding);
  if (!ladle_encoding_check (encoding, error)
      || (self->path = ladle_location_to_path (location, error)) == NULL)
    return NULL;
  self->is_packed = compression != LADLE_COMPRESSION_NONE;
  if ((raw = ladle_stream_open (self->path, compression, cancellable, error)) == NULL)
    return NULL;
  self->stream = g_buffered_input_stream_new (raw);
  if (!skip_mark (self, cancellable, error))
    return NULL;
  if (self->encoding == NULL)
    return g_steal_pointer (&self);

  if ((converter = g_charset_converter_new ("UTF-8", ladle_encoding_get_charset (self->encoding),
                                            error))
      == NULL)
    return NULL;
  buffered = self->stream;
  self->stream = g_converter_input_stream_new (buffered, G_CONVERTER (converter));
  return g_steal_pointer (&self);
}

void
ladle_text_source_free (LadleTextSource *self)
{
  g_clear_error (&self->failure);
  g_clear_object (&self->stream);
  g_clear_pointer (&self->arena, ladle_arena_unref);
  g_free (self->path);
  g_free (self);
}

/* Moves to the first line that starts at or after @offset. */
static gboolean
seek_line (LadleTextSource *self, goffset *offset, GError **error)
{
  g_autoptr (GError) failure = NULL;
  int byte;

  if (!g_seekable_seek (G_SEEKABLE (self->stream), *offset - 1, G_SEEK_SET, NULL, error))
    return FALSE;
  do
    byte = g_buffered_input_stream_read_byte (G_BUFFERED_INPUT_STREAM (self->stream), NULL,
                                              &failure);
  while (byte >= 0 && byte != '\n');
  *offset = g_seekable_tell (G_SEEKABLE (self->stream));
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
ladle_text_source_set_range (LadleTextSource *self, goffset start, goffset end, GError **error)
{
  goffset first;

  if (self->encoding != NULL || self->is_packed)
    {
      self->at_end = start > 0;
      return TRUE;
    }
  first = g_seekable_tell (G_SEEKABLE (self->stream));
  if (!seek_line (self, &end, error)
      || (start > 0 ? !seek_line (self, &start, error)
                    : !g_seekable_seek (G_SEEKABLE (self->stream), first, G_SEEK_SET, NULL, error)))
    return FALSE;
  self->n_left = MAX (end - MAX (start, first), 0);
  return TRUE;
}

static gboolean
report_failure (LadleTextSource *self, GError **error)
{
  gint64 line = self->line;
  g_autofree char *number = NULL;

  for (const char *c = self->next; c < self->end; c++)
    line += *c == '\n';
  number = g_strdup_printf ("%" G_GINT64_FORMAT, line);
  if (g_error_matches (self->failure, G_IO_ERROR, G_IO_ERROR_INVALID_DATA)
      || g_error_matches (self->failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    return ladle_fail (
        error, LADLE_ERROR_MALFORMED,
        _ ("“%s”, line %s: the text is not in the encoding %s; set the step’s encoding to that of the file, such as GBK"),
        self->path, number, self->encoding != NULL ? self->encoding : "UTF-8");
  g_propagate_prefixed_error (error, g_error_copy (self->failure), _ ("“%s”, line %s: "),
                              self->path, number);
  return FALSE;
}

gboolean
ladle_text_source_refill (LadleTextSource *self, GCancellable *cancellable, GError **error)
{
  gsize n_kept = self->end - self->next;
  gsize wanted = MIN (MAX (BLOCK_SIZE, n_kept), (guint64) self->n_left);
  gsize n_read = 0;
  gsize n_new;
  gsize n_valid;
  char *block;

  if (self->failure == NULL && n_kept > (gsize) MAX_LINE_MIB * 1024 * 1024)
    {
      self->end = self->next;
      g_set_error (&self->failure, LADLE_ERROR, LADLE_ERROR_LIMIT,
                   _ ("the row is longer than %d MiB; an enclosure may not be closed"),
                   MAX_LINE_MIB);
    }
  /* The lines before a fault have been used by now. */
  if (self->failure != NULL)
    return report_failure (self, error);

  if (!ladle_fault_pass (LADLE_FAULT_READ, error))
    return FALSE;
  block = g_malloc (n_kept + self->n_unchecked + wanted + 1);
  if (self->next != NULL)
    {
      memcpy (block, self->next, n_kept);
      memcpy (block + n_kept, self->end + 1, self->n_unchecked);
    }
  /* A pipe gives what it has, but a long row must grow by doubling. */
  if (n_kept > BLOCK_SIZE)
    g_input_stream_read_all (self->stream, block + n_kept + self->n_unchecked, wanted, &n_read,
                             cancellable, &self->failure);
  else
    {
      gssize n_got = g_input_stream_read (self->stream, block + n_kept + self->n_unchecked, wanted,
                                          cancellable, &self->failure);

      n_read = MAX (n_got, 0);
    }
  self->n_left -= (goffset) n_read;

  n_new = self->n_unchecked + n_read;
  n_valid = ladle_utf8_get_valid_length (block + n_kept, n_new);
  self->n_unchecked = n_new - n_valid;
  if (self->failure == NULL && self->n_unchecked >= (n_read > 0 ? LONGEST_CHARACTER : 1))
    g_set_error_literal (&self->failure, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "");
  self->at_end = n_read == 0 && self->failure == NULL;

  g_clear_pointer (&self->arena, ladle_arena_unref);
  self->arena = ladle_arena_new ();
  ladle_arena_adopt (self->arena, block, n_kept + wanted);
  self->next = block;
  self->end = block + n_kept + n_valid;
  memmove (self->end + 1, self->end, self->n_unchecked);
  *self->end = '\n';
  return TRUE;
}

gboolean
ladle_text_source_read_line (LadleTextSource *self, gboolean ends_at_return, LadleValue *line,
                             GCancellable *cancellable, GError **error)
{
  char *end = self->next;

  for (;;)
    {
      while (end != NULL && *end != '\n' && (*end != '\r' || !ends_at_return))
        end++;
      if (self->at_end || (end != NULL && end + (*end == '\r') < self->end))
        break;
      if (!ladle_text_source_refill (self, cancellable, error))
        return FALSE;
      end = self->next;
    }
  *line = self->next < self->end ? ladle_value_text (
              self->next, end - self->next - (end > self->next && end[-1] == '\r'))
                                 : LADLE_NULL;
  if (ladle_value_is_null (*line))
    return TRUE;
  self->next = MIN (end + 1 + (end[0] == '\r' && end[1] == '\n'), self->end);
  self->line++;
  return TRUE;
}

gboolean
ladle_text_source_read_block (LadleTextSource *self, LadleValue *block, GCancellable *cancellable,
                              GError **error)
{
  for (; self->next < self->end; self->next++)
    self->line += *self->next == '\n';
  while (self->next == self->end && !self->at_end)
    if (!ladle_text_source_refill (self, cancellable, error))
      return FALSE;
  *block = ladle_value_text (self->next, self->end - self->next);
  return TRUE;
}

GString *
ladle_text_load (const char *location, const char *encoding, GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (LadleTextSource) source = ladle_text_source_open (
      location, encoding, LADLE_COMPRESSION_NONE, cancellable, error);
  g_autoptr (GString) text = g_string_new (NULL);
  LadleValue block;

  while (source != NULL && ladle_check_whole_size (text->len, error)
         && ladle_text_source_read_block (source, &block, cancellable, error))
    {
      if (block.length == 0)
        return g_steal_pointer (&text);
      g_string_append_len (text, block.bytes, block.length);
    }
  return NULL;
}

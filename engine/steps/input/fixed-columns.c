#include "steps/input/fixed-columns.h"
#include "kit/files/file-options.h"
#include "kit/options.h"
#include "storage/stream.h"
#include "value/encoding.h"

#define SAMPLE_SIZE ((gsize) 1024 * 1024)

/* The first lines of the file, as bytes. */
static GStrv
read_lines (const LadleFieldsContext *context, const char **encoding, GError **error)
{
  g_autoptr (LadleLocation)
      file = ladle_settings_dup_location (context->settings, "filename", error);
  g_autoptr (GInputStream) stream = NULL;
  g_autofree char *sample = g_malloc0 (SAMPLE_SIZE + 1);
  gsize size;

  if (file == NULL)
    return NULL;
  stream = ladle_stream_open (file, LADLE_COMPRESSION_NONE, context->cancellable, error);
  if (stream == NULL
      || !g_input_stream_read_all (stream, sample, SAMPLE_SIZE, &size, context->cancellable, error))
    return NULL;
  return g_strsplit_set (sample + ladle_encoding_read_mark (sample, size, encoding), "\r\n", -1);
}

/* As long as the longest line, and blank where all are. */
static GString *
overlay_lines (char **lines)
{
  GString *overlay = g_string_new (NULL);

  for (guint i = 0; lines[i] != NULL; i++)
    for (gsize j = 0; lines[i][j] != '\0'; j++)
      {
        if (j == overlay->len)
          g_string_append_c (overlay, ' ');
        if (lines[i][j] != ' ')
          overlay->str[j] = 'x';
      }
  return overlay;
}

/* NULL if @header has no readable text there. */
static char *
dup_heading (const char *header, const char *encoding, gsize start, gsize width)
{
  g_autofree char *bytes = g_strndup (header + MIN (start, strlen (header)), width);
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  LadleValue text;

  if (*g_strstrip (bytes) == '\0'
      || !ladle_encoding_decode (encoding, ladle_value_string (bytes), arena, &text, NULL))
    return NULL;
  return ladle_value_dup_string (text);
}

gboolean
ladle_suggest_fixed_fields (const LadleFieldsContext *context, LadleSettings *settings,
                            const LadleOption *table, GError **error)
{
  const char *encoding = ladle_encoding_or_default (
      ladle_settings_get_string (context->settings, "encoding"));
  gboolean has_header = ladle_settings_get_boolean (settings, "header");
  g_auto (GStrv) lines = NULL;
  g_autoptr (GString) overlay = NULL;

  if (!ladle_settings_get_boolean (settings, "line_feed"))
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                       _ ("Fields can be found only in a file whose rows have line ends"));
  if ((lines = read_lines (context, &encoding, error)) == NULL)
    return FALSE;
  overlay = overlay_lines (lines);

  g_ptr_array_set_size (ladle_settings_get_rows (settings, table->path), 0);
  for (gsize start = 0, end = 0; start < overlay->len; start = end)
    {
      LadleSettings *row = ladle_settings_insert_row (settings, table->path, -1);
      g_autofree char *name = NULL;

      end += strspn (overlay->str + end, " ");
      end += strspn (overlay->str + end, "x");
      end += strspn (overlay->str + end, " ");
      if (has_header)
        name = dup_heading (lines[0], encoding, start, end - start);
      if (name == NULL)
        name = g_strdup_printf ("Field%u", ladle_settings_get_n_rows (settings, table->path));
      ladle_settings_set_string (row, "name", name);
      ladle_settings_set_integer (row, "width", (gint64) (end - start));
      ladle_settings_set_string (row, "trim_type", "both");
    }
  return TRUE;
}

#include "config.h"

#include "storage/properties-sheet.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/error.h"
#include "storage/properties-file.h"
#include "value/encoding.h"
#include "value/text.h"

struct _LadlePropertiesSheet
{
  char *path;
  GBytes *bytes;
  gsize mark_size;
  const char *encoding;
  char *text;
  const char *newline;
  GArray *lines; /* of LadlePropertyLine, which point into the text */
  GPtrArray *entries;
};

static void
clear_line (gpointer data)
{
  LadlePropertyLine *line = data;

  g_free (line->name);
  g_free (line->value);
}

static void
free_entry (gpointer data)
{
  LadleProperty *entry = data;

  g_free (entry->name);
  g_free (entry->value);
  g_free (entry->comment);
  g_free (entry);
}

static GBytes *
read_bytes (const char *path, GError **error)
{
  g_autoptr (GError) failure = NULL;
  char *contents;
  gsize size;

  if (g_file_get_contents (path, &contents, &size, &failure))
    return g_bytes_new_take (contents, size);
  if (g_error_matches (failure, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    return g_bytes_new_static ("", 0);
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

static GBytes *
encode (const LadlePropertiesSheet *self, const char *text)
{
  g_autoptr (LadleRecoder) recoder = ladle_recoder_new (self->encoding, NULL);
  GString *out = g_string_new_len (g_bytes_get_data (self->bytes, NULL), (gssize) self->mark_size);

  ladle_recoder_encode (recoder, ladle_value_string (text), LADLE_UNMAPPABLE_QUESTION_MARK, out);
  return g_string_free_to_bytes (out);
}

/* Between two entries there are only comments and blank lines. */
static char *
dup_comment (const char *start, const char *end)
{
  g_autofree char *between = g_strndup (start, end - start);
  g_auto (GStrv) lines = g_regex_split_simple ("\r\n?|\n", g_strchomp (between), 0, 0);
  GString *comment = g_string_new (NULL);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      const char *words = lines[i] + strspn (g_strstrip (lines[i]), "#! \t");

      if (*lines[i] == '\0')
        g_string_truncate (comment, 0);
      else if (*words != '\0')
        g_string_append_printf (comment, "%s%s", comment->len > 0 ? "\n" : "", words);
    }
  return g_string_free (comment, comment->len == 0);
}

static void
read_entries (LadlePropertiesSheet *self)
{
  const char *cursor = self->text;
  const char *last_end = cursor;
  LadlePropertyLine line;

  while (ladle_properties_read_line (&cursor, &line))
    {
      LadleProperty entry = {
        .name = g_strdup (line.name),
        .value = g_strdup (line.value),
        .comment = dup_comment (last_end, line.start),
        .line = (int) self->lines->len,
      };

      g_array_append_val (self->lines, line);
      g_ptr_array_add (self->entries, g_memdup2 (&entry, sizeof entry));
      last_end = line.end;
    }
}

LadlePropertiesSheet *
ladle_properties_sheet_load (const char *path, GError **error)
{
  g_return_val_if_fail (path != NULL, NULL);

  g_autoptr (LadlePropertiesSheet) self = g_new0 (LadlePropertiesSheet, 1);
  g_autoptr (GBytes) again = NULL;

  self->path = g_strdup (path);
  self->entries = g_ptr_array_new_with_free_func (free_entry);
  self->lines = g_array_new (FALSE, FALSE, sizeof (LadlePropertyLine));
  g_array_set_clear_func (self->lines, clear_line);
  if ((self->bytes = read_bytes (path, error)) == NULL)
    return NULL;
  self->text = ladle_properties_decode (self->bytes, &self->encoding, &self->mark_size, error);
  if (self->text == NULL)
    {
      g_prefix_error (error, "%s: ", path);
      return NULL;
    }
  again = encode (self, self->text);
  if (!g_bytes_equal (again, self->bytes))
    {
      g_set_error (error, LADLE_ERROR, LADLE_ERROR_UNSUPPORTED,
                   _ ("“%s” has bytes that saving would change. Use a text editor for it"), path);
      return NULL;
    }
  self->newline = strstr (self->text, "\r\n") != NULL ? "\r\n" : "\n";
  read_entries (self);
  return g_steal_pointer (&self);
}

void
ladle_properties_sheet_free (LadlePropertiesSheet *self)
{
  g_free (self->path);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_free (self->text);
  g_array_unref (self->lines);
  g_ptr_array_unref (self->entries);
  g_free (self);
}

GPtrArray *
ladle_properties_sheet_get_entries (LadlePropertiesSheet *self)
{
  return self->entries;
}

LadleProperty *
ladle_properties_sheet_add (LadlePropertiesSheet *self)
{
  LadleProperty *entry = g_new (LadleProperty, 1);

  *entry = (LadleProperty){ .name = g_strdup (""), .value = g_strdup (""), .line = -1 };
  g_ptr_array_add (self->entries, entry);
  return entry;
}

gboolean
ladle_properties_sheets_agree (const LadlePropertiesSheet *a, const LadlePropertiesSheet *b)
{
  return g_bytes_equal (a->bytes, b->bytes);
}

static gboolean
is_blank (const LadleProperty *entry)
{
  return *entry->name == '\0' && *entry->value == '\0';
}

static void
append_span (GString *out, const char *start, const char *end)
{
  g_string_append_len (out, start, end - start);
}

static void
append_edited (GString *out, const LadlePropertyLine *line, const LadleProperty *entry)
{
  if (g_str_equal (entry->name, line->name))
    append_span (out, line->start, line->name_end);
  else
    ladle_properties_append_name (out, entry->name);
  append_span (out, line->name_end, line->value_start);
  if (g_str_equal (entry->value, line->value))
    {
      append_span (out, line->value_start, line->end);
      return;
    }
  if (line->name_end == line->value_start)
    g_string_append_c (out, '=');
  ladle_properties_append_value (out, entry->value);
}

/* The file's last line may lack its end, or ask to be continued. */
static void
start_line (const LadlePropertiesSheet *self, GString *out)
{
  gsize end = out->len;
  gsize n_backslashes = 0;

  if (end > 0 && strchr ("\r\n", out->str[end - 1]) == NULL)
    g_string_append (out, self->newline);
  else if (end > 0)
    end -= g_str_has_suffix (out->str, "\r\n") ? 2 : 1;
  while (n_backslashes < end && out->str[end - n_backslashes - 1] == '\\')
    n_backslashes++;
  if (n_backslashes % 2 == 1)
    g_string_append (out, self->newline);
}

static void
append_new (const LadlePropertiesSheet *self, GString *out, const LadleProperty *entry)
{
  start_line (self, out);
  ladle_properties_append_name (out, entry->name);
  g_string_append_c (out, '=');
  ladle_properties_append_value (out, entry->value);
  g_string_append (out, self->newline);
}

/* Copies the text from @done up to @line, and returns where the line after it starts. */
static const char *
leave_out (GString *out, const char *done, const LadlePropertyLine *line)
{
  const char *start = line->start;
  const char *end = line->end;

  while (start > done && strchr ("\r\n", start[-1]) == NULL)
    start--;
  append_span (out, done, start);
  end += *end == '\r';
  return end + (*end == '\n');
}

static char *
dup_text (const LadlePropertiesSheet *self)
{
  GString *out = g_string_new (NULL);
  const char *done = self->text;
  guint next = 0;

  for (guint i = 0; i < self->lines->len; i++)
    {
      const LadlePropertyLine *line = &g_array_index (self->lines, LadlePropertyLine, i);
      const LadleProperty *entry = next < self->entries->len ? self->entries->pdata[next] : NULL;
      gboolean is_kept = entry != NULL && entry->line == (int) i;

      next += is_kept;
      if (!is_kept || (is_blank (entry) && *line->name != '\0'))
        {
          done = leave_out (out, done, line);
          continue;
        }
      append_span (out, done, line->start);
      append_edited (out, line, entry);
      done = line->end;
    }
  g_string_append (out, done);
  for (; next < self->entries->len; next++)
    if (!is_blank (self->entries->pdata[next]))
      append_new (self, out, self->entries->pdata[next]);
  return g_string_free (out, FALSE);
}

gboolean
ladle_properties_sheet_is_modified (const LadlePropertiesSheet *self)
{
  g_autofree char *text = dup_text (self);

  return !g_str_equal (text, self->text);
}

static gboolean
has_its_name (const LadlePropertiesSheet *self, const LadleProperty *entry)
{
  return entry->line >= 0
         && g_str_equal (entry->name,
                         g_array_index (self->lines, LadlePropertyLine, entry->line).name);
}

/* The file may have repeated a name before, and may go on doing so. */
static gboolean
check_names (const LadlePropertiesSheet *self, GError **error)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < self->entries->len; i++)
    if (has_its_name (self, self->entries->pdata[i]))
      g_hash_table_add (names, ((LadleProperty *) self->entries->pdata[i])->name);
  for (guint i = 0; i < self->entries->len; i++)
    {
      const LadleProperty *entry = self->entries->pdata[i];

      if (has_its_name (self, entry) || is_blank (entry))
        continue;
      if (*entry->name == '\0')
        return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("The value in row %u needs a name"),
                           i + 1);
      if (!g_hash_table_add (names, entry->name))
        return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("Two variables are named “%s”"),
                           entry->name);
    }
  return TRUE;
}

static gboolean
check_unchanged (const LadlePropertiesSheet *self, GError **error)
{
  g_autoptr (GBytes) current = read_bytes (self->path, error);

  if (current == NULL)
    return FALSE;
  if (g_bytes_equal (current, self->bytes))
    return TRUE;
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG, _ ("“%s” has changed on disk"),
               self->path);
  return FALSE;
}

gboolean
ladle_properties_sheet_save (const LadlePropertiesSheet *self, gboolean overwrite, GError **error)
{
  g_return_val_if_fail (self != NULL, FALSE);

  g_autofree char *text = dup_text (self);
  g_autoptr (GBytes) bytes = encode (self, text);
  g_autofree char *folder = g_path_get_dirname (self->path);
  g_autofree char *target = realpath (self->path, NULL);
  /* It may hold passwords, so a new file is private. */
  GStatBuf status = { .st_mode = 0600 };

  if (!check_names (self, error) || (!overwrite && !check_unchanged (self, error)))
    return FALSE;
  if (target != NULL && (access (target, W_OK) != 0 || g_stat (target, &status) != 0))
    return ladle_fail (error, LADLE_ERROR_FAILED, _ ("“%s” is read-only"), self->path);
  g_mkdir_with_parents (folder, 0700);
  return g_file_set_contents_full (target != NULL ? target : self->path,
                                   g_bytes_get_data (bytes, NULL),
                                   (gssize) g_bytes_get_size (bytes),
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                   (int) (status.st_mode & 0777), error);
}

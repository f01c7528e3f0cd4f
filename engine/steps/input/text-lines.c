#include "steps/input/text-lines.h"
#include "value/text.h"

typedef struct
{
  GString *text;
  gint64 number;
} Line;

struct _LadleTextLines
{
  LadleTextSource *source;
  const GPtrArray *filters;
  const LadleLineDialect *dialect;
  GCancellable *cancellable;
  gboolean skips_empty;
  gboolean is_mixed;
  gint64 n_skipped; /* the header of a paged document */
  gint64 n_header;
  gint64 n_footer;
  gint64 n_wraps;
  gint64 n_per_page; /* or 0 */

  GQueue ahead; /* of Line. It is long enough to tell the footer */
  Line *spare;
  gboolean has_ended;
  gint64 n_queued;
  gint64 n_taken;
  LadleArena *arena;
  GArray *fields;
  LadleHeaderFunc take_header;
  gpointer header_data;
};

static gint64
count_if (const LadleSettings *settings, const char *flag, const char *key, gint64 fallback)
{
  return ladle_settings_get_boolean (settings, flag)
             ? CLAMP (ladle_settings_get_integer (settings, key, fallback), 0, G_MAXINT)
             : 0;
}

LadleTextLines *
ladle_text_lines_new (LadleTextSource *source, const LadleSettings *settings,
                      const LadleLineDialect *dialect, GCancellable *cancellable)
{
  LadleTextLines *self = g_new (LadleTextLines, 1);

  *self = (LadleTextLines){ source,
                            ladle_settings_get_rows (settings, LADLE_TEXT_FILTERS),
                            dialect,
                            cancellable,
                            ladle_settings_get_boolean (settings, "noempty"),
                            ladle_names_equal (ladle_settings_get_string (settings, "format"),
                                               "mixed"),
                            count_if (settings, "layout_paged", "nr_lines_doc_header", 1),
                            count_if (settings, "header", "nr_headerlines", 1),
                            count_if (settings, "footer", "nr_footerlines", 1),
                            count_if (settings, "line_wrapped", "nr_wraps", 1),
                            count_if (settings, "layout_paged", "nr_lines_per_page", 1),
                            .arena = ladle_arena_new (),
                            .fields = g_array_new (FALSE, FALSE, sizeof (LadleValue)) };
  return self;
}

void
ladle_text_lines_watch_header (LadleTextLines *self, LadleHeaderFunc func, gpointer data)
{
  self->take_header = func;
  self->header_data = data;
}

static void
free_line (gpointer line)
{
  g_string_free (((Line *) line)->text, TRUE);
  g_free (line);
}

void
ladle_text_lines_free (LadleTextLines *self)
{
  g_queue_clear_full (&self->ahead, free_line);
  g_clear_pointer (&self->spare, free_line);
  ladle_text_source_free (self->source);
  ladle_arena_unref (self->arena);
  g_array_unref (self->fields);
  g_free (self);
}

static LadleValue
get_text (const Line *line)
{
  return ladle_value_text (line->text->str, line->text->len);
}

/* @added is the end of @line. */
static gboolean
is_open (LadleTextLines *self, const Line *line, LadleValue added, gboolean was_open)
{
  if (self->dialect == NULL || self->dialect->enclosure.length == 0
      || ladle_text_find (added, self->dialect->enclosure, 0) < 0)
    return was_open;
  ladle_arena_reset (self->arena);
  return !ladle_line_split (get_text (line), self->dialect, self->arena, self->fields);
}

/* The mixed format drops carriage returns, which would make one line of a file that has no other
 * line ends. */
static gboolean
inspect_line_ends (LadleTextLines *self, GError **error)
{
  LadleTextSource *source = self->source;

  if (!self->is_mixed || source->next != NULL)
    return TRUE;
  if (!ladle_text_source_refill (source, self->cancellable, error))
    return FALSE;
  self->is_mixed = memchr (source->next, '\n', source->end - source->next) != NULL
                   || memchr (source->next, '\r', source->end - source->next) == NULL;
  return TRUE;
}

/* The line end that the source has just passed, after @piece. */
static LadleValue
get_line_end (const LadleTextLines *self, LadleValue piece)
{
  const char *start = piece.bytes + piece.length;

  return ladle_value_text (start, self->source->next - start);
}

/* A line end inside an enclosure is data, and stays as it is. */
static gboolean
read_joined (LadleTextLines *self, Line *line, GError **error)
{
  gboolean is_enclosed = FALSE;

  g_string_truncate (line->text, 0);
  line->number = self->source->line;
  for (gboolean is_first = TRUE;; is_first = FALSE)
    {
      LadleValue piece;
      LadleValue end;

      if (!ladle_check_whole_size (line->text->len, error) || !inspect_line_ends (self, error)
          || !ladle_text_source_read_line (self->source, &piece, self->cancellable, error))
        return FALSE;
      if (ladle_value_is_null (piece))
        {
          self->has_ended = is_first;
          break;
        }
      ladle_text_append (line->text, piece);
      end = get_line_end (self, piece);
      is_enclosed = is_open (self, line, piece, is_enclosed);
      if (is_enclosed)
        ladle_text_append (line->text, end);
      if (self->is_mixed && end.length == 1 && *end.bytes == '\r')
        self->source->line--;
      else if (!is_enclosed)
        break;
    }
  if (is_enclosed)
    {
      g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, line->number);

      return ladle_fail (error, LADLE_ERROR_MALFORMED,
                         _ ("“%s”, line %s: an enclosure is not closed"),
                         ladle_location_get_name (self->source->file), number);
    }
  return TRUE;
}

static gboolean
matches (const LadleSettings *filter, LadleValue line)
{
  LadleValue wanted = ladle_value_string (ladle_settings_get_string (filter, "filter_string"));
  gint64 position = ladle_settings_get_integer (filter, "filter_position", -1);

  return wanted.length > 0
         && (position < 0
                 ? ladle_text_find (line, wanted, 0) >= 0
                 : ladle_text_compare_ignoring_case (
                       ladle_text_slice (line, position, position + ladle_text_length (wanted)),
                       wanted)
                       == 0);
}

static gboolean
passes_filters (LadleTextLines *self, LadleValue line)
{
  gboolean needs_match = FALSE;
  gboolean has_match = FALSE;

  for (guint i = 0; i < self->filters->len; i++)
    if (ladle_settings_get_boolean (self->filters->pdata[i], "filter_is_positive"))
      {
        needs_match = TRUE;
        has_match |= matches (self->filters->pdata[i], line);
      }
    else if (matches (self->filters->pdata[i], line))
      {
        self->has_ended = ladle_settings_get_boolean (self->filters->pdata[i],
                                                      "filter_is_last_line");
        return FALSE;
      }
  return has_match || !needs_match;
}

static gboolean
look_ahead (LadleTextLines *self, gint64 n_lines, GError **error)
{
  while (!self->has_ended && self->ahead.length < n_lines)
    {
      if (self->spare == NULL)
        self->spare = g_memdup2 (&(Line){ g_string_new (NULL) }, sizeof (Line));
      if (!read_joined (self, self->spare, error))
        return FALSE;
      if (self->has_ended || self->n_skipped-- > 0
          || (self->skips_empty && self->spare->text->len == 0)
          || (self->n_queued >= self->n_header && !passes_filters (self, get_text (self->spare))))
        continue;
      g_queue_push_tail (&self->ahead, g_steal_pointer (&self->spare));
      self->n_queued++;
    }
  return TRUE;
}

/* A page has its own header and footer. */
static gboolean
is_data (const LadleTextLines *self, gint64 index)
{
  if (self->n_per_page > 0)
    index %= self->n_header + self->n_per_page + self->n_footer;
  return index >= self->n_header
         && (self->n_per_page == 0 || index < self->n_header + self->n_per_page);
}

gboolean
ladle_text_lines_next (LadleTextLines *self, LadleValue *text, gint64 *number, gint64 *n_read,
                       GError **error)
{
  gint64 n_last = self->n_per_page > 0 ? 0 : self->n_footer;

  *text = LADLE_NULL;
  do
    {
      if (!look_ahead (self, 1 + self->n_wraps + n_last, error))
        return FALSE;
      if (self->ahead.length == 0)
        return TRUE;
      g_clear_pointer (&self->spare, free_line);
      self->spare = g_queue_pop_head (&self->ahead);
      ++*n_read;
      if (self->n_taken < self->n_header && self->take_header != NULL)
        self->take_header (self->header_data, get_text (self->spare), self->spare->number);
    }
  while (!is_data (self, self->n_taken++));
  if (self->ahead.length < n_last)
    return TRUE;
  for (gint64 i = 0; i < self->n_wraps && self->ahead.length > 0; i++)
    {
      ladle_text_append (self->spare->text, get_text (g_queue_peek_head (&self->ahead)));
      free_line (g_queue_pop_head (&self->ahead));
    }
  *text = get_text (self->spare);
  *number = self->spare->number;
  return TRUE;
}

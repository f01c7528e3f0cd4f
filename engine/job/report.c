#include "job/report.h"

/* Of the log, between this many bytes and twice as many are kept. */
#define LOG_BYTES ((gsize) 16 * 1024)
#define LONGEST_TEXT 2000
/* A shorter one would be found in any text. */
#define SHORTEST_PASSWORD 4
#define MASK "•••"

struct _LadleReport
{
  GMutex lock;
  char *values;
  char *error;
  GString *log;
  GArray *metrics;
  gint64 n_rows;
};

typedef struct
{
  LadleReport *report;
  LadleLog *outer;
} Tap;

LadleReport *
ladle_report_new (void)
{
  LadleReport *self = g_atomic_rc_box_new0 (LadleReport);

  g_mutex_init (&self->lock);
  self->log = g_string_new (NULL);
  self->n_rows = -1;
  return self;
}

LadleReport *
ladle_report_ref (LadleReport *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_report (gpointer data)
{
  LadleReport *self = data;

  g_mutex_clear (&self->lock);
  g_free (self->values);
  g_free (self->error);
  g_string_free (self->log, TRUE);
  g_clear_pointer (&self->metrics, g_array_unref);
}

void
ladle_report_unref (LadleReport *self)
{
  g_atomic_rc_box_release_full (self, clear_report);
}

static char *
shorten (const char *text)
{
  return g_utf8_make_valid (text, (gssize) strnlen (text, LONGEST_TEXT));
}

static void
drop_old_lines (GString *log)
{
  const char *kept = log->str + log->len - LOG_BYTES;
  const char *line_end = memchr (kept, '\n', LOG_BYTES - 1);

  g_string_erase (log, 0, (line_end != NULL ? line_end : kept) - log->str);
  g_string_prepend (log, "…");
}

static void
keep_message (LadleLogLevel level, const char *subject, const char *message, gpointer data)
{
  const Tap *tap = data;
  LadleReport *self = tap->report;
  g_autofree char *lines = ladle_log_format (level, subject, message);

  g_mutex_lock (&self->lock);
  if (level == LADLE_LOG_ERROR && self->error == NULL)
    self->error = shorten (message);
  g_string_append (self->log, lines);
  if (self->log->len > 2 * LOG_BYTES)
    drop_old_lines (self->log);
  g_mutex_unlock (&self->lock);
  ladle_log_forward (tap->outer, level, subject, message);
}

static void
free_tap (gpointer data)
{
  Tap *tap = data;

  ladle_report_unref (tap->report);
  ladle_log_unref (tap->outer);
  g_free (tap);
}

LadleLog *
ladle_report_make_log (LadleReport *self, LadleLog *outer)
{
  Tap tap = { .report = ladle_report_ref (self), .outer = ladle_log_ref (outer) };

  return ladle_log_new (ladle_log_get_level (outer), keep_message, g_memdup2 (&tap, sizeof tap),
                        free_tap);
}

/* A password may be passed on under any name. */
static void
mask_passwords (GString *text, LadleVariables *variables)
{
  g_auto (GStrv) names = ladle_variables_list (variables);

  for (GStrv name = names; *name != NULL; name++)
    if (ladle_variable_is_secret (*name))
      {
        g_autofree char *value = ladle_variables_dup (variables, *name);

        if (value != NULL && strlen (value) >= SHORTEST_PASSWORD)
          g_string_replace (text, value, MASK, 0);
      }
}

void
ladle_report_set_values (LadleReport *self, GHashTable *values, LadleVariables *variables)
{
  g_autoptr (GList) names = g_list_sort (g_hash_table_get_keys (values), (GCompareFunc) strcmp);
  g_autoptr (GString) text = g_string_new (NULL);

  if (names == NULL)
    return;
  for (const GList *name = names; name != NULL; name = name->next)
    {
      const char *value = g_hash_table_lookup (values, name->data);

      if (value == NULL)
        value = "";
      if (ladle_variable_is_secret (name->data) || g_str_has_prefix (value, "Encrypted "))
        value = MASK;
      g_string_append_printf (text, "%s%s=%s", name != names ? ", " : "", (char *) name->data,
                              value);
    }
  mask_passwords (text, variables);
  g_mutex_lock (&self->lock);
  g_free (self->values);
  self->values = shorten (text->str);
  g_mutex_unlock (&self->lock);
}

void
ladle_report_add_run (LadleReport *self, LadleRun *run)
{
  GArray *metrics = ladle_run_get_metrics (run);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gint64 step_rows = 0;

  self->n_rows = 0;
  for (guint i = 0; i < metrics->len; i++)
    {
      LadleStepMetrics *copy = &g_array_index (metrics, LadleStepMetrics, i);

      /* The copies of a step follow each other. */
      if (copy->copy == 0)
        step_rows = 0;
      step_rows += MAX (copy->counters[LADLE_COUNTER_READ], copy->counters[LADLE_COUNTER_WRITTEN]);
      self->n_rows = MAX (self->n_rows, step_rows);
      if (self->error == NULL && copy->error != NULL)
        self->error = shorten (copy->error);
      /* Its texts go with the run. */
      copy->step = g_intern_string (copy->step);
      copy->error = NULL;
    }
  g_clear_pointer (&self->metrics, g_array_unref);
  self->metrics = metrics;
}

void
ladle_report_add_part (LadleReport *self, LadleReport *part, gboolean is_cause)
{
  gint64 n_rows = ladle_report_count_rows (part);
  char *error = is_cause ? ladle_report_dup_error (part) : NULL;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (n_rows >= 0)
    self->n_rows = MAX (self->n_rows, 0) + n_rows;
  if (error == NULL)
    return;
  g_free (self->error);
  self->error = error;
}

char *
ladle_report_dup_values (LadleReport *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_strdup (self->values);
}

char *
ladle_report_dup_error (LadleReport *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_strdup (self->error);
}

char *
ladle_report_dup_log (LadleReport *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_utf8_make_valid (self->log->str, -1);
}

GArray *
ladle_report_dup_metrics (LadleReport *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->metrics != NULL ? g_array_copy (self->metrics) : NULL;
}

gint64
ladle_report_count_rows (LadleReport *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->n_rows;
}

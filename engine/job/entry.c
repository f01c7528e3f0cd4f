#include "config.h"

#include <glib/gi18n-lib.h>

#include "job/job-private.h"
#include "model/connection.h"
#include "model/properties.h"
#include "run/lock-watcher.h"
#include "run/sqlite-files.h"
#include "value/encoding.h"

#define TASKS "fields/field"

static void log_list (LadleEntry *self, LadleLogLevel level, const char *format, va_list arguments)
    G_GNUC_PRINTF (3, 0);

static void
log_list (LadleEntry *self, LadleLogLevel level, const char *format, va_list arguments)
{
  g_autofree char *message = g_strdup_vprintf (format, arguments);

  ladle_log_write (self->log, level, self->node->name, "%s", message);
}

void
ladle_entry_log (LadleEntry *self, LadleLogLevel level, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  log_list (self, level, format, arguments);
  va_end (arguments);
}

void
ladle_entry_count_error (LadleEntry *self, const GError *error)
{
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ladle_entry_log (self, LADLE_LOG_ERROR, "%s", error->message);
  ladle_frame_note_error (self->frame, error);
  self->result->n_errors++;
  self->result->succeeded = FALSE;
}

gboolean
ladle_entry_decide (LadleEntry *self, gboolean succeeded)
{
  self->result->succeeded = succeeded != FALSE;
  return TRUE;
}

void
ladle_entry_count_old_errors (LadleEntry *self, guint n_errors)
{
  g_autofree char *flag = ladle_variables_dup (
      self->variables, "KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES");

  if (ladle_names_equal (flag, "Y"))
    self->result->n_errors += n_errors;
}

gboolean
ladle_entry_decline (LadleEntry *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  log_list (self, LADLE_LOG_ERROR, format, arguments);
  va_end (arguments);
  return ladle_entry_decide (self, FALSE);
}

gboolean
ladle_entry_sleep (LadleEntry *self, double seconds, GError **error)
{
  double end = (double) g_get_monotonic_time () / 1000 + seconds * 1000;
  GPollFD stop = { .fd = g_cancellable_get_fd (self->cancellable), .events = G_IO_IN };
  double left;

  while ((left = end - (double) g_get_monotonic_time () / 1000) > 0
         && !g_cancellable_is_cancelled (self->cancellable))
    g_poll (&stop, 1, (int) MIN (left + 1, G_MAXINT));
  g_cancellable_release_fd (self->cancellable);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

LadleDatabase *
ladle_entry_connect (LadleEntry *self, const char *name, GError **error)
{
  g_autoptr (LadleElement)
      connection = ladle_connection_resolve (self->frame->graph, name, self->variables, error);
  LadleLockClient client = {
    .frame = self->frame,
    .name = self->node->name,
    .log = self->log,
    .cancellable = self->cancellable,
    .connection = connection,
    .variables = self->variables,
  };
  LadleDatabase *database;

  g_clear_pointer (&self->watch, ladle_lock_watch_free);
  if (connection == NULL)
    return NULL;
  database = ladle_frame_open_database (self->frame, connection, self->variables, self->cancellable,
                                        error);
  if (database != NULL)
    self->watch = ladle_lock_watch_new (database, &client, self->cancellable);
  return database;
}

void
ladle_entry_add_file (LadleEntry *self, const LadleLocation *file, LadleFileRole role)
{
  ladle_job_result_add_file (self->result, file, role, self->job->name, self->node->name);
}

static GStrv
make_task (const char *const *keys, const LadleSettings *settings)
{
  GStrv texts = g_new0 (char *, g_strv_length ((GStrv) keys) + 1);

  for (guint i = 0; keys[i] != NULL; i++)
    {
      const char *text = ladle_settings_get_string (settings, keys[i]);

      texts[i] = g_strdup (text != NULL ? text : "");
    }
  return texts;
}

/* The fields of a result row stand for @keys by their places. */
static GPtrArray *
list_result_tasks (LadleEntry *self, const char *const *keys)
{
  GPtrArray *tasks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  guint n_keys = g_strv_length ((GStrv) keys);

  for (guint i = 0; i < self->result->rows->len; i++)
    {
      const LadleBatch *batch = self->result->rows->pdata[i];

      for (guint row = 0; row < batch->n_rows; row++)
        {
          GStrv texts = g_new0 (char *, n_keys + 1);

          for (guint field = 0; field < n_keys; field++)
            texts[field] = ladle_batch_dup_text (batch, field, row);
          g_ptr_array_add (tasks, texts);
        }
    }
  return tasks;
}

GPtrArray *
ladle_entry_list_own_tasks (LadleEntry *self, const char *from_rows, const char *const *keys)
{
  GPtrArray *tasks;

  if (ladle_settings_get_boolean (self->settings, from_rows))
    return list_result_tasks (self, keys);
  tasks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  g_ptr_array_add (tasks, make_task (keys, self->settings));
  return tasks;
}

GPtrArray *
ladle_entry_list_tasks (LadleEntry *self, const char *const *keys)
{
  GPtrArray *tasks;

  if (ladle_settings_declares (self->settings, "arg_from_previous")
      && ladle_settings_get_boolean (self->settings, "arg_from_previous"))
    return list_result_tasks (self, keys);
  tasks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  for (guint i = 0; i < ladle_settings_get_n_rows (self->settings, TASKS); i++)
    g_ptr_array_add (tasks, make_task (keys, ladle_settings_get_row (self->settings, TASKS, i)));
  return tasks;
}

gboolean
ladle_entry_do_tasks (LadleEntry *self, const char *const *keys,
                      gboolean (*work) (LadleEntry *entry, GStrv task, GError **error))
{
  g_autoptr (GPtrArray) tasks = ladle_entry_list_tasks (self, keys);

  for (guint i = 0; i < tasks->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      g_autoptr (GError) error = NULL;

      if (!work (self, tasks->pdata[i], &error))
        ladle_entry_count_error (self, error);
    }
  return ladle_entry_decide (self, self->result->n_errors == 0);
}

/* It waits while the monitor is paused. Returns NULL if there is none. */
static LadleEntryVisit *
enter_monitor (LadleJob *self, const LadleNode *node, const LadleJobResult *result)
{
  if (self->call->monitor == NULL)
    return NULL;
  return ladle_monitor_enter (self->call->monitor, self->call->visit, &self->frame, node, result,
                              self->cancellable);
}

void
ladle_job_visit (LadleJob *self, const LadleNode *node, LadleJobResult *result)
{
  g_auto (LadleContextScope)
      scope G_GNUC_UNUSED = ladle_properties_follow (ladle_frame_get_environment (&self->frame));
  LadleMonitor *monitor = self->call->monitor;
  LadleEntryVisit *visit = enter_monitor (self, node, result);
  g_autoptr (LadleVariables) variables = ladle_variables_copy (self->call->variables);
  g_autoptr (LadleSettings)
      settings = ladle_settings_new (node->descriptor->options, node->element, variables);
  g_autoptr (LadleLog) log = visit != NULL ? ladle_report_make_log (visit->report, self->log)
                                           : ladle_log_ref (self->log);
  LadleEntry entry = {
    .job = self,
    .frame = &self->frame,
    .node = node,
    .settings = settings,
    .variables = variables,
    .arguments = self->call->arguments,
    .log = log,
    .cancellable = self->cancellable,
    .result = result,
    .has_run_before = g_atomic_int_or (&self->n_visits[node->index], 1) != 0,
    .monitor = monitor,
    .visit = visit,
  };
  g_autoptr (GError) error = NULL;

  ladle_encoding_set_replacing (ladle_variables_get_boolean (variables, LADLE_REPLACE_UNMAPPABLE));
  ladle_log_write (entry.log, LADLE_LOG_BASIC, self->name, _ ("Starting entry [%s]"), node->name);
  /* The job may have been stopped while it was paused before this entry. */
  if ((visit != NULL && g_cancellable_set_error_if_cancelled (self->cancellable, &error))
      || !node->descriptor->execute (&entry, &error))
    ladle_entry_count_error (&entry, error);
  g_clear_pointer (&entry.watch, ladle_lock_watch_free);
  /* No hop is followed after a refusal, and the other branches stop. */
  if (self->frame.refusal != NULL)
    {
      result->succeeded = FALSE;
      g_cancellable_cancel (self->cancellable);
    }
  ladle_log_write (entry.log, LADLE_LOG_BASIC, self->name,
                   _ ("Finished job entry [%s] (result=[%s])"), node->name,
                   result->succeeded ? "true" : "false");
  ladle_ledger_note_part (self->ledger, node->name,
                          (guint) ladle_element_get_integer (node->element, "nr", 0), result);
  if (visit != NULL)
    ladle_monitor_leave (monitor, visit, result->succeeded);
}

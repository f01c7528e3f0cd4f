#include "config.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>

#include "report.h"
#include "rows/display.h"
#include "storage/location.h"

static void
append_string (GString *json, const char *text)
{
  if (text == NULL)
    {
      g_string_append (json, "null");
      return;
    }
  g_string_append_c (json, '"');
  for (const guchar *c = (const guchar *) text; *c != '\0'; c++)
    if (*c < ' ' || *c == '"' || *c == '\\')
      g_string_append_printf (json, "\\u%04x", *c);
    else
      g_string_append_c (json, (char) *c);
  g_string_append_c (json, '"');
}

static void
append_seconds (GString *json, const char *name, gint64 microseconds)
{
  g_string_append_printf (json, ", \"%s\": %" G_GINT64_FORMAT ".%06d", name,
                          microseconds / G_USEC_PER_SEC, (int) (microseconds % G_USEC_PER_SEC));
}

static void
append_step (GString *json, const LadleStepMetrics *step)
{
  static const char *const states[] = { "starting", "running", "finished", "stopped", "failed" };
  static const char *const counters[LADLE_N_COUNTERS] = { "read",    "written",  "input", "output",
                                                          "updated", "rejected", "errors" };

  g_string_append (json, "\n  {\"name\": ");
  append_string (json, step->step);
  g_string_append_printf (json, ", \"copy\": %u, \"state\": \"%s\"", step->copy,
                          states[step->state]);
  for (guint i = 0; i < LADLE_N_COUNTERS; i++)
    g_string_append_printf (json, ", \"%s\": %" G_GINT64_FORMAT, counters[i], step->counters[i]);
  append_seconds (json, "seconds", step->microseconds);
  append_seconds (json, "seconds_waiting_for_input", step->microseconds_for_input);
  append_seconds (json, "seconds_waiting_for_output", step->microseconds_for_output);
  g_string_append (json, ", \"error\": ");
  append_string (json, step->error);
  g_string_append_c (json, '}');
}

gboolean
ladle_write_report (const char *location, LadleRun *run, LadleRunOutcome outcome,
                    gint64 microseconds, GError **error)
{
  static const char *const outcomes[] = { "succeeded", "stopped", "failed", "refused" };
  g_autoptr (LadleLocation) target = ladle_location_new_as_written (location, error);
  const char *path = target != NULL ? ladle_location_get_local_path (target, error) : NULL;
  g_autoptr (GFile) file = NULL;
  g_autoptr (GArray) metrics = ladle_run_get_metrics (run);
  g_autoptr (GString) json = g_string_new (NULL);

  if (path == NULL)
    return FALSE;
  g_string_printf (json, "{\"version\": 1, \"outcome\": \"%s\"", outcomes[outcome]);
  append_seconds (json, "seconds", microseconds);
  g_string_append (json, ", \"steps\": [");
  for (guint i = 0; i < metrics->len; i++)
    {
      if (i > 0)
        g_string_append_c (json, ',');
      append_step (json, &g_array_index (metrics, LadleStepMetrics, i));
    }
  g_string_append (json, "\n]}\n");
  file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  return g_file_replace_contents (file, json->str, json->len, NULL, FALSE, G_FILE_CREATE_NONE, NULL,
                                  NULL, error);
}

gboolean
ladle_print_rows (const LadleRowList *rows, GError **error)
{
  g_autoptr (LadleDisplay) display = ladle_display_new (rows->fields, rows->context);
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; i < rows->n_rows + 1; i++)
    {
      guint row = i - 1;
      const LadleBatch *batch = i > 0 ? ladle_row_list_locate (rows, &row) : NULL;

      ladle_display_append_csv (display, batch, row, g_string_truncate (line, 0));
      fwrite (line->str, 1, line->len, stdout);
    }
  if (fflush (stdout) != 0 || ferror (stdout))
    return ladle_fail (error, LADLE_ERROR_FAILED, _ ("Cannot write the rows: %s"),
                       g_strerror (errno));
  return TRUE;
}

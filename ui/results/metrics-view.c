/* A row of counters for each step copy of the current or last run. */

#include "ui/grid/grid.h"
#include "ui/results/results.h"

enum
{
  STEP,
  COPY,
  FIRST_COUNTER,
  STATE = FIRST_COUNTER + LADLE_N_COUNTERS,
  TIME,
  SPEED,
  WAITING_IN,
  WAITING_OUT,
  N_COLUMNS
};

static const char *const titles[N_COLUMNS] = { N_ ("Step"),       N_ ("Copy"),       N_ ("Read"),
                                               N_ ("Written"),    N_ ("Input"),      N_ ("Output"),
                                               N_ ("Updated"),    N_ ("Rejected"),   N_ ("Errors"),
                                               N_ ("State"),      N_ ("Time"),       N_ ("Rows/s"),
                                               N_ ("Waiting in"), N_ ("Waiting out") };
static const char *const states[] = { N_ ("Starting"), N_ ("Running"), N_ ("Finished"),
                                      N_ ("Stopped"), N_ ("Failed") };

static const LadleStepMetrics *
get_metrics (LadleEditor *editor, guint row)
{
  return &g_array_index (ladle_editor_get_metrics (editor), LadleStepMetrics, row);
}

static guint
count_rows (gpointer editor)
{
  return ladle_editor_get_metrics (editor)->len;
}

static guint
count_columns (gpointer editor)
{
  return N_COLUMNS;
}

static const char *
get_title (gpointer editor, guint column)
{
  return _ (titles[column]);
}

static char *
format_count (gint64 count)
{
  return g_strdup_printf ("%'" G_GINT64_FORMAT, count);
}

static char *
format_speed (const LadleStepMetrics *metrics)
{
  gint64 n_rows = 0;

  for (guint i = 0; i < LADLE_COUNTER_UPDATED; i++)
    n_rows = MAX (n_rows, metrics->counters[i]);
  return format_count (
      (gint64) ((double) n_rows * G_USEC_PER_SEC / (double) MAX (metrics->microseconds, 1)));
}

static char *
dup_text (gpointer editor, guint row, guint column)
{
  const LadleStepMetrics *metrics = get_metrics (editor, row);

  switch (column)
    {
    case STEP:
      return g_strdup (metrics->step);
    case COPY:
      return format_count (metrics->copy);
    case STATE:
      return g_strdup (_ (states[metrics->state]));
    case TIME:
      return g_strdup_printf (_ ("%.1f s"), (double) metrics->microseconds / G_USEC_PER_SEC);
    case SPEED:
      return format_speed (metrics);
    case WAITING_IN:
      return format_count (metrics->rows_waiting_in);
    case WAITING_OUT:
      return format_count (metrics->rows_waiting_out);
    default:
      return format_count (metrics->counters[column - FIRST_COUNTER]);
    }
}

static LadleCellKind
get_kind (gpointer editor, guint column)
{
  return column == STEP || column == STATE ? LADLE_CELL_TEXT : LADLE_CELL_NUMBER;
}

static const char *
get_color (gpointer editor, guint row)
{
  return get_metrics (editor, row)->state == LADLE_STEP_FAILED ? "error_color" : NULL;
}

static char *
dup_tooltip (gpointer editor, guint row, guint column)
{
  return g_strdup (get_metrics (editor, row)->error);
}

static void
on_row_activated (GtkWidget *grid, guint row, LadleEditor *editor)
{
  gtk_widget_activate_action (grid, "page.reveal-step", "s", get_metrics (editor, row)->step);
}

GtkWidget *
ladle_metrics_view_new (LadleEditor *editor)
{
  static const LadleGridModel model = { count_rows, count_columns, get_title,  dup_text,
                                        get_kind,   get_color,     dup_tooltip };
  GtkWidget *grid = ladle_grid_new (_ ("Step metrics"), &model, g_object_ref (editor),
                                    g_object_unref);

  ladle_connect (editor, "metrics-changed", ladle_grid_refresh, grid);
  g_signal_connect (grid, "row-activated", G_CALLBACK (on_row_activated), editor);
  return ladle_scrolled_new (grid);
}

/* A row of counters for each step copy of the current run, or of a past one. */

#include "base/local-zone.h"
#include "ui/grid/grid.h"
#include "ui/model/editor-project.h"
#include "ui/results/results.h"

enum
{
  STEP,
  COPY,
  FIRST_COUNTER,
  STATE = FIRST_COUNTER + LADLE_N_COUNTERS,
  TIME,
  SPEED,
  THROUGHPUT,
  WORKING,
  FOR_INPUT,
  FOR_OUTPUT,
  WAITING_IN,
  WAITING_OUT,
  N_COLUMNS
};

static const char *const titles[N_COLUMNS] = { N_ ("Step"),
                                               N_ ("Step copy"),
                                               N_ ("Read"),
                                               N_ ("Written"),
                                               N_ ("Input"),
                                               N_ ("Output"),
                                               N_ ("Updated"),
                                               N_ ("Rejected"),
                                               N_ ("Errors"),
                                               N_ ("State"),
                                               NC_ ("duration", "Time"),
                                               N_ ("Rows/s"),
                                               N_ ("Throughput"),
                                               N_ ("Working"),
                                               N_ ("Awaiting input"),
                                               N_ ("Awaiting output"),
                                               N_ ("Rows queued in"),
                                               N_ ("Rows queued out") };
static const char *const states[] = { N_ ("Starting"), N_ ("Running"), N_ ("Finished"),
                                      N_ ("Stopped"), N_ ("Failed") };

typedef struct
{
  LadleRunSession *run;
  GtkDropDown *runs;
  GtkLabel *summary;
  LadleRunRecord *past; /* or NULL for the current one */
  const LadleStepMetrics *bottleneck;
} Shown;

static void
free_shown (gpointer data)
{
  Shown *shown = data;

  g_clear_pointer (&shown->past, ladle_run_record_free);
  g_clear_object (&shown->run);
  g_free (shown);
}

static const LadleRunRecord *
get_record (const Shown *shown)
{
  return shown->past != NULL ? shown->past : ladle_run_session_get_record (shown->run);
}

static const LadleStepMetrics *
get_metrics (const Shown *shown, guint row)
{
  return &g_array_index (get_record (shown)->metrics, LadleStepMetrics, row);
}

static guint
count_rows (gpointer shown)
{
  return get_record (shown)->metrics->len;
}

static guint
count_columns (gpointer shown)
{
  return N_COLUMNS;
}

static const char *
get_title (gpointer shown, guint column)
{
  return _ (titles[column]);
}

static char *
format_count (gint64 count)
{
  return g_strdup_printf ("%'" G_GINT64_FORMAT, count);
}

static double
divide_by_time (const LadleStepMetrics *metrics, gint64 amount)
{
  return (double) amount / (double) MAX (metrics->microseconds, 1);
}

static char *
format_speed (const LadleStepMetrics *metrics)
{
  gint64 n_rows = 0;

  for (guint i = 0; i < LADLE_COUNTER_UPDATED; i++)
    n_rows = MAX (n_rows, metrics->counters[i]);
  return format_count ((gint64) (G_USEC_PER_SEC * divide_by_time (metrics, n_rows)));
}

static char *
format_share (const LadleStepMetrics *metrics, gint64 microseconds)
{
  return g_strdup_printf (_ ("%.0f%%"), 100 * divide_by_time (metrics, microseconds));
}

static char *
dup_text (gpointer shown, guint row, guint column)
{
  const LadleStepMetrics *metrics = get_metrics (shown, row);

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
    case THROUGHPUT:
      return g_strdup (get_record (shown)->graphs->pdata[row]);
    case WORKING:
      return format_share (metrics, ladle_step_metrics_get_working_time (metrics));
    case FOR_INPUT:
      return format_share (metrics, metrics->microseconds_for_input);
    case FOR_OUTPUT:
      return format_share (metrics, metrics->microseconds_for_output);
    case WAITING_IN:
      return format_count (metrics->rows_waiting_in);
    case WAITING_OUT:
      return format_count (metrics->rows_waiting_out);
    default:
      return format_count (metrics->counters[column - FIRST_COUNTER]);
    }
}

static LadleCellKind
get_kind (gpointer shown, guint column)
{
  if (column == THROUGHPUT)
    return LADLE_CELL_BARS;
  if (column == STEP || column == STATE)
    return LADLE_CELL_TEXT;
  return LADLE_CELL_NUMBER;
}

static const char *
get_color (gpointer data, guint row)
{
  const Shown *shown = data;
  const LadleStepMetrics *metrics = get_metrics (shown, row);

  if (metrics->state == LADLE_STEP_FAILED)
    return "error_color";
  if (metrics == shown->bottleneck)
    return "warning_color";
  return NULL;
}

static char *
dup_tooltip (gpointer shown, guint row, guint column)
{
  return g_strdup (get_metrics (shown, row)->error);
}

static void
on_row_activated (GtkWidget *grid, guint row, Shown *shown)
{
  if (get_metrics (shown, row)->step != NULL)
    gtk_widget_activate_action (grid, "page.reveal-step", "s", get_metrics (shown, row)->step);
}

static void
refresh (LadleGrid *grid)
{
  Shown *shown = ladle_grid_get_data (grid);
  const LadleStepMetrics *slowest = ladle_run_record_find_bottleneck (get_record (shown));
  g_autofree char *summary = NULL;

  shown->bottleneck = slowest;
  if (slowest != NULL && slowest->step != NULL)
    {
      double share = divide_by_time (slowest, ladle_step_metrics_get_working_time (slowest));

      summary = g_strdup_printf (_ ("The bottleneck is “%s”, which works %.0f%% of its time"),
                                 slowest->step, 100 * share);
    }

  gtk_label_set_text (shown->summary, summary != NULL ? summary : "");
  ladle_grid_refresh (grid);
}

static void
on_run_chosen (LadleGrid *grid)
{
  Shown *shown = ladle_grid_get_data (grid);
  const GPtrArray *runs = ladle_run_session_get_past_runs (shown->run);
  /* The first choice is the current run, whose index wraps around past all of these. */
  guint index = gtk_drop_down_get_selected (shown->runs) - 1;

  g_clear_pointer (&shown->past, ladle_run_record_free);
  shown->past = index < runs->len ? ladle_run_record_new_from_element (runs->pdata[index]) : NULL;
  refresh (grid);
}

static void
list_runs (LadleGrid *grid)
{
  Shown *shown = ladle_grid_get_data (grid);
  g_auto (LadleContextScope)
      scope G_GNUC_UNUSED = ladle_editor_enter_context (ladle_run_session_get_editor (shown->run));
  const GPtrArray *runs = ladle_run_session_get_past_runs (shown->run);
  g_autoptr (GtkStringList)
      names = gtk_string_list_new ((const char *[]){ _ ("Current run"), NULL });

  for (guint i = 0; i < runs->len; i++)
    {
      g_autoptr (LadleRunRecord) record = ladle_run_record_new_from_element (runs->pdata[i]);
      g_autoptr (GDateTime) time = ladle_local_time_at (record->time);
      g_autofree char *date = time != NULL ? g_date_time_format (time, "%F %T") : g_strdup ("");

      gtk_string_list_take (
          names, g_strjoin (" · ", date, ladle_run_outcome_describe (record->outcome), NULL));
    }
  gtk_drop_down_set_model (shown->runs, G_LIST_MODEL (names));
  on_run_chosen (grid);
}

static const LadleGridModel model = {
  .count_rows = count_rows,
  .count_columns = count_columns,
  .get_title = get_title,
  .dup_text = dup_text,
  .get_kind = get_kind,
  .get_color = get_color,
  .dup_tooltip = dup_tooltip,
};

GtkWidget *
ladle_metrics_grid_new (GArray *metrics)
{
  g_return_val_if_fail (metrics != NULL, NULL);

  Shown *shown = g_new0 (Shown, 1);

  shown->past = ladle_run_record_new ();
  ladle_run_record_update (shown->past, metrics);
  return ladle_grid_new (_ ("Step metrics"), &model, shown, free_shown);
}

GtkWidget *
ladle_metrics_view_new (LadleRunSession *run)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (run), NULL);

  Shown *shown = g_memdup2 (&(Shown){ .run = g_object_ref (run),
                                      .runs = GTK_DROP_DOWN (gtk_drop_down_new (NULL, NULL)),
                                      .summary = GTK_LABEL (ladle_label_new ("", "dim-label")) },
                            sizeof *shown);
  GtkWidget *grid = ladle_grid_new (_ ("Step metrics"), &model, shown, free_shown);
  GtkWidget *bar = g_object_new (GTK_TYPE_BOX, "spacing", 8, "css-classes",
                                 (const char *[]){ "compact-bar", NULL }, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  ladle_widget_set_label (shown->runs, _ ("Recent runs"));
  list_runs (LADLE_GRID (grid));
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (shown->runs));
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (shown->summary));
  gtk_box_append (GTK_BOX (box), bar);
  gtk_box_append (GTK_BOX (box), ladle_scrolled_new (grid));
  ladle_watch (run, refresh, grid, "record");
  ladle_watch (run, list_runs, grid, "past-runs");
  ladle_connect (run, "started", list_runs, grid);
  ladle_connect (shown->runs, "notify::selected", on_run_chosen, grid);
  g_signal_connect (grid, "row-activated", G_CALLBACK (on_row_activated), shown);
  return box;
}

/* The entries of a job's run as a tree. Activating one shows what it did. */

#include "base/local-zone.h"
#include "ui/grid/grid.h"
#include "ui/model/editor-project.h"
#include "ui/results/report-window.h"
#include "ui/results/results.h"

enum
{
  ENTRY,
  OUTCOME,
  VALUES,
  ROWS,
  ERROR,
  START,
  DURATION,
  CALLED,
  N_COLUMNS
};

#define FOLLOWING_KEY "ladle-following"

/* The cursor goes along with the run until the user moves it, or scrolls up. */
typedef struct
{
  gboolean is_given_up;
  gboolean has_shown_failure;
  guint row;
  double scrolled;
} Following;

static const LadleEntryVisit *
get_visit (gpointer run, guint row)
{
  return &g_array_index (ladle_run_session_get_visits (run), LadleEntryVisit, row);
}

static guint
count_rows (gpointer run)
{
  return ladle_run_session_get_visits (run)->len;
}

static guint
count_columns (gpointer run)
{
  return N_COLUMNS;
}

static const char *
get_title (gpointer run, guint column)
{
  static const char *const titles[] = {
    N_ ("Entry"), N_ ("Result"),  N_ ("Parameters"),        N_ ("Rows"),
    N_ ("Error"), N_ ("Started"), NC_ ("duration", "Time"), N_ ("File")
  };

  return _ (titles[column]);
}

static const char *
get_help (gpointer run, guint column)
{
  if (column == ROWS)
    return _ ("The rows of the busiest step, added up over the transformations that it ran");
  return NULL;
}

static char *
dup_name (const LadleEntryVisit *visit)
{
  g_autofree char *name = visit->round > 0 ? g_strdup_printf (_ ("Round %u"), visit->round)
                                           : g_strdup (visit->entry);

  if (visit->depth == 0)
    return g_steal_pointer (&name);
  return g_strdup_printf ("%*s└ %s", 6 * (int) visit->depth - 4, "", name);
}

static const char *
describe_state (const LadleEntryVisit *visit)
{
  static const char *const of_tests[] = { N_ ("Running"), N_ ("True"), N_ ("False") };
  static const char *const of_others[] = { N_ ("Running"), N_ ("Succeeded"), N_ ("Failed") };

  return _ (visit->role == LADLE_VISIT_TESTS ? of_tests[visit->state] : of_others[visit->state]);
}

static char *
dup_rows (const LadleEntryVisit *visit)
{
  gint64 n_rows = ladle_report_count_rows (visit->report);

  return n_rows >= 0 ? g_strdup_printf ("%'" G_GINT64_FORMAT, n_rows) : NULL;
}

static char *
dup_text (gpointer run, guint row, guint column)
{
  g_auto (LadleContextScope)
      scope G_GNUC_UNUSED = ladle_editor_enter_context (ladle_run_session_get_editor (run));

  const LadleEntryVisit *visit = get_visit (run, row);
  g_autoptr (GDateTime)
      start = column == START ? ladle_local_time_at (visit->start_time / G_USEC_PER_SEC) : NULL;

  switch (column)
    {
    case ENTRY:
      return dup_name (visit);
    case OUTCOME:
      return g_strdup (describe_state (visit));
    case VALUES:
      return ladle_report_dup_values (visit->report);
    case ROWS:
      return dup_rows (visit);
    case ERROR:
      return visit->state == LADLE_VISIT_FALSE ? ladle_report_dup_error (visit->report) : NULL;
    case START:
      return g_date_time_format (start, "%T");
    case DURATION:
      return g_strdup_printf (_ ("%.1f s"),
                              (double) ladle_entry_visit_get_duration (visit) / G_USEC_PER_SEC);
    default:
      return visit->called != NULL ? g_filename_display_basename (visit->called) : NULL;
    }
}

static char *
dup_tooltip (gpointer run, guint row, guint column)
{
  return column == VALUES || column == ERROR ? dup_text (run, row, column) : NULL;
}

static LadleCellKind
get_kind (gpointer run, guint column)
{
  return column == DURATION || column == ROWS ? LADLE_CELL_NUMBER : LADLE_CELL_TEXT;
}

static const char *
get_color (gpointer run, guint row)
{
  static const char *const colors[] = { "accent_color", NULL, "error_color" };
  const LadleEntryVisit *visit = get_visit (run, row);

  /* For a condition, false is an answer like any other. */
  if (visit->role == LADLE_VISIT_TESTS && visit->state == LADLE_VISIT_FALSE)
    return NULL;
  return colors[visit->state];
}

static void
on_row_activated (GtkWidget *grid, guint row, LadleRunSession *run)
{
  const LadleEntryVisit *visit = get_visit (run, row);
  const char *path = visit->called != NULL ? visit->called : visit->file;
  LadleDocument *own = ladle_editor_get_document (ladle_run_session_get_editor (run));
  g_autofree char *uri = NULL;

  if (visit->state != LADLE_VISIT_RUNNING && (visit->called != NULL || visit->round > 0))
    {
      ladle_present_report (grid, visit);
      return;
    }
  if (path != ladle_document_get_interned_path (own))
    uri = g_filename_to_uri (path, NULL, NULL);

  if (uri != NULL)
    gtk_widget_activate_action (grid, "win.open-uri", "s", uri);
  else
    gtk_widget_activate_action (grid, "page.reveal-step", "s", visit->entry);
}

static void
start_following (LadleGrid *grid)
{
  g_object_set_data_full (G_OBJECT (grid), FOLLOWING_KEY, g_new0 (Following, 1), g_free);
  ladle_grid_refresh (grid);
  ladle_grid_set_cursor (grid, 0, ENTRY);
}

static gboolean
has_scrolled_up (LadleGrid *grid, Following *following)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (grid));
  double end = gtk_adjustment_get_upper (adjustment) - gtk_adjustment_get_page_size (adjustment);
  double before = following->scrolled;

  following->scrolled = gtk_adjustment_get_value (adjustment);
  return following->scrolled < MIN (before, end);
}

static void
refresh (LadleGrid *grid)
{
  LadleRunSession *run = ladle_grid_get_data (grid);
  const GArray *visits = ladle_run_session_get_visits (run);
  Following *following = g_object_get_data (G_OBJECT (grid), FOLLOWING_KEY);
  int failure = -1;

  if (has_scrolled_up (grid, following) || ladle_grid_get_cursor (grid).row != following->row)
    following->is_given_up = TRUE;
  ladle_grid_refresh (grid);
  if (visits->len == 0 || following->has_shown_failure)
    return;
  if (ladle_run_session_get_record (run)->outcome == LADLE_RUN_FAILED)
    failure = ladle_visits_find_failure (visits);
  if (failure < 0 && following->is_given_up)
    return;
  following->has_shown_failure = failure >= 0;
  following->row = failure >= 0 ? (guint) failure : visits->len - 1;
  ladle_grid_set_cursor (grid, following->row, ladle_grid_get_cursor_column (grid));
}

GtkWidget *
ladle_entries_view_new (LadleRunSession *run)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (run), NULL);

  static const LadleGridModel model = {
    .count_rows = count_rows,
    .count_columns = count_columns,
    .get_title = get_title,
    .dup_text = dup_text,
    .get_kind = get_kind,
    .get_color = get_color,
    .get_help = get_help,
    .dup_tooltip = dup_tooltip,
  };
  GtkWidget *grid = ladle_grid_new (_ ("Entries of the run"), &model, g_object_ref (run),
                                    g_object_unref);

  start_following (LADLE_GRID (grid));
  ladle_connect (run, "started", start_following, grid);
  ladle_watch (run, refresh, grid, "record");
  g_signal_connect (grid, "row-activated", G_CALLBACK (on_row_activated), run);
  return ladle_scrolled_new (grid);
}

/* The entries of a job's run as a tree. Activating one opens the file that it calls. */

#include "base/local-zone.h"
#include "ui/grid/grid.h"
#include "ui/model/editor-project.h"
#include "ui/results/results.h"

enum
{
  ENTRY,
  OUTCOME,
  START,
  DURATION,
  CALLED,
  N_COLUMNS
};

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
  static const char *const titles[] = { N_ ("Entry"), N_ ("Result"), N_ ("Started"),
                                        NC_ ("duration", "Time"), N_ ("File") };

  return _ (titles[column]);
}

static char *
dup_text (gpointer run, guint row, guint column)
{
  g_auto (LadleContextScope)
      scope G_GNUC_UNUSED = ladle_editor_enter_context (ladle_run_session_get_editor (run));

  static const char *const states[] = { N_ ("Running"), N_ ("True"), N_ ("False") };
  const LadleEntryVisit *visit = get_visit (run, row);
  g_autoptr (GDateTime)
      start = column == START ? ladle_local_time_at (visit->start_time / G_USEC_PER_SEC) : NULL;

  switch (column)
    {
    case ENTRY:
      if (visit->depth == 0)
        return g_strdup (visit->entry);
      return g_strdup_printf ("%*s└ %s", 6 * (int) visit->depth - 4, "", visit->entry);
    case OUTCOME:
      return g_strdup (_ (states[visit->state]));
    case START:
      return g_date_time_format (start, "%T");
    case DURATION:
      return g_strdup_printf (_ ("%.1f s"),
                              (double) ladle_entry_visit_get_duration (visit) / G_USEC_PER_SEC);
    default:
      return visit->called != NULL ? g_filename_display_basename (visit->called) : NULL;
    }
}

static LadleCellKind
get_kind (gpointer run, guint column)
{
  return column == DURATION ? LADLE_CELL_NUMBER : LADLE_CELL_TEXT;
}

static const char *
get_color (gpointer run, guint row)
{
  static const char *const colors[] = { "accent_color", NULL, "error_color" };

  return colors[get_visit (run, row)->state];
}

static void
on_row_activated (GtkWidget *grid, guint row, LadleRunSession *run)
{
  const LadleEntryVisit *visit = get_visit (run, row);
  const char *path = visit->called != NULL ? visit->called : visit->file;
  LadleDocument *own = ladle_editor_get_document (ladle_run_session_get_editor (run));
  g_autofree char *uri = NULL;

  if (path != ladle_document_get_interned_path (own))
    uri = g_filename_to_uri (path, NULL, NULL);

  if (uri != NULL)
    gtk_widget_activate_action (grid, "win.open-uri", "s", uri);
  else
    gtk_widget_activate_action (grid, "page.reveal-step", "s", visit->entry);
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
  };
  GtkWidget *grid = ladle_grid_new (_ ("Entries of the run"), &model, g_object_ref (run),
                                    g_object_unref);

  ladle_watch (run, ladle_grid_refresh, grid, "record");
  g_signal_connect (grid, "row-activated", G_CALLBACK (on_row_activated), run);
  return ladle_scrolled_new (grid);
}

/* The commands that step through a job, and its variables and result in a pause. */

#include "ui/results/inspector.h"
#include "ui/results/results.h"

#define MOST_ROWS 1000
#define VIEW_KEY "ladle-job-debug-view"

static void
fill_variables (GtkWidget *grid, const LadleJobPause *pause)
{
  ladle_inspect_variable_set (grid, pause->variables);
}

static void
fill_rows (GtkWidget *grid, const LadleJobPause *pause)
{
  const GPtrArray *batches = pause->result->rows;
  const LadleSchema *fields = batches->len > 0 ? ((LadleBatch *) batches->pdata[0])->schema : NULL;
  guint n_rows = 0;

  for (guint i = 0; fields != NULL && i < fields->n_fields; i++)
    ladle_text_grid_add_column (grid, fields->fields[i].name != NULL ? fields->fields[i].name : "");
  for (guint i = 0; i < batches->len; i++)
    for (guint row = 0; row < ((LadleBatch *) batches->pdata[i])->n_rows && n_rows++ < MOST_ROWS;
         row++)
      {
        g_auto (GStrv) texts = g_new0 (char *, fields->n_fields + 1);

        for (guint field = 0; field < fields->n_fields; field++)
          texts[field] = ladle_batch_dup_text (batches->pdata[i], field, row);
        ladle_text_grid_add_row (grid, (const char *const *) texts, NULL);
      }
}

static void
fill_files (GtkWidget *grid, const LadleJobPause *pause)
{
  g_autoptr (GPtrArray) files = ladle_job_result_list_files (pause->result);

  ladle_text_grid_add_column (grid, _ ("File"));
  for (guint i = 0; i < MIN (files->len, MOST_ROWS); i++)
    {
      g_autofree char *name = ladle_location_dup_display_name (files->pdata[i]);

      ladle_text_grid_add_row (grid, (const char *[]){ name }, NULL);
    }
}

static const struct
{
  const char *title;
  const char *label;
  void (*fill) (GtkWidget *grid, const LadleJobPause *pause);
} pages[] = {
  { N_ ("Variables"), N_ ("Variables in force"), fill_variables },
  { N_ ("Result Rows"), N_ ("The first result rows"), fill_rows },
  { N_ ("Result Files"), N_ ("The first result files"), fill_files },
};

typedef struct
{
  GtkLabel *status;
  GtkWidget *grids[G_N_ELEMENTS (pages)];
} View;

static char *
dup_status (LadleRunSession *run)
{
  const LadleJobPause *pause = ladle_run_session_get_job_pause (run);
  g_autofree char *n_rows = NULL;

  if (pause == NULL && ladle_run_session_is_debugging (run))
    return g_strdup (_ ("Running…"));
  if (pause == NULL)
    return g_strdup (_ ("F3 sets a breakpoint on the selected entry, and F5 starts"));
  n_rows = g_strdup_printf ("%'" G_GINT64_FORMAT, ladle_job_result_count_rows (pause->result));
  if (pause->result->succeeded)
    return g_strdup_printf (_ ("Before “%s”. The result is true. Rows: %s"), pause->entry, n_rows);
  return g_strdup_printf (_ ("Before “%s”. The result is false. Rows: %s"), pause->entry, n_rows);
}

static void
update (GtkWidget *box, GParamSpec *pspec, LadleRunSession *run)
{
  const View *self = g_object_get_data (G_OBJECT (box), VIEW_KEY);
  g_autofree char *status = dup_status (run);

  gtk_label_set_text (self->status, status);
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      ladle_text_grid_clear (self->grids[i]);
      if (ladle_run_session_get_job_pause (run) != NULL)
        pages[i].fill (self->grids[i], ladle_run_session_get_job_pause (run));
      ladle_grid_refresh (LADLE_GRID (self->grids[i]));
    }
}

GtkWidget *
ladle_job_debug_view_new (LadleRunSession *run)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (run), NULL);

  static const LadleDebugButton buttons[] = {
    { "media-playback-start-symbolic", N_ ("Continue (F5)"), "win.debug" },
    { "ladle-nextrow-symbolic", N_ ("Step Over (F6)"), "win.next-row" },
    { "ladle-stepinto-symbolic", N_ ("Step Into (F7)"), "win.step" },
    { "ladle-runto-symbolic", N_ ("Run to Here (F4)"), "win.run-to" },
    { 0 },
  };
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkStack *stack = GTK_STACK (gtk_stack_new ());
  View *self = g_new (View, 1);

  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      self->grids[i] = ladle_text_grid_new (_ (pages[i].label));
      gtk_stack_add_titled (stack, ladle_scrolled_new (self->grids[i]), NULL, _ (pages[i].title));
    }
  gtk_box_append (GTK_BOX (box), ladle_debug_bar_new (run, buttons, stack, &self->status));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (stack));
  g_object_set_data_full (G_OBJECT (box), VIEW_KEY, self, g_free);
  ladle_watch (run, update, box, "job-pause", "debugging");
  update (box, NULL, run);
  return box;
}

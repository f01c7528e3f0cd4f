/* Check Project: what blocks the files under a folder. */

#include "job/project.h"
#include "ui/dialogs/dialog.h"
#include "ui/dialogs/dialogs.h"
#include "ui/grid/text-grid.h"
#include "ui/model/task.h"

enum
{
  COUNT,
  CAUSE,
  NAME
};

#define FOLDER_KEY "ladle-folder"

static void
check_in_thread (GTask *task, gpointer folder, gpointer environment, GCancellable *cancellable)
{
  GError *error = NULL;
  LadleProjectReport *report = ladle_project_check (g_file_peek_path (folder), environment,
                                                    cancellable, &error);

  if (report != NULL)
    g_task_return_pointer (task, report, (GDestroyNotify) ladle_project_report_free);
  else
    g_task_return_error (task, error);
}

static void
open_row (GtkWidget *grid, guint row)
{
  g_autoptr (GFile) file = g_file_resolve_relative_path (
      g_object_get_data (G_OBJECT (grid), FOLDER_KEY), ladle_text_grid_get (grid, row, NAME));
  g_autofree char *uri = g_file_get_uri (file);

  gtk_widget_activate_action (
      GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (gtk_widget_get_root (grid)))),
      "win.open-uri", "s", uri);
}

static GtkWidget *
make_grid (const LadleProjectReport *report, GObject *folder)
{
  GtkWidget *grid = ladle_text_grid_new (_ ("What blocks the files"));

  ladle_text_grid_add_column (grid, _ ("Files"));
  ladle_text_grid_add_column (grid, _ ("Cause"));
  ladle_text_grid_add_column (grid, _ ("File"));
  for (guint i = 0; i < report->obstacles->len; i++)
    {
      const LadleObstacle *obstacle = report->obstacles->pdata[i];
      g_autofree char *count = g_strdup_printf ("%u", obstacle->paths->len);

      for (guint j = 0; j < obstacle->paths->len; j++)
        {
          g_autofree char *name = g_filename_display_name (
              g_path_skip_root ((char *) obstacle->paths->pdata[j] + strlen (report->folder)
                                - g_str_has_suffix (report->folder, "/")));

          ladle_text_grid_add_row (
              grid,
              (const char *[]){ j == 0 ? count : NULL, j == 0 ? obstacle->message : NULL, name },
              NULL);
        }
    }
  ladle_grid_refresh (LADLE_GRID (grid));
  g_object_set_data_full (G_OBJECT (grid), FOLDER_KEY, g_object_ref (folder), g_object_unref);
  g_signal_connect (grid, "row-activated", G_CALLBACK (open_row), NULL);
  return grid;
}

static void
on_checked (GObject *folder, GAsyncResult *result, gpointer box)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleProjectReport) report = g_task_propagate_pointer (G_TASK (result), &error);
  g_autofree char *summary = report != NULL ? ladle_project_report_summarise (report) : NULL;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (box)),
                      report != NULL ? summary : error->message);
  if (report == NULL || report->obstacles->len == 0)
    return;
  gtk_box_append (box, ladle_scrolled_new (make_grid (report, folder)));
  gtk_widget_child_focus (box, GTK_DIR_TAB_FORWARD);
}

void
ladle_present_project_check (GtkWidget *parent, GFile *folder, LadleVariables *environment)
{
  GCancellable *cancellable = g_cancellable_new ();
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *heading = ladle_label_new (_ ("Checking…"), "title-3");
  GtkWidget *dialog = ladle_dialog_new (parent, _ ("Check Project"), box, NULL, NULL, NULL);
  g_autoptr (GTask) task = g_task_new (folder, cancellable, on_checked, box);

  ladle_widget_set_margin (heading, 12);
  gtk_box_append (GTK_BOX (box), heading);
  g_object_set_data_full (G_OBJECT (box), "ladle-cancellable", cancellable, g_object_unref);
  ladle_connect (box, "destroy", g_cancellable_cancel, cancellable);
  g_task_set_task_data (task, ladle_variables_ref (environment),
                        (GDestroyNotify) ladle_variables_unref);
  ladle_task_run (task, check_in_thread);
  gtk_window_set_default_size (GTK_WINDOW (dialog), 860, 500);
  ladle_widget_set_help (dialog, "moving.md");
  gtk_window_present (GTK_WINDOW (dialog));
}

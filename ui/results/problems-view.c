/* What the check has found. A click opens the dialog at the option at fault. */

#include "ui/results/results.h"

#define MOST_SHOWN 200
#define PROBLEMS_KEY "ladle-problems"
#define PROBLEM_KEY "ladle-problem"

static GtkWidget *
make_row (const LadleProblem *problem)
{
  gboolean is_warning = problem->severity == LADLE_PROBLEM_WARNING;
  g_autofree char *label = problem->step != NULL
                               ? g_strdup_printf ("%s: %s", problem->step, problem->message)
                               : g_strdup (problem->message);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);
  GtkWidget *icon = gtk_image_new_from_icon_name (is_warning ? "dialog-warning-symbolic"
                                                             : "dialog-error-symbolic");
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "tooltip-text",
                                 problem->message, NULL);

  gtk_widget_add_css_class (icon, is_warning ? "warning" : "error");
  gtk_box_append (GTK_BOX (box), icon);
  if (problem->step != NULL)
    gtk_box_append (GTK_BOX (box),
                    g_object_new (GTK_TYPE_LABEL, "label", problem->step, "css-classes",
                                  (const char *[]){ "heading", NULL }, NULL));
  gtk_box_append (GTK_BOX (box), ladle_label_new (problem->message, NULL));
  ladle_widget_set_label (row, label);
  g_object_set_data (G_OBJECT (row), PROBLEM_KEY, (gpointer) problem);
  return row;
}

/* The errors and then the warnings, each in the order of the file. */
static GPtrArray *
put_errors_first (const GPtrArray *problems)
{
  GPtrArray *ordered = g_ptr_array_sized_new (problems->len);

  for (int wants_warnings = FALSE; wants_warnings <= TRUE; wants_warnings++)
    for (guint i = 0; i < problems->len; i++)
      {
        LadleProblem *problem = problems->pdata[i];

        if ((problem->severity == LADLE_PROBLEM_WARNING) == wants_warnings)
          g_ptr_array_add (ordered, problem);
      }
  return ordered;
}

static void
update (GtkListBox *list, GParamSpec *pspec, LadleEditor *editor)
{
  GPtrArray *problems = ladle_editor_get_problems (editor);
  g_autoptr (GPtrArray) ordered = put_errors_first (problems);

  /* The rows borrow from it. */
  g_object_set_data_full (G_OBJECT (list), PROBLEMS_KEY, g_ptr_array_ref (problems),
                          (GDestroyNotify) g_ptr_array_unref);
  ladle_widget_remove_children (GTK_WIDGET (list));
  for (guint i = 0; i < MIN (problems->len, MOST_SHOWN); i++)
    gtk_list_box_append (list, make_row (ordered->pdata[i]));
}

static void
on_row_activated (GtkWidget *list, GtkListBoxRow *row)
{
  const LadleProblem *problem = g_object_get_data (G_OBJECT (row), PROBLEM_KEY);

  if (problem->step != NULL)
    gtk_widget_activate_action (list, "page.edit-step", "(ssi)", problem->step,
                                problem->option != NULL ? problem->option : "", problem->row);
}

GtkWidget *
ladle_problems_view_new (LadleEditor *editor)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (editor), NULL);

  GtkListBox *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  GtkWidget *none = g_object_new (GTK_TYPE_LABEL, "label", _ ("No problems found"), "margin-top",
                                  24, "valign", GTK_ALIGN_START, NULL);

  gtk_widget_add_css_class (none, "dim-label");
  gtk_widget_add_css_class (GTK_WIDGET (list), "problems");
  gtk_list_box_set_placeholder (list, none);
  ladle_widget_set_label (list, _ ("Problems of the file"));
  update (list, NULL, editor);
  ladle_watch (editor, update, list, "problems");
  g_signal_connect (list, "row-activated", G_CALLBACK (on_row_activated), NULL);
  return ladle_scrolled_new (GTK_WIDGET (list));
}

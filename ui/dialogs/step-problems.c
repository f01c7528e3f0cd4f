#include "ui/dialogs/step-problems.h"
#include "model/edit.h"
#include "model/variable-use.h"
#include "ui/dialogs/values-dialog.h"

#define SETTLING_TIME_MS 250
#define MOST_SHOWN 20
#define GREATEST_HEIGHT 76

struct _LadleStepProblems
{
  AdwBin parent_instance;

  LadleForm *form;
  LadleRunSession *run;
  GtkListBox *list;
  GStrv unset; /* the variables that a preview of the step lacks, or NULL */
  char *shown; /* all that the rows say */
  guint timeout;
};

G_DEFINE_FINAL_TYPE (LadleStepProblems, ladle_step_problems, ADW_TYPE_BIN)

static guint values_given_signal;

static LadleEditor *
get_editor (LadleStepProblems *self)
{
  return ladle_run_session_get_editor (self->run);
}

/* Returns the box in it. */
static GtkBox *
add_row (LadleStepProblems *self, const char *message, const char *icon_name, const char *style)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10));
  GtkWidget *icon = gtk_image_new_from_icon_name (icon_name);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_widget_add_css_class (icon, style);
  gtk_box_append (box, icon);
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", message, "xalign", 0.0, "wrap", TRUE,
                                     "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL));
  ladle_widget_set_label (row, message);
  gtk_list_box_append (self->list, row);
  return box;
}

static GtkActionable *
add_button (GtkBox *box, const char *label)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", label, "valign", GTK_ALIGN_CENTER,
                                    "focus-on-click", FALSE, NULL);

  gtk_box_append (box, button);
  return GTK_ACTIONABLE (button);
}

static void
show_problem (LadleStepProblems *self, const LadleProblem *problem)
{
  gboolean is_warning = problem->severity == LADLE_PROBLEM_WARNING;
  GtkBox *box = add_row (self, problem->message,
                         is_warning ? "dialog-warning-symbolic" : "dialog-error-symbolic",
                         is_warning ? "warning" : "error");
  GtkActionable *row = GTK_ACTIONABLE (gtk_widget_get_parent (GTK_WIDGET (box)));

  if (problem->option == NULL)
    {
      gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), FALSE);
      return;
    }
  gtk_actionable_set_action_target (row, "(si)", problem->option, problem->row);
  gtk_actionable_set_action_name (row, "problems.go");
  if (problem->wants_option_on)
    {
      GtkActionable *remedy = add_button (box, _ ("Turn On"));

      gtk_actionable_set_action_target (remedy, "s", problem->option);
      gtk_actionable_set_action_name (remedy, "problems.turn-on");
    }
}

static void
show_unset (LadleStepProblems *self, const char *names)
{
  g_autofree char *message = g_strdup_printf (_ ("A preview has no value for %s"), names);
  GtkBox *box = add_row (self, message, "dialog-warning-symbolic", "warning");

  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (gtk_widget_get_parent (GTK_WIDGET (box))),
                                    FALSE);
  gtk_actionable_set_action_name (add_button (box, _ ("Give Values…")), "problems.give-values");
}

static GPtrArray *
list_own_problems (LadleStepProblems *self)
{
  const GPtrArray *all = ladle_editor_get_problems (get_editor (self));
  GPtrArray *own = g_ptr_array_new ();
  int n_errors = 0;

  for (guint i = 0; i < all->len && own->len < MOST_SHOWN; i++)
    {
      LadleProblem *problem = all->pdata[i];

      if (g_strcmp0 (problem->step, ladle_form_get_step (self->form)) != 0)
        continue;
      /* Where there are previews, variables have a row of their own. */
      if (problem->variable == NULL || ladle_editor_is_job (get_editor (self)))
        g_ptr_array_insert (own, problem->severity == LADLE_PROBLEM_WARNING ? -1 : n_errors++,
                            problem);
    }
  return own;
}

static void
show (LadleStepProblems *self)
{
  g_autoptr (GPtrArray) own = list_own_problems (self);
  g_autofree char *names = self->unset != NULL ? g_strjoinv (", ", self->unset) : g_strdup ("");
  g_autoptr (GString) text = g_string_new (names);

  for (guint i = 0; i < own->len; i++)
    {
      const LadleProblem *problem = own->pdata[i];

      g_string_append_printf (text, "\n%u %d %s", problem->severity, problem->row,
                              problem->message);
    }
  /* New rows would lose the focus, or a click that is under way. */
  if (g_strcmp0 (text->str, self->shown) == 0)
    return;
  g_free (self->shown);
  self->shown = g_strdup (text->str);
  ladle_widget_remove_children (GTK_WIDGET (self->list));
  if (*names != '\0')
    show_unset (self, names);
  for (guint i = 0; i < own->len; i++)
    show_problem (self, own->pdata[i]);
  gtk_widget_set_visible (adw_bin_get_child (ADW_BIN (self)), text->len > 0);
}

static void
update (gpointer user_data)
{
  LadleStepProblems *self = user_data;
  LadleGraph *graph = ladle_editor_get_graph (get_editor (self));
  const LadleNode *node = ladle_graph_find_node (graph, ladle_form_get_step (self->form));
  g_autoptr (LadleElement) element = NULL;
  g_autoptr (LadleDocument) document = NULL;
  g_autoptr (LadleGraph) edited = NULL;

  self->timeout = 0;
  if (node == NULL)
    return;
  element = ladle_settings_store (ladle_form_peek_settings (self->form), node->element);
  document = ladle_edit_replace_step (graph, node, element);
  edited = element != node->element ? ladle_graph_new (document) : ladle_graph_ref (graph);
  ladle_editor_check_edit (get_editor (self), edited);
  if (!ladle_graph_is_job (graph))
    {
      g_autoptr (LadleVariables) variables = ladle_run_session_dup_variables (self->run);

      g_strfreev (self->unset);
      self->unset = ladle_node_find_undefined (edited, edited->nodes->pdata[node->index],
                                               variables);
    }
  show (self);
}

static void
queue_update (LadleStepProblems *self, guint delay)
{
  g_clear_handle_id (&self->timeout, g_source_remove);
  if (gtk_widget_get_realized (GTK_WIDGET (self)))
    self->timeout = g_timeout_add_once (delay, update, self);
}

static void
update_soon (LadleStepProblems *self)
{
  queue_update (self, 0);
}

static void
on_form_changed (LadleStepProblems *self)
{
  queue_update (self, SETTLING_TIME_MS);
}

static void
on_unrealize (LadleStepProblems *self)
{
  g_clear_handle_id (&self->timeout, g_source_remove);
  ladle_editor_check_edit (get_editor (self), NULL);
}

static void
go_to_option (GtkWidget *widget, const char *name, GVariant *place)
{
  const char *key;
  int row;

  g_variant_get (place, "(&si)", &key, &row);
  ladle_form_focus_option (LADLE_STEP_PROBLEMS (widget)->form, key, row);
}

static void
turn_on (GtkWidget *widget, const char *name, GVariant *key)
{
  ladle_form_turn_on (LADLE_STEP_PROBLEMS (widget)->form, g_variant_get_string (key, NULL));
}

static void
on_values_answered (LadleStepProblems *self, const char *response)
{
  if (strcmp (response, "cancel") == 0)
    return;
  update_soon (self);
  g_signal_emit (self, values_given_signal, 0);
}

static void
give_values (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleStepProblems *self = LADLE_STEP_PROBLEMS (widget);

  ladle_connect (ladle_ask_for_values (widget, self->run, self->unset), "response",
                 on_values_answered, self);
}

static void
ladle_step_problems_finalize (GObject *object)
{
  LadleStepProblems *self = LADLE_STEP_PROBLEMS (object);

  g_object_unref (self->form);
  g_object_unref (self->run);
  g_strfreev (self->unset);
  g_free (self->shown);
  G_OBJECT_CLASS (ladle_step_problems_parent_class)->finalize (object);
}

static void
ladle_step_problems_class_init (LadleStepProblemsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ladle_step_problems_finalize;
  values_given_signal = g_signal_new ("values-given", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST,
                                      0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_install_action (widget_class, "problems.go", "(si)", go_to_option);
  gtk_widget_class_install_action (widget_class, "problems.turn-on", "s", turn_on);
  gtk_widget_class_install_action (widget_class, "problems.give-values", NULL, give_values);
}

static void
ladle_step_problems_init (LadleStepProblems *self)
{
  GtkWidget *scrolled;

  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  ladle_widget_set_label (self->list, _ ("Problems"));
  scrolled = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy",
                           GTK_POLICY_NEVER, "vscrollbar-policy", GTK_POLICY_EXTERNAL,
                           "propagate-natural-height", TRUE, "max-content-height", GREATEST_HEIGHT,
                           "visible", FALSE, NULL);
  gtk_widget_add_css_class (scrolled, "step-problems");
  adw_bin_set_child (ADW_BIN (self), scrolled);
  g_signal_connect_after (self, "realize", G_CALLBACK (update_soon), NULL);
  g_signal_connect (self, "unrealize", G_CALLBACK (on_unrealize), NULL);
}

GtkWidget *
ladle_step_problems_new (LadleForm *form, LadleRunSession *run)
{
  g_return_val_if_fail (LADLE_IS_FORM (form), NULL);
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (run), NULL);

  LadleStepProblems *self = g_object_new (LADLE_TYPE_STEP_PROBLEMS, NULL);

  self->form = g_object_ref (form);
  self->run = g_object_ref (run);
  ladle_connect (form, "changed", on_form_changed, self);
  ladle_connect (run, "started", update_soon, self);
  ladle_watch (get_editor (self), update_soon, self, "graph");
  ladle_watch (get_editor (self), show, self, "problems");
  return GTK_WIDGET (self);
}

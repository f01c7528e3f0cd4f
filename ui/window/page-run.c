/* A page's commands that run, preview and debug. */

#include "ui/results/results.h"
#include "ui/widgets/prompts.h"
#include "ui/window/page-private.h"
#include "ui/window/window-files.h"

static void
prepare_run (LadlePage *self, LadlePageFunc start)
{
  ladle_window_prepare_run (LADLE_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), self, start);
}

static void
start_run (LadlePage *self)
{
  ladle_run_session_start (self->run, 0, (LadlePlace){ 0 });
}

static void
run (LadlePage *self)
{
  if (ladle_page_settle (self))
    prepare_run (self, start_run);
}

static void
ask_for_options (LadlePage *self)
{
  ladle_present_run_dialog (self->run, GTK_WIDGET (self));
}

static void
run_with_options (LadlePage *self)
{
  if (ladle_page_settle (self))
    prepare_run (self, ask_for_options);
}

static void
stop (LadlePage *self)
{
  ladle_preview_session_stop (self->preview);
  ladle_run_session_stop (self->run);
}

static void
stop_safely (LadlePage *self)
{
  ladle_run_session_stop_safely (self->run);
}

static void
toggle_pause (LadlePage *self)
{
  ladle_run_session_toggle_pause (self->run);
}

/* Sets the page's goal to what is selected. */
static gboolean
choose_goal (LadlePage *self)
{
  self->goal = ladle_editor_get_selection (self->editor);
  if (self->goal.step == NULL)
    ladle_editor_tell (self->editor, _ ("Select a step or a hop first"));
  return self->goal.step != NULL;
}

static void
start_preview (LadlePage *self)
{
  ladle_results_preview (self->results, self->goal.step);
}

static void
agree_to_nulls (LadlePage *self)
{
  self->agreed_nulls = self->asked_nulls;
  start_preview (self);
}

static void
preview (LadlePage *self)
{
  LadleGraph *graph;
  g_autoptr (GPtrArray) upstream = NULL;
  g_autofree char *unfilled = NULL;

  if (self->panel != NULL && ladle_step_panel_preview (self->panel))
    return;
  if (!ladle_page_settle (self) || !choose_goal (self))
    return;
  graph = ladle_editor_get_graph (self->editor);
  upstream = ladle_graph_sort_upstream (graph, ladle_graph_find_node (graph, self->goal.step));
  unfilled = ladle_nodes_describe_unfilled (graph, upstream,
                                            ladle_editor_get_variables (self->editor));
  self->asked_nulls = g_intern_string (unfilled);
  if (unfilled == NULL || self->asked_nulls == self->agreed_nulls)
    start_preview (self);
  else
    ladle_connect (ladle_ask (GTK_WIDGET (self), _ ("Preview Without These Values?"), unfilled,
                              (LadleAnswer[]){ { .id = "preview",
                                                 .label = _ ("_Preview"),
                                                 .appearance = ADW_RESPONSE_SUGGESTED },
                                               { 0 } }),
                   "response::preview", agree_to_nulls, self);
}

static void
on_session_chosen (LadlePage *self, const char *response)
{
  if (g_str_equal (response, "dry"))
    ladle_run_session_start (self->run, LADLE_RUN_DEBUGGED | LADLE_RUN_DRY, self->goal);
  else if (g_str_equal (response, "real"))
    ladle_run_session_start (self->run, LADLE_RUN_DEBUGGED, self->goal);
}

static void
offer_session (LadlePage *self)
{
  LadleGraph *graph = ladle_editor_get_graph (self->editor);
  g_autofree char *unfilled = ladle_nodes_describe_unfilled (
      graph, graph->nodes, ladle_editor_get_variables (self->editor));
  g_autofree char *body = g_strjoin (
      "\n\n",
      _ ("A dry run writes nothing. A real one changes tables and files, and keeps their locks while it is paused."),
      unfilled, NULL);

  ladle_connect (
      ladle_ask (
          GTK_WIDGET (self), _ ("Start Debugging"), body,
          (LadleAnswer[]){
              { .id = "real", .label = _ ("_Real Run"), .appearance = ADW_RESPONSE_DESTRUCTIVE },
              { .id = "dry", .label = _ ("_Dry Run"), .appearance = ADW_RESPONSE_SUGGESTED },
              { 0 } }),
      "response", on_session_chosen, self);
}

/* A job has no dry run, for its entries decide by what the earlier ones did. */
static void
offer_job_session (LadlePage *self)
{
  ladle_connect (
      ladle_ask (
          GTK_WIDGET (self), _ ("Start Debugging"),
          _ ("A job has no dry run. It changes tables and files, and keeps their locks while it is paused."),
          (LadleAnswer[]){
              { .id = "real", .label = _ ("_Real Run"), .appearance = ADW_RESPONSE_DESTRUCTIVE },
              { 0 } }),
      "response", on_session_chosen, self);
}

static void
start_debugging (LadlePage *self)
{
  if (ladle_editor_is_job (self->editor))
    offer_job_session (self);
  else
    offer_session (self);
}

static void
debug (LadlePage *self)
{
  self->goal = (LadlePlace){ 0 };
  if (ladle_editor_is_job (self->editor) && ladle_run_session_is_running (self->run))
    ladle_run_session_command_job (self->run, LADLE_JOB_CONTINUE);
  else if (ladle_run_session_is_debugging (self->run))
    ladle_run_session_debug (self->run, LADLE_DEBUG_CONTINUE, self->goal);
  else if (ladle_page_settle (self))
    prepare_run (self, start_debugging);
}

static void
run_to_selection (LadlePage *self)
{
  ladle_run_session_set_sought (self->run, NULL);
  if (!ladle_page_settle (self) || !choose_goal (self))
    return;
  if (ladle_editor_is_job (self->editor) && ladle_run_session_is_running (self->run))
    ladle_run_session_run_job_to (self->run, self->goal.step);
  else if (ladle_run_session_is_debugging (self->run))
    ladle_run_session_debug (self->run, LADLE_DEBUG_RUN_TO, self->goal);
  else
    prepare_run (self, start_debugging);
}

/* The parameter is a step, and the one that its hop leads to or "". */
static void
run_to_sought (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadlePage *self = LADLE_PAGE (widget);
  const char *from;
  const char *to;

  g_variant_get (parameter, "(&s&s)", &from, &to);
  self->goal = (LadlePlace){ .step = g_intern_string (from),
                             .to = *to != '\0' ? g_intern_string (to) : NULL };
  if (ladle_run_session_is_running (self->run))
    ladle_editor_tell (self->editor, _ ("Stop the run first"));
  else if (ladle_page_settle (self))
    prepare_run (self, start_debugging);
}

static void
go_to_next_row (LadlePage *self)
{
  if (ladle_editor_is_job (self->editor))
    ladle_run_session_command_job (self->run, LADLE_JOB_STEP_OVER);
  else
    ladle_run_session_debug (self->run, LADLE_DEBUG_RUN_TO,
                             ladle_run_session_get_stop (self->run, NULL)->site);
}

static void
follow_to (LadlePage *self, const char *way)
{
  ladle_run_session_debug (self->run, LADLE_DEBUG_FOLLOW, (LadlePlace){ .to = way });
}

/* A response is the name of a step after a space, since a step may be called "cancel". */
static void
on_way_chosen (LadlePage *self, const char *response)
{
  if (response[0] == ' ')
    follow_to (self, response + 1);
}

static void
ask_for_way (LadlePage *self, const LadleStop *stop)
{
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autofree LadleAnswer *answers = g_new0 (LadleAnswer, stop->ways->len + 1);

  for (guint i = 0; i < stop->ways->len; i++)
    {
      GString *text = g_string_new (stop->ways->pdata[i]);
      char *id = g_strconcat (" ", text->str, NULL);
      char *label;

      g_string_replace (text, "_", "__", 0);
      label = g_string_free (text, FALSE);
      answers[i] = (LadleAnswer){ .id = id, .label = label };
      g_ptr_array_add (texts, id);
      g_ptr_array_add (texts, label);
    }
  ladle_connect (
      ladle_ask (GTK_WIDGET (self), _ ("Follow Which Copy?"),
                 _ ("The row goes to several steps. The others wait until you continue."), answers),
      "response", on_way_chosen, self);
}

static void
step (LadlePage *self)
{
  const LadleStop *stop = ladle_run_session_get_stop (self->run, NULL);

  if (ladle_editor_is_job (self->editor))
    {
      ladle_run_session_command_job (self->run, LADLE_JOB_STEP_INTO);
      return;
    }
  /* After stepping back, it first goes through the stops that it has seen. */
  if (ladle_run_session_walk_stops (self->run, 1))
    return;
  if (!ladle_run_session_is_paused (self->run))
    return;
  if (stop != NULL && stop->ways->len > 1)
    ask_for_way (self, stop);
  else if (stop != NULL && stop->ways->len == 1)
    follow_to (self, NULL);
  else
    ladle_editor_tell (self->editor, _ ("This row goes no further"));
}

static void
step_back (LadlePage *self)
{
  if (!ladle_run_session_walk_stops (self->run, -1))
    ladle_editor_tell (self->editor, _ ("No earlier stop is remembered"));
}

static void
toggle_breakpoint (LadlePage *self)
{
  g_autoptr (LadleElement) breakpoint = NULL;

  if (!choose_goal (self))
    return;
  /* A job stops only before entries, so a hop stands for the one that it leads to. */
  if (ladle_editor_is_job (self->editor) && self->goal.to != NULL)
    self->goal = (LadlePlace){ .step = self->goal.to };
  if (ladle_breakpoints_find (ladle_run_session_get_breakpoints (self->run), self->goal) == NULL)
    breakpoint = ladle_breakpoint_new (self->goal);
  ladle_run_session_set_breakpoint (self->run, self->goal, breakpoint);
}

static void
edit_breakpoint (LadlePage *self)
{
  if (choose_goal (self))
    ladle_present_breakpoint_dialog (self->run, GTK_WIDGET (self), self->goal);
}

static const struct
{
  const char *name;
  void (*func) (LadlePage *self);
} commands[] = {
  { "page.run", run },
  { "page.run-options", run_with_options },
  { "page.stop", stop },
  { "page.stop-safely", stop_safely },
  { "page.pause", toggle_pause },
  { "page.preview", preview },
  { "page.debug", debug },
  { "page.run-to", run_to_selection },
  { "page.next-row", go_to_next_row },
  { "page.step", step },
  { "page.step-back", step_back },
  { "page.toggle-breakpoint", toggle_breakpoint },
  { "page.edit-breakpoint", edit_breakpoint },
};

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, name))
      commands[i].func (LADLE_PAGE (widget));
}

void
ladle_page_class_install_running (GtkWidgetClass *klass)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    gtk_widget_class_install_action (klass, commands[i].name, NULL, run_command);
  gtk_widget_class_install_action (klass, "page.run-to-sought", "(ss)", run_to_sought);
}

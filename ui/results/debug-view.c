/* The debugger's commands, and the stop that is shown. */

#include "ui/model/editor-project.h"
#include "ui/results/inspector.h"
#include "ui/results/results.h"
#include "ui/widgets/prompts.h"
#include "value/convert.h"

#define FIELD_KEY "ladle-field"

#define LADLE_TYPE_DEBUG_VIEW (ladle_debug_view_get_type ())
G_DECLARE_FINAL_TYPE (LadleDebugView, ladle_debug_view, LADLE, DEBUG_VIEW, GtkBox)

static const struct
{
  const char *title;
  const char *label;
  void (*fill) (GtkWidget *grid, const LadleStop *stop);
} pages[] = {
  { N_ ("Row"), N_ ("The row going in and coming out"), ladle_inspect_row },
  { N_ ("Trail"), N_ ("The row at each step"), ladle_inspect_trail },
  { N_ ("Variables"), N_ ("Variables in force"), ladle_inspect_variables },
};

struct _LadleDebugView
{
  GtkBox parent_instance;

  LadleRunSession *run;
  GtkLabel *status;
  GtkLabel *notes;
  GtkWidget *grids[G_N_ELEMENTS (pages)];
};

G_DEFINE_FINAL_TYPE (LadleDebugView, ladle_debug_view, GTK_TYPE_BOX)

static char *
dup_status (LadleRunSession *run)
{
  guint n_later;
  const LadleStop *stop = ladle_run_session_get_stop (run, &n_later);
  g_autofree char *description = stop != NULL ? ladle_stop_describe (stop) : NULL;

  if (stop != NULL && n_later > 0)
    return g_strdup_printf (
        g_dngettext (GETTEXT_PACKAGE, "%u stop back: %s", "%u stops back: %s", n_later), n_later,
        description);
  if (stop != NULL && ladle_run_session_is_paused (run))
    return g_steal_pointer (&description);
  if (ladle_run_session_is_debugging (run))
    return g_strdup (_ ("Running…"));
  if (stop != NULL)
    return g_strdup_printf (_ ("The session has ended. Its last stop: %s"), description);
  return g_strdup (_ ("F3 sets a breakpoint on the selected step or hop, and F5 starts"));
}

static void
update_status (LadleDebugView *self)
{
  g_autofree char *status = dup_status (self->run);

  gtk_label_set_text (self->status, status);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->status), status);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "debug.edit",
                                 ladle_run_session_can_edit (self->run));
}

static const char *
choose_style (const LadleStop *stop)
{
  if (stop == NULL)
    return "dim-label";
  return stop->reason == LADLE_STOP_FAILED ? "error" : NULL;
}

/* NULL if there is nothing to note. */
static char *
dup_notes (const LadleStop *stop)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *cut = NULL;
  g_auto (GStrv) lines = NULL;

  if (stop->remark != NULL)
    g_strv_builder_add (builder, stop->remark);
  if (stop->moved_others)
    g_strv_builder_add (builder, _ ("This row had to wait for others, so those have moved too"));
  if (stop->trail_is_cut)
    {
      cut = g_strdup_printf (_ ("“%s” made this row out of others, so its trail starts there"),
                             g_array_index (stop->trail, LadleVisit, 0).step);
      g_strv_builder_add (builder, cut);
    }
  lines = g_strv_builder_end (builder);
  return lines[0] != NULL ? g_strjoinv ("\n", lines) : NULL;
}

static void
show_stop (LadleDebugView *self)
{
  g_auto (LadleContextScope)
      scope G_GNUC_UNUSED = ladle_editor_enter_context (ladle_run_session_get_editor (self->run));
  const LadleStop *stop = ladle_run_session_get_stop (self->run, NULL);
  g_autofree char *notes = stop != NULL ? dup_notes (stop) : NULL;

  update_status (self);
  ladle_widget_set_style (self->status, choose_style (stop));
  ladle_label_show_text (self->notes, notes);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->notes), notes);
  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      ladle_text_grid_clear (self->grids[i]);
      if (stop != NULL)
        pages[i].fill (self->grids[i], stop);
      ladle_grid_refresh (LADLE_GRID (self->grids[i]));
    }
}

static void
trace_field (LadleDebugView *self, guint row, GtkWidget *grid)
{
  const LadleStop *stop = ladle_run_session_get_stop (self->run, NULL);
  LadleEditor *editor = ladle_run_session_get_editor (self->run);
  const char *field = ladle_text_grid_get (grid, row, 0);

  for (guint i = stop->trail->len; i-- > 0;)
    {
      const LadleVisit *visit = &g_array_index (stop->trail, LadleVisit, i);

      /* The steps of a called file are not on this canvas. */
      if (ladle_schema_find (visit->row->schema, field) < 0
          || ladle_graph_find_node (ladle_editor_get_graph (editor), visit->step) == NULL)
        continue;
      ladle_editor_trace_field (editor, visit->step, field);
      return;
    }
}

static void
on_value_given (LadleDebugView *self, const char *response, AdwMessageDialog *dialog)
{
  GtkWidget *entry = adw_message_dialog_get_extra_child (dialog);
  g_autoptr (GError) error = NULL;

  if (!ladle_run_session_edit (self->run, g_object_get_data (G_OBJECT (entry), FIELD_KEY),
                               gtk_editable_get_text (GTK_EDITABLE (entry)), &error))
    ladle_editor_tell (ladle_run_session_get_editor (self->run), error->message);
}

/* Its index in @row, or -1. */
static int
find_selected_field (LadleDebugView *self, const LadleBatch *row)
{
  GtkWidget *grid = self->grids[0];

  if (!gtk_widget_get_mapped (grid) || row->schema->n_fields == 0)
    return -1;
  return ladle_schema_find (
      row->schema, ladle_text_grid_get (grid, ladle_grid_get_cursor (LADLE_GRID (grid)).row, 0));
}

static void
edit_value (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleDebugView *self = LADLE_DEBUG_VIEW (widget);
  LadleEditor *editor = ladle_run_session_get_editor (self->run);
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (editor);
  const LadleBatch *row = ladle_stop_get_output (ladle_run_session_get_stop (self->run, NULL))->row;
  int index = find_selected_field (self, row);
  g_autofree char *heading = NULL;
  g_autofree char *text = NULL;
  const LadleField *field;
  GtkWidget *dialog;
  GtkWidget *entry;

  if (index < 0)
    {
      ladle_editor_tell (editor, _ ("In the Row tab, select a field that leaves the step first"));
      return;
    }
  field = &row->schema->fields[index];
  heading = g_strdup_printf (_ ("Edit “%s”"), field->name);
  text = ladle_value_describe (field, ladle_batch_get (row, index, 0));
  entry = g_object_new (GTK_TYPE_ENTRY, "text", text != NULL ? text : "", "activates-default", TRUE,
                        NULL);
  ladle_widget_set_label (entry, _ ("Value"));
  g_object_set_data_full (G_OBJECT (entry), FIELD_KEY, g_strdup (field->name), g_free);
  dialog = ladle_ask (
      widget, heading, _ ("The row goes on with this value. An empty one is null."),
      (LadleAnswer[]){ { .id = "set", .label = _ ("_Set"), .appearance = ADW_RESPONSE_SUGGESTED },
                       { 0 } });
  adw_message_dialog_set_extra_child (ADW_MESSAGE_DIALOG (dialog), entry);
  gtk_widget_grab_focus (entry);
  ladle_connect (dialog, "response::set", on_value_given, self);
}

static void
ladle_debug_view_finalize (GObject *object)
{
  g_object_unref (LADLE_DEBUG_VIEW (object)->run);
  G_OBJECT_CLASS (ladle_debug_view_parent_class)->finalize (object);
}

static void
ladle_debug_view_class_init (LadleDebugViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_debug_view_finalize;
  ladle_widget_class_add_command (GTK_WIDGET_CLASS (klass), "debug.edit", NULL, edit_value);
}

static void
show_mode (GtkLabel *label, GParamSpec *pspec, LadleRunSession *run)
{
  gboolean is_dry = ladle_run_session_is_dry (run);
  const char *mode = is_dry ? _ ("Dry run") : _ ("Real run");
  gboolean has_session = ladle_run_session_is_running (run)
                         || ladle_run_session_get_stop (run, NULL) != NULL;

  ladle_label_show_text (label, has_session ? mode : NULL);
  gtk_widget_set_css_classes (GTK_WIDGET (label),
                              (const char *[]){ "heading", is_dry ? "accent" : "warning", NULL });
}

GtkWidget *
ladle_debug_bar_new (LadleRunSession *run, const LadleDebugButton *buttons, GtkStack *stack,
                     GtkLabel **status)
{
  GtkWidget *mode = g_object_new (GTK_TYPE_LABEL, "margin-start", 8, NULL);
  GtkWidget *bar = g_object_new (GTK_TYPE_BOX, "spacing", 2, "css-classes",
                                 (const char *[]){ "compact-bar", NULL }, NULL);

  for (; buttons->icon != NULL; buttons++)
    gtk_box_append (GTK_BOX (bar),
                    ladle_action_button_new (buttons->icon, _ (buttons->label), buttons->action));
  gtk_box_append (GTK_BOX (bar), mode);
  ladle_watch (run, show_mode, mode, "running", "stop");
  show_mode (GTK_LABEL (mode), NULL, run);
  *status = GTK_LABEL (ladle_label_new ("", NULL));
  g_object_set (*status, "hexpand", TRUE, "margin-start", 8, NULL);
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (*status));
  gtk_box_append (GTK_BOX (bar),
                  g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", stack, "css-classes",
                                (const char *[]){ "linked", "sidebar-tabs", NULL }, NULL));
  return bar;
}

static void
ladle_debug_view_init (LadleDebugView *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
}

static void
add_widgets (LadleDebugView *self)
{
  static const LadleDebugButton buttons[] = {
    { "media-playback-start-symbolic", N_ ("Continue (F5)"), "win.debug" },
    { "ladle-nextrow-symbolic", N_ ("Next Row (F6)"), "win.next-row" },
    { "ladle-stepinto-symbolic", N_ ("Step (F7)"), "win.step" },
    { "ladle-runto-symbolic", N_ ("Run to Here (F4)"), "win.run-to" },
    { "ladle-stepback-symbolic", N_ ("Step Back (Shift+F7)"), "win.step-back" },
    { "document-edit-symbolic", N_ ("Edit Value"), "debug.edit" },
    { 0 },
  };
  GtkStack *stack = GTK_STACK (gtk_stack_new ());

  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      self->grids[i] = ladle_text_grid_new (_ (pages[i].label));
      gtk_stack_add_titled (stack, ladle_scrolled_new (self->grids[i]), NULL, _ (pages[i].title));
      ladle_connect (self->grids[i], "row-activated", trace_field, self);
    }
  self->notes = GTK_LABEL (ladle_label_new ("", "dim-label"));
  gtk_widget_add_css_class (GTK_WIDGET (self->notes), "compact-bar");
  gtk_box_append (GTK_BOX (self), ladle_debug_bar_new (self->run, buttons, stack, &self->status));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (stack));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->notes));
}

GtkWidget *
ladle_debug_view_new (LadleRunSession *run)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (run), NULL);

  LadleDebugView *self = g_object_new (LADLE_TYPE_DEBUG_VIEW, NULL);

  self->run = g_object_ref (run);
  add_widgets (self);
  ladle_watch (run, show_stop, self, "stop");
  ladle_watch (run, update_status, self, "paused", "debugging");
  show_stop (self);
  return GTK_WIDGET (self);
}

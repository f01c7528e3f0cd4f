/* The control for JavaScript. It completes, and marks the line of an error. */

#include "script/inspection.h"
#include "ui/database/sql-editor.h"
#include "ui/forms/form-private.h"
#include "ui/widgets/find-bar.h"
#include "ui/widgets/picker.h"
#include "ui/widgets/task.h"

#define SETTLING_TIME_MS 400
#define STATE_KEY "ladle-script"

typedef struct
{
  LadleControl *control;
  GtkLabel *problem;
  LadlePicker *picker;
  GStrv globals;
  guint timeout;
  GCancellable *cancellable;
} State;

static State *
get_state (const LadleControl *control)
{
  return g_object_get_data (G_OBJECT (control->input), STATE_KEY);
}

static void
free_state (gpointer data)
{
  State *self = data;

  g_strfreev (self->globals);
  g_clear_object (&self->cancellable);
  g_free (self);
}

static void
stop_inspecting (State *self)
{
  g_clear_handle_id (&self->timeout, g_source_remove);
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

/* A step's script is called by the text beside it. */
static const char *
get_name (const LadleControl *self)
{
  const LadleOption *beside = ladle_options_find (ladle_settings_get_options (self->form->settings),
                                                  "jsScript_name");
  const char *name = beside != NULL ? ladle_settings_get_string (self->form->settings, beside->path)
                                    : "Script";

  return name != NULL ? name : "";
}

static void
mark (LadleControl *self, const char *message)
{
  guint line = message != NULL ? ladle_script_find_blamed_line (message, get_name (self)) : 0;

  ladle_source_view_mark_line (self->input, line);
  ladle_label_show_text (get_state (self)->problem, line > 0 ? message : NULL);
}

static void
inspect_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  g_task_return_pointer (task, ladle_script_inspect (((GStrv) data)[0], ((GStrv) data)[1]),
                         (GDestroyNotify) ladle_script_inspection_free);
}

static void
on_inspected (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadleScriptInspection) inspection = g_task_propagate_pointer (G_TASK (result), NULL);
  State *self = user_data;

  if (inspection == NULL)
    return;
  if (self->globals == NULL)
    self->globals = g_steal_pointer (&inspection->globals);
  ladle_picker_refresh (self->picker);
  if (inspection->problem != NULL)
    mark (self->control, inspection->problem);
}

static void
inspect (gpointer data)
{
  State *self = data;
  g_autofree char *source = ladle_source_view_dup_text (self->control->input);
  g_autoptr (GTask) task = NULL;

  self->timeout = 0;
  self->cancellable = g_cancellable_new ();
  task = g_task_new (NULL, self->cancellable, on_inspected, self);
  g_task_set_task_data (task,
                        g_strdupv ((char *[]){ source, (char *) get_name (self->control), NULL }),
                        (GDestroyNotify) g_strfreev);
  ladle_task_run (task, inspect_in_thread);
}

static void
queue_inspection (State *self)
{
  stop_inspecting (self);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), FALSE);
  if (gtk_widget_get_mapped (self->control->input))
    self->timeout = g_timeout_add_once (SETTLING_TIME_MS, inspect, self);
}

static void
add_words (LadleCompleter *completer, const char *words)
{
  g_auto (GStrv) names = g_strsplit (words, " ", -1);

  for (guint i = 0; names[i] != NULL; i++)
    ladle_completer_add (completer, names[i], names[i], NULL);
}

static void
complete (LadleCompleter *completer, const LadleCompleting *completing, gpointer user_data)
{
  const State *self = user_data;
  LadleForm *form = self->control->form;
  g_autoptr (LadleVariables) variables = ladle_editor_dup_offered_variables (form->editor);

  if (ladle_completer_add_variables (completer, &(LadleCompleting){ .before = completing->before },
                                     variables))
    return;
  if (g_str_has_suffix (completing->before, "parent_job."))
    add_words (completer,
               "getVariable setVariable getParameterValue environmentSubstitute getJobname");
  else if (g_str_has_suffix (completing->before, "previous_result."))
    add_words (completer,
               "getResult getRows getExitStatus getEntryNr getNrErrors getResultFilesList");
  else if (g_str_has_suffix (completing->before, "."))
    return;
  else if (ladle_editor_is_job (form->editor))
    add_words (completer, "parent_job previous_result rows errors exit_status");
  else
    {
      ladle_form_complete_fields (form, self->control->option, completer, completing);
      for (guint i = 0; self->globals != NULL && self->globals[i] != NULL; i++)
        ladle_completer_add (completer, self->globals[i], self->globals[i], _ ("Function"));
      add_words (
          completer,
          "trans_Status CONTINUE_TRANSFORMATION SKIP_TRANSFORMATION ABORT_TRANSFORMATION ERROR_TRANSFORMATION putRow createRowCopy getInputRowMeta getOutputRowMeta");
    }
}

static void
list_insertions (gpointer data, LadlePicker *picker)
{
  State *self = data;
  LadleForm *form = self->control->form;
  const LadleSchema *fields = form->upstream != NULL ? form->upstream->input : NULL;

  for (guint i = 0; fields != NULL && i < fields->n_fields; i++)
    {
      const LadleField *field = &fields->fields[i];
      g_autofree char *text = NULL;

      if (field->name == NULL)
        continue;
      text = ladle_form_spell_field (form, self->control->option, field->name);
      ladle_picker_add (picker, text, field->name, _ (ladle_value_type_to_name (field->type)));
    }
  for (guint i = 0; self->globals != NULL && self->globals[i] != NULL; i++)
    ladle_picker_add (picker, self->globals[i], self->globals[i], _ ("Function"));
}

static void
insert (gpointer data, const char *text)
{
  State *self = data;

  ladle_picker_close (self->picker);
  ladle_source_view_insert (self->control->input, text, NULL);
}

GtkWidget *
ladle_control_make_script_body (LadleControl *control, GtkWidget *heading)
{
  static const LadlePickerSource insertions = { .fill = list_insertions, .pick = insert };
  State *self = g_new0 (State, 1);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  control->input = ladle_source_view_new ("js", _ (control->option->label));
  control->mark = mark;
  self->control = control;
  self->picker = ladle_picker_new (_ ("_Insert"), _ ("Search fields and functions"), &insertions,
                                   self);
  /* An entry has neither. */
  gtk_widget_set_visible (GTK_WIDGET (self->picker), !ladle_editor_is_job (control->form->editor));
  gtk_box_append (GTK_BOX (heading), GTK_WIDGET (self->picker));
  self->problem = GTK_LABEL (ladle_label_new ("", "error"));
  g_object_set (self->problem, "wrap", TRUE, "lines", 3, "visible", FALSE, NULL);
  ladle_widget_set_margin (GTK_WIDGET (self->problem), 6);
  g_object_set_data_full (G_OBJECT (control->input), STATE_KEY, self, free_state);
  ladle_completer_new (control->input, complete, self);
  gtk_box_append (
      GTK_BOX (box),
      ladle_find_bar_wrap (g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", control->input,
                                         "vexpand", TRUE, "min-content-height", 200, NULL),
                           control->input));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->problem));
  g_signal_connect_swapped (gtk_text_view_get_buffer (GTK_TEXT_VIEW (control->input)), "changed",
                            G_CALLBACK (queue_inspection), self);
  g_signal_connect_swapped (control->input, "map", G_CALLBACK (queue_inspection), self);
  g_signal_connect_swapped (control->input, "unmap", G_CALLBACK (stop_inspecting), self);
  return box;
}

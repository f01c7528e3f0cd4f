/* The control for SQL and other text of many lines. */

#include "ui/database/sql-editor.h"
#include "ui/forms/form-private.h"
#include "ui/widgets/find-bar.h"

static void
load (LadleControl *self)
{
  ladle_source_view_set_text (self->input,
                              ladle_settings_get_raw (self->form->settings, self->option->path));
}

static void
on_changed (LadleControl *self)
{
  g_autofree char *text = ladle_source_view_dup_text (self->input);

  ladle_control_set_string (self, text);
}

static void
follow_settings (LadleControl *self)
{
  GtkWidget *editor = gtk_widget_get_ancestor (self->input, LADLE_TYPE_SQL_EDITOR);
  gboolean expands = (self->option->flags & LADLE_OPTION_VARIABLES) != 0;

  /* Some steps have an option that says whether variables are replaced. */
  if (self->option->related != NULL)
    expands = ladle_settings_get_boolean (self->form->settings, self->option->related);
  ladle_sql_editor_configure (LADLE_SQL_EDITOR (editor), ladle_form_get_connection (self->form),
                              expands);
}

static void
load_sql (LadleControl *self)
{
  load (self);
  follow_settings (self);
}

static void
complete (LadleCompleter *completer, const LadleCompleting *completing, gpointer user_data)
{
  LadleControl *self = user_data;

  if (self->option->flags & LADLE_OPTION_VARIABLES)
    {
      g_autoptr (LadleVariables)
          variables = ladle_editor_dup_offered_variables (self->form->editor);

      if (ladle_completer_add_variables (completer, completing, variables))
        return;
    }
  if (ladle_form_get_language (self->form, self->option) == LADLE_CODE_JAVA
      && !g_str_has_suffix (completing->before, "."))
    ladle_form_complete_fields (self->form, self->option, completer, completing);
}

/* Other SQL is run for what it does, and not for its rows. */
static gboolean
is_query (const LadleControl *self)
{
  return (self->option->flags & LADLE_OPTION_REQUIRED) != 0;
}

GtkWidget *
ladle_form_make_code_view (LadleForm *self, const LadleOption *option)
{
  static const char *const languages[] = {
    [LADLE_CODE_FORMULA] = "", [LADLE_CODE_JAVA] = "java", [LADLE_CODE_JAVASCRIPT] = "js",
    [LADLE_CODE_SHELL] = "sh", [LADLE_CODE_SQL] = "sql",
  };

  return ladle_source_view_new (languages[ladle_form_get_language (self, option)],
                                _ (option->label));
}

static gboolean
on_query_tooltip (LadleControl *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  g_autofree char *text = ladle_form_explain (self->form, self->form->settings, self->option);

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static GtkWidget *
make_sql_editor (LadleControl *self, GtkWidget *heading)
{
  LadleSqlEditor *editor = ladle_sql_editor_new (self->form->editor);

  self->load = load_sql;
  self->input = ladle_sql_editor_get_view (editor);
  g_signal_connect_swapped (self->form, "changed", G_CALLBACK (follow_settings), self);
  if (is_query (self))
    gtk_box_append (GTK_BOX (heading), ladle_sql_editor_make_select_button (editor));
  return GTK_WIDGET (editor);
}

static GtkWidget *
make_prose (LadleControl *self, GtkWidget *heading)
{
  self->input = ladle_form_make_code_view (self->form, self->option);
  ladle_completer_new (self->input, complete, self);
  if (self->option->flags & LADLE_OPTION_VARIABLES)
    gtk_box_append (GTK_BOX (heading),
                    g_object_new (GTK_TYPE_IMAGE, "icon-name", "ladle-variable-symbolic",
                                  "tooltip-text", _ ("Takes variables. Type ${ to list them."),
                                  NULL));
  return ladle_find_bar_wrap (g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->input,
                                            "vexpand", TRUE, "min-content-height", 80, NULL),
                              self->input);
}

void
ladle_control_make_text (LadleControl *self)
{
  GtkWidget *heading = g_object_new (GTK_TYPE_BOX, "spacing", 6, "has-tooltip", TRUE, NULL);
  GtkWidget *title = ladle_label_new (_ (self->option->label), "heading");
  GtkWidget *body;

  self->load = load;
  gtk_widget_set_hexpand (title, TRUE);
  gtk_widget_add_css_class (heading, "code-bar");
  gtk_box_append (GTK_BOX (heading), title);
  if (self->option->kind == LADLE_OPTION_SQL)
    body = make_sql_editor (self, heading);
  else if (self->option->kind == LADLE_OPTION_SCRIPT)
    body = ladle_control_make_script_body (self, heading);
  else
    body = make_prose (self, heading);
  gtk_widget_add_css_class (body, "frame");
  ladle_control_accept_fields_in_code (self);
  self->widget = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  gtk_box_append (GTK_BOX (self->widget), heading);
  gtk_box_append (GTK_BOX (self->widget), body);
  g_signal_connect_swapped (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->input)), "changed",
                            G_CALLBACK (on_changed), self);
  g_signal_connect_swapped (heading, "query-tooltip", G_CALLBACK (on_query_tooltip), self);
}

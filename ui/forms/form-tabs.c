/* The control for a table whose rows are too rich for a grid: a form for one row at a time. */

#include "ui/forms/form-private.h"

#define STATE_KEY "ladle-tabs"

typedef struct
{
  LadleControl *control;
  GtkDropDown *chooser;
  LadleForm *form;
  GtkWidget *removal;
  gboolean is_listing;
} State;

gboolean
ladle_option_has_rich_rows (const LadleOption *option)
{
  const LadleOption *inner;

  if (option->kind != LADLE_OPTION_TABLE)
    return FALSE;
  if (ladle_options_have_kind (option->columns, LADLE_OPTION_SCRIPT))
    return TRUE;
  /* An inner table of one column fits in a cell, as a list. */
  inner = ladle_options_find_kind (option->columns, LADLE_OPTION_TABLE);
  return inner != NULL && inner->columns[1].kind != LADLE_OPTION_END;
}

static State *
get_state (const LadleControl *control)
{
  return g_object_get_data (G_OBJECT (control->input), STATE_KEY);
}

static GPtrArray *
get_rows (const State *self)
{
  return ladle_settings_get_rows (self->control->form->settings, self->control->option->path);
}

static LadleSettings *
get_chosen (const State *self)
{
  guint index = gtk_drop_down_get_selected (self->chooser);

  return index < get_rows (self)->len ? get_rows (self)->pdata[index] : NULL;
}

static void
show_chosen (State *self)
{
  if (self->is_listing)
    return;
  gtk_widget_set_visible (GTK_WIDGET (self->form), get_chosen (self) != NULL);
  gtk_widget_set_sensitive (self->removal, get_chosen (self) != NULL);
  if (get_chosen (self) != NULL)
    ladle_form_set_settings (self->form, ladle_settings_copy (get_chosen (self)));
}

/* A row is called by its number and its first text. */
static void
list_rows (State *self, guint chosen)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  const LadleOption *title = ladle_options_find_kind (self->control->option->columns,
                                                      LADLE_OPTION_TEXT);

  for (guint i = 0; i < get_rows (self)->len; i++)
    {
      const char *text = ladle_settings_get_string (get_rows (self)->pdata[i], title->path);

      if (text != NULL)
        gtk_string_list_take (titles, g_strdup_printf ("%u · %s", i + 1, text));
      else
        gtk_string_list_take (titles, g_strdup_printf ("%u", i + 1));
    }
  self->is_listing = TRUE;
  gtk_drop_down_set_model (self->chooser, G_LIST_MODEL (titles));
  gtk_drop_down_set_selected (self->chooser, chosen < get_rows (self)->len ? chosen : 0);
  self->is_listing = FALSE;
}

static void
load (LadleControl *control)
{
  list_rows (get_state (control), gtk_drop_down_get_selected (get_state (control)->chooser));
  show_chosen (get_state (control));
}

static void
on_row_changed (State *self)
{
  for (const LadleOption *column = self->control->option->columns;
       column->kind != LADLE_OPTION_END && get_chosen (self) != NULL; column++)
    ladle_settings_assign (get_chosen (self), self->form->settings, column->path);
  list_rows (self, gtk_drop_down_get_selected (self->chooser));
  ladle_form_changed (self->control->form);
}

static void
add_row (State *self)
{
  ladle_settings_insert_row (self->control->form->settings, self->control->option->path, -1);
  list_rows (self, get_rows (self)->len - 1);
  show_chosen (self);
  ladle_form_changed (self->control->form);
  ladle_form_focus_option (self->form, NULL, -1);
}

static void
remove_row (State *self)
{
  g_ptr_array_remove (get_rows (self), get_chosen (self));
  load (self->control);
  ladle_form_changed (self->control->form);
}

LadleForm *
ladle_control_show_row (LadleControl *control, guint row)
{
  State *self = get_state (control);

  if (row < get_rows (self)->len)
    gtk_drop_down_set_selected (self->chooser, row);
  return self->form;
}

static void
focus (LadleControl *control)
{
  State *self = get_state (control);

  if (get_chosen (self) != NULL)
    ladle_form_focus_option (self->form, NULL, -1);
  else
    gtk_widget_grab_focus (control->input);
}

static void
commit (LadleControl *control)
{
  ladle_form_get_settings (get_state (control)->form);
}

static void
mark (LadleControl *control, const char *message)
{
  ladle_form_mark_problem (get_state (control)->form, message);
}

/* A script's own heading would only repeat that of the scripts, so its buttons move up there. */
static void
share_bar (LadleControl *script, GtkWidget *bar)
{
  GtkWidget *heading = gtk_widget_get_first_child (script->widget);
  g_autoptr (GtkWidget) button = g_object_ref (gtk_widget_get_last_child (heading));

  gtk_box_remove (GTK_BOX (heading), button);
  gtk_box_append (GTK_BOX (bar), button);
  gtk_widget_hide (heading);
}

void
ladle_control_make_tabs (LadleControl *control)
{
  State *self = g_new0 (State, 1);
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 4);
  GtkWidget *title = ladle_label_new (_ (control->option->label), "heading");
  GtkWidget *addition = ladle_icon_button_new ("list-add-symbolic", _ ("Add"));
  LadleControl *first;

  *self = (State){
    .control = control,
    .chooser = GTK_DROP_DOWN (gtk_drop_down_new (NULL, NULL)),
    .form = ladle_form_new_inner (control->form,
                                  ladle_settings_new (control->option->columns, NULL, NULL)),
    .removal = ladle_icon_button_new ("list-remove-symbolic", _ ("Remove")),
  };
  first = self->form->controls->pdata[0];
  control->input = GTK_WIDGET (self->chooser);
  control->widget = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  control->load = load;
  control->focus = focus;
  control->commit = commit;
  control->mark = mark;
  g_object_set_data_full (G_OBJECT (self->chooser), STATE_KEY, self, g_free);
  gtk_widget_set_hexpand (title, TRUE);
  gtk_widget_add_css_class (bar, "code-bar");
  gtk_box_append (GTK_BOX (bar), title);
  gtk_box_append (GTK_BOX (bar), control->input);
  gtk_box_append (GTK_BOX (bar), addition);
  gtk_box_append (GTK_BOX (bar), self->removal);
  if (first->option->kind == LADLE_OPTION_SCRIPT)
    share_bar (first, bar);
  gtk_box_append (GTK_BOX (control->widget), bar);
  gtk_box_append (GTK_BOX (control->widget), GTK_WIDGET (self->form));
  g_signal_connect_swapped (self->chooser, "notify::selected", G_CALLBACK (show_chosen), self);
  g_signal_connect_swapped (self->form, "changed", G_CALLBACK (on_row_changed), self);
  g_signal_connect_swapped (addition, "clicked", G_CALLBACK (add_row), self);
  g_signal_connect_swapped (self->removal, "clicked", G_CALLBACK (remove_row), self);
}

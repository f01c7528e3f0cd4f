/* The help of a form's options: a line at its foot that follows the focus, and a button there that
 * shows the help of every option under it. */

#include "ui/forms/form-private.h"

/* The choice holds for the dialogs that are opened later. */
static gboolean starts_with_all_help;

static LadleForm *
get_outermost (LadleForm *self)
{
  while (self->outer != NULL)
    self = self->outer;
  return self;
}

gboolean
ladle_form_shows_all_help (LadleForm *self)
{
  return gtk_toggle_button_get_active (get_outermost (self)->all_help);
}

static const char *
get_summary (LadleForm *self)
{
  const LadleDescriptor *descriptor = ladle_form_get_descriptor (self);

  return descriptor != NULL ? _ (descriptor->summary) : "";
}

void
ladle_form_show_help (LadleForm *self, const LadleOption *option)
{
  LadleForm *form = get_outermost (self);
  g_autofree char *markup = NULL;

  if (option == NULL || option->help == NULL)
    markup = g_markup_escape_text (get_summary (form), -1);
  else
    markup = g_markup_printf_escaped ("<b>%s</b>\u2002%s", _ (option->label), _ (option->help));
  gtk_label_set_markup (form->help, markup);
}

static void
on_focus_entered (LadleControl *self)
{
  /* The options in it speak for themselves. */
  if (!ladle_option_has_rich_rows (self->option))
    ladle_form_show_help (self->form, self->option);
}

static gboolean
has_help (const LadleOption *option)
{
  for (const LadleOption *column = option->columns;
       column != NULL && column->kind != LADLE_OPTION_END; column++)
    if (has_help (column))
      return TRUE;
  return option->help != NULL;
}

void
ladle_control_add_help (LadleControl *self)
{
  GtkEventController *focus = gtk_event_controller_focus_new ();
  const char *help = self->option->help;

  g_signal_connect_swapped (focus, "enter", G_CALLBACK (on_focus_entered), self);
  gtk_widget_add_controller (self->widget, focus);
  if (has_help (self->option) && self->form->outer == NULL)
    gtk_widget_show (gtk_widget_get_parent (GTK_WIDGET (self->form->help)));
  if (help == NULL)
    return;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->input), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  _ (help), -1);
  self->help = g_object_new (GTK_TYPE_LABEL, "label", _ (help), "xalign", 0.0, "wrap", TRUE,
                             "wrap-mode", PANGO_WRAP_WORD_CHAR, "css-classes",
                             (const char *[]){ "caption", "dim-label", NULL }, NULL);
  if (self->option->kind == LADLE_OPTION_BOOLEAN)
    gtk_widget_add_css_class (self->help, "under-check");
}

static void
on_all_help_toggled (LadleForm *self)
{
  starts_with_all_help = gtk_toggle_button_get_active (self->all_help);
  ladle_form_get_settings (self);
  ladle_form_reload (self);
}

GtkWidget *
ladle_form_make_help_bar (LadleForm *self)
{
  GtkWidget *bar = g_object_new (GTK_TYPE_BOX, "spacing", 6, "visible", FALSE, NULL);
  GtkWidget *toggle = ladle_icon_toggle_new ("help-about-symbolic", _ ("Explain Every Option"));

  self->help = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE,
                             "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 30, "lines", 2,
                             "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                             (const char *[]){ "caption", NULL }, NULL);
  self->all_help = GTK_TOGGLE_BUTTON (toggle);
  g_object_set (toggle, "active", starts_with_all_help, "focus-on-click", FALSE, NULL);
  gtk_widget_add_css_class (bar, "help-bar");
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->help));
  gtk_box_append (GTK_BOX (bar), toggle);
  ladle_connect (toggle, "toggled", on_all_help_toggled, self);
  return bar;
}

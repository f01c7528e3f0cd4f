/* The control for a choice. It lists those that are supported, and after them any other that the
 * file has, so that it is not lost. */

#include "ui/forms/form-private.h"
#include "ui/widgets/searched-drop-down.h"

#define CODES_KEY "ladle-codes"
/* More than these do not fit in the list without scrolling. */
#define MOST_UNSEARCHED 10

static char *
dup_label (const LadleChoice *choice)
{
  if (choice->unsupported)
    return g_strdup_printf (_ ("%s (unsupported)"), _ (choice->label));
  return g_strdup (_ (choice->label));
}

GtkWidget *
ladle_drop_down_new (const char *label, const LadleChoice *choices)
{
  GtkStringList *labels = gtk_string_list_new (NULL);
  GtkWidget *list;

  for (const LadleChoice *choice = choices; choice->code != NULL; choice++)
    gtk_string_list_take (labels, dup_label (choice));
  list = gtk_drop_down_new (G_LIST_MODEL (labels), NULL);
  ladle_widget_set_label (list, label);
  return list;
}

/* One for each item of the list. */
static GPtrArray *
get_codes (const LadleControl *self)
{
  return g_object_get_data (G_OBJECT (self->input), CODES_KEY);
}

/* Returns the place of @code, which is added unless it is there. */
static guint
list_code (LadleControl *self, const char *code)
{
  const LadleChoice *choice = ladle_choices_find (ladle_option_get_choices (self->option), code);
  GListModel *labels = gtk_drop_down_get_model (GTK_DROP_DOWN (self->input));
  guint place;

  if (g_ptr_array_find_with_equal_func (get_codes (self), code, g_str_equal, &place))
    return place;
  g_ptr_array_add (get_codes (self), g_strdup (code));
  gtk_string_list_take (GTK_STRING_LIST (labels),
                        choice != NULL ? dup_label (choice) : g_strdup (code));
  return get_codes (self)->len - 1;
}

static void
load (LadleControl *self)
{
  const char *code = ladle_settings_get_raw (self->form->settings, self->option->path);

  if (code == NULL || ladle_choices_find (ladle_option_get_choices (self->option), code) != NULL)
    code = ladle_settings_find_choice (self->form->settings, self->option->path)->code;
  gtk_drop_down_set_selected (GTK_DROP_DOWN (self->input), list_code (self, code));
}

static void
on_selected (LadleControl *self)
{
  guint index = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->input));

  if (index < get_codes (self)->len)
    ladle_control_set_string (self, get_codes (self)->pdata[index]);
}

void
ladle_control_make_choice (LadleControl *self)
{
  self->load = load;
  self->widget = self->input = gtk_drop_down_new (G_LIST_MODEL (gtk_string_list_new (NULL)), NULL);
  g_object_set_data_full (G_OBJECT (self->input), CODES_KEY,
                          g_ptr_array_new_with_free_func (g_free),
                          (GDestroyNotify) g_ptr_array_unref);
  for (const LadleChoice *choice = ladle_option_get_choices (self->option); choice->code != NULL;
       choice++)
    if (!choice->unsupported)
      list_code (self, choice->code);
  if (get_codes (self)->len > MOST_UNSEARCHED)
    {
      g_autoptr (GtkExpression)
          label = gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string");

      gtk_drop_down_set_expression (GTK_DROP_DOWN (self->input), label);
      ladle_drop_down_enable_search (GTK_DROP_DOWN (self->input));
    }
  if (self->option->help != NULL)
    gtk_widget_set_tooltip_text (self->input, _ (self->option->help));
  g_signal_connect_swapped (self->input, "notify::selected", G_CALLBACK (on_selected), self);
}

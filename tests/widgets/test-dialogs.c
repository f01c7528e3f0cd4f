/* Walks the registry: every step has an icon, and a dialog that loses nothing and can set
 * everything. */

#include "base/password.h"
#include "model/condition.h"
#include "support.h"
#include "ui/dialogs/step-panel.h"
#include "ui/forms/form-private.h"
#include "ui/grid/grid.h"
#include "ui/widgets/step-icon.h"

#define STEP "Step"
#define TEXT "7"

static LadleStepPanel *
open_panel (LadlePage *page)
{
  gtk_widget_activate_action (GTK_WIDGET (page), "page.edit-step", "(ssi)", STEP, "", -1);
  return test_find (page, NULL, LADLE_TYPE_STEP_PANEL);
}

static gboolean
is_shown (const LadleOption *option)
{
  return option->kind != LADLE_OPTION_PAGE && !(option->flags & LADLE_OPTION_HIDDEN);
}

/* A supported choice that a new step or row does not have, if there is one. */
static const LadleChoice *
pick_choice (const LadleOption *option)
{
  const LadleChoice *choices = ladle_option_get_choices (option);
  const LadleChoice *initial = ladle_choices_find (choices, option->initial);

  if (initial == NULL)
    initial = ladle_choices_get_fallback (choices);
  for (const LadleChoice *choice = choices; choice->code != NULL; choice++)
    if (!choice->unsupported && choice != initial)
      return choice;
  return initial;
}

static void
select_label (GtkDropDown *list, const char *label)
{
  GtkStringList *labels = GTK_STRING_LIST (gtk_drop_down_get_model (list));
  guint index = 0;

  while (!g_str_equal (gtk_string_list_get_string (labels, index), label))
    index++;
  gtk_drop_down_set_selected (list, index);
}

static gboolean
get_initial_flag (const LadleOption *option)
{
  return g_strcmp0 (option->initial, "Y") == 0;
}

static void
type_row (LadleGrid *grid, const LadleOption *columns)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (const LadleOption *column = columns; column->kind != LADLE_OPTION_END; column++)
    if (is_shown (column) && !(column->flags & LADLE_OPTION_UNSUPPORTED))
      g_string_append_printf (
          line, "%s\t",
          column->kind == LADLE_OPTION_BOOLEAN        ? (get_initial_flag (column) ? "N" : "Y")
          : ladle_option_get_choices (column) != NULL ? _ (pick_choice (column)->label)
                                                      : TEXT);
  ladle_grid_set_unfolded (grid, TRUE);
  gtk_widget_activate_action (GTK_WIDGET (grid), "grid.insert-row", NULL);
  ladle_grid_paste (grid, line->str);
}

static void set_all_through (gpointer form, const LadleOption *options);

static void
set_through_widget (gpointer widget, const LadleOption *option)
{
  if (ladle_option_has_rich_rows (option))
    set_all_through (
        test_find (gtk_widget_get_parent (gtk_widget_get_parent (widget)), NULL, LADLE_TYPE_FORM),
        option->columns);
  else if (option->kind == LADLE_OPTION_BOOLEAN)
    gtk_check_button_set_active (widget, !get_initial_flag (option));
  else if (option->kind == LADLE_OPTION_TABLE)
    type_row (widget, option->columns);
  else if (option->kind == LADLE_OPTION_GRID)
    ladle_grid_paste (widget, TEXT);
  else if (option->kind == LADLE_OPTION_CONDITION)
    gtk_editable_set_text (test_find (widget, NULL, GTK_TYPE_ENTRY), TEXT);
  else if (GTK_IS_DROP_DOWN (widget))
    select_label (widget, _ (pick_choice (option)->label));
  else if (GTK_IS_TEXT_VIEW (widget))
    gtk_text_buffer_set_text (gtk_text_view_get_buffer (widget), TEXT, -1);
  else
    gtk_editable_set_text (widget, TEXT);
}

static void
set_all_through (gpointer form, const LadleOption *options)
{
  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    if (is_shown (option))
      set_through_widget (test_find (form, option->path, 0), option);
}

static void
assert_all_set (const LadleSettings *settings)
{
  for (const LadleOption *option = ladle_settings_get_options (settings);
       option->kind != LADLE_OPTION_END; option++)
    {
      g_autoptr (LadleCondition)
          condition = option->kind == LADLE_OPTION_CONDITION ? ladle_condition_new (
                          ladle_settings_get_element (settings, option->path))
                                                             : NULL;

      /* A table has no column for what is unsupported, until a row uses it. */
      if (!is_shown (option) || (option->flags & LADLE_OPTION_UNSUPPORTED))
        continue;
      g_test_message ("%s", option->path);
      if (ladle_option_has_rows (option))
        {
          g_assert_cmpuint (ladle_settings_get_n_rows (settings, option->path), ==, 1);
          assert_all_set (ladle_settings_get_row (settings, option->path, 0));
        }
      else if (option->kind == LADLE_OPTION_BOOLEAN)
        g_assert_cmpint (ladle_settings_get_boolean (settings, option->path), ==,
                         !get_initial_flag (option));
      else if (ladle_option_get_choices (option) != NULL)
        g_assert_true (ladle_settings_find_choice (settings, option->path) == pick_choice (option));
      else if (option->kind == LADLE_OPTION_PASSWORD)
        {
          g_autofree char *password = ladle_password_decode (
              ladle_settings_get_string (settings, option->path));

          g_assert_cmpstr (password, ==, TEXT);
        }
      else
        g_assert_cmpstr (condition != NULL ? condition->left_field
                                           : ladle_settings_get_string (settings, option->path),
                         ==, TEXT);
    }
}

static void
take_screenshots (LadleStepPanel *panel, const char *id)
{
  GtkStack *pages = test_find (panel, NULL, GTK_TYPE_STACK);
  guint number = 0;

  for (GtkWidget *page = gtk_widget_get_first_child (GTK_WIDGET (pages)); page != NULL;
       page = gtk_widget_get_next_sibling (page))
    {
      g_autofree char *name = g_strdup_printf ("%s-%u", id, number++);

      if (!gtk_widget_get_visible (page))
        continue;
      gtk_stack_set_visible_child (pages, page);
      test_take_screenshots (panel, name);
    }
}

static void
test_step (gconstpointer data)
{
  const LadleDescriptor *descriptor = data;
  g_autofree char *icon = ladle_descriptor_dup_icon_name (descriptor);
  g_autoptr (LadleDocument) empty = ladle_document_new (
      descriptor->execute != NULL ? LADLE_DOCUMENT_JOB : LADLE_DOCUMENT_TRANSFORMATION, "Test");
  g_autoptr (LadleGraph) graph = ladle_graph_new (empty);
  g_autoptr (LadleElement) step = ladle_step_element_new (descriptor, STEP, 100, 100);
  g_autoptr (LadleDocument) document = ladle_edit_add_step (graph, step);
  g_autoptr (LadleDocument) loaded = NULL;
  g_autoptr (LadleSettings) settings = NULL;
  g_autoptr (GBytes) saved = NULL;
  LadleStepPanel *panel;
  LadlePage *page;

  g_assert_true (
      gtk_icon_theme_has_icon (gtk_icon_theme_get_for_display (gdk_display_get_default ()), icon));

  page = test_show (document);
  g_assert_true (ladle_step_panel_confirm (open_panel (page)));
  g_assert_false (ladle_editor_is_modified (ladle_page_get_editor (page)));

  panel = open_panel (page);
  g_object_add_weak_pointer (G_OBJECT (panel), (gpointer *) &panel);
  set_all_through (test_find (panel, NULL, LADLE_TYPE_FORM), descriptor->options);
  test_await_frame (panel);
  take_screenshots (panel, descriptor->id);
  g_assert_true (ladle_step_panel_confirm (panel));
  saved = ladle_document_serialize (ladle_editor_get_document (ladle_page_get_editor (page)));
  loaded = ladle_document_parse (saved, NULL, NULL);
  settings = ladle_settings_new (
      descriptor->options,
      ladle_element_find (ladle_document_get_root (loaded),
                          descriptor->execute != NULL ? "entries/entry" : "step"),
      NULL);
  assert_all_set (settings);
  test_await_frame (page);
  g_assert_null (panel);
}

static void
test_other_dialogs (gconstpointer unused)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  static const char *const actions[][2] = {
    { "page.settings" },
    { "page.edit-connection", "''" },
    { "page.edit-note", "(-1, 0, 0)" },
    { "page.run-options" },
    { "page.step-dialog", "('Step', 'copies')" },
    { "page.step-dialog", "('Step', 'errors')" },
    { "page.step-dialog", "('Step', 'output')" },
    { "win.preferences" },
    { "win.shortcuts" },
  };
  LadlePage *page;

  test_add_step (&document, "Sequence", STEP, "");
  page = test_show (document);
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      GListModel *windows = gtk_window_get_toplevels ();
      g_autoptr (GVariant) parameter = actions[i][1] != NULL
                                           ? g_variant_parse (NULL, actions[i][1], NULL, NULL, NULL)
                                           : NULL;
      g_autofree char *name = g_strdup_printf ("dialog-%u", i);
      g_autoptr (GtkWindow) dialog = NULL;

      gtk_widget_activate_action_variant (GTK_WIDGET (page), actions[i][0], parameter);
      g_assert_cmpuint (g_list_model_get_n_items (windows), ==, 2);
      dialog = g_list_model_get_item (windows, 1);
      test_await_frame (dialog);
      g_assert_cmpint (gtk_widget_get_height (GTK_WIDGET (dialog)), <=, 720);
      test_take_screenshots (dialog, name);
      gtk_window_destroy (dialog);
    }
  g_assert_false (ladle_editor_is_modified (ladle_page_get_editor (page)));
}

int
main (int argc, char **argv)
{
  test_init_widgets (&argc, &argv);
  for (const LadleDescriptor *const *step = ladle_descriptor_list (LADLE_DOCUMENT_TRANSFORMATION);
       *step != NULL; step++)
    {
      g_autofree char *path = g_strconcat ("/dialogs/", (*step)->id, NULL);

      test_add_with_display (path, *step, test_step);
    }
  for (const LadleDescriptor *const *entry = ladle_descriptor_list (LADLE_DOCUMENT_JOB);
       *entry != NULL; entry++)
    {
      g_autofree char *path = g_strconcat ("/dialogs/entries/", (*entry)->id, NULL);

      test_add_with_display (path, *entry, test_step);
    }
  test_add_with_display ("/dialogs/others", NULL, test_other_dialogs);
  return g_test_run ();
}

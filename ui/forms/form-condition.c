/* The control for a condition: a row of widgets for each test, and a frame for each group. */

#include "model/condition.h"
#include "ui/forms/form-private.h"

#define TREE_KEY "ladle-condition"
#define PART_KEY "ladle-part"

/* The widgets of one test or group. */
typedef struct
{
  LadleControl *control;
  LadleCondition *group; /* NULL for the root */
  LadleCondition *condition;
  GtkWidget *operand;
  GtkDropDown *operand_kind;
  GtkEditable *operand_text;
} Part;

/* A field, or the type of a constant. */
static const LadleChoice operand_kinds[] = {
  { "", N_ ("Field"), LADLE_VALUE_NONE },
  { "String", N_ ("String"), LADLE_VALUE_STRING },
  { "Integer", N_ ("Integer"), LADLE_VALUE_INTEGER },
  { "Number", N_ ("Number"), LADLE_VALUE_NUMBER },
  { "BigNumber", N_ ("BigNumber"), LADLE_VALUE_BIGNUMBER },
  { "Date", N_ ("Date"), LADLE_VALUE_DATE },
  { "Timestamp", N_ ("Timestamp"), LADLE_VALUE_TIMESTAMP },
  { "Boolean", N_ ("Boolean"), LADLE_VALUE_BOOLEAN },
  { "Binary", N_ ("Binary"), LADLE_VALUE_BINARY },
  { "Internet Address", N_ ("Internet Address"), LADLE_VALUE_INET },
  { 0 },
};

static void rebuild (LadleControl *self);

static LadleCondition *
get_tree (const LadleControl *self)
{
  return g_object_get_data (G_OBJECT (self->input), TREE_KEY);
}

static void
store (LadleControl *self)
{
  g_autoptr (LadleElement) element = ladle_condition_to_element (get_tree (self));

  ladle_settings_set_element (self->form->settings, self->option->path, element);
  ladle_form_changed (self->form);
}

static void
replace_text (char **text, const char *value)
{
  g_free (*text);
  *text = value != NULL && *value != '\0' ? g_strdup (value) : NULL;
}

static guint
find_place (const LadleChoice *choices, guint value)
{
  return (guint) (ladle_choices_find_value (choices, value) - choices);
}

/* The place in the list of the constants of @type. */
static guint
find_operand_kind (LadleValueType type)
{
  if (type == LADLE_VALUE_NONE)
    type = LADLE_VALUE_STRING;
  return find_place (operand_kinds, type);
}

static void
update_operand (Part *part)
{
  LadleValueType type = part->condition->constant_type;
  const char *hint = _ ("Value");

  gtk_widget_set_visible (part->operand, ladle_condition_test_has_operand (part->condition->test));
  if (ladle_value_type_is_date (type))
    hint = "2024/12/31 00:00:00.000";
  else if (part->condition->test == LADLE_TEST_IN_LIST)
    hint = "a;b;c";
  gtk_entry_set_placeholder_text (GTK_ENTRY (part->operand_text), hint);
}

static void
on_operand_changed (Part *part)
{
  LadleValueType type = operand_kinds[gtk_drop_down_get_selected (part->operand_kind)].value;
  const char *text = gtk_editable_get_text (part->operand_text);

  part->condition->constant_type = type;
  replace_text (&part->condition->right_field, type == LADLE_VALUE_NONE ? text : NULL);
  replace_text (&part->condition->constant, type != LADLE_VALUE_NONE ? text : NULL);
  update_operand (part);
  store (part->control);
}

static void
on_field_changed (Part *part, GtkEditable *entry)
{
  const LadleInspection *upstream = part->control->form->upstream;
  int index = upstream != NULL ? ladle_schema_find (upstream->input, gtk_editable_get_text (entry))
                               : -1;

  replace_text (&part->condition->left_field, gtk_editable_get_text (entry));
  if (index >= 0 && *gtk_editable_get_text (part->operand_text) == '\0')
    gtk_drop_down_set_selected (part->operand_kind,
                                find_operand_kind (upstream->input->fields[index].type));
  store (part->control);
}

static void
on_test_changed (Part *part, GParamSpec *pspec, GtkDropDown *list)
{
  part->condition->test = ladle_condition_tests[gtk_drop_down_get_selected (list)].value;
  if (part->condition->test >= LADLE_TEST_REGEXP
      && part->condition->constant_type != LADLE_VALUE_NONE)
    gtk_drop_down_set_selected (part->operand_kind, find_operand_kind (LADLE_VALUE_STRING));
  update_operand (part);
  store (part->control);
}

static void
on_join_changed (Part *part, GParamSpec *pspec, GtkDropDown *list)
{
  part->condition->join = ladle_condition_joins[gtk_drop_down_get_selected (list)].value;
  store (part->control);
}

static void
on_negated (Part *part, GtkToggleButton *button)
{
  part->condition->negated = gtk_toggle_button_get_active (button);
  store (part->control);
}

/* Turns a test into a group that holds it. */
static void
nest (LadleCondition *condition)
{
  LadleCondition *inner = ladle_condition_new (NULL);

  inner->negated = condition->negated;
  inner->test = condition->test;
  inner->constant_type = condition->constant_type;
  inner->left_field = g_steal_pointer (&condition->left_field);
  inner->right_field = g_steal_pointer (&condition->right_field);
  inner->constant = g_steal_pointer (&condition->constant);
  condition->negated = FALSE;
  g_ptr_array_add (condition->children, inner);
}

static void
on_add (Part *part)
{
  LadleControl *control = part->control;
  LadleCondition *added = ladle_condition_new (NULL);

  if (part->condition->children->len == 0)
    nest (part->condition);
  added->join = LADLE_JOIN_AND;
  g_ptr_array_add (part->condition->children, added);
  store (control);
  rebuild (control);
  gtk_widget_child_focus (control->input, GTK_DIR_TAB_BACKWARD);
}

static void
on_remove (Part *part)
{
  LadleControl *control = part->control;

  g_ptr_array_remove (part->group->children, part->condition);
  if (part->group->children->len > 0)
    ((LadleCondition *) part->group->children->pdata[0])->join = LADLE_JOIN_NONE;
  store (control);
  rebuild (control);
  gtk_widget_child_focus (control->input, GTK_DIR_TAB_FORWARD);
}

static void
complete_field (LadleCompletion *completion, gboolean variables, gpointer user_data)
{
  static const LadleOption field = { .kind = LADLE_OPTION_FIELD };

  ladle_form_suggest (((Part *) user_data)->control->form, NULL, &field, completion, variables);
}

static void
complete_operand (LadleCompletion *completion, gboolean variables, gpointer user_data)
{
  if (gtk_drop_down_get_selected (((Part *) user_data)->operand_kind) == 0)
    complete_field (completion, variables, user_data);
}

static GtkWidget *
add (Part *part, GtkWidget *box, GtkWidget *widget, const char *signal, GCallback handler)
{
  gtk_box_append (GTK_BOX (box), widget);
  g_signal_connect_swapped (widget, signal, handler, part);
  return widget;
}

static GtkWidget *
make_entry (Part *part, const char *label, const char *text, LadleCompleteFunc complete)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", text != NULL ? text : "",
                                   "placeholder-text", label, "hexpand", TRUE, "width-chars", 6,
                                   NULL);

  ladle_widget_set_label (entry, label);
  ladle_completion_new (GTK_WIDGET (gtk_editable_get_delegate (GTK_EDITABLE (entry))), complete,
                        part);
  return entry;
}

static GtkWidget *
make_list (const char *label, const LadleChoice *choices, guint selected)
{
  GtkWidget *list = ladle_drop_down_new (label, choices);

  gtk_drop_down_set_selected (GTK_DROP_DOWN (list), selected);
  return list;
}

static void
add_test (Part *part, GtkWidget *box, GtkWidget *line)
{
  const LadleCondition *condition = part->condition;

  add (part, line, make_entry (part, _ ("Field"), condition->left_field, complete_field), "changed",
       G_CALLBACK (on_field_changed));
  add (part, line,
       make_list (C_ ("condition", "Test"), ladle_condition_tests,
                  find_place (ladle_condition_tests, condition->test)),
       "notify::selected", G_CALLBACK (on_test_changed));
  part->operand = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  part->operand_kind = GTK_DROP_DOWN (add (
      part, part->operand,
      make_list (_ ("Compare with"), operand_kinds,
                 condition->right_field != NULL ? find_place (operand_kinds, LADLE_VALUE_NONE)
                                                : find_operand_kind (condition->constant_type)),
      "notify::selected", G_CALLBACK (on_operand_changed)));
  part->operand_text = GTK_EDITABLE (add (
      part, part->operand,
      make_entry (part, _ ("Value"),
                  condition->right_field != NULL ? condition->right_field : condition->constant,
                  complete_operand),
      "changed", G_CALLBACK (on_operand_changed)));
  gtk_box_append (GTK_BOX (box), part->operand);
  update_operand (part);
}

static GtkWidget *
make_part (LadleControl *control, LadleCondition *group, LadleCondition *condition)
{
  Part *part = g_memdup2 (&(Part){ .control = control, .group = group, .condition = condition },
                          sizeof *part);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  gboolean is_group = condition->children->len > 0;

  g_object_set_data_full (G_OBJECT (box), PART_KEY, part, g_free);
  gtk_widget_add_css_class (box, "condition");
  gtk_box_append (GTK_BOX (box), line);
  if (group != NULL && group->children->pdata[0] != condition)
    add (part, line,
         make_list (_ ("Join"), ladle_condition_joins,
                    find_place (ladle_condition_joins, MAX (condition->join, LADLE_JOIN_OR))),
         "notify::selected", G_CALLBACK (on_join_changed));
  add (part, line,
       g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("NOT"), "active", condition->negated,
                     "css-classes", (const char *[]){ "negation", "flat", NULL }, NULL),
       "toggled", G_CALLBACK (on_negated));
  if (is_group)
    gtk_box_append (GTK_BOX (line),
                    g_object_new (GTK_TYPE_LABEL, "label", _ ("From top to bottom:"), "hexpand",
                                  TRUE, "xalign", 0.0, NULL));
  else
    add_test (part, box, line);
  if (is_group || group == NULL)
    add (part, line, ladle_icon_button_new ("list-add-symbolic", _ ("Add Condition")), "clicked",
         G_CALLBACK (on_add));
  else
    add (part, part->operand,
         ladle_icon_button_new ("list-add-symbolic", _ ("Add Condition in Brackets")), "clicked",
         G_CALLBACK (on_add));
  if (group != NULL)
    add (part, line, ladle_icon_button_new ("list-remove-symbolic", _ ("Remove Condition")),
         "clicked", G_CALLBACK (on_remove));
  for (guint i = 0; i < condition->children->len; i++)
    gtk_box_append (GTK_BOX (box), make_part (control, condition, condition->children->pdata[i]));
  return box;
}

static void
rebuild (LadleControl *self)
{
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (gtk_widget_get_first_child (self->input)),
                                 make_part (self, NULL, get_tree (self)));
}

static void
load (LadleControl *self)
{
  g_object_set_data_full (
      G_OBJECT (self->input), TREE_KEY,
      ladle_condition_new (ladle_settings_get_element (self->form->settings, self->option->path)),
      (GDestroyNotify) ladle_condition_free);
  rebuild (self);
}

void
ladle_control_make_condition (LadleControl *self)
{
  self->load = load;
  self->input = g_object_new (
      ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, "child",
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "vscrollbar-policy", GTK_POLICY_NEVER, NULL), NULL);
  self->widget = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  gtk_box_append (GTK_BOX (self->widget), ladle_label_new (_ (self->option->label), "heading"));
  gtk_box_append (GTK_BOX (self->widget), self->input);
}

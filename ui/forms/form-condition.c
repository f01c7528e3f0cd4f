/* The control for a condition: a row of widgets for each test, and a frame for each group. */

#include "ui/forms/condition-text.h"
#include "ui/forms/form-private.h"
#include "ui/forms/option-list.h"
#include "ui/widgets/field-drag.h"

#define STATE_KEY "ladle-condition"
#define PART_KEY "ladle-part"

typedef struct
{
  LadleCondition *tree;
  LadleElement *element;         /* that the tree stands for, or NULL */
  const LadleCondition *current; /* what was last added, moved or undone, or NULL */
  GtkWidget *current_entry;
  GtkLabel *summary;
} State;

/* The widgets of one test or group. */
typedef struct
{
  LadleControl *control;
  LadleCondition *group; /* NULL for the root */
  LadleCondition *condition;
  GtkWidget *field;
  GtkWidget *operand;
  GtkWidget *operand_arrow;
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

static State *
get_state (const LadleControl *self)
{
  return g_object_get_data (G_OBJECT (self->input), STATE_KEY);
}

static void
free_state (gpointer data)
{
  State *state = data;

  g_clear_pointer (&state->tree, ladle_condition_free);
  g_clear_pointer (&state->element, ladle_element_unref);
  g_free (state);
}

/* One test says it all by itself. */
static void
update_summary (State *state)
{
  g_autofree char *text = state->tree->children->len > 1 ? ladle_condition_describe (state->tree)
                                                         : NULL;

  ladle_label_show_text (state->summary, text);
}

static void
store (LadleControl *self)
{
  State *state = get_state (self);

  ladle_element_update (&state->element, ladle_condition_to_element (state->tree));
  ladle_settings_set_element (self->form->settings, self->option->path, state->element);
  update_summary (state);
  ladle_form_changed (self->form);
}

static void
focus (LadleControl *self)
{
  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (get_state (self)->current_entry));
}

/* After a change to the shape of the tree. It ends the life of every Part. */
static void
reshape (LadleControl *self, const LadleCondition *current)
{
  get_state (self)->current = current;
  store (self);
  rebuild (self);
  focus (self);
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
  gtk_widget_set_visible (part->operand_arrow,
                          gtk_drop_down_get_selected (part->operand_kind) == 0);
  if (gtk_drop_down_get_selected (part->operand_kind) == 0)
    hint = _ ("Field");
  else if (type == LADLE_VALUE_BOOLEAN)
    hint = "Y, N";
  else if (ladle_value_type_is_date (type))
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
on_negated (Part *part)
{
  part->condition->negated = !part->condition->negated;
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
  LadleCondition *added = ladle_condition_new (NULL);

  if (part->condition->children->len == 0)
    nest (part->condition);
  added->join = LADLE_JOIN_AND;
  g_ptr_array_add (part->condition->children, added);
  reshape (part->control, added);
}

static guint
get_place (const Part *part)
{
  guint place = 0;

  g_ptr_array_find (part->group->children, part->condition, &place);
  return place;
}

static void
on_remove (Part *part)
{
  GPtrArray *siblings = part->group->children;
  guint place = get_place (part);

  g_ptr_array_remove_index (siblings, place);
  if (siblings->len == 0)
    {
      reshape (part->control, part->group);
      return;
    }
  ((LadleCondition *) siblings->pdata[0])->join = LADLE_JOIN_NONE;
  reshape (part->control, siblings->pdata[MIN (place, siblings->len - 1)]);
}

/* The first of a group has no join, so there the joins stay where they are. */
static void
move (Part *part, guint to)
{
  GPtrArray *siblings = part->group->children;
  LadleCondition *other = siblings->pdata[to];
  guint from = get_place (part);

  if (from == 0 || to == 0)
    {
      LadleConditionJoin join = other->join;

      other->join = part->condition->join;
      part->condition->join = join;
    }
  siblings->pdata[to] = part->condition;
  siblings->pdata[from] = other;
  reshape (part->control, part->condition);
}

static void
on_move_up (Part *part)
{
  move (part, get_place (part) - 1);
}

static void
on_move_down (Part *part)
{
  move (part, get_place (part) + 1);
}

static gboolean
take_field (gpointer data, const LadleDraggedField *field, const graphene_point_t *point)
{
  Part *part = data;

  ladle_entry_show_text (part->field, field->name);
  if (*gtk_editable_get_text (part->operand_text) != '\0')
    return TRUE;
  gtk_drop_down_set_selected (part->operand_kind, find_operand_kind (field->type));
  gtk_widget_grab_focus (GTK_WIDGET (part->operand_text));
  return TRUE;
}

static gboolean
take_operand (gpointer data, const LadleDraggedField *field, const graphene_point_t *point)
{
  Part *part = data;

  gtk_drop_down_set_selected (part->operand_kind, find_place (operand_kinds, LADLE_VALUE_NONE));
  ladle_entry_show_text (GTK_WIDGET (part->operand_text), field->name);
  return TRUE;
}

/* A field that is dropped on Add Condition is tested by a new one. */
static gboolean
take_new_field (gpointer data, const LadleDraggedField *field, const graphene_point_t *point)
{
  LadleControl *control = ((Part *) data)->control;

  on_add (data);
  return take_field (g_object_get_data (G_OBJECT (get_state (control)->current_entry), PART_KEY),
                     field, NULL);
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

/* Appends it to @box with its arrow, which is returned in @arrow unless that is NULL. */
static GtkWidget *
add_entry (Part *part, GtkWidget *box, const char *label, const char *text,
           LadleCompleteFunc complete, GtkWidget **arrow)
{
  GtkWidget *pair = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", text != NULL ? text : "",
                                   "placeholder-text", label, "hexpand", TRUE, "width-chars", 6,
                                   NULL);
  GtkWidget *button = ladle_suggestions_button_new (ladle_completion_new (
      GTK_WIDGET (gtk_editable_get_delegate (GTK_EDITABLE (entry))), complete, part));

  ladle_widget_set_label (entry, label);
  ladle_connect (entry, "activate", ladle_form_activate, part->control->form);
  gtk_widget_add_css_class (pair, "linked");
  gtk_box_append (GTK_BOX (pair), entry);
  gtk_box_append (GTK_BOX (pair), button);
  gtk_box_append (GTK_BOX (box), pair);
  if (arrow != NULL)
    *arrow = button;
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
add_action (Part *part, GActionMap *actions, GMenu *menu, const char *name, const char *label,
            void (*func) (Part *part), gboolean is_enabled)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new (name, NULL);
  g_autofree char *full_name = g_strconcat ("condition.", name, NULL);

  g_simple_action_set_enabled (action, is_enabled);
  g_signal_connect_swapped (action, "activate", G_CALLBACK (func), part);
  g_action_map_add_action (actions, G_ACTION (action));
  g_menu_append (menu, label, full_name);
}

/* For a part of a group. */
static void
add_commands (Part *part, GtkWidget *line)
{
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  GActionMap *actions = G_ACTION_MAP (group);
  g_autoptr (GMenu) menu = g_menu_new ();
  guint place = get_place (part);
  GtkWidget *button;

  if (part->condition->children->len == 0)
    add_action (part, actions, menu, "nest", _ ("Add Condition in _Brackets"), on_add, TRUE);
  add_action (part, actions, menu, "up", _ ("Move _Up"), on_move_up, place > 0);
  add_action (part, actions, menu, "down", _ ("Move _Down"), on_move_down,
              place + 1 < part->group->children->len);
  add_action (part, actions, menu, "remove", _ ("_Remove Condition"), on_remove, TRUE);
  button = ladle_icon_menu_new ("view-more-symbolic", _ ("Condition Menu"), G_MENU_MODEL (menu));
  g_object_set (button, "halign", GTK_ALIGN_END, NULL);
  gtk_widget_insert_action_group (button, "condition", G_ACTION_GROUP (actions));
  gtk_box_append (GTK_BOX (line), button);
}

static void
add_negation (Part *part, GtkWidget *line)
{
  add (part, line,
       g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("NOT"), "active", part->condition->negated,
                     "css-classes", (const char *[]){ "negation", "flat", NULL }, NULL),
       "toggled", G_CALLBACK (on_negated));
}

/* Its two halves are side by side where there is room. */
static GtkWidget *
make_test (Part *part)
{
  const LadleCondition *condition = part->condition;
  State *state = get_state (part->control);
  GtkWidget *halves = ladle_option_list_new ();
  GtkWidget *left = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *operand;

  add_negation (part, left);
  part->field = add_entry (part, left, _ ("Field"), condition->left_field, complete_field, NULL);
  add (part, left,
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
  operand = add_entry (part, part->operand, _ ("Value"),
                       condition->right_field != NULL ? condition->right_field
                                                      : condition->constant,
                       complete_operand, &part->operand_arrow);
  part->operand_text = GTK_EDITABLE (operand);
  g_signal_connect_swapped (part->field, "changed", G_CALLBACK (on_field_changed), part);
  g_signal_connect_swapped (operand, "changed", G_CALLBACK (on_operand_changed), part);
  g_object_set_data (G_OBJECT (part->field), PART_KEY, part);
  ladle_widget_accept_fields (part->field, take_field, part);
  ladle_widget_accept_fields (operand, take_operand, part);
  update_operand (part);
  if (state->current_entry == NULL || state->current == condition)
    state->current_entry = part->field;
  ladle_option_list_append (LADLE_OPTION_LIST (halves),
                            &(LadleOptionItem){ .body = left, .is_wide = TRUE, .is_tight = TRUE });
  ladle_option_list_append (LADLE_OPTION_LIST (halves), &(LadleOptionItem){ .body = part->operand,
                                                                            .is_wide = TRUE,
                                                                            .is_beside = TRUE,
                                                                            .is_tight = TRUE });
  return halves;
}

static void
add_footer (Part *part, GtkWidget *box)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, "child",
                                    g_object_new (ADW_TYPE_BUTTON_CONTENT, "icon-name",
                                                  "list-add-symbolic", "label", _ ("Add Condition"),
                                                  NULL),
                                    NULL);

  ladle_widget_set_label (button, _ ("Add Condition"));
  ladle_widget_accept_fields (button, take_new_field, part);
  add (part, line, button, "clicked", G_CALLBACK (on_add));
  if (part->condition->children->len > 0)
    {
      GtkWidget *negation = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", _ ("Negate all"),
                                          "active", part->condition->negated, "hexpand", TRUE,
                                          "halign", GTK_ALIGN_END, NULL);

      add (part, line, negation, "toggled", G_CALLBACK (on_negated));
    }
  gtk_box_append (GTK_BOX (box), line);
}

static GtkWidget *make_part (LadleControl *control, LadleCondition *group,
                             LadleCondition *condition);

static GtkWidget *
make_group (Part *part)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  const GPtrArray *children = part->condition->children;
  State *state = get_state (part->control);

  if (state->current == part->condition)
    state->current = children->pdata[0];
  for (guint i = 0; i < children->len; i++)
    gtk_box_append (GTK_BOX (box), make_part (part->control, part->condition, children->pdata[i]));
  add_footer (part, box);
  return box;
}

static GtkWidget *
make_part (LadleControl *control, LadleCondition *group, LadleCondition *condition)
{
  Part *part = g_memdup2 (&(Part){ .control = control, .group = group, .condition = condition },
                          sizeof *part);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2);
  gboolean is_group = condition->children->len > 0;
  GtkWidget *body = is_group ? make_group (part) : make_test (part);

  g_object_set_data_full (G_OBJECT (box), PART_KEY, part, g_free);
  if (group != NULL && get_place (part) > 0)
    {
      GtkWidget *join = make_list (
          _ ("Join"), ladle_condition_joins,
          find_place (ladle_condition_joins, MAX (condition->join, LADLE_JOIN_OR)));

      gtk_widget_set_halign (join, GTK_ALIGN_START);
      gtk_widget_add_css_class (join, "condition-join");
      add (part, box, join, "notify::selected", G_CALLBACK (on_join_changed));
    }
  gtk_widget_set_hexpand (body, TRUE);
  gtk_box_append (GTK_BOX (line), body);
  gtk_box_append (GTK_BOX (box), line);
  if (group != NULL)
    {
      gtk_widget_add_css_class (line, is_group ? "condition-group" : "condition-test");
      add_commands (part, line);
    }
  else if (!is_group)
    add_footer (part, box);
  return box;
}

static void
rebuild (LadleControl *self)
{
  State *state = get_state (self);

  state->current_entry = NULL;
  adw_bin_set_child (ADW_BIN (self->input), make_part (self, NULL, state->tree));
  update_summary (state);
}

/* The first part of @tree that @old does not have, or NULL. */
static const LadleCondition *
find_change (const LadleCondition *tree, const LadleCondition *old)
{
  g_autofree char *text = ladle_condition_describe (tree);
  g_autofree char *old_text = ladle_condition_describe (old);

  for (guint i = 0; i < tree->children->len; i++)
    {
      const LadleCondition *change = tree->children->pdata[i];

      if (i < old->children->len)
        change = find_change (change, old->children->pdata[i]);
      if (change != NULL)
        return change;
    }
  return g_str_equal (text, old_text) && tree->join == old->join ? NULL : tree;
}

static void
load (LadleControl *self)
{
  State *state = get_state (self);
  LadleElement *element = ladle_settings_get_element (self->form->settings, self->option->path);
  g_autoptr (LadleCondition) old = NULL;

  if (state->tree != NULL && element == state->element)
    return;
  old = state->tree;
  state->tree = ladle_condition_new (element);
  state->current = old != NULL ? find_change (state->tree, old) : NULL;
  g_clear_pointer (&state->element, ladle_element_unref);
  if (element != NULL)
    state->element = ladle_element_ref (element);
  rebuild (self);
}

void
ladle_control_make_condition (LadleControl *self)
{
  State *state = g_new0 (State, 1);

  state->summary = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                 PANGO_WRAP_WORD_CHAR, "max-width-chars", 30, "css-classes",
                                 (const char *[]){ "dim-label", NULL }, NULL);
  self->load = load;
  self->focus = focus;
  self->input = g_object_new (ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_GROUP, NULL);
  self->widget = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  g_object_set_data_full (G_OBJECT (self->input), STATE_KEY, state, free_state);
  gtk_box_append (GTK_BOX (self->widget), ladle_label_new (_ (self->option->label), "heading"));
  gtk_box_append (GTK_BOX (self->widget), GTK_WIDGET (state->summary));
  gtk_box_append (GTK_BOX (self->widget), self->input);
}

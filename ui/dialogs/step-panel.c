#include "ui/dialogs/step-panel.h"
#include "model/edit.h"
#include "ui/database/sql-editor.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/neighbour-button.h"
#include "ui/dialogs/step-habits.h"
#include "ui/dialogs/step-problems.h"
#include "ui/dialogs/step-room.h"
#include "ui/forms/form-flaws.h"
#include "ui/manual/manual.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/step-icon.h"

struct _LadleStepPanel
{
  AdwBin parent_instance;

  LadleEditor *editor;
  LadleElement *element;             /* the step that the form's settings were read from */
  const LadleDescriptor *descriptor; /* NULL if the step is unsupported */
  LadleForm *form;
  LadleStepRoom *room; /* NULL where there are no rows to show */
  GtkEditable *name;
  LadleNeighbourButton *previous;
  LadleNeighbourButton *next;
  GtkWidget *resizer;
  gboolean is_whole_page;
  gboolean applying;
  char *destination; /* the step that the user goes on to, once this one is applied */
};

G_DEFINE_FINAL_TYPE (LadleStepPanel, ladle_step_panel, ADW_TYPE_BIN)

enum
{
  CLOSED,
  DISCARDING,
  N_SIGNALS
};

enum
{
  PROP_0,
  PROP_WHOLE_PAGE,
  N_PROPS
};

static guint signals[N_SIGNALS];
static GParamSpec *properties[N_PROPS];

static const LadleOption *
get_options (const LadleNode *node)
{
  static const LadleOption none[] = { { 0 } };

  return node->descriptor != NULL ? node->descriptor->options : none;
}

const char *
ladle_step_panel_get_step (LadleStepPanel *self)
{
  g_return_val_if_fail (LADLE_IS_STEP_PANEL (self), NULL);

  return ladle_form_get_step (self->form);
}

LadleForm *
ladle_step_panel_get_form (LadleStepPanel *self)
{
  g_return_val_if_fail (LADLE_IS_STEP_PANEL (self), NULL);

  return self->form;
}

static const LadleNode *
get_node (LadleStepPanel *self)
{
  return ladle_graph_find_node (ladle_editor_get_graph (self->editor),
                                ladle_step_panel_get_step (self));
}

/* @element with what the user has changed. */
static LadleElement *
store_settings (LadleStepPanel *self, const LadleSettings *settings, LadleElement *element)
{
  LadleElement *stored = ladle_settings_store (settings, element);

  if (g_strcmp0 (gtk_editable_get_text (self->name), ladle_element_get_text (self->element, "name"))
      != 0)
    ladle_element_set_text (&stored, "name", gtk_editable_get_text (self->name));
  return stored;
}

static LadleElement *
store (LadleStepPanel *self, LadleElement *element)
{
  return store_settings (self, ladle_form_get_settings (self->form), element);
}

gboolean
ladle_step_panel_peek_modified (LadleStepPanel *self)
{
  g_return_val_if_fail (LADLE_IS_STEP_PANEL (self), FALSE);

  g_autoptr (LadleElement)
      stored = store_settings (self, ladle_form_peek_settings (self->form), self->element);

  return stored != self->element;
}

gboolean
ladle_step_panel_is_modified (LadleStepPanel *self)
{
  g_return_val_if_fail (LADLE_IS_STEP_PANEL (self), FALSE);

  g_autoptr (LadleElement) stored = store (self, self->element);

  return stored != self->element;
}

static void
close_panel (LadleStepPanel *self)
{
  g_autofree char *destination = g_steal_pointer (&self->destination);

  ladle_habits_set_tab (self->descriptor, ladle_form_get_page (self->form));
  g_signal_emit (self, signals[CLOSED], 0, destination);
}

static void
update_neighbours (LadleStepPanel *self)
{
  const LadleNode *node = get_node (self);

  if (node == NULL)
    return;
  ladle_neighbour_button_update (self->previous, node, self->is_whole_page);
  ladle_neighbour_button_update (self->next, node, self->is_whole_page);
}

/* Whether storing @option alone, as it is in @edited, would change the step. */
static gboolean
is_edited (LadleStepPanel *self, const LadleSettings *old, const LadleSettings *edited,
           const LadleOption *option)
{
  g_autoptr (LadleSettings) only = ladle_settings_copy (old);
  g_autoptr (LadleElement) stored = NULL;

  ladle_settings_assign (only, edited, option->path);
  stored = ladle_settings_store (only, self->element);
  return stored != self->element;
}

/* The step was edited elsewhere. What the user has not touched here follows. */
static void
on_document_changed (LadleStepPanel *self)
{
  const LadleNode *node = get_node (self);
  g_autoptr (LadleSettings) old = NULL;
  LadleSettings *fresh;
  LadleSettings *edited;

  update_neighbours (self);
  if (self->applying || (node != NULL && node->element == self->element))
    return;
  if (node == NULL
      || get_options (node) != ladle_settings_get_options (ladle_form_get_settings (self->form)))
    {
      close_panel (self);
      return;
    }
  edited = ladle_form_get_settings (self->form);
  old = ladle_settings_new (get_options (node), self->element, NULL);
  fresh = ladle_settings_new (get_options (node), node->element, NULL);
  for (const LadleOption *option = get_options (node); option->kind != LADLE_OPTION_END; option++)
    if (option->kind != LADLE_OPTION_PAGE && is_edited (self, old, edited, option))
      ladle_settings_assign (fresh, edited, option->path);
  if (g_strcmp0 (gtk_editable_get_text (self->name), ladle_element_get_text (self->element, "name"))
      == 0)
    gtk_editable_set_text (self->name, node->name);
  ladle_element_update (&self->element, ladle_element_ref (node->element));
  ladle_form_set_settings (self->form, fresh);
}

static void
apply (LadleStepPanel *self, LadleDocument *document)
{
  self->applying = TRUE;
  ladle_editor_apply (self->editor, document);
  close_panel (self);
}

static LadleDocument *
make_document (LadleStepPanel *self, gboolean with_downstream)
{
  LadleGraph *graph = ladle_editor_get_graph (self->editor);
  const LadleNode *node = get_node (self);
  g_autoptr (LadleElement) element = store (self, node->element);

  if (!with_downstream)
    return ladle_edit_replace_step (graph, node, element);
  return ladle_edit_replace_step_and_fields (graph, ladle_editor_get_variables (self->editor), node,
                                             element);
}

static void
on_rename_answered (LadleStepPanel *self, const char *response)
{
  if (strcmp (response, "cancel") != 0 && get_node (self) != NULL)
    apply (self, make_document (self, strcmp (response, "update") == 0));
  else
    g_clear_pointer (&self->destination, g_free);
}

static gboolean
documents_differ (const LadleDocument *a, const LadleDocument *b)
{
  g_autoptr (GBytes) first = ladle_document_serialize (a);
  g_autoptr (GBytes) second = ladle_document_serialize (b);

  return !g_bytes_equal (first, second);
}

/* Why the step cannot have the name that has been typed, or NULL. */
static const char *
check_name (LadleStepPanel *self)
{
  const char *name = gtk_editable_get_text (self->name);
  const LadleNode *namesake = ladle_graph_find_node (ladle_editor_get_graph (self->editor), name);

  if (*name == '\0')
    return _ ("The step needs a name");
  if (namesake != NULL && !ladle_names_equal (namesake->name, get_node (self)->name))
    return _ ("Another step has this name");
  return NULL;
}

/* Whether the changes cannot be applied. The form then says why. */
static gboolean
refuse (LadleStepPanel *self)
{
  const char *refusal = check_name (self);
  g_autoptr (LadleElement) stored = NULL;

  if (refusal != NULL)
    {
      ladle_form_set_status (self->form, refusal, "error");
      gtk_widget_grab_focus (GTK_WIDGET (self->name));
      return TRUE;
    }
  if (ladle_step_panel_is_modified (self))
    ladle_form_drop_blank_rows (self->form);
  stored = store (self, self->element);
  return ladle_form_refuse_flaws (self->form, self->element, stored);
}

/* @alone is the document in which only this step has changed. */
static gboolean
affects_downstream (LadleStepPanel *self, const LadleDocument *alone)
{
  g_autoptr (LadleDocument)
      with_downstream = make_document (self, !ladle_editor_is_job (self->editor));

  return documents_differ (alone, with_downstream);
}

void
ladle_step_panel_apply (LadleStepPanel *self)
{
  g_return_if_fail (LADLE_IS_STEP_PANEL (self));

  g_autoptr (LadleDocument) alone = NULL;

  if (!ladle_step_panel_is_modified (self) || refuse (self))
    return;
  alone = make_document (self, FALSE);
  if (affects_downstream (self, alone))
    return;
  self->applying = TRUE;
  ladle_editor_apply (self->editor, g_steal_pointer (&alone));
  self->applying = FALSE;
  ladle_element_update (&self->element, ladle_element_ref (get_node (self)->element));
  ladle_form_set_settings (self->form,
                           ladle_settings_new (get_options (get_node (self)), self->element, NULL));
}

/* Says which fields @alone renames, and in which steps they would follow. */
static char *
describe_renaming (LadleStepPanel *self, LadleDocument *alone)
{
  g_autoptr (LadleDocument) with_downstream = make_document (self, TRUE);
  g_autoptr (LadleGraph) kept = ladle_graph_new (alone);
  g_autoptr (LadleGraph) updated = ladle_graph_new (with_downstream);
  g_autoptr (GPtrArray) renamed = ladle_list_renamed_fields (
      ladle_editor_get_graph (self->editor), kept, ladle_editor_get_variables (self->editor),
      get_node (self));
  g_autoptr (GString) fields = g_string_new (NULL);
  g_autoptr (GString) steps = g_string_new (NULL);

  for (guint i = 0; i < renamed->len; i += 2)
    g_string_append_printf (fields, "%s%s → %s", i > 0 ? ", " : "", (char *) renamed->pdata[i],
                            (char *) renamed->pdata[i + 1]);
  for (guint i = 0; i < kept->nodes->len; i++)
    {
      const LadleNode *node = kept->nodes->pdata[i];

      if (i != get_node (self)->index
          && node->element != ((LadleNode *) updated->nodes->pdata[i])->element)
        g_string_append_printf (steps, "%s%s", steps->len > 0 ? ", " : "", node->name);
    }
  /* Translators: a list such as "total → net", and a list of steps. */
  return g_strdup_printf (_ ("Renamed: %s\nStill using the old name: %s"), fields->str, steps->str);
}

/* @destination may be NULL. */
static gboolean
confirm_and_go (LadleStepPanel *self, const char *destination)
{
  g_autoptr (LadleDocument) alone = NULL;

  if (refuse (self))
    return FALSE;
  g_free (self->destination);
  self->destination = g_strdup (destination);
  alone = make_document (self, FALSE);
  if (affects_downstream (self, alone))
    {
      g_autofree char *renaming = describe_renaming (self, alone);
      GtkWidget *question = ladle_ask (
          GTK_WIDGET (self), _ ("Update the Steps Downstream?"), renaming,
          (LadleAnswer[]){
              { .id = "keep", .label = _ ("_Leave Them") },
              { .id = "update", .label = _ ("_Update"), .appearance = ADW_RESPONSE_SUGGESTED },
              { 0 } });

      ladle_connect (question, "response", on_rename_answered, self);
      return FALSE;
    }
  apply (self, g_steal_pointer (&alone));
  return TRUE;
}

gboolean
ladle_step_panel_confirm (LadleStepPanel *self)
{
  g_return_val_if_fail (LADLE_IS_STEP_PANEL (self), FALSE);

  return confirm_and_go (self, NULL);
}

gboolean
ladle_step_panel_get_whole_page (LadleStepPanel *self)
{
  g_return_val_if_fail (LADLE_IS_STEP_PANEL (self), FALSE);

  return self->is_whole_page;
}

void
ladle_step_panel_set_whole_page (LadleStepPanel *self, gboolean is_whole_page)
{
  g_return_if_fail (LADLE_IS_STEP_PANEL (self));

  const char *label = is_whole_page ? _ ("Show Beside the Canvas") : _ ("Use the Whole Page");
  g_autofree char *tooltip = g_strdup_printf ("%s (F11)", label);

  g_object_set (self->resizer, "tooltip-text", tooltip, "icon-name",
                is_whole_page ? "view-restore-symbolic" : "view-fullscreen-symbolic", NULL);
  ladle_widget_set_label (self->resizer, label);
  if (self->room != NULL)
    ladle_step_room_set_whole_page (self->room, is_whole_page);
  ladle_publish_flag (self, properties[PROP_WHOLE_PAGE], &self->is_whole_page, is_whole_page);
  update_neighbours (self);
}

gboolean
ladle_step_panel_preview (LadleStepPanel *self)
{
  g_return_val_if_fail (LADLE_IS_STEP_PANEL (self), FALSE);

  return self->room != NULL && ladle_step_room_preview (self->room);
}

void
ladle_step_panel_focus_option (LadleStepPanel *self, const char *key, int row)
{
  g_return_if_fail (LADLE_IS_STEP_PANEL (self));

  gtk_widget_grab_focus (GTK_WIDGET (self->name));
  if (key != NULL)
    ladle_form_focus_option (self->form, key, row);
}

static void
propose_sql (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleStepPanel *self = LADLE_STEP_PANEL (widget);
  const LadleNode *node = get_node (self);
  g_autoptr (LadleElement)
      element = ladle_settings_store (ladle_form_get_settings (self->form), node->element);
  g_autoptr (LadleDocument)
      document = ladle_edit_replace_step (ladle_editor_get_graph (self->editor), node, element);

  ladle_present_sql_proposal (self->editor, widget, document, node->name);
}

/* In SQL, the same keys preview. */
static gboolean
on_confirm_key (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  if (gtk_widget_get_ancestor (gtk_root_get_focus (gtk_widget_get_root (widget)),
                               LADLE_TYPE_SQL_EDITOR)
      != NULL)
    return FALSE;
  ladle_step_panel_confirm (LADLE_STEP_PANEL (widget));
  return TRUE;
}

static void
confirm (LadleStepPanel *self)
{
  confirm_and_go (self, NULL);
}

static void
cancel (LadleStepPanel *self)
{
  if (ladle_step_panel_is_modified (self))
    g_signal_emit (self, signals[DISCARDING], 0);
  close_panel (self);
}

static void
toggle_whole_page (LadleStepPanel *self)
{
  ladle_step_panel_set_whole_page (self, !self->is_whole_page);
  ladle_habits_set_whole_page (self->descriptor, self->is_whole_page);
}

static void
go_back (LadleStepPanel *self)
{
  ladle_neighbour_button_follow (self->previous);
}

static void
go_on (LadleStepPanel *self)
{
  ladle_neighbour_button_follow (self->next);
}

static void
focus_input (LadleStepPanel *self)
{
  if (self->room != NULL)
    ladle_step_room_toggle_input_focus (self->room);
}

static const struct
{
  const char *name;
  const char *trigger;
  void (*func) (LadleStepPanel *self);
} commands[] = {
  { "panel.confirm", NULL, confirm },
  { "panel.cancel", "Escape", cancel },
  { "panel.whole-page", "F11", toggle_whole_page },
  { "panel.previous", "<Alt>Page_Up", go_back },
  { "panel.next", "<Alt>Page_Down", go_on },
  { "panel.input", "<Control>i", focus_input },
};

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, name))
      commands[i].func (LADLE_STEP_PANEL (widget));
}

static void
go_to (GtkWidget *widget, const char *name, GVariant *step)
{
  confirm_and_go (LADLE_STEP_PANEL (widget), g_variant_get_string (step, NULL));
}

static void
show_dialog (GtkWidget *widget, const char *name, GVariant *kind)
{
  gtk_widget_activate_action (widget, "page.step-dialog", "(ss)",
                              ladle_step_panel_get_step (LADLE_STEP_PANEL (widget)),
                              g_variant_get_string (kind, NULL));
}

static void
ladle_step_panel_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_WHOLE_PAGE)
    g_value_set_boolean (value, LADLE_STEP_PANEL (object)->is_whole_page);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
ladle_step_panel_finalize (GObject *object)
{
  LadleStepPanel *self = LADLE_STEP_PANEL (object);

  g_free (self->destination);
  ladle_element_unref (self->element);
  g_object_unref (self->editor);
  G_OBJECT_CLASS (ladle_step_panel_parent_class)->finalize (object);
}

static void
ladle_step_panel_class_init (LadleStepPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ladle_step_panel_finalize;
  G_OBJECT_CLASS (klass)->get_property = ladle_step_panel_get_property;
  properties[PROP_WHOLE_PAGE] = ladle_param_spec_flag ("whole-page");
  g_object_class_install_properties (G_OBJECT_CLASS (klass), N_PROPS, properties);
  signals[CLOSED] = g_signal_new ("closed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[DISCARDING] = g_signal_new ("discarding", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    gtk_widget_class_install_action (widget_class, commands[i].name, NULL, run_command);
  gtk_widget_class_install_action (widget_class, "panel.go", "s", go_to);
  gtk_widget_class_install_action (widget_class, "panel.dialog", "s", show_dialog);
  gtk_widget_class_install_action (widget_class, "panel.sql", NULL, propose_sql);
}

static void
ladle_step_panel_init (LadleStepPanel *self)
{
  ladle_widget_add_shortcut (GTK_WIDGET (self), "<Control>Return",
                             gtk_callback_action_new (on_confirm_key, NULL, NULL));
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (commands[i].trigger != NULL)
      ladle_widget_add_shortcut (GTK_WIDGET (self), commands[i].trigger,
                                 gtk_named_action_new (commands[i].name));
}

static void
show_kind (GtkBuilder *builder, const LadleNode *node)
{
  const LadleDescriptor *descriptor = node->descriptor;
  g_autofree char *icon_name = ladle_descriptor_dup_icon_name (descriptor);
  GtkWidget *icon = GTK_WIDGET (gtk_builder_get_object (builder, "icon"));
  GtkWidget *kind = GTK_WIDGET (gtk_builder_get_object (builder, "kind"));

  gtk_image_set_from_icon_name (GTK_IMAGE (icon), icon_name);
  gtk_label_set_label (GTK_LABEL (kind), ladle_node_get_kind_name (node));
  gtk_widget_set_visible (GTK_WIDGET (gtk_builder_get_object (builder, "sql")),
                          descriptor != NULL && descriptor->design_table != NULL);
  if (descriptor == NULL)
    return;
  ladle_widget_set_style (icon, ladle_category_get_id (descriptor->category));
  gtk_widget_set_tooltip_text (kind, _ (descriptor->summary));
}

/* The form, with the step's rows if it has any. */
static GtkWidget *
make_body (LadleStepPanel *self, GtkBuilder *builder, LadlePreviewSession *preview)
{
  if (self->descriptor == NULL || ladle_editor_is_job (self->editor))
    return GTK_WIDGET (self->form);
  gtk_widget_set_visible (GTK_WIDGET (gtk_builder_get_object (builder, "panes")), TRUE);
  self->room = ladle_step_room_new (preview, self->form,
                                    GTK_TOGGLE_BUTTON (gtk_builder_get_object (builder, "input")),
                                    GTK_TOGGLE_BUTTON (gtk_builder_get_object (builder, "output")));
  return GTK_WIDGET (self->room);
}

static void
add_problems (LadleStepPanel *self, GtkBuilder *builder, LadlePreviewSession *preview)
{
  GtkWidget *problems = ladle_step_problems_new (self->form,
                                                 ladle_preview_session_get_run (preview));

  gtk_box_insert_child_after (GTK_BOX (gtk_builder_get_object (builder, "panel")), problems,
                              GTK_WIDGET (gtk_builder_get_object (builder, "body")));
  ladle_connect (problems, "values-given", ladle_step_panel_preview, self);
}

static LadleNeighbourButton *
add_neighbour_button (GtkBuilder *builder, const char *place, gboolean leads_on)
{
  LadleNeighbourButton *button = ladle_neighbour_button_new (leads_on);

  gtk_box_prepend (GTK_BOX (gtk_builder_get_object (builder, place)), GTK_WIDGET (button));
  return button;
}

GtkWidget *
ladle_step_panel_new (LadleEditor *editor, LadlePreviewSession *preview, const LadleNode *node)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (editor), NULL);
  g_return_val_if_fail (LADLE_IS_PREVIEW_SESSION (preview), NULL);
  g_return_val_if_fail (node != NULL, NULL);

  LadleStepPanel *self = g_object_new (LADLE_TYPE_STEP_PANEL, NULL);
  g_autoptr (GtkBuilder)
      builder = gtk_builder_new_from_resource (LADLE_RESOURCES "/dialogs/step-panel.ui");

  g_autofree char *help = ladle_manual_name_page (node->descriptor);
  g_autofree char *tab = ladle_habits_dup_tab (node->descriptor);

  ladle_widget_set_help (GTK_WIDGET (self), help);
  self->editor = g_object_ref (editor);
  self->element = ladle_element_ref (node->element);
  self->descriptor = node->descriptor;
  self->form = ladle_form_new (editor, node->name,
                               ladle_settings_new (get_options (node), node->element, NULL));
  self->name = GTK_EDITABLE (gtk_builder_get_object (builder, "name"));
  gtk_editable_set_text (self->name, node->name);
  show_kind (builder, node);
  self->resizer = GTK_WIDGET (gtk_builder_get_object (builder, "resizer"));
  self->previous = add_neighbour_button (builder, "start", FALSE);
  self->next = add_neighbour_button (builder, "end", TRUE);
  adw_bin_set_child (ADW_BIN (gtk_builder_get_object (builder, "body")),
                     make_body (self, builder, preview));
  if (node->descriptor != NULL)
    add_problems (self, builder, preview);
  if (tab != NULL)
    ladle_form_show_page (self->form, tab);
  if (node->descriptor == NULL)
    ladle_form_set_status (
        self->form,
        _ ("This kind of step is unsupported. Its settings are kept when the file is saved, but it cannot run."),
        "error");
  if (ladle_editor_is_job (editor))
    g_object_set (gtk_builder_get_object (builder, "more"), "menu-model",
                  gtk_builder_get_object (builder, "entry_menu"), NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (gtk_builder_get_object (builder, "panel")));
  ladle_step_panel_set_whole_page (self, ladle_habits_get_whole_page (node->descriptor));
  ladle_form_take_undo_keys (self->form, GTK_WIDGET (self));
  ladle_connect (self->name, "activate", ladle_step_panel_confirm, self);
  ladle_connect (self->form, "activated", ladle_step_panel_confirm, self);
  ladle_watch (editor, on_document_changed, self, "graph");
  return GTK_WIDGET (self);
}

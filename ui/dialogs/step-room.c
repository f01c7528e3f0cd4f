#include "ui/dialogs/step-room.h"
#include "ui/dialogs/live-preview.h"
#include "ui/dialogs/step-habits.h"
#include "ui/model/preferences.h"
#include "ui/widgets/field-drag.h"
#include "ui/widgets/split.h"

/* The widths below which they are of little use side by side. */
#define FORM_WIDTH 520
#define PANE_WIDTH 260
/* In less height they are of even less use one above the other, so they move closer together. */
#define STACKED_HEIGHT 480
#define SQUEEZED_PANE_WIDTH 205
#define STACKED_SHARE 0.4

/* Until the user resizes them. That of the output is of what the input leaves. */
typedef struct
{
  double input;
  double output;
} Shares;

static const Shares beside_small_form = { .input = 0.3, .output = 0.45 };
static const Shares beside_large_form = { .input = 0.24, .output = 0.38 };

struct _LadleStepRoom
{
  GtkWidget parent_instance;

  LadleForm *form;
  LadleLivePreview *preview;
  LadleRowsPane *input;
  LadleRowsPane *output;
  GtkToggleButton *input_toggle;
  GtkToggleButton *output_toggle;

  /* The input is the start of `outer`, or when it is stacked the start of `rows`. */
  LadleSplit *outer;
  LadleSplit *inner; /* the form, and `rows` */
  LadleSplit *rows;
  const Shares *shares;
  gboolean is_whole_page;
  gboolean is_stacked;
  guint rearranging;

  GtkWidget *form_focus; /* weak: what last had the focus in the form */
};

G_DEFINE_FINAL_TYPE (LadleStepRoom, ladle_step_room, GTK_TYPE_WIDGET)

static const LadleNode *
get_node (LadleStepRoom *self)
{
  return ladle_graph_find_node (ladle_editor_get_graph (ladle_form_get_editor (self->form)),
                                ladle_form_get_step (self->form));
}

static gboolean
has_input (const LadleNode *node)
{
  for (guint i = 0; node != NULL && i < node->hops_in->len; i++)
    if (((LadleHop *) node->hops_in->pdata[i])->enabled)
      return TRUE;
  return FALSE;
}

static gboolean
is_visible (gpointer widget)
{
  return gtk_widget_get_visible (widget);
}

static void
show_panes (LadleStepRoom *self)
{
  gboolean is_fed = has_input (get_node (self));
  gboolean shows_input = is_fed && gtk_toggle_button_get_active (self->input_toggle);
  gboolean shows_output = gtk_toggle_button_get_active (self->output_toggle);

  gtk_widget_set_visible (GTK_WIDGET (self->input_toggle), is_fed);
  gtk_widget_set_visible (GTK_WIDGET (self->input), shows_input);
  gtk_widget_set_visible (GTK_WIDGET (self->output), shows_output);
  gtk_widget_set_visible (GTK_WIDGET (self->rows),
                          shows_output || (shows_input && self->is_stacked));
}

static void
remember (gpointer widget, const char *property, const char *key)
{
  g_settings_unbind (widget, property);
  g_settings_bind (ladle_get_preferences (), key, widget, property,
                   G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_NO_SENSITIVITY);
}

static void
arrange (LadleStepRoom *self, gboolean is_stacked)
{
  g_autoptr (GtkWidget) input = g_object_ref_sink (GTK_WIDGET (self->input));

  self->is_stacked = is_stacked;
  ladle_split_set_child (is_stacked ? self->outer : self->rows, GTK_PACK_START, NULL);
  ladle_split_set_child (is_stacked ? self->rows : self->outer, GTK_PACK_START, input);
  g_object_set (self->inner, "orientation",
                is_stacked ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, NULL);
  g_object_set (self->inner, "share", is_stacked ? STACKED_SHARE : self->shares->output, NULL);
  ladle_rows_pane_set_compact (self->input, is_stacked);
  ladle_rows_pane_set_compact (self->output, is_stacked);
  remember (self->inner, "size", is_stacked ? "rows-height" : "output-width");
  show_panes (self);
}

static void
fit (LadleStepRoom *self, int width, int height)
{
  int n_panes = is_visible (self->input) + is_visible (self->output);
  int pane_width = height < STACKED_HEIGHT ? SQUEEZED_PANE_WIDTH : PANE_WIDTH;
  gboolean is_stacked = width < FORM_WIDTH + MAX (n_panes, 1) * pane_width;

  if (is_stacked != self->is_stacked)
    arrange (self, is_stacked);
}

static void
rearrange (gpointer user_data)
{
  LadleStepRoom *self = user_data;

  self->rearranging = 0;
  fit (self, gtk_widget_get_width (GTK_WIDGET (self)), gtk_widget_get_height (GTK_WIDGET (self)));
}

static void
ladle_step_room_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                         int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (GTK_WIDGET (LADLE_STEP_ROOM (widget)->outer), orientation, for_size, minimum,
                      natural, NULL, NULL);
}

static GtkSizeRequestMode
ladle_step_room_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ladle_step_room_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LadleStepRoom *self = LADLE_STEP_ROOM (widget);

  gtk_widget_allocate (GTK_WIDGET (self->outer), width, height, -1, NULL);
  /* Widgets may not be moved about while they are being allocated. */
  if (self->rearranging == 0)
    self->rearranging = g_timeout_add_once (0, rearrange, self);
}

/* It guesses its width, so as not to be drawn twice. */
static void
expect_width (LadleStepRoom *self)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)));

  if (window != NULL)
    fit (self, self->is_whole_page ? gtk_widget_get_width (window) : 0,
         gtk_widget_get_height (window));
}

void
ladle_step_room_set_whole_page (LadleStepRoom *self, gboolean is_whole_page)
{
  g_return_if_fail (LADLE_IS_STEP_ROOM (self));

  gboolean needs_output = is_whole_page || ladle_node_reads_files (get_node (self));

  self->is_whole_page = is_whole_page;
  remember (self->input_toggle, "active", is_whole_page ? "page-shows-input" : "panel-shows-input");
  remember (self->output_toggle, "active",
            needs_output ? "page-shows-output" : "panel-shows-output");
  expect_width (self);
}

gboolean
ladle_step_room_preview (LadleStepRoom *self)
{
  g_return_val_if_fail (LADLE_IS_STEP_ROOM (self), FALSE);

  if (!self->is_whole_page && !is_visible (self->output))
    return FALSE;
  gtk_toggle_button_set_active (self->output_toggle, TRUE);
  ladle_live_preview_ask (self->preview);
  return TRUE;
}

static void
follow_focus (LadleStepRoom *self, GParamSpec *pspec, GtkRoot *root)
{
  GtkWidget *focus = gtk_root_get_focus (root);

  if (focus != NULL && gtk_widget_is_ancestor (focus, GTK_WIDGET (self->form))
      && gtk_widget_get_native (focus) == GTK_NATIVE (root))
    g_set_weak_pointer (&self->form_focus, focus);
}

/* Returns FALSE if the form has not had it. */
static gboolean
return_focus (LadleStepRoom *self)
{
  if (self->form_focus == NULL || !gtk_widget_get_mapped (self->form_focus))
    return FALSE;
  if (GTK_IS_TEXT (self->form_focus))
    return gtk_text_grab_focus_without_selecting (GTK_TEXT (self->form_focus));
  return gtk_widget_grab_focus (self->form_focus);
}

void
ladle_step_room_toggle_input_focus (LadleStepRoom *self)
{
  g_return_if_fail (LADLE_IS_STEP_ROOM (self));

  if (!has_input (get_node (self)))
    ladle_editor_tell (ladle_form_get_editor (self->form), _ ("No hop leads into this step"));
  else if (!(gtk_widget_get_state_flags (GTK_WIDGET (self->input)) & GTK_STATE_FLAG_FOCUS_WITHIN))
    {
      gtk_toggle_button_set_active (self->input_toggle, TRUE);
      gtk_widget_grab_focus (GTK_WIDGET (self->input));
    }
  else if (!return_focus (self))
    ladle_form_focus_option (self->form, NULL, -1);
}

static void
give_field (LadleStepRoom *self, const LadleField *lent)
{
  /* The pane may let go of it meanwhile. */
  LadleField field = *lent;

  if (!return_focus (self) || !ladle_widget_give_field (self->form_focus, &field))
    ladle_editor_tell (ladle_form_get_editor (self->form),
                       _ ("Put the cursor in an option, a table or code first"));
}

static void
ladle_step_room_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ladle_step_room_parent_class)->root (widget);
  ladle_watch (gtk_widget_get_root (widget), follow_focus, widget, "focus-widget");
  expect_width (LADLE_STEP_ROOM (widget));
}

static void
ladle_step_room_unroot (GtkWidget *widget)
{
  g_signal_handlers_disconnect_by_func (gtk_widget_get_root (widget), follow_focus, widget);
  GTK_WIDGET_CLASS (ladle_step_room_parent_class)->unroot (widget);
}

static void
ladle_step_room_dispose (GObject *object)
{
  LadleStepRoom *self = LADLE_STEP_ROOM (object);

  g_clear_handle_id (&self->rearranging, g_source_remove);
  g_clear_weak_pointer (&self->form_focus);
  if (self->preview != NULL)
    g_object_run_dispose (G_OBJECT (self->preview));
  g_clear_object (&self->preview);
  ladle_widget_remove_children (GTK_WIDGET (self));
  G_OBJECT_CLASS (ladle_step_room_parent_class)->dispose (object);
}

static void
ladle_step_room_class_init (LadleStepRoomClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ladle_step_room_dispose;
  widget_class->measure = ladle_step_room_measure;
  widget_class->get_request_mode = ladle_step_room_get_request_mode;
  widget_class->size_allocate = ladle_step_room_size_allocate;
  widget_class->root = ladle_step_room_root;
  widget_class->unroot = ladle_step_room_unroot;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
ladle_step_room_init (LadleStepRoom *self)
{
  self->input = ladle_rows_pane_new (TRUE);
  self->output = ladle_rows_pane_new (FALSE);
  self->rows = g_object_new (LADLE_TYPE_SPLIT, "end-child", self->output, NULL);
  self->inner = g_object_new (LADLE_TYPE_SPLIT, "sizes-end", TRUE, "end-child", self->rows, NULL);
  self->outer = g_object_new (LADLE_TYPE_SPLIT, "end-child", self->inner, NULL);
  gtk_widget_set_parent (GTK_WIDGET (self->outer), GTK_WIDGET (self));
  remember (self->outer, "size", "input-width");
  ladle_connect (self->input, "field-activated", give_field, self);
}

LadleStepRoom *
ladle_step_room_new (LadlePreviewSession *session, LadleForm *form, GtkToggleButton *input_toggle,
                     GtkToggleButton *output_toggle)
{
  g_return_val_if_fail (LADLE_IS_PREVIEW_SESSION (session), NULL);
  g_return_val_if_fail (LADLE_IS_FORM (form), NULL);

  LadleStepRoom *self = g_object_new (LADLE_TYPE_STEP_ROOM, NULL);

  self->form = form;
  if (ladle_options_need_room (ladle_settings_get_options (ladle_form_peek_settings (form))))
    self->shares = &beside_large_form;
  else
    self->shares = &beside_small_form;
  g_object_set (self->outer, "share", self->shares->input, NULL);
  self->input_toggle = input_toggle;
  self->output_toggle = output_toggle;
  self->preview = ladle_live_preview_new (session, form, self->input, self->output);
  ladle_split_set_child (self->inner, GTK_PACK_START, GTK_WIDGET (form));
  arrange (self, TRUE);
  ladle_connect (input_toggle, "toggled", show_panes, self);
  ladle_connect (output_toggle, "toggled", show_panes, self);
  ladle_watch (ladle_form_get_editor (form), show_panes, self, "graph");
  return self;
}

/* The text in which a cell of the grid is typed. */

#include "ui/grid/grid-private.h"
#include "ui/widgets/composing.h"

static void
fill_text (LadleGrid *self, const char *text)
{
  self->is_filling = TRUE;
  gtk_editable_set_text (GTK_EDITABLE (self->text), text);
  self->is_filling = FALSE;
}

static void
start_edit (LadleGrid *self)
{
  if (self->has_whole_rows)
    ladle_grid_move_cursor (self, self->cursor.row, self->cursor.column, FALSE);
  self->editing = TRUE;
  gtk_widget_set_can_target (self->text, TRUE);
  ladle_grid_reveal_cursor (self);
}

void
ladle_grid_cancel_edit (LadleGrid *self)
{
  self->editing = FALSE;
  self->has_typed = FALSE;
  gtk_widget_set_can_target (self->text, FALSE);
  fill_text (self, "");
  ladle_completion_dismiss (self->completion);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

void
ladle_grid_commit (LadleGrid *self)
{
  g_autofree char *text = NULL;

  g_return_if_fail (LADLE_IS_GRID (self));

  if (!self->editing)
    return;
  /* Or else what is being composed would go along to the next cell. */
  if (self->composing && ladle_text_find_input_method (self->text) != NULL)
    gtk_im_context_reset (ladle_text_find_input_method (self->text));
  if (self->has_typed)
    text = g_strdup (ladle_completion_get_match (self->completion));
  if (self->has_typed && text == NULL)
    text = g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->text)));
  ladle_grid_cancel_edit (self);
  if (text != NULL)
    ladle_grid_set_text (self, self->cursor.row, self->cursor.column, text);
  ladle_grid_edited (self);
}

static gboolean
is_check (const LadleGrid *self)
{
  return ladle_grid_is_editable (self, self->cursor.column)
         && ladle_grid_get_kind (self, self->cursor.column) == LADLE_CELL_CHECK;
}

static gboolean
takes_text (const LadleGrid *self)
{
  return ladle_grid_is_editable (self, self->cursor.column) && !is_check (self)
         && self->cursor.row < ladle_grid_count_rows (self);
}

/* In each selected row. */
static void
set_checks (LadleGrid *self, gboolean is_checked)
{
  g_autoptr (GArray) rows = ladle_grid_list_selected_rows (self);

  if (rows->len == 0)
    g_array_append_val (rows, self->cursor.row);
  for (guint i = 0; i < rows->len; i++)
    ladle_grid_set_text (self, g_array_index (rows, guint, i), self->cursor.column,
                         is_checked ? "Y" : "N");
  ladle_grid_edited (self);
}

gboolean
ladle_grid_edit_cell (LadleGrid *self)
{
  g_autofree char *text = ladle_grid_dup_text (self, self->cursor.row, self->cursor.column);

  if (!takes_text (self))
    return FALSE;
  /* Before the edit starts, or the list would first open with only what matches this text. */
  fill_text (self, text);
  start_edit (self);
  self->has_typed = ladle_grid_get_kind (self, self->cursor.column) != LADLE_CELL_CHOICE;
  gtk_editable_select_region (GTK_EDITABLE (self->text), 0, -1);
  return TRUE;
}

void
ladle_grid_activate_cell (LadleGrid *self)
{
  g_autofree char *text = ladle_grid_dup_text (self, self->cursor.row, self->cursor.column);
  LadleCellKind kind = ladle_grid_get_kind (self, self->cursor.column);

  if (is_check (self))
    set_checks (self, *text != 'Y');
  else if (ladle_grid_edit_cell (self))
    {
      if (kind == LADLE_CELL_LIST || kind == LADLE_CELL_CHOICE)
        ladle_completion_show (self->completion, FALSE);
    }
  else if (self->cursor.row < ladle_grid_count_rows (self))
    g_signal_emit_by_name (self, "row-activated", self->cursor.row);
}

void
ladle_grid_press_button (LadleGrid *self)
{
  if (ladle_grid_get_kind (self, self->cursor.column) == LADLE_CELL_PATH)
    {
      ladle_grid_commit (self);
      self->model->browse (self->data, self->cursor.row, self->cursor.column);
    }
  else if (self->editing)
    ladle_completion_toggle (self->completion);
  else
    ladle_grid_activate_cell (self);
}

/* Typing starts an edit, except where it is a command. */
static void
on_insert_text (LadleGrid *self, const char *text, int length)
{
  char letter = g_ascii_toupper (*text);
  gboolean picks_row = letter == ' ' && self->has_whole_rows;

  if (self->is_filling || self->editing || (takes_text (self) && !picks_row))
    return;
  g_signal_stop_emission_by_name (self->text, "insert-text");
  if (picks_row)
    ladle_grid_toggle_row (self, self->cursor.row);
  else if (is_check (self) && letter == ' ')
    ladle_grid_activate_cell (self);
  else if (is_check (self) && (letter == 'Y' || letter == 'N'))
    set_checks (self, letter == 'Y');
}

static void
on_text_changed (LadleGrid *self)
{
  if (self->is_filling)
    return;
  if (!self->editing && *gtk_editable_get_text (GTK_EDITABLE (self->text)) == '\0')
    return;
  start_edit (self);
  self->has_typed = TRUE;
}

static void
on_preedit_changed (LadleGrid *self, const char *preedit)
{
  gboolean was_composing = self->composing;

  self->composing = *preedit != '\0';
  if (self->composing && takes_text (self))
    start_edit (self);
  else if (was_composing && self->editing && !self->has_typed)
    ladle_grid_cancel_edit (self);
}

/* An input method is told where the caret is within the text. It hears of no change when the whole
 * text moves to another cell, and would offer its candidates at the old one. */
void
ladle_grid_place_candidates (LadleGrid *self)
{
  GtkIMContext *method = ladle_text_find_input_method (self->text);
  int height = gtk_widget_get_height (self->text);

  if (method == NULL)
    return;
  gtk_im_context_set_cursor_location (method, &(GdkRectangle){ .x = 1, .height = height });
  gtk_im_context_set_cursor_location (method, &(GdkRectangle){ .x = 0, .height = height });
}

static void
complete (LadleCompletion *completion, gboolean variables, gpointer user_data)
{
  LadleGrid *self = user_data;

  if (!self->editing)
    return;
  if (ladle_grid_get_kind (self, self->cursor.column) == LADLE_CELL_CHOICE)
    ladle_completion_set_closed (completion);
  if (self->model->complete != NULL)
    self->model->complete (self->data, self->cursor.row, self->cursor.column, completion,
                           variables);
}

/* As in an entry. Elsewhere, and with rows selected, the key moves rows. */
static gboolean
open_list (GtkWidget *text, GVariant *arguments, gpointer user_data)
{
  LadleGrid *self = user_data;
  LadleCellKind kind;

  if (self->editing || self->has_whole_rows || !takes_text (self))
    return FALSE;
  kind = ladle_grid_get_kind (self, self->cursor.column);
  if (kind != LADLE_CELL_LIST && kind != LADLE_CELL_CHOICE)
    return FALSE;
  ladle_grid_activate_cell (self);
  return TRUE;
}

static void
on_focus_entered (LadleGrid *self)
{
  self->has_had_focus = TRUE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "cursor-moved");
}

void
ladle_grid_init_text (LadleGrid *self)
{
  GtkEventController *focus = gtk_event_controller_focus_new ();

  self->text = g_object_new (GTK_TYPE_TEXT, "accessible-role", GTK_ACCESSIBLE_ROLE_TEXT_BOX,
                             "can-target", FALSE, "width-chars", 1, NULL);
  gtk_widget_set_parent (self->text, GTK_WIDGET (self));
  ladle_connect (self->text, "insert-text", on_insert_text, self);
  ladle_connect (self->text, "changed", on_text_changed, self);
  ladle_connect (self->text, "preedit-changed", on_preedit_changed, self);
  self->completion = ladle_completion_new (self->text, complete, self);
  ladle_connect (self->completion, "chosen", ladle_grid_commit, self);
  ladle_widget_add_shortcut (self->text, "<Alt>Down",
                             gtk_callback_action_new (open_list, self, NULL));

  ladle_connect (focus, "enter", on_focus_entered, self);
  ladle_connect (focus, "leave", ladle_grid_commit, self);
  ladle_connect (focus, "leave", gtk_widget_queue_draw, self);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
}

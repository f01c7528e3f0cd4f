/* The grid's keys. */

#include "ui/grid/grid-private.h"

/* Tab goes through the cells, and past the first or last one leaves the grid. */
static gboolean
move_by_tab (LadleGrid *self, int step)
{
  int start = self->tab_column >= 0 ? self->tab_column : (int) self->cursor.column;
  gint64 row = self->cursor.row;
  int column;

  ladle_grid_commit (self);
  column = ladle_grid_seek_shown (self, (gint64) self->cursor.column + step, step);
  if (column < 0)
    {
      row += step;
      column = (int) ladle_grid_find_shown (self, step > 0 ? 0 : G_MAXINT, step);
      start = -1;
    }
  if (self->model->set_text == NULL || row < 0 || row >= ladle_grid_count_rows (self))
    return FALSE;
  ladle_grid_move_cursor (self, row, column, FALSE);
  self->tab_column = step > 0 ? start : -1;
  return TRUE;
}

/* After Tabs along a row, Enter starts the next one. */
static void
move_by_enter (LadleGrid *self)
{
  guint column = self->tab_column >= 0 ? (guint) self->tab_column : self->cursor.column;

  ladle_grid_move_cursor (self, self->cursor.row + 1, column, FALSE);
}

static gboolean
navigate (LadleGrid *self, guint key, gboolean extend, gboolean far)
{
  gint64 row = self->cursor.row;
  gint64 column = self->cursor.column;
  gint64 step = far ? G_MAXINT : 1;
  gint64 page = MAX (gtk_widget_get_height (GTK_WIDGET (self)) / self->row_height - 1, 1);

  switch (key)
    {
    case GDK_KEY_Up:
      row -= step;
      break;
    case GDK_KEY_Down:
      row += step;
      break;
    case GDK_KEY_Left:
      column -= step;
      break;
    case GDK_KEY_Right:
      column += step;
      break;
    case GDK_KEY_Page_Up:
      row -= page;
      break;
    case GDK_KEY_Page_Down:
      row += page;
      break;
    case GDK_KEY_Home:
      column = 0;
      row = far ? 0 : row;
      break;
    case GDK_KEY_End:
      column = G_MAXINT;
      row = far ? G_MAXINT : row;
      break;
    default:
      return FALSE;
    }
  ladle_grid_move_cursor (self, row, column, extend);
  return TRUE;
}

static const char *
find_action (guint key, GdkModifierType modifiers)
{
  static const struct
  {
    guint key;
    GdkModifierType modifiers;
    const char *action;
  } bindings[] = {
    { GDK_KEY_a, GDK_CONTROL_MASK, "grid.select-all" },
    { GDK_KEY_c, GDK_CONTROL_MASK, "grid.copy" },
    { GDK_KEY_Insert, GDK_CONTROL_MASK, "grid.copy" },
    { GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK, "grid.copy-with-titles" },
    { GDK_KEY_x, GDK_CONTROL_MASK, "grid.cut" },
    { GDK_KEY_v, GDK_CONTROL_MASK, "grid.paste" },
    { GDK_KEY_Insert, GDK_SHIFT_MASK, "grid.paste" },
    { GDK_KEY_d, GDK_CONTROL_MASK, "grid.fill-down" },
    { GDK_KEY_d, GDK_CONTROL_MASK | GDK_SHIFT_MASK, "grid.duplicate-rows" },
    { GDK_KEY_k, GDK_CONTROL_MASK, "grid.keep-rows" },
    { GDK_KEY_Insert, 0, "grid.insert-row" },
    { GDK_KEY_Delete, 0, "grid.delete" },
    { GDK_KEY_KP_Delete, 0, "grid.delete" },
    { GDK_KEY_BackSpace, 0, "grid.delete" },
    { GDK_KEY_Delete, GDK_CONTROL_MASK, "grid.delete-rows" },
    { GDK_KEY_Up, GDK_ALT_MASK, "grid.move-up" },
    { GDK_KEY_Down, GDK_ALT_MASK, "grid.move-down" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (bindings); i++)
    if (bindings[i].key == gdk_keyval_to_lower (key) && bindings[i].modifiers == modifiers)
      return bindings[i].action;
  return NULL;
}

static gboolean
is_enter (guint key, GdkModifierType modifiers)
{
  return (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && modifiers == 0;
}

static gboolean
handle_editing_key (LadleGrid *self, guint key, GdkModifierType modifiers)
{
  if (key == GDK_KEY_Escape)
    ladle_grid_cancel_edit (self);
  else if (is_enter (key, modifiers))
    move_by_enter (self);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    navigate (self, key, FALSE, FALSE);
  else
    return FALSE;
  return TRUE;
}

static gboolean
handle_resting_key (LadleGrid *self, guint key, GdkModifierType modifiers)
{
  const char *action = find_action (key, modifiers);
  gboolean is_vertical = key == GDK_KEY_Up || key == GDK_KEY_Down;

  /* With no rows picked, this key belongs to the window. */
  if (g_strcmp0 (action, "grid.keep-rows") == 0 && !self->has_whole_rows)
    return FALSE;
  if (action != NULL)
    gtk_widget_activate_action (GTK_WIDGET (self), action, NULL);
  else if (is_enter (key, modifiers) && self->tab_column >= 0
           && ladle_grid_get_kind (self, self->cursor.column) == LADLE_CELL_CHECK)
    move_by_enter (self);
  else if (is_enter (key, modifiers) || key == GDK_KEY_F2)
    ladle_grid_activate_cell (self);
  else if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && modifiers == GDK_SHIFT_MASK))
    {
      graphene_rect_t cell = ladle_grid_get_cell_bounds (self, self->cursor.row + 1,
                                                         self->cursor.column);

      ladle_grid_show_menu (self, cell.origin.x, cell.origin.y);
    }
  else if (is_vertical && modifiers == GDK_CONTROL_MASK && self->has_whole_rows)
    ladle_grid_pass_to_row (self, (gint64) self->cursor.row + (key == GDK_KEY_Up ? -1 : 1));
  else if (modifiers & GDK_ALT_MASK)
    return FALSE;
  else
    return navigate (self, key, (modifiers & GDK_SHIFT_MASK) != 0,
                     (modifiers & GDK_CONTROL_MASK) != 0);
  return TRUE;
}

static gboolean
is_for_grid (guint key, GdkModifierType modifiers)
{
  gboolean navigates = key >= GDK_KEY_Home && key <= GDK_KEY_End;

  return navigates || find_action (key, modifiers) != NULL;
}

static gboolean
handle_list_key (LadleGrid *self, guint key, GdkModifierType modifiers)
{
  if (key == GDK_KEY_Down && modifiers == GDK_ALT_MASK
      && ladle_grid_get_kind (self, self->cursor.column) == LADLE_CELL_PATH)
    ladle_grid_press_button (self);
  else if (key == GDK_KEY_Escape && !self->has_typed)
    ladle_grid_cancel_edit (self);
  else if (!ladle_completion_handle_key (self->completion, key, modifiers))
    return FALSE;
  /* Tab takes a suggestion and goes on. A variable is only part of the text, so that edit lasts. */
  if (key == GDK_KEY_Tab && !self->editing)
    move_by_tab (self, 1);
  return TRUE;
}

/* It comes after the input method, and before the text's own shortcuts. So it takes no key that the
 * input method wants, and none overtakes the letters typed before it. */
static gboolean
on_key_pressed (LadleGrid *self, guint key, guint code, GdkModifierType state)
{
  GdkModifierType modifiers = state & gtk_accelerator_get_default_mod_mask ();
  gboolean asks_for_variables = (key == GDK_KEY_slash && modifiers == GDK_ALT_MASK)
                                || (key == GDK_KEY_space && modifiers == GDK_CONTROL_MASK);

  if (self->composing || !gtk_widget_is_focus (self->text) || ladle_grid_count_columns (self) == 0)
    return FALSE;
  if (asks_for_variables && !self->editing && !ladle_grid_edit_cell (self))
    return TRUE;
  if (self->editing && handle_list_key (self, key, modifiers))
    return TRUE;
  if (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab)
    return !(modifiers & GDK_CONTROL_MASK) && move_by_tab (self, key == GDK_KEY_Tab ? 1 : -1);
  /* The click that opened a list of choices may have been meant only to place the cursor. */
  if (self->editing && !self->has_typed && is_for_grid (key, modifiers))
    ladle_grid_cancel_edit (self);
  if (self->editing)
    return handle_editing_key (self, key, modifiers);
  return handle_resting_key (self, key, modifiers);
}

/* The text would type Shift+Space as a space. */
static gboolean
on_key_captured (LadleGrid *self, guint key, guint code, GdkModifierType state)
{
  if (self->editing || self->composing || !gtk_widget_is_focus (self->text))
    return FALSE;
  if (key != GDK_KEY_space || (state & gtk_accelerator_get_default_mod_mask ()) != GDK_SHIFT_MASK)
    return FALSE;
  return gtk_widget_activate_action (GTK_WIDGET (self), "grid.select-rows", NULL);
}

void
ladle_grid_init_keys (LadleGrid *self)
{
  GtkEventController *early = gtk_event_controller_key_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  ladle_grid_init_text (self);
  gtk_event_controller_set_propagation_phase (early, GTK_PHASE_CAPTURE);
  ladle_connect (early, "key-pressed", on_key_captured, self);
  ladle_connect (keys, "key-pressed", on_key_pressed, self);
  gtk_widget_add_controller (GTK_WIDGET (self), early);
  gtk_widget_add_controller (self->text, keys);
}

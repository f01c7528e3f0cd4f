/* The step's dialog on a page: where it stands, how a cancelled one comes back, and what Undo
 * applies to. */

#include "ui/window/page-private.h"

static const LadleNode *
find_node (LadlePage *self, const char *name)
{
  return ladle_graph_find_node (ladle_editor_get_graph (self->editor), name);
}

static LadleElement *
get_root (LadlePage *self)
{
  return ladle_document_get_root (ladle_editor_get_document (self->editor));
}

static gboolean
is_filled (LadlePage *self)
{
  return self->panel != NULL && ladle_step_panel_get_whole_page (self->panel);
}

LadleDialogPlace
ladle_page_get_dialog_place (LadlePage *self)
{
  g_return_val_if_fail (LADLE_IS_PAGE (self), LADLE_DIALOG_CLOSED);

  if (self->panel == NULL)
    return LADLE_DIALOG_CLOSED;
  return is_filled (self) ? LADLE_DIALOG_WHOLE_PAGE : LADLE_DIALOG_DOCKED;
}

static void
announce (LadlePage *self)
{
  g_signal_emit_by_name (self, "dialog-changed");
}

static void
place_panel (LadlePage *self)
{
  gtk_widget_set_visible (self->drawing, !is_filled (self));
  announce (self);
}

/* A discarded one stays in the page, for in GTK 4.8 the buttons of a widget that is put back have
 * lost their actions. It is unrealized, so that it lets go of what it holds. */
static void
put_away (LadlePage *self, LadleStepPanel *panel)
{
  if (panel != self->discarded.panel)
    {
      gtk_box_remove (self->dock, GTK_WIDGET (panel));
      return;
    }
  gtk_widget_hide (GTK_WIDGET (panel));
  gtk_widget_unrealize (GTK_WIDGET (panel));
}

/* Shows @panel, which is in the dock or is NULL, in place of the one that is open. */
static void
set_panel (LadlePage *self, LadleStepPanel *panel)
{
  LadleStepPanel *old = g_steal_pointer (&self->panel);

  gtk_widget_show (self->drawing);
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  if (old != NULL)
    put_away (self, old);
  self->panel = panel;
  if (panel != NULL)
    gtk_widget_show (GTK_WIDGET (panel));
  gtk_widget_set_visible (GTK_WIDGET (self->dock), panel != NULL);
  place_panel (self);
  if (panel == NULL)
    ladle_preview_session_forget_unasked (self->preview);
}

void
ladle_page_forget_discarded (LadlePage *self)
{
  LadleStepPanel *panel = g_steal_pointer (&self->discarded.panel);

  if (panel != NULL && panel != self->panel)
    gtk_box_remove (self->dock, GTK_WIDGET (panel));
  g_clear_weak_pointer (&self->discarded.focus);
  g_clear_pointer (&self->discarded.root, ladle_element_unref);
}

static void
on_discarding (LadlePage *self, LadleStepPanel *panel)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (self)));

  ladle_page_forget_discarded (self);
  self->discarded.panel = panel;
  self->discarded.root = ladle_element_ref (get_root (self));
  if (focus != NULL && gtk_widget_is_ancestor (focus, GTK_WIDGET (panel)) && !GTK_IS_BUTTON (focus))
    g_set_weak_pointer (&self->discarded.focus, focus);
  g_signal_emit_by_name (self, "discarded", ladle_step_panel_get_step (panel));
}

static void open_panel (LadlePage *self, const LadleNode *node);

static void
on_closed (LadlePage *self, const char *next, LadleStepPanel *panel)
{
  gboolean was_filled = is_filled (self);

  if (panel != self->panel)
    {
      /* The step of the discarded one is gone. */
      ladle_page_forget_discarded (self);
      announce (self);
    }
  else if (next == NULL || find_node (self, next) == NULL)
    set_panel (self, NULL);
  else
    {
      open_panel (self, find_node (self, next));
      /* The page does not jump between its layouts while the user walks along the hops. */
      if (was_filled)
        ladle_step_panel_set_whole_page (self->panel, TRUE);
      ladle_canvas_reveal_step (self->canvas, next);
      ladle_step_panel_focus_option (self->panel, NULL, -1);
    }
}

static void
open_panel (LadlePage *self, const LadleNode *node)
{
  GtkWidget *panel = ladle_step_panel_new (self->editor, self->preview, node);

  ladle_connect (panel, "closed", on_closed, self);
  ladle_connect (panel, "discarding", on_discarding, self);
  ladle_connect (panel, "state-flags-changed", announce, self);
  ladle_watch (panel, place_panel, self, "whole-page");
  ladle_watch (ladle_step_panel_get_form (LADLE_STEP_PANEL (panel)), announce, self, "can-undo",
               "can-redo");
  ladle_connect (ladle_step_panel_get_form (LADLE_STEP_PANEL (panel)), "changed", announce, self);
  gtk_box_prepend (self->dock, panel);
  set_panel (self, LADLE_STEP_PANEL (panel));
}

gboolean
ladle_page_settle (LadlePage *self)
{
  if (self->panel == NULL || !ladle_step_panel_is_modified (self->panel))
    return TRUE;
  return ladle_step_panel_confirm (self->panel);
}

void
ladle_page_edit_step (LadlePage *self, const char *name, const char *key, int row)
{
  if (self->panel == NULL || !ladle_names_equal (ladle_step_panel_get_step (self->panel), name))
    {
      if (!ladle_page_settle (self) || find_node (self, name) == NULL)
        return;
      open_panel (self, find_node (self, name));
    }
  ladle_canvas_reveal_step (self->canvas, name);
  ladle_step_panel_focus_option (self->panel, key, row);
}

void
ladle_page_restore_discarded (LadlePage *self)
{
  g_return_if_fail (LADLE_IS_PAGE (self));

  if (!ladle_page_settle (self) || self->discarded.panel == NULL)
    return;
  set_panel (self, self->discarded.panel);
  ladle_canvas_reveal_step (self->canvas, ladle_step_panel_get_step (self->panel));
  if (GTK_IS_TEXT (self->discarded.focus))
    gtk_text_grab_focus_without_selecting (GTK_TEXT (self->discarded.focus));
  else if (self->discarded.focus == NULL || !gtk_widget_grab_focus (self->discarded.focus))
    ladle_step_panel_focus_option (self->panel, NULL, -1);
  ladle_page_forget_discarded (self);
  g_signal_emit_by_name (self, "restored");
}

/* Whether the last thing that the user did was to cancel a dialog with changes. */
static gboolean
can_undo_discard (LadlePage *self)
{
  return self->discarded.panel != NULL && self->discarded.root == get_root (self)
         && self->panel == NULL;
}

/* Whether the open dialog is where the user works, and its form is as @can says. */
static gboolean
is_up_to_form (LadlePage *self, gboolean (*can) (LadleForm *form))
{
  if (self->panel == NULL || !can (ladle_step_panel_get_form (self->panel)))
    return FALSE;
  return is_filled (self)
         || (gtk_widget_get_state_flags (GTK_WIDGET (self->panel)) & GTK_STATE_FLAG_FOCUS_WITHIN);
}

gboolean
ladle_page_can_undo (LadlePage *self)
{
  g_return_val_if_fail (LADLE_IS_PAGE (self), FALSE);

  if (is_up_to_form (self, ladle_form_can_undo) || can_undo_discard (self))
    return TRUE;
  return !is_filled (self) && ladle_editor_can_undo (self->editor);
}

gboolean
ladle_page_can_redo (LadlePage *self)
{
  g_return_val_if_fail (LADLE_IS_PAGE (self), FALSE);

  if (is_up_to_form (self, ladle_form_can_redo))
    return TRUE;
  return !is_filled (self) && ladle_editor_can_redo (self->editor);
}

void
ladle_page_undo (LadlePage *self)
{
  if (is_up_to_form (self, ladle_form_can_undo))
    ladle_form_undo (ladle_step_panel_get_form (self->panel));
  else if (can_undo_discard (self))
    ladle_page_restore_discarded (self);
  else
    ladle_editor_undo (self->editor);
}

void
ladle_page_redo (LadlePage *self)
{
  if (is_up_to_form (self, ladle_form_can_redo))
    ladle_form_redo (ladle_step_panel_get_form (self->panel));
  else
    ladle_editor_redo (self->editor);
}

/* What the user does next would otherwise happen out of sight. */
static void
show_canvas (LadlePage *self)
{
  if (is_filled (self))
    ladle_step_panel_set_whole_page (self->panel, FALSE);
}

static void
on_selection_changed (LadlePage *self)
{
  const char *step = ladle_editor_get_selection (self->editor).step;
  const LadleNode *edited = NULL;

  /* The selection may follow a rename before the dialog does. */
  if (is_filled (self))
    edited = find_node (self, ladle_step_panel_get_step (self->panel));
  if (edited != NULL && step != NULL && !ladle_names_equal (step, edited->name))
    show_canvas (self);
}

void
ladle_page_init_dialog (LadlePage *self)
{
  self->dock = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "visible", FALSE, NULL);
  ladle_split_set_child (self->split, GTK_PACK_END, GTK_WIDGET (self->dock));
  ladle_connect (self->run, "started", show_canvas, self);
  ladle_watch (self->editor, on_selection_changed, self, "selection");
}

/* An editor under a table of expressions, for that of the cursor's row. A cell has too little room
 * for one. */

#include "ui/forms/form-table.h"
#include "ui/widgets/field-drag.h"
#include "ui/widgets/source-view.h"

#define STATE_KEY "ladle-expression"

typedef struct
{
  LadleControl *table;
  const LadleOption *column;
  GtkLabel *title;
  GtkWidget *view;
  gboolean is_busy; /* the editor and the table are being made alike */
} State;

/* NULL in the blank row at the end. */
static LadleSettings *
get_row (State *self)
{
  const GPtrArray *rows = ladle_table_get_rows (self->table);
  guint index = ladle_grid_get_cursor (LADLE_GRID (self->table->input)).row;

  return index < rows->len ? rows->pdata[index] : NULL;
}

static void
show_row (State *self)
{
  const LadleSettings *row = get_row (self);
  g_autofree char *title = g_strdup_printf (
      _ ("Expression of row %u"), ladle_grid_get_cursor (LADLE_GRID (self->table->input)).row + 1);

  if (self->is_busy)
    return;
  self->is_busy = TRUE;
  gtk_label_set_text (self->title, title);
  ladle_source_view_set_text (
      self->view, row != NULL ? ladle_settings_get_raw (row, self->column->path) : NULL);
  self->is_busy = FALSE;
}

static void
on_changed (State *self)
{
  g_autofree char *text = ladle_source_view_dup_text (self->view);
  LadleSettings *row = get_row (self);

  if (self->is_busy)
    return;
  self->is_busy = TRUE;
  if (row == NULL)
    row = ladle_settings_insert_row (self->table->form->settings, self->table->option->path, -1);
  ladle_settings_set_string (row, self->column->path, text);
  ladle_table_changed (self->table);
  self->is_busy = FALSE;
}

static void
complete (LadleCompleter *completer, const LadleCompleting *completing, gpointer user_data)
{
  State *self = user_data;

  if (!g_str_has_suffix (completing->before, "."))
    ladle_form_complete_fields (self->table->form, self->column, completer, completing);
}

static gboolean
take_field (gpointer data, const LadleDraggedField *field, const graphene_point_t *point)
{
  State *self = data;
  g_autofree char *text = ladle_form_spell_field (self->table->form, self->column, field->name);

  ladle_grid_commit (LADLE_GRID (self->table->input));
  ladle_source_view_insert (self->view, text, point);
  return TRUE;
}

void
ladle_control_add_expression_editor (LadleControl *table)
{
  const LadleOption *column = ladle_options_find_kind (table->option->columns,
                                                       LADLE_OPTION_LONG_TEXT);
  State *self;

  if (column == NULL || ladle_form_get_language (table->form, column) == LADLE_CODE_NONE)
    return;
  self = g_memdup2 (&(State){ .table = table,
                              .column = column,
                              .title = GTK_LABEL (ladle_label_new (NULL, "heading")),
                              .view = ladle_form_make_code_view (table->form, column) },
                    sizeof *self);
  g_object_set_data_full (G_OBJECT (table->widget), STATE_KEY, self, g_free);
  gtk_text_view_set_wrap_mode (GTK_TEXT_VIEW (self->view), GTK_WRAP_WORD_CHAR);
  gtk_box_append (GTK_BOX (table->widget), GTK_WIDGET (self->title));
  gtk_box_append (GTK_BOX (table->widget),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "has-frame", TRUE,
                                "vexpand", TRUE, "min-content-height", 70, NULL));
  ladle_completer_new (self->view, complete, self);
  ladle_source_view_follow_drop (self->view,
                                 ladle_widget_accept_fields (self->view, take_field, self));
  g_signal_connect_swapped (table->input, "cursor-moved", G_CALLBACK (show_row), self);
  g_signal_connect_swapped (table->input, "refreshed", G_CALLBACK (show_row), self);
  g_signal_connect_swapped (table->input, "edited", G_CALLBACK (show_row), self);
  g_signal_connect_swapped (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view)), "changed",
                            G_CALLBACK (on_changed), self);
}

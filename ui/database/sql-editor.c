/* The SQL editor's widgets and commands. */

#include "db/address.h"
#include "db/sql/sql-text.h"
#include "ui/database/sql-editor-private.h"
#include "ui/widgets/find-bar.h"

#define STATEMENT_TAG "statement"

G_DEFINE_FINAL_TYPE (LadleSqlEditor, ladle_sql_editor, GTK_TYPE_BOX)

const LadleDialect *
ladle_sql_editor_get_dialect (LadleSqlEditor *self)
{
  return ladle_dialect_for_type (ladle_element_get_text (
      ladle_editor_find_connection (self->editor, self->connection), "type"));
}

char *
ladle_sql_editor_dup_statement (LadleSqlEditor *self, int *start)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view));
  g_autofree char *text = ladle_source_view_dup_text (self->view);
  const char *first;
  gsize length;
  GtkTextIter from;
  GtkTextIter to;

  if (gtk_text_buffer_get_selection_bounds (buffer, &from, &to))
    {
      *start = gtk_text_iter_get_offset (&from);
      return gtk_text_iter_get_text (&from, &to);
    }
  first = ladle_sql_find_statement (
      ladle_sql_editor_get_dialect (self), text,
      g_utf8_offset_to_pointer (text, gtk_text_iter_get_offset (&from)), &length);
  *start = (int) g_utf8_pointer_to_offset (text, first);
  return g_strndup (first, length);
}

/* Marks what Preview and Execute would take. A selection shows that by itself, and so does the one
 * statement of a step. */
static void
highlight_statement (gpointer user_data)
{
  LadleSqlEditor *self = user_data;
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view));
  g_autofree char *text = ladle_source_view_dup_text (self->view);
  int offset;
  g_autofree char *statement = ladle_sql_editor_dup_statement (self, &offset);
  gboolean is_alone = offset == 0
                      && text[strlen (statement) + strspn (text + strlen (statement), "; \t\r\n")]
                             == '\0';
  GtkTextIter start;
  GtkTextIter end;

  self->highlight_source = 0;
  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_text_buffer_remove_tag_by_name (buffer, STATEMENT_TAG, &start, &end);
  if (gtk_text_buffer_get_has_selection (buffer) || (is_alone && !self->is_tab))
    return;
  gtk_text_buffer_get_iter_at_offset (buffer, &start, offset);
  gtk_text_buffer_get_iter_at_offset (buffer, &end, offset + (int) g_utf8_strlen (statement, -1));
  gtk_text_buffer_apply_tag_by_name (buffer, STATEMENT_TAG, &start, &end);
}

static void
queue_highlight (LadleSqlEditor *self)
{
  if (self->highlight_source == 0 && gtk_widget_get_realized (self->view))
    self->highlight_source = g_idle_add_once (highlight_statement, self);
}

static void
prepare_highlight (LadleSqlEditor *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view));
  GtkTextTag *tag = gtk_text_buffer_create_tag (buffer, STATEMENT_TAG, "background-rgba",
                                                &(GdkRGBA){ 0.21F, 0.52F, 0.89F, 0.14F }, NULL);

  /* The mark of an error shows over it. */
  gtk_text_tag_set_priority (tag, 0);
  ladle_connect (buffer, "changed", queue_highlight, self);
  ladle_connect (buffer, "notify::cursor-position", queue_highlight, self);
  ladle_connect (buffer, "notify::has-selection", queue_highlight, self);
  ladle_connect (self->view, "map", queue_highlight, self);
}

static void
show_text (LadleSqlEditor *self)
{
  gboolean resolves = gtk_toggle_button_get_active (self->resolves) && self->expands;
  g_autofree char *text = ladle_source_view_dup_text (self->view);
  g_autofree char *resolved = NULL;

  if (resolves)
    resolved = ladle_sql_editor_expand (self, text, TRUE);

  ladle_source_view_set_text (self->resolved_view, resolved);
  gtk_stack_set_visible_child (
      self->texts,
      gtk_widget_get_ancestor (resolves ? self->resolved_view : self->view, LADLE_TYPE_FIND_BAR));
}

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleSqlEditor *self = LADLE_SQL_EDITOR (widget);

  gtk_source_completion_hide (gtk_source_view_get_completion (GTK_SOURCE_VIEW (self->view)));
  if (g_str_equal (name, "sql.cancel"))
    ladle_sql_editor_cancel (self);
  else if (g_str_equal (name, "sql.preview"))
    ladle_sql_editor_send (self, LADLE_QUERY_PREVIEW, FALSE);
  else if (g_str_equal (name, "sql.explain"))
    ladle_sql_editor_send (self, LADLE_QUERY_EXPLAIN, FALSE);
  else if (g_str_equal (name, "sql.commit") || g_str_equal (name, "sql.roll-back"))
    ladle_sql_editor_end_transaction (self, g_str_equal (name, "sql.commit"));
  else
    ladle_sql_editor_send (self, LADLE_QUERY_EXECUTE, g_str_equal (name, "sql.execute-all"));
}

static void
fetch_more (LadleSqlEditor *self)
{
  if (self->query != NULL)
    ladle_query_fetch_more (self->query);
}

static void
fetch_all (LadleSqlEditor *self)
{
  if (self->query != NULL)
    ladle_query_fetch_all (self->query);
}

static void
refresh_completion (LadleSqlEditor *self)
{
  ladle_completer_refresh (self->completer);
}

static gboolean
ladle_sql_editor_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (LADLE_SQL_EDITOR (widget)->view);
}

/* A dialog that is cancelled is kept for Undo, and must hold no lock meanwhile. */
static void
ladle_sql_editor_unrealize (GtkWidget *widget)
{
  LadleSqlEditor *self = LADLE_SQL_EDITOR (widget);

  g_clear_handle_id (&self->highlight_source, g_source_remove);
  if (!self->is_tab)
    ladle_sql_editor_close_query (self);
  GTK_WIDGET_CLASS (ladle_sql_editor_parent_class)->unrealize (widget);
}

static void
ladle_sql_editor_dispose (GObject *object)
{
  ladle_sql_editor_give_up_work (LADLE_SQL_EDITOR (object));
  G_OBJECT_CLASS (ladle_sql_editor_parent_class)->dispose (object);
}

static void
ladle_sql_editor_finalize (GObject *object)
{
  LadleSqlEditor *self = LADLE_SQL_EDITOR (object);

  g_clear_handle_id (&self->highlight_source, g_source_remove);
  g_free (self->table);
  g_free (self->statement);
  g_free (self->connection);
  g_object_unref (self->editor);
  G_OBJECT_CLASS (ladle_sql_editor_parent_class)->finalize (object);
}

static void
ladle_sql_editor_class_init (LadleSqlEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ladle_sql_editor_dispose;
  G_OBJECT_CLASS (klass)->finalize = ladle_sql_editor_finalize;
  widget_class->grab_focus = ladle_sql_editor_grab_focus;
  widget_class->unrealize = ladle_sql_editor_unrealize;
  ladle_widget_class_add_command (widget_class, "sql.preview", NULL, run_command);
  ladle_widget_class_add_command (widget_class, "sql.explain", "<Control><Shift>e", run_command);
  ladle_widget_class_add_command (widget_class, "sql.execute", NULL, run_command);
  ladle_widget_class_add_command (widget_class, "sql.execute-all", NULL, run_command);
  ladle_widget_class_add_command (widget_class, "sql.commit", NULL, run_command);
  ladle_widget_class_add_command (widget_class, "sql.roll-back", NULL, run_command);
  ladle_widget_class_add_command (widget_class, "sql.cancel", "Escape", run_command);
  g_signal_new ("settled", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
}

static GtkWidget *
add_button (GtkWidget *bar, const char *label, const char *action, const char *tooltip)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", label, "use-underline", TRUE,
                                    "action-name", action, "tooltip-text", tooltip, NULL);

  gtk_box_append (GTK_BOX (bar), button);
  return button;
}

static GtkWidget *
make_executing_buttons (LadleSqlEditor *self)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "spacing", 6, "visible", FALSE, NULL);

  add_button (box, _ ("_Execute…"), "sql.execute",
              _ ("Run the selection or the highlighted statement (Ctrl+Shift+Enter)"));
  add_button (box, _ ("Execute _All…"), "sql.execute-all", _ ("Run every statement in this tab"));
  self->transacts = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("_Transaction"),
                                  "use-underline", TRUE, "margin-start", 12, "tooltip-text",
                                  _ ("Commit nothing until you click Commit"), NULL);
  self->ending_buttons = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_add_css_class (self->ending_buttons, "linked");
  add_button (self->ending_buttons, _ ("Co_mmit"), "sql.commit", NULL);
  add_button (self->ending_buttons, _ ("_Roll Back"), "sql.roll-back", NULL);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->transacts));
  gtk_box_append (GTK_BOX (box), self->ending_buttons);
  ladle_connect (self->transacts, "toggled", ladle_sql_editor_follow_transaction_button, self);
  return box;
}

static GtkWidget *
make_prompts (void)
{
  return g_object_new (GTK_TYPE_GRID, "column-spacing", 8, "row-spacing", 4, "visible", FALSE,
                       "css-classes", (const char *[]){ "compact-bar", NULL }, NULL);
}

static void
add_page (GtkStack *stack, GtkWidget *view)
{
  gtk_stack_add_child (stack, ladle_find_bar_wrap (ladle_scrolled_new (view), view));
}

static GtkWidget *
make_bar (LadleSqlEditor *self)
{
  GtkWidget *bar = g_object_new (GTK_TYPE_BOX, "spacing", 6, "css-classes",
                                 (const char *[]){ "compact-bar", NULL }, NULL);

  add_button (bar, _ ("_Preview"), "sql.preview",
              _ ("Show the rows of the statement at the cursor, and change nothing (Ctrl+Enter)"));
  add_button (bar, _ ("E_xplain"), "sql.explain",
              _ ("Show the server’s plan for it (Ctrl+Shift+E)"));
  self->executing_buttons = make_executing_buttons (self);
  gtk_box_append (GTK_BOX (bar), self->executing_buttons);
  self->cancel_button = add_button (bar, _ ("Cancel Query"), "sql.cancel", NULL);
  self->resolves = GTK_TOGGLE_BUTTON (
      ladle_icon_toggle_new ("ladle-variable-symbolic", _ ("Show With Variables Resolved")));
  g_object_set (self->resolves, "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL);
  gtk_widget_add_css_class (self->cancel_button, "destructive-action");
  gtk_widget_hide (self->cancel_button);
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->resolves));
  ladle_connect (self->resolves, "toggled", show_text, self);
  return bar;
}

static GtkWidget *
make_upper_part (LadleSqlEditor *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->view = ladle_source_view_new ("sql", _ ("SQL"));
  self->resolved_view = ladle_source_view_new ("sql", _ ("SQL with variables resolved"));
  self->texts = g_object_new (GTK_TYPE_STACK, "height-request", 110, NULL);
  self->variables = make_prompts ();
  self->values = make_prompts ();
  self->bar = make_bar (self);
  self->message = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                PANGO_WRAP_WORD_CHAR, "max-width-chars", 30, "lines", 5,
                                "ellipsize", PANGO_ELLIPSIZE_END, "selectable", TRUE, "visible",
                                FALSE, NULL);
  ladle_widget_set_margin (GTK_WIDGET (self->message), 6);
  gtk_text_view_set_editable (GTK_TEXT_VIEW (self->resolved_view), FALSE);
  add_page (self->texts, self->view);
  add_page (self->texts, self->resolved_view);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->texts));
  gtk_box_append (GTK_BOX (box), self->variables);
  gtk_box_append (GTK_BOX (box), self->values);
  gtk_box_append (GTK_BOX (box), self->bar);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->message));
  return box;
}

static void
ladle_sql_editor_init (LadleSqlEditor *self)
{
  GtkWidget *upper_part = make_upper_part (self);

  self->rows = ladle_data_view_new (_ ("Rows of the query"));
  self->plan = ladle_source_view_new ("sql", _ ("Plan"));
  self->results = g_object_new (GTK_TYPE_STACK, "height-request", 170, "visible", FALSE, NULL);
  self->completer = ladle_completer_new (self->view, ladle_sql_editor_complete, self);
  g_object_set (self->plan, "editable", FALSE, "show-line-numbers", FALSE, NULL);
  gtk_stack_add_child (self->results, GTK_WIDGET (self->rows));
  add_page (self->results, self->plan);
  gtk_box_append (GTK_BOX (self),
                  g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL,
                                "wide-handle", TRUE, "start-child", upper_part, "end-child",
                                self->results, "shrink-start-child", FALSE, "shrink-end-child",
                                FALSE, "hexpand", TRUE, "vexpand", TRUE, NULL));
  ladle_widget_add_shortcut (GTK_WIDGET (self), "<Control>Return",
                             gtk_named_action_new ("sql.preview"));
  ladle_widget_add_shortcut (GTK_WIDGET (self), "<Control><Shift>Return",
                             gtk_named_action_new ("sql.execute"));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "sql.cancel", FALSE);
  ladle_connect (self->rows, "wants-more", fetch_more, self);
  ladle_connect (self->rows, "wants-all", fetch_all, self);
  prepare_highlight (self);
}

LadleSqlEditor *
ladle_sql_editor_new (LadleEditor *editor)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (editor), NULL);

  LadleSqlEditor *self = g_object_new (LADLE_TYPE_SQL_EDITOR, NULL);

  self->editor = g_object_ref (editor);
  ladle_connect (editor, "catalog-changed", refresh_completion, self);
  ladle_sql_editor_configure (self, NULL, FALSE);
  return self;
}

GtkWidget *
ladle_sql_editor_get_view (LadleSqlEditor *self)
{
  g_return_val_if_fail (LADLE_IS_SQL_EDITOR (self), NULL);

  return self->view;
}

void
ladle_sql_editor_configure (LadleSqlEditor *self, const char *connection, gboolean expands)
{
  g_return_if_fail (LADLE_IS_SQL_EDITOR (self));

  g_free (self->connection);
  self->connection = g_strdup (connection);
  self->expands = expands;
  ladle_sql_editor_update_actions (self);
  gtk_widget_set_visible (GTK_WIDGET (self->resolves), expands);
  show_text (self);
}

void
ladle_sql_editor_become_tab (LadleSqlEditor *self, GtkWidget *menu_button)
{
  g_return_if_fail (LADLE_IS_SQL_EDITOR (self));

  self->is_tab = TRUE;
  gtk_widget_show (self->executing_buttons);
  gtk_box_append (GTK_BOX (self->bar), menu_button);
  ladle_sql_editor_update_actions (self);
}

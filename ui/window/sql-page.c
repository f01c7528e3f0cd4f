#include "ui/window/sql-page.h"
#include "ui/canvas/canvas.h"
#include "ui/database/sql-history.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/task.h"
#include "ui/window/window-private.h"
#include "value/encoding.h"

struct _LadleSqlPage
{
  AdwBin parent_instance;

  LadleEditor *editor;
  LadleSqlEditor *child;
  char *connection;
  GtkWidget *view;
  GtkTextBuffer *buffer;

  GFile *file; /* or NULL */
  char *etag;  /* of the file, as it was last read or written */
  gboolean is_closing;
};

G_DEFINE_FINAL_TYPE (LadleSqlPage, ladle_sql_page, ADW_TYPE_BIN)

enum
{
  CLOSE_DECIDED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void
decide (LadleSqlPage *self, gboolean may_close)
{
  g_signal_emit (self, signals[CLOSE_DECIDED], 0, may_close);
}

/* Takes over @etag. */
static void
set_file (LadleSqlPage *self, GFile *file, char *etag)
{
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *shown = g_filename_display_name (name);
  g_autofree char *title = g_strdup_printf (_ ("%s, on %s"), shown, self->connection);
  GtkWidget *tabs = gtk_widget_get_ancestor (GTK_WIDGET (self), ADW_TYPE_TAB_VIEW);

  g_set_object (&self->file, file);
  g_free (self->etag);
  self->etag = etag;
  if (tabs != NULL)
    adw_tab_page_set_title (adw_tab_view_get_page (ADW_TAB_VIEW (tabs), GTK_WIDGET (self)), title);
}

static void
end_saving (LadleSqlPage *self, gboolean is_saved)
{
  gboolean was_closing = self->is_closing;

  self->is_closing = FALSE;
  if (was_closing)
    decide (self, is_saved);
}

static void
on_saved (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadleSqlPage) self = user_data;
  g_autoptr (GError) error = NULL;
  char *etag = NULL;

  if (g_file_replace_contents_finish (G_FILE (file), result, &etag, &error))
    set_file (self, G_FILE (file), etag);
  else
    {
      gtk_text_buffer_set_modified (self->buffer, TRUE);
      /* Another program has changed it, so the next save asks for a name. */
      if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
        g_clear_object (&self->file);
      ladle_ask (GTK_WIDGET (self), _ ("The File Was Not Saved"), error->message, NULL);
    }
  end_saving (self, error == NULL);
  ladle_hold_application (FALSE);
}

static void
write_file (LadleSqlPage *self, GFile *file, const char *etag)
{
  char *text = ladle_source_view_dup_text (self->view);
  g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));

  /* What is typed while it is being written is a new change. */
  gtk_text_buffer_set_modified (self->buffer, FALSE);
  ladle_hold_application (TRUE);
  g_file_replace_contents_bytes_async (file, bytes, etag, FALSE, G_FILE_CREATE_NONE, NULL, on_saved,
                                       g_object_ref (self));
}

static void
on_target_chosen (GFile *file, gpointer self)
{
  write_file (self, file, NULL);
}

static void
stay (gpointer self)
{
  end_saving (self, FALSE);
}

static void
save_as (LadleSqlPage *self)
{
  ladle_choose_file (GTK_WIDGET (self), _ ("Save SQL"), GTK_FILE_CHOOSER_ACTION_SAVE,
                     &(LadleFileHints){ .neighbour = self->file != NULL
                                                         ? self->file
                                                         : ladle_editor_get_file (self->editor),
                                        .name = _ ("query.sql"),
                                        .cancelled = stay },
                     on_target_chosen, self);
}

static void
save (LadleSqlPage *self)
{
  if (self->file != NULL)
    write_file (self, self->file, self->etag);
  else
    save_as (self);
}

static gboolean
has_unsaved_text (LadleSqlPage *self)
{
  return gtk_text_buffer_get_modified (self->buffer)
         && gtk_text_buffer_get_char_count (self->buffer) > 0;
}

/* A tab that holds nothing takes the file. Otherwise a new tab does. */
static LadleSqlPage *
find_room (LadleSqlPage *self)
{
  GtkWidget *tabs = gtk_widget_get_ancestor (GTK_WIDGET (self), ADW_TYPE_TAB_VIEW);
  GtkWidget *page;

  if (tabs == NULL || (self->file == NULL && gtk_text_buffer_get_char_count (self->buffer) == 0))
    return self;
  page = ladle_sql_page_new (self->editor, self->connection, "", FALSE);
  ladle_window_add_tab (LADLE_WINDOW (gtk_widget_get_root (tabs)), page, "");
  return LADLE_SQL_PAGE (page);
}

static void
on_loaded (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadleSqlPage) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  g_autofree char *etag = NULL;
  LadleSqlPage *page;
  gsize length = 0;

  g_file_load_contents_finish (G_FILE (file), result, &text, &length, &etag, &error);
  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;
  if (error != NULL || !g_utf8_validate_len (text, length, NULL))
    {
      ladle_ask (GTK_WIDGET (self), _ ("The SQL Was Not Opened"),
                 error != NULL ? error->message : _ ("The file is not text in UTF-8."), NULL);
      return;
    }
  page = find_room (self);
  ladle_source_view_set_text (
      page->view, g_str_has_prefix (text, LADLE_BYTE_ORDER_MARK) ? g_utf8_next_char (text) : text);
  gtk_text_buffer_set_modified (page->buffer, FALSE);
  set_file (page, G_FILE (file), g_steal_pointer (&etag));
}

static void
load (GFile *file, gpointer self)
{
  g_file_load_contents_async (file, NULL, on_loaded, g_object_ref (self));
}

static void
add_input (LadleSqlPage *self)
{
  int offset;
  g_autofree char *sql = ladle_sql_editor_dup_statement (self->child, &offset);

  gtk_widget_activate_action (GTK_WIDGET (self), "win.add-table", "(" LADLE_TABLE_FORMAT "b)",
                              self->connection, self->connection, "", "", g_strstrip (sql), FALSE);
}

static void
run_command (GtkWidget *widget, const char *name, GVariant *parameter)
{
  LadleSqlPage *self = LADLE_SQL_PAGE (widget);

  if (g_str_equal (name, "sql-tab.save"))
    save (self);
  else if (g_str_equal (name, "sql-tab.save-as"))
    save_as (self);
  else if (g_str_equal (name, "sql-tab.add-input"))
    add_input (self);
  else
    ladle_choose_file (widget, _ ("Open SQL"), GTK_FILE_CHOOSER_ACTION_OPEN,
                       &(LadleFileHints){ .neighbour = ladle_editor_get_file (self->editor) }, load,
                       self);
}

/* It goes at the end, as a statement of its own. */
static void
recall (GtkWidget *widget, const char *name, GVariant *sql)
{
  LadleSqlPage *self = LADLE_SQL_PAGE (widget);
  g_autofree char *before = g_strstrip (ladle_source_view_dup_text (self->view));
  g_autoptr (GString) text = g_string_new (g_variant_get_string (sql, NULL));
  GtkTextIter end;

  /* The last line may be a comment, so a missing ";" gets a line to itself. */
  if (*before != '\0')
    g_string_prepend (text, g_str_has_suffix (before, ";") ? "\n" : "\n;\n");
  gtk_text_buffer_get_end_iter (self->buffer, &end);
  gtk_text_buffer_place_cursor (self->buffer, &end);
  ladle_source_view_insert (self->view, text->str, NULL);
}

static void
fill_menu (GtkMenuButton *button, gpointer user_data)
{
  LadleSqlPage *self = user_data;
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) history = ladle_sql_history_make_menu (self->connection, "sql-tab.recall");

  g_menu_append (menu, _ ("_Open SQL…"), "sql-tab.open");
  g_menu_append (menu, _ ("_Save"), "sql-tab.save");
  g_menu_append (menu, _ ("Save _As…"), "sql-tab.save-as");
  g_menu_append (menu, _ ("Add Table _Input"), "sql-tab.add-input");
  g_menu_append_section (menu, _ ("History"), G_MENU_MODEL (history));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
on_answered (LadleSqlPage *self, const char *response)
{
  self->is_closing = g_str_equal (response, "save");
  if (self->is_closing)
    save (self);
  else
    decide (self, g_str_equal (response, "discard"));
}

static void
on_settled (LadleSqlPage *self, gboolean is_settled)
{
  if (!is_settled || !has_unsaved_text (self))
    decide (self, is_settled);
  else
    ladle_connect (
        ladle_ask (GTK_WIDGET (self), _ ("Save the SQL?"),
                   _ ("What was typed in this tab is not part of any file."),
                   (LadleAnswer[]){ { .id = "discard",
                                      .label = _ ("_Discard"),
                                      .appearance = ADW_RESPONSE_DESTRUCTIVE },
                                    { .id = "save",
                                      .label = self->file != NULL ? _ ("_Save") : _ ("_Save…"),
                                      .appearance = ADW_RESPONSE_SUGGESTED },
                                    { 0 } }),
        "response", on_answered, self);
}

void
ladle_sql_page_request_close (LadleSqlPage *self)
{
  g_return_if_fail (LADLE_IS_SQL_PAGE (self));

  ladle_sql_editor_settle (self->child);
}

static gboolean
ladle_sql_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (LADLE_SQL_PAGE (widget)->view);
}

static void
ladle_sql_page_finalize (GObject *object)
{
  LadleSqlPage *self = LADLE_SQL_PAGE (object);

  g_object_unref (self->editor);
  g_free (self->connection);
  g_clear_object (&self->file);
  g_free (self->etag);
  G_OBJECT_CLASS (ladle_sql_page_parent_class)->finalize (object);
}

static void
ladle_sql_page_class_init (LadleSqlPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ladle_sql_page_finalize;
  widget_class->grab_focus = ladle_sql_page_grab_focus;
  ladle_widget_class_add_command (widget_class, "sql-tab.open", NULL, run_command);
  ladle_widget_class_add_command (widget_class, "sql-tab.save", "<Control>s", run_command);
  ladle_widget_class_add_command (widget_class, "sql-tab.save-as", "<Control><Shift>s",
                                  run_command);
  ladle_widget_class_add_command (widget_class, "sql-tab.add-input", NULL, run_command);
  gtk_widget_class_install_action (widget_class, "sql-tab.recall", "s", recall);
  signals[CLOSE_DECIDED] = g_signal_new ("close-decided", G_TYPE_FROM_CLASS (klass),
                                         G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                         G_TYPE_BOOLEAN);
}

static void
ladle_sql_page_init (LadleSqlPage *self)
{
}

GtkWidget *
ladle_sql_page_new (LadleEditor *editor, const char *connection, const char *sql, gboolean previews)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (editor), NULL);

  LadleSqlEditor *child = ladle_sql_editor_new (editor);
  LadleSqlPage *self = g_object_new (LADLE_TYPE_SQL_PAGE, "child", child, NULL);
  GtkWidget *menu_button = ladle_icon_menu_new ("view-more-symbolic", _ ("SQL Menu"), NULL);

  self->child = child;
  self->connection = g_strdup (connection);
  self->editor = g_object_ref (editor);
  self->view = ladle_sql_editor_get_view (child);
  self->buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view));
  ladle_source_view_set_text (self->view, sql);
  gtk_text_buffer_set_modified (self->buffer, FALSE);
  ladle_sql_editor_configure (child, connection, TRUE);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (menu_button), fill_menu, self, NULL);
  ladle_sql_editor_become_tab (child, menu_button);
  ladle_connect (child, "settled", on_settled, self);
  if (previews)
    gtk_widget_activate_action (GTK_WIDGET (child), "sql.preview", NULL);
  return GTK_WIDGET (self);
}

LadleEditor *
ladle_sql_page_get_editor (LadleSqlPage *self)
{
  g_return_val_if_fail (LADLE_IS_SQL_PAGE (self), NULL);

  return self->editor;
}

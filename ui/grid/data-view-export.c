/* Exports what a data view shows, or has its source export the whole result. */

#include "db/sql/dialect-registry.h"
#include "ui/grid/data-view-private.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/task.h"

static const struct
{
  const char *label;
  const char *extension;
} formats[] = {
  [LADLE_EXPORT_CSV] = { N_ ("Export _Exact CSV…"), "csv" },
  [LADLE_EXPORT_SPREADSHEET_CSV] = { N_ ("Export CSV for _Spreadsheets…"), "csv" },
  [LADLE_EXPORT_XLSX] = { N_ ("Export E_xcel Workbook…"), "xlsx" },
  [LADLE_EXPORT_JSON] = { N_ ("Export _JSON…"), "json" },
  [LADLE_EXPORT_INSERTS] = { N_ ("Export _INSERT Statements…"), "sql" },
};

typedef struct
{
  GTask *outcome;
  LadleRowList *rows;
  LadleArrangement arrangement;
} Work;

static void
free_work (gpointer data)
{
  Work *work = data;

  g_object_unref (work->outcome);
  ladle_row_list_free (work->rows);
  g_free (work->arrangement.query);
  g_free (work);
}

static void
export_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Work *work = data;
  LadleExport *export = g_task_get_task_data (work->outcome);
  g_autoptr (GArray) order = ladle_row_list_arrange (work->rows, &work->arrangement,
                                                     g_task_get_cancellable (work->outcome));
  GError *error = NULL;

  if (ladle_export_add_list (export, work->rows, order, &error)
      && ladle_export_finish (export, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_written (GObject *source, GAsyncResult *result, gpointer outcome)
{
  GError *error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    g_task_return_boolean (outcome, TRUE);
  else
    g_task_return_error (outcome, error);
}

static void
export_shown (LadleDataView *self, GTask *outcome)
{
  const LadleShownRows *shown = ladle_row_grid_get_rows (self->grid);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_written, outcome);
  Work work = {
    .outcome = g_object_ref (outcome),
    .rows = ladle_row_list_copy (shown->rows),
    .arrangement = shown->arrangement,
  };

  work.arrangement.query = g_strdup (gtk_editable_get_text (self->search));
  g_task_set_task_data (task, g_memdup2 (&work, sizeof work), free_work);
  ladle_task_run_to_end (task, export_in_thread);
}

static gboolean
asks_source (LadleDataView *self)
{
  return !self->source.is_whole && self->source.export_all != NULL;
}

static const char *
describe_extent (LadleDataView *self)
{
  gboolean is_searching = *gtk_editable_get_text (self->search) != '\0';

  if (asks_source (self) && (is_searching || ladle_row_grid_get_rows (self->grid)->order != NULL))
    return _ ("The whole result, without the search and the sorting");
  if (!asks_source (self) && !self->source.is_whole)
    return _ ("Only the rows shown here. There may be more");
  if (is_searching)
    return _ ("Only the rows that match the search");
  return _ ("The whole result");
}

/* Where the source names no table, the file does. */
static char *
dup_table (LadleDataView *self, const LadleDialect *dialect, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  char *extension = strrchr (name, '.');

  if (self->source.table != NULL)
    return g_strdup (self->source.table);
  if (extension != NULL && extension > name)
    *extension = '\0';
  return ladle_dialect_quote_name (dialect, name);
}

static void
on_file_chosen (GFile *file, gpointer user_data)
{
  LadleDataView *self = user_data;
  LadleExportPlan plan = {
    .format = self->export_format,
    .path = g_file_peek_path (file),
    .dialect = self->source.dialect != NULL ? self->source.dialect : ladle_dialect_for_type (NULL),
  };
  g_autofree char *table = NULL;
  g_autoptr (GTask) outcome = NULL;

  if (plan.path == NULL || self->grid == NULL)
    {
      ladle_ask (GTK_WIDGET (self), _ ("The Rows Were Not Exported"),
                 plan.path == NULL ? _ ("Choose a folder on this computer.")
                                   : _ ("They are no longer shown."),
                 NULL);
      return;
    }
  plan.table = table = dup_table (self, plan.dialect, plan.path);
  outcome = ladle_export_bar_start (self->export_bar, &plan, describe_extent (self));
  if (asks_source (self))
    self->source.export_all (self->source.data, outcome);
  else
    export_shown (self, outcome);
}

static void
choose_file (GtkWidget *widget, const char *action, GVariant *format)
{
  LadleDataView *self = LADLE_DATA_VIEW (widget);
  g_autofree char *name = NULL;

  if (ladle_export_bar_is_busy (self->export_bar))
    {
      ladle_ask (widget, _ ("The Rows Were Not Exported"),
                 _ ("Wait for the export that is running, or cancel it."), NULL);
      return;
    }
  self->export_format = MIN (g_variant_get_uint32 (format), G_N_ELEMENTS (formats) - 1);
  /* Translators: the name of a file, without its extension. */
  name = g_strconcat (C_ ("file name", "rows"), ".", formats[self->export_format].extension, NULL);
  ladle_choose_file (widget, _ ("Export Rows"), GTK_FILE_CHOOSER_ACTION_SAVE,
                     &(LadleFileHints){ .name = name }, on_file_chosen, widget);
}

void
ladle_data_view_class_install_export (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "data.export", "u", choose_file);
}

/* The menu's heading says which rows will be exported. */
static void
fill_menu (GtkMenuButton *button, gpointer self)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) section = g_menu_new ();

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new (_ (formats[i].label), NULL);

      g_menu_item_set_action_and_target (item, "data.export", "u", i);
      g_menu_append_item (section, item);
    }
  g_menu_append_section (menu, describe_extent (self), G_MENU_MODEL (section));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

GtkWidget *
ladle_data_view_make_export_button (LadleDataView *self)
{
  GtkWidget *button = ladle_icon_menu_new ("document-save-symbolic", _ ("Export"), NULL);

  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), fill_menu, self, NULL);
  return button;
}

gboolean
ladle_data_view_is_exporting (LadleDataView *self)
{
  g_return_val_if_fail (LADLE_IS_DATA_VIEW (self), FALSE);

  return ladle_export_bar_is_busy (self->export_bar);
}

void
ladle_data_view_cancel_export (LadleDataView *self)
{
  g_return_if_fail (LADLE_IS_DATA_VIEW (self));

  ladle_export_bar_cancel (self->export_bar);
}

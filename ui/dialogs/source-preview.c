#include "ui/dialogs/source-preview.h"
#include "ui/dialogs/form-private.h"
#include "ui/grid/row-grid.h"

#define SETTLING_TIME_MS 250

struct _LadleSourcePreview
{
  GtkBox parent_instance;

  LadleForm *form;

  GtkLabel *problem;
  GtkScrolledWindow *scroller;
  GCancellable *reading;
  guint timeout;
};

G_DEFINE_FINAL_TYPE (LadleSourcePreview, ladle_source_preview, GTK_TYPE_BOX)

static void
stop (LadleSourcePreview *self)
{
  g_clear_handle_id (&self->timeout, g_source_remove);
  g_cancellable_cancel (self->reading);
  g_clear_object (&self->reading);
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (LadleInspection) inspection = ladle_inspect_finish (result);
  LadleSourcePreview *self = user_data;
  gboolean has_rows;

  if (inspection == NULL)
    return;
  has_rows = inspection->preview != NULL && inspection->preview->n_rows > 0;
  gtk_scrolled_window_set_child (
      self->scroller,
      has_rows ? ladle_row_grid_new (_ ("Preview"), g_steal_pointer (&inspection->preview)) : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->scroller), has_rows);
  gtk_label_set_text (self->problem, inspection->problem != NULL ? inspection->problem
                                     : has_rows                  ? ""
                                                                 : _ ("No rows"));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->problem), inspection->problem);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), inspection->problem != NULL || !has_rows);
}

static void
read_rows (LadleSourcePreview *self)
{
  LadleForm *form = self->form;

  stop (self);
  if (ladle_graph_find_node (ladle_editor_get_graph (form->editor), form->step) == NULL)
    return;
  self->reading = g_cancellable_new ();
  ladle_inspect_async (form->editor, form->step, form->settings, LADLE_INSPECT_PREVIEW, NULL,
                       self->reading, on_read, self);
}

static void
on_settled (gpointer user_data)
{
  LadleSourcePreview *self = user_data;

  self->timeout = 0;
  read_rows (self);
}

static void
queue_read (LadleSourcePreview *self)
{
  stop (self);
  self->timeout = g_timeout_add_once (SETTLING_TIME_MS, on_settled, self);
}

static void
ladle_source_preview_dispose (GObject *object)
{
  stop (LADLE_SOURCE_PREVIEW (object));
  G_OBJECT_CLASS (ladle_source_preview_parent_class)->dispose (object);
}

static void
ladle_source_preview_class_init (LadleSourcePreviewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ladle_source_preview_dispose;
}

static void
ladle_source_preview_init (LadleSourcePreview *self)
{

  self->problem = GTK_LABEL (ladle_label_new ("", "dim-label"));
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "has-frame", TRUE, "height-request", 124,
                                 "visible", FALSE, NULL);
  g_object_set (self->problem, "wrap", TRUE, "lines", 2, "hexpand", TRUE, NULL);
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "margin-start", 12,
                "margin-end", 12, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->scroller));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->problem));
}

GtkWidget *
ladle_source_preview_new (LadleForm *form, const LadleDescriptor *descriptor)
{
  LadleSourcePreview *self;

  if (descriptor->category != LADLE_CATEGORY_INPUT
      || ladle_options_find_kind (descriptor->options, LADLE_OPTION_FILE) == NULL)
    return NULL;
  self = g_object_new (LADLE_TYPE_SOURCE_PREVIEW, NULL);
  self->form = form;
  ladle_connect (form, "changed", queue_read, self);
  queue_read (self);
  return GTK_WIDGET (self);
}

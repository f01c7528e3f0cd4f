/* Lists the fields that come into a step or leave it. */

#include "ui/dialogs/dialog.h"
#include "ui/dialogs/dialogs.h"
#include "ui/grid/row-grid.h"
#include "ui/model/inspection.h"

static void
show_text (AdwBin *bin, const char *text)
{
  adw_bin_set_child (bin, g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode",
                                        PANGO_WRAP_WORD_CHAR, "margin-start", 24, "margin-end", 24,
                                        NULL));
}

static void
on_inspected (GObject *source, GAsyncResult *result, gpointer bin)
{
  g_autoptr (LadleInspection) inspection = ladle_inspect_finish (result);
  const LadleSchema *fields;

  if (inspection == NULL)
    return;
  fields = inspection->output != NULL ? inspection->output : inspection->input;
  if (inspection->problem != NULL)
    show_text (bin, inspection->problem);
  else if (fields->n_fields == 0)
    show_text (bin, fields->open ? _ ("The fields are not known before a run")
                                 : _ ("There are no fields"));
  else
    {
      adw_bin_set_child (bin, ladle_scrolled_new (ladle_field_grid_new (_ ("Fields"), fields)));
      gtk_widget_child_focus (bin, GTK_DIR_TAB_FORWARD);
    }
}

void
ladle_present_fields (LadleEditor *editor, GtkWidget *parent, const LadleNode *node,
                      gboolean output)
{
  g_autofree char *title = output ? g_strdup_printf (_ ("Output Fields of “%s”"), node->name)
                                  : g_strdup_printf (_ ("Input Fields of “%s”"), node->name);
  GCancellable *cancellable = g_cancellable_new ();
  GtkWidget *bin = adw_bin_new ();
  GtkWidget *dialog = ladle_dialog_new (parent, title, bin, NULL, NULL, NULL);

  show_text (ADW_BIN (bin), _ ("Finding the fields…"));
  g_object_set_data_full (G_OBJECT (bin), "ladle-cancellable", cancellable, g_object_unref);
  ladle_connect (bin, "destroy", g_cancellable_cancel, cancellable);
  ladle_inspect_async (editor, node->name, NULL,
                       LADLE_INSPECT_CONNECT | (output ? LADLE_INSPECT_OUTPUT : 0), NULL,
                       cancellable, on_inspected, bin);
  gtk_window_set_default_size (GTK_WINDOW (dialog), 720, 400);
  gtk_window_present (GTK_WINDOW (dialog));
}

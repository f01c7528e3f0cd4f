#include "ui/widgets/field-drag.h"

#define RECEIVER_KEY "ladle-field-receiver"

typedef struct
{
  LadleFieldDropFunc func;
  gpointer data;
} Receiver;

static LadleDraggedField *
copy_field (const LadleDraggedField *field)
{
  LadleDraggedField *copy = g_new (LadleDraggedField, 1);

  *copy = (LadleDraggedField){ .name = g_strdup (field->name), .type = field->type };
  return copy;
}

static void
free_field (LadleDraggedField *field)
{
  g_free (field->name);
  g_free (field);
}

G_DEFINE_BOXED_TYPE (LadleDraggedField, ladle_dragged_field, copy_field, free_field)

static LadleDraggedField
borrow_field (const LadleField *field)
{
  return (LadleDraggedField){ .name = (char *) (field->name != NULL ? field->name : ""),
                              .type = field->type };
}

static void
show_icon (GtkDragSource *source, GdkDrag *drag, const char *name)
{
  GtkWidget *label = gtk_label_new (name);

  gtk_widget_add_css_class (label, "dragged-field");
  gtk_drag_icon_set_child (GTK_DRAG_ICON (gtk_drag_icon_get_for_drag (drag)), label);
  /* Beside the pointer, so that the place of the drop can be seen. */
  gdk_drag_set_hotspot (drag, -12, -8);
}

GdkContentProvider *
ladle_field_drag_prepare (GtkDragSource *source, const LadleField *field)
{
  g_return_val_if_fail (GTK_IS_DRAG_SOURCE (source), NULL);
  g_return_val_if_fail (field != NULL, NULL);

  LadleDraggedField dragged = borrow_field (field);
  GdkContentProvider *offers[] = {
    gdk_content_provider_new_typed (LADLE_TYPE_DRAGGED_FIELD, &dragged),
    gdk_content_provider_new_typed (G_TYPE_STRING, dragged.name),
  };

  g_signal_handlers_disconnect_matched (source, G_SIGNAL_MATCH_FUNC, 0, 0, NULL,
                                        (gpointer) show_icon, NULL);
  g_signal_connect_data (source, "drag-begin", G_CALLBACK (show_icon), g_strdup (dragged.name),
                         (GClosureNotify) (GCallback) g_free, G_CONNECT_DEFAULT);
  return gdk_content_provider_new_union (offers, G_N_ELEMENTS (offers));
}

static gboolean
on_drop (GtkDropTarget *target, const GValue *value, double x, double y, const Receiver *receiver)
{
  return receiver->func (receiver->data, g_value_get_boxed (value), &GRAPHENE_POINT_INIT (x, y));
}

GtkDropTarget *
ladle_widget_accept_fields (GtkWidget *widget, LadleFieldDropFunc func, gpointer data)
{
  g_return_val_if_fail (GTK_IS_WIDGET (widget), NULL);
  g_return_val_if_fail (func != NULL, NULL);

  GtkDropTarget *target = gtk_drop_target_new (LADLE_TYPE_DRAGGED_FIELD, GDK_ACTION_COPY);
  Receiver *receiver = g_new (Receiver, 1);

  *receiver = (Receiver){ .func = func, .data = data };
  g_object_set_data_full (G_OBJECT (widget), RECEIVER_KEY, receiver, g_free);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (target), GTK_PHASE_CAPTURE);
  g_signal_connect (target, "drop", G_CALLBACK (on_drop), receiver);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (target));
  return target;
}

gboolean
ladle_widget_give_field (GtkWidget *widget, const LadleField *field)
{
  g_return_val_if_fail (GTK_IS_WIDGET (widget), FALSE);
  g_return_val_if_fail (field != NULL, FALSE);

  LadleDraggedField given = borrow_field (field);

  for (; widget != NULL; widget = gtk_widget_get_parent (widget))
    {
      const Receiver *receiver = g_object_get_data (G_OBJECT (widget), RECEIVER_KEY);

      if (receiver != NULL)
        return receiver->func (receiver->data, &given, NULL);
    }
  return FALSE;
}

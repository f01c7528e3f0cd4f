/* A field on its way from a step's input into an option, a table or code, by a drag or by keys.
 *
 * A drag offers a LadleDraggedField, and the field's name as plain text for any other target. */

#pragma once

#include "rows/batch.h"
#include "ui/widgets/widgets.h"

typedef struct
{
  char *name;
  LadleValueType type;
} LadleDraggedField;

#define LADLE_TYPE_DRAGGED_FIELD (ladle_dragged_field_get_type ())
GType ladle_dragged_field_get_type (void);

/* For the "prepare" signal of @source, whose icon it sets. */
GdkContentProvider *ladle_field_drag_prepare (GtkDragSource *source, const LadleField *field);

/* @point is in the coordinates of the widget that accepts fields. It is NULL if the field came by
 * keys, and then belongs at the cursor. Returns whether the field was taken. */
typedef gboolean (*LadleFieldDropFunc) (gpointer data, const LadleDraggedField *field,
                                        const graphene_point_t *point);

/* Makes @widget take fields, before any of its children can take them as text. Returns the target,
 * which the widget owns, for those who follow its "motion". */
GtkDropTarget *ladle_widget_accept_fields (GtkWidget *widget, LadleFieldDropFunc func,
                                           gpointer data);

/* What keys do in place of a drag: gives @field to the nearest widget that accepts fields, from
 * @widget up. Returns whether it was taken. */
gboolean ladle_widget_give_field (GtkWidget *widget, const LadleField *field);

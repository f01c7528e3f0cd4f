#include "ui/dialogs/field-list.h"
#include "ui/grid/row-grid.h"
#include "ui/widgets/field-drag.h"

struct _LadleFieldList
{
  AdwBin parent_instance;

  gboolean lends;
  GtkWidget *view;
  GtkStringList *names; /* one for each field */
  LadleSchema *fields;
  LadleChanges *changes;
};

G_DEFINE_FINAL_TYPE (LadleFieldList, ladle_field_list, ADW_TYPE_BIN)

static GdkContentProvider *
prepare_drag (GtkDragSource *source, double x, double y, GtkListItem *item)
{
  GtkWidget *row = gtk_list_item_get_child (item);
  LadleFieldList *self = LADLE_FIELD_LIST (gtk_widget_get_ancestor (row, LADLE_TYPE_FIELD_LIST));

  return ladle_field_drag_prepare (source,
                                   &self->fields->fields[gtk_list_item_get_position (item)]);
}

static void
set_up_row (LadleFieldList *self, GtkListItem *item)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *name = ladle_label_new ("", NULL);

  gtk_widget_set_hexpand (name, TRUE);
  gtk_box_append (GTK_BOX (row), name);
  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL));
  gtk_box_append (GTK_BOX (row), ladle_label_new ("", "detail"));
  gtk_list_item_set_child (item, row);
  if (self->lends)
    {
      GtkDragSource *source = gtk_drag_source_new ();

      g_signal_connect (source, "prepare", G_CALLBACK (prepare_drag), item);
      gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (source));
      gtk_widget_set_cursor_from_name (row, "grab");
    }
}

static void
bind_row (LadleFieldList *self, GtkListItem *item)
{
  guint index = gtk_list_item_get_position (item);
  const LadleField *field = &self->fields->fields[index];
  LadleColumnChange change = self->changes != NULL ? self->changes->columns[index]
                                                   : LADLE_COLUMN_KEPT;
  GtkWidget *name = gtk_widget_get_first_child (gtk_list_item_get_child (item));
  GtkWidget *mark = gtk_widget_get_next_sibling (name);

  gtk_label_set_text (GTK_LABEL (name), gtk_string_list_get_string (self->names, index));
  ladle_label_show_text (GTK_LABEL (mark), ladle_column_change_get_label (change));
  ladle_widget_set_style (mark, change == LADLE_COLUMN_NEW ? "new-field" : "changed-field");
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_next_sibling (mark)),
                      _ (ladle_value_type_to_name (field->type)));
}

static void
on_activated (LadleFieldList *self, guint index)
{
  g_signal_emit_by_name (self, "activated", index);
}

static gboolean
is_shown_already (LadleFieldList *self, const LadleSchema *fields, const LadleChanges *changes)
{
  if (self->fields == NULL || fields == NULL || !ladle_schema_match (self->fields, fields, NULL))
    return FALSE;
  if ((self->changes == NULL) != (changes == NULL))
    return FALSE;
  for (guint i = 0; i < fields->n_fields; i++)
    {
      if (g_strcmp0 (self->fields->fields[i].name, fields->fields[i].name) != 0)
        return FALSE;
      if (changes != NULL && self->changes->columns[i] != changes->columns[i])
        return FALSE;
    }
  return TRUE;
}

void
ladle_field_list_set (LadleFieldList *self, const LadleSchema *fields, const LadleChanges *changes)
{
  g_return_if_fail (LADLE_IS_FIELD_LIST (self));

  g_autofree const char **names = NULL;

  /* It would lose its focus and its place. */
  if (is_shown_already (self, fields, changes))
    return;
  gtk_string_list_splice (self->names, 0, g_list_model_get_n_items (G_LIST_MODEL (self->names)),
                          NULL);
  g_clear_pointer (&self->fields, ladle_schema_unref);
  g_clear_pointer (&self->changes, ladle_changes_free);
  if (fields == NULL)
    return;
  self->fields = ladle_schema_ref (fields);
  self->changes = changes != NULL ? ladle_changes_copy (changes) : NULL;
  names = g_new0 (const char *, fields->n_fields + 1);
  for (guint i = 0; i < fields->n_fields; i++)
    names[i] = fields->fields[i].name != NULL ? fields->fields[i].name : "";
  gtk_string_list_splice (self->names, 0, 0, names);
}

static gboolean
ladle_field_list_grab_focus (GtkWidget *widget)
{
  return gtk_widget_child_focus (LADLE_FIELD_LIST (widget)->view, GTK_DIR_TAB_FORWARD);
}

static void
ladle_field_list_finalize (GObject *object)
{
  LadleFieldList *self = LADLE_FIELD_LIST (object);

  g_object_unref (self->names);
  g_clear_pointer (&self->fields, ladle_schema_unref);
  g_clear_pointer (&self->changes, ladle_changes_free);
  G_OBJECT_CLASS (ladle_field_list_parent_class)->finalize (object);
}

static void
ladle_field_list_class_init (LadleFieldListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ladle_field_list_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = ladle_field_list_grab_focus;
  g_signal_new ("activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
ladle_field_list_init (LadleFieldList *self)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkNoSelection *model;

  self->names = gtk_string_list_new (NULL);
  model = gtk_no_selection_new (G_LIST_MODEL (g_object_ref (self->names)));
  ladle_connect (factory, "setup", set_up_row, self);
  ladle_connect (factory, "bind", bind_row, self);
  self->view = gtk_list_view_new (GTK_SELECTION_MODEL (model), factory);
  gtk_widget_add_css_class (self->view, "field-list");
  ladle_connect (self->view, "activate", on_activated, self);
  adw_bin_set_child (ADW_BIN (self), ladle_scrolled_new (self->view));
}

LadleFieldList *
ladle_field_list_new (const char *label, gboolean lends)
{
  LadleFieldList *self = g_object_new (LADLE_TYPE_FIELD_LIST, NULL);

  self->lends = lends;
  ladle_widget_set_label (self->view, label);
  return self;
}

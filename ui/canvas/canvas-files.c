#include "ui/canvas/canvas-files.h"

#include "ui/canvas/canvas-private.h"
#include "ui/model/editor-paths.h"

typedef GFile LadleDraggedFile;

G_DEFINE_BOXED_TYPE (LadleDraggedFile, ladle_dragged_file, g_file_dup, g_object_unref)

static const char *
find_refusal (LadleCanvas *self, GFile *file)
{
  GFile *job = ladle_editor_get_file (self->editor);

  if (!ladle_graph_is_job (self->graph))
    return _ ("Files can be added only to a job");
  if (job != NULL && g_file_equal (job, file))
    return _ ("A job cannot run itself");
  if (g_file_peek_path (file) == NULL || !g_utf8_validate (g_file_peek_path (file), -1, NULL))
    return _ ("A job cannot name this file");
  return NULL;
}

/* Tells why if there can be none. */
static LadleElement *
make_entry (LadleCanvas *self, GFile *file, graphene_point_t centre)
{
  const char *refusal = find_refusal (self, file);
  g_autofree char *name = g_file_get_basename (file);
  g_autofree char *path = NULL;
  char *extension = strrchr (name, '.');
  gboolean is_job = extension != NULL && g_ascii_strcasecmp (extension, ".kjb") == 0;
  LadleElement *entry;

  if (refusal != NULL)
    {
      ladle_editor_tell (self->editor, refusal);
      return NULL;
    }
  if (extension != NULL)
    *extension = '\0';
  path = ladle_editor_spell_path (self->editor, g_file_peek_path (file));
  entry = ladle_canvas_make_step (self, ladle_descriptor_find_entry (is_job ? "JOB" : "TRANS"),
                                  name, centre);
  ladle_element_set_text (&entry, "filename", path);
  return entry;
}

static void
add_file_at (LadleCanvas *self, GFile *file, graphene_point_t centre, const LadleNode *after)
{
  g_autoptr (LadleElement) entry = make_entry (self, file, centre);

  if (entry != NULL)
    ladle_canvas_place_step (self, entry, centre, after);
}

/* A hop may bend, so the point between its ends need not be on it. */
static void
insert_file (LadleCanvas *self, GFile *file, const LadleHop *hop)
{
  graphene_point_t from = ladle_canvas_get_centre (self, hop->from);
  graphene_point_t to = ladle_canvas_get_centre (self, hop->to);
  g_autoptr (LadleElement) entry = make_entry (
      self, file, GRAPHENE_POINT_INIT ((from.x + to.x) / 2, (from.y + to.y) / 2));
  g_autoptr (LadleDocument) added = NULL;
  g_autoptr (LadleGraph) graph = NULL;
  const char *name;
  guint index;

  if (entry == NULL || !g_ptr_array_find (self->graph->hops, hop, &index))
    return;
  name = ladle_element_get_text (entry, "name");
  added = ladle_edit_add_step (self->graph, entry);
  graph = ladle_graph_new (added);
  ladle_editor_apply (self->editor, ladle_edit_insert_on_hop (graph, graph->hops->pdata[index],
                                                              ladle_graph_find_node (graph, name)));
  gtk_widget_grab_focus (GTK_WIDGET (self));
  ladle_canvas_reveal_step (self, name);
}

void
ladle_canvas_add_file (LadleCanvas *self, GFile *file)
{
  g_return_if_fail (LADLE_IS_CANVAS (self));
  g_return_if_fail (G_IS_FILE (file));

  if (self->selected_hop != NULL)
    insert_file (self, file, self->selected_hop);
  else
    add_file_at (self, file, ladle_canvas_find_free_place (self), self->current);
}

static void
mark_hop (LadleCanvas *self, const LadleHop *hop)
{
  self->drop_hop = hop;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static GdkDragAction
on_motion (LadleCanvas *self, double x, double y)
{
  if (ladle_graph_is_job (self->graph))
    mark_hop (self,
              ladle_canvas_find_hop (self, ladle_canvas_to_file (self, x, y), CARD_SIZE / 2.0F));
  return GDK_ACTION_COPY;
}

static void
on_leave (LadleCanvas *self)
{
  mark_hop (self, NULL);
}

static gboolean
on_drop (LadleCanvas *self, const GValue *value, double x, double y)
{
  graphene_point_t centre = ladle_canvas_to_file (self, x, y);
  const LadleNode *after = ladle_canvas_avoid_step (self, &centre);
  gboolean is_on_hop = ladle_canvas_find_hop (self, centre, CARD_SIZE / 2.0F) != NULL;

  /* It continues the flow where that ends at the selected entry. */
  if (after == NULL && !is_on_hop && self->current != NULL && self->current->hops_out->len == 0)
    after = self->current;
  add_file_at (self, g_value_get_boxed (value), centre, after);
  return TRUE;
}

void
ladle_canvas_accept_files (LadleCanvas *self)
{
  GtkDropTarget *drop = gtk_drop_target_new (LADLE_TYPE_DRAGGED_FILE, GDK_ACTION_COPY);

  ladle_connect (drop, "motion", on_motion, self);
  ladle_connect (drop, "leave", on_leave, self);
  ladle_connect (drop, "drop", on_drop, self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));
}

#include "recipes/draft.h"

#define MARGIN 96
#define COLUMN_WIDTH 176
#define ROW_HEIGHT 128

static void
take (LadleDraft *self, LadleDocument *document)
{
  g_autoptr (LadleDocument) owned = document;

  g_clear_pointer (&self->graph, ladle_graph_unref);
  self->graph = ladle_graph_new (owned);
}

void
ladle_draft_init (LadleDraft *self, LadleDocument *document)
{
  *self = (LadleDraft){ 0 };
  take (self, document);
}

void
ladle_draft_clear (LadleDraft *self)
{
  g_clear_pointer (&self->graph, ladle_graph_unref);
  g_clear_pointer (&self->settings, ladle_settings_free);
  g_clear_pointer (&self->step, ladle_element_unref);
}

static void
settle (LadleDraft *self)
{
  g_autoptr (LadleSettings) settings = g_steal_pointer (&self->settings);
  g_autoptr (LadleElement) step = g_steal_pointer (&self->step);

  if (step == NULL)
    return;
  ladle_element_update (&step, ladle_settings_store (settings, step));
  take (self, ladle_edit_add_step (self->graph, step));
}

void
ladle_draft_add_connection (LadleDraft *self, LadleElement *connection)
{
  if (ladle_graph_find_connection (self->graph, ladle_element_get_text (connection, "name"))
      == NULL)
    take (self, ladle_edit_set_connection (self->graph, NULL, connection));
}

void
ladle_draft_add (LadleDraft *self, const char *id, const char *name, int column, int row,
                 const LadleDraftOption *options)
{
  const LadleDescriptor *descriptor = ladle_descriptor_find (
      ladle_document_get_kind (self->graph->document), id);

  settle (self);
  self->step = ladle_step_element_new (descriptor, name, MARGIN + column * COLUMN_WIDTH,
                                       MARGIN + row * ROW_HEIGHT);
  self->settings = ladle_settings_new (descriptor->options, self->step, NULL);
  for (; options->key != NULL; options++)
    ladle_settings_set_string (self->settings, options->key, options->value);
}

void
ladle_draft_add_row (LadleDraft *self, const char *table, const LadleDraftOption *options)
{
  LadleSettings *row = ladle_settings_insert_row (self->settings, table, -1);

  for (; options->key != NULL; options++)
    ladle_settings_set_string (row, options->key, options->value);
}

void
ladle_draft_join (LadleDraft *self, const char *from, const char *to)
{
  settle (self);
  take (self, ladle_edit_add_hop (self->graph, ladle_graph_find_node (self->graph, from),
                                  ladle_graph_find_node (self->graph, to), NULL));
}

LadleDocument *
ladle_draft_dup_document (LadleDraft *self)
{
  settle (self);
  return ladle_document_ref (self->graph->document);
}

#include "ui/model/catalog.h"
#include "ui/model/database-task.h"
#include "ui/model/editor-private.h"

typedef struct
{
  LadleListing listing;
  LadleEditor *editor;
  LadleElement *connection; /* an edit of it makes another key */
  GCancellable *cancellable;
} Slot;

typedef struct
{
  LadleCatalogKind kind;
  char *schema;
  char *table;
} Question;

static void
free_slot (gpointer data)
{
  Slot *slot = data;

  g_cancellable_cancel (slot->cancellable);
  g_object_unref (slot->cancellable);
  g_clear_pointer (&slot->connection, ladle_element_unref);
  g_clear_pointer (&slot->listing.entries, g_ptr_array_unref);
  g_clear_pointer (&slot->listing.quoter, ladle_database_unref);
  g_free (slot->listing.problem);
  g_free (slot);
}

static void
free_question (gpointer data)
{
  g_free (((Question *) data)->schema);
  g_free (((Question *) data)->table);
  g_free (data);
}

static gpointer
list (LadleDatabase *database, gpointer data, GCancellable *cancellable, GError **error)
{
  const Question *question = data;

  return ladle_database_list (database, question->kind, question->schema, question->table,
                              cancellable, error);
}

static void
on_listed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) entries = g_task_propagate_pointer (G_TASK (result), &error);
  Slot *slot = user_data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (entries != NULL && slot->connection != NULL)
    slot->listing.quoter = ladle_database_new (slot->connection, slot->editor->variables, &error);
  if (error != NULL)
    slot->listing.problem = g_utf8_make_valid (error->message, -1);
  else if (slot->listing.quoter != NULL)
    slot->listing.entries = g_steal_pointer (&entries);
  ladle_editor_emit_catalog_changed (slot->editor);
}

/* Elements are immutable, so the address of the connection stands for all of its settings. */
static char *
make_key (LadleElement *connection, LadleCatalogKind kind, const char *schema, const char *table)
{
  if (schema == NULL)
    schema = "";
  if (table == NULL)
    table = "";
  return g_strdup_printf ("%p\n%d\n%s\n%s", (gpointer) connection, kind, schema, table);
}

const LadleListing *
ladle_editor_list (LadleEditor *self, const char *connection, LadleCatalogKind kind,
                   const char *schema, const char *table)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  LadleElement *element = ladle_editor_find_connection (self, connection);
  g_autofree char *key = make_key (element, kind, schema, table);
  Slot *slot;

  if (self->listings == NULL)
    self->listings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_slot);
  slot = g_hash_table_lookup (self->listings, key);
  if (slot == NULL)
    {
      Question question = {
        .kind = kind,
        .schema = g_strdup (schema),
        .table = g_strdup (table),
      };
      LadleDatabaseWork work = {
        .func = list,
        .data = g_memdup2 (&question, sizeof question),
        .free_data = free_question,
        .free_result = (GDestroyNotify) g_ptr_array_unref,
      };

      slot = g_new0 (Slot, 1);
      slot->editor = self;
      slot->connection = element != NULL ? ladle_element_ref (element) : NULL;
      slot->cancellable = g_cancellable_new ();
      g_hash_table_insert (self->listings, g_steal_pointer (&key), slot);
      ladle_database_work_async (self, connection, &work, slot->cancellable, on_listed, slot);
    }
  return &slot->listing;
}

static gboolean
is_for_connection (gpointer key, gpointer slot, gpointer connection)
{
  return ((Slot *) slot)->connection == connection;
}

gboolean
ladle_editor_has_listed (LadleEditor *self, const char *connection)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), FALSE);

  LadleElement *element = ladle_editor_find_connection (self, connection);

  if (self->listings == NULL)
    return FALSE;
  return g_hash_table_find (self->listings, is_for_connection, element) != NULL;
}

const LadleCatalogEntry *
ladle_editor_find_table (LadleEditor *self, const char *connection, const char *schema,
                         const char *table)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  for (LadleCatalogKind kind = LADLE_CATALOG_TABLES; kind <= LADLE_CATALOG_VIEWS; kind++)
    {
      const LadleListing *tables = ladle_editor_list (self, connection, kind, schema, NULL);

      for (guint i = 0; i < ladle_listing_count (tables); i++)
        if (ladle_names_equal (((LadleCatalogEntry *) tables->entries->pdata[i])->name, table))
          return tables->entries->pdata[i];
    }
  return NULL;
}

void
ladle_editor_forget_listings (LadleEditor *self)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  g_clear_pointer (&self->listings, g_hash_table_unref);
  ladle_editor_emit_catalog_changed (self);
}

static gboolean
has_failed (gpointer key, gpointer slot, gpointer unused)
{
  return ((Slot *) slot)->listing.problem != NULL;
}

void
ladle_editor_forget_failed_listings (LadleEditor *self)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  if (self->listings != NULL)
    g_hash_table_foreach_remove (self->listings, has_failed, NULL);
}

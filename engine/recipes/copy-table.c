#include "recipes/copy-table.h"
#include "db/catalog.h"

#define FLAG_FIELD "ladle_change"

static const char *
get_name (const LadleElement *connection)
{
  return ladle_element_get_text (connection, "name");
}

static char *
dup_query (const LadleTableCopy *self, gboolean of_target)
{
  g_autofree char *table =
      of_target
          ? ladle_database_quote_table (self->target, self->plan->target_schema, self->table->name)
          : ladle_database_quote_listed (self->source, self->table->schema, self->table->name);
  GString *sql = g_string_new ("SELECT ");

  for (guint i = 0; i < self->columns->n_fields; i++)
    {
      g_autofree char *column =
          of_target ? ladle_database_quote_name (self->target, self->columns->fields[i].name)
                    : ladle_database_quote_exactly (self->source, self->columns->fields[i].name);

      g_string_append_printf (sql, "%s%s", i > 0 ? ", " : "", column);
    }
  g_string_append_printf (sql, "\nFROM %s", table);
  return g_string_free (sql, FALSE);
}

static gboolean
is_in_key (const LadleTableCopy *self, const char *column)
{
  for (guint i = 0; i < self->key->len; i++)
    if (ladle_names_equal (((LadleCatalogEntry *) self->key->pdata[i])->name, column))
      return TRUE;
  return FALSE;
}

static const char *
get_key (const LadleTableCopy *self, guint index)
{
  return ((LadleCatalogEntry *) self->key->pdata[index])->name;
}

/* For the step that has just been added. */
static void
add_keyed_columns (const LadleTableCopy *self, LadleDraft *draft)
{
  for (guint i = 0; i < self->key->len; i++)
    ladle_draft_add_row (
        draft, "lookup/key",
        LADLE_WITH ({ "name", get_key (self, i) }, { "field", get_key (self, i) }));
  for (guint i = 0; i < self->columns->n_fields; i++)
    {
      const char *name = self->columns->fields[i].name;

      /* A table of nothing but keys must still have something to set. */
      ladle_draft_add_row (
          draft, "lookup/value",
          LADLE_WITH ({ "name", name }, { "rename", name },
                      { "update", is_in_key (self, name) && self->key->len < self->columns->n_fields
                                      ? "N"
                                      : "Y" }));
    }
}

static void
draw_reload (const LadleTableCopy *self, LadleDraft *draft)
{
  g_autofree char *sql = dup_query (self, FALSE);

  ladle_draft_add (draft, "TableInput", _ ("Read the source"), 0, 0,
                   LADLE_WITH ({ "connection", get_name (self->plan->source) }, { "sql", sql }));
  ladle_draft_add (draft, "TableOutput", _ ("Reload the target"), 1, 0,
                   LADLE_WITH ({ "connection", get_name (self->plan->target) },
                               { "schema", self->plan->target_schema },
                               { "table", self->table->name }, { "truncate", "Y" }));
  ladle_draft_join (draft, _ ("Read the source"), _ ("Reload the target"));
}

/* The one date column, or the one whose name speaks of a change. */
static const char *
guess_timestamp (const LadleSchema *columns)
{
  const char *found = NULL;
  guint count = 0;

  for (guint i = 0; i < columns->n_fields; i++)
    {
      if (!ladle_value_type_is_date (columns->fields[i].type))
        continue;
      found = columns->fields[i].name;
      if (g_regex_match_simple ("updat|modif|chang|更新|修改", found, G_REGEX_CASELESS, 0))
        return found;
      count++;
    }
  return count == 1 ? found : NULL;
}

/* Rows of the latest moment are read again, for more may have come within it. */
static gboolean
draw_by_timestamp (const LadleTableCopy *self, LadleDraft *draft, GError **error)
{
  const char *name = self->table->timestamp != NULL ? self->table->timestamp
                                                    : guess_timestamp (self->columns);
  int index = ladle_schema_find (self->columns, name);
  g_autofree char *table = ladle_database_quote_table (self->target, self->plan->target_schema,
                                                       self->table->name);
  g_autofree char *all = dup_query (self, FALSE);
  g_autofree char *in_target = NULL;
  g_autofree char *in_source = NULL;
  g_autofree char *latest = NULL;
  g_autofree char *changed = NULL;

  if (name == NULL)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                       _ ("Name the column that has the time of a row’s last change"));
  if (index < 0 || !ladle_value_type_is_date (self->columns->fields[index].type))
    return ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("There is no date column “%s”"), name);
  in_target = ladle_database_quote_name (self->target, self->columns->fields[index].name);
  in_source = ladle_database_quote_exactly (self->source, self->columns->fields[index].name);
  latest = g_strdup_printf ("SELECT MAX(%s) AS latest\nFROM %s", in_target, table);
  changed = g_strdup_printf ("%s\nWHERE %s >= ? OR %s IS NULL", all, in_source, in_source);

  ladle_draft_add (draft, "TableInput", _ ("Latest in the target"), 0, 0,
                   LADLE_WITH ({ "connection", get_name (self->plan->target) }, { "sql", latest }));
  ladle_draft_add (draft, "IfNull", _ ("Or the beginning"), 1, 0,
                   LADLE_WITH ({ "replaceAllByValue", "1800-01-01 00:00:00" },
                               { "replaceAllMask", "yyyy-MM-dd HH:mm:ss" }));
  ladle_draft_add (draft, "TableInput", _ ("Read the changes"), 2, 0,
                   LADLE_WITH ({ "connection", get_name (self->plan->source) }, { "sql", changed },
                               { "lookup", _ ("Or the beginning") }));
  ladle_draft_add (draft, "InsertUpdate", _ ("Insert or update"), 3, 0,
                   LADLE_WITH ({ "connection", get_name (self->plan->target) },
                               { "lookup/schema", self->plan->target_schema },
                               { "lookup/table", self->table->name }));
  add_keyed_columns (self, draft);
  ladle_draft_join (draft, _ ("Latest in the target"), _ ("Or the beginning"));
  ladle_draft_join (draft, _ ("Or the beginning"), _ ("Read the changes"));
  ladle_draft_join (draft, _ ("Read the changes"), _ ("Insert or update"));
  return TRUE;
}

/* Two servers may order text differently, so neither is asked to. */
static void
add_sort (const LadleTableCopy *self, LadleDraft *draft, const char *name, int row)
{
  ladle_draft_add (draft, "SortRows", name, 2, row, LADLE_WITH ({ 0 }));
  for (guint i = 0; i < self->key->len; i++)
    ladle_draft_add_row (draft, "fields/field",
                         LADLE_WITH ({ "name", get_key (self, i) }, { "case_sensitive", "Y" }));
}

static void
draw_by_comparison (const LadleTableCopy *self, LadleDraft *draft)
{
  g_autofree char *of_source = dup_query (self, FALSE);
  g_autofree char *of_target = dup_query (self, TRUE);

  ladle_draft_add (
      draft, "TableInput", _ ("Read the source"), 0, 0,
      LADLE_WITH ({ "connection", get_name (self->plan->source) }, { "sql", of_source }));
  ladle_draft_add (
      draft, "TableInput", _ ("Read the target"), 0, 1,
      LADLE_WITH ({ "connection", get_name (self->plan->target) }, { "sql", of_target }));
  ladle_draft_add (draft, "SelectValues", _ ("Match the types"), 1, 1, LADLE_WITH ({ 0 }));
  for (guint i = 0; i < self->columns->n_fields; i++)
    ladle_draft_add_row (
        draft, "fields/meta",
        LADLE_WITH ({ "name", self->columns->fields[i].name },
                    { "rename", self->columns->fields[i].name },
                    { "type", ladle_value_type_to_name (self->columns->fields[i].type) }));
  add_sort (self, draft, _ ("Sort the source"), 0);
  add_sort (self, draft, _ ("Sort the target"), 1);
  ladle_draft_add (draft, "MergeRows", _ ("Compare"), 3, 0,
                   LADLE_WITH ({ "reference", _ ("Sort the target") },
                               { "compare", _ ("Sort the source") }, { "flag_field", FLAG_FIELD }));
  for (guint i = 0; i < self->key->len; i++)
    ladle_draft_add_row (draft, "keys/key", LADLE_WITH ({ ".", get_key (self, i) }));
  for (guint i = 0; i < self->columns->n_fields; i++)
    if (!is_in_key (self, self->columns->fields[i].name))
      ladle_draft_add_row (draft, "values/value",
                           LADLE_WITH ({ ".", self->columns->fields[i].name }));
  ladle_draft_add (draft, "SynchronizeAfterMerge", _ ("Synchronise"), 4, 0,
                   LADLE_WITH ({ "connection", get_name (self->plan->target) },
                               { "lookup/schema", self->plan->target_schema },
                               { "lookup/table", self->table->name },
                               { "operation_order_field", FLAG_FIELD }, { "order_insert", "new" },
                               { "order_update", "changed" }, { "order_delete", "deleted" }));
  add_keyed_columns (self, draft);
  ladle_draft_join (draft, _ ("Read the source"), _ ("Sort the source"));
  ladle_draft_join (draft, _ ("Read the target"), _ ("Match the types"));
  ladle_draft_join (draft, _ ("Match the types"), _ ("Sort the target"));
  ladle_draft_join (draft, _ ("Sort the source"), _ ("Compare"));
  ladle_draft_join (draft, _ ("Sort the target"), _ ("Compare"));
  ladle_draft_join (draft, _ ("Compare"), _ ("Synchronise"));
}

gboolean
ladle_table_copy_draw (const LadleTableCopy *self, LadleDraft *draft, GError **error)
{
  if (self->plan->method != LADLE_COPY_RELOAD && self->key->len == 0)
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                       _ ("It has no primary key, so it can only be reloaded"));
  if (self->plan->method == LADLE_COPY_BY_TIMESTAMP)
    return draw_by_timestamp (self, draft, error);
  (self->plan->method == LADLE_COPY_RELOAD ? draw_reload : draw_by_comparison) (self, draft);
  return TRUE;
}

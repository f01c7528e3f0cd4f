/* What completes SQL: the columns of the tables that a statement names, tables, and variables. */

#include "ui/database/sql-editor-private.h"
#include "ui/model/catalog.h"

#define LONGEST_DETAIL 30
#define NAME "[\"`[]?([\\w$#]+)[]\"`]?"
/* Its groups are the schema, the table and the alias. */
#define TABLE_MENTION \
  "(?:\\b(?:FROM|JOIN|UPDATE|INTO)\\s+|,\\s*)(?:" NAME "\\.)?" NAME "(?=(?:\\s+(?:AS\\s+)?(\\w+))?)"

/* The start of its value, or NULL for a secret. */
static char *
dup_detail (LadleVariables *variables, const char *name)
{
  g_autofree char *value = NULL;

  if (!ladle_variable_is_secret (name))
    value = ladle_variables_dup (variables, name);
  if (value == NULL)
    return NULL;
  return g_utf8_substring (value, 0, MIN (g_utf8_strlen (value, -1), LONGEST_DETAIL));
}

gboolean
ladle_completer_add_variables (LadleCompleter *completer, const LadleCompleting *completing,
                               LadleVariables *variables)
{
  const char *opening = g_strrstr (completing->before, "${");
  const char *begun = NULL;
  g_auto (GStrv) names = NULL;

  g_return_val_if_fail (LADLE_IS_COMPLETER (completer), FALSE);
  g_return_val_if_fail (variables != NULL, FALSE);

  if (opening != NULL && strpbrk (opening, "} ") == NULL)
    begun = opening + strlen ("${");
  if (begun == NULL && !completing->is_requested)
    return FALSE;
  names = ladle_variables_list (variables);
  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *detail = dup_detail (variables, names[i]);
      g_autofree char *reference = g_strdup_printf ("${%s}", names[i]);

      if (begun == NULL)
        ladle_completer_add (completer, reference, reference, detail);
      else if (g_str_has_prefix (names[i], begun))
        ladle_completer_add (completer, names[i] + strlen (begun), reference + strlen (opening),
                             detail);
    }
  return begun != NULL;
}

/* With @qualifies, a table outside the usual schema is inserted with its own. */
static void
add_entries (LadleCompleter *completer, const LadleListing *listing, gboolean qualifies)
{
  for (guint i = 0; i < ladle_listing_count (listing); i++)
    {
      const LadleCatalogEntry *entry = listing->entries->pdata[i];
      g_autofree char *text = ladle_database_quote_listed (
          listing->quoter,
          qualifies && g_strcmp0 (entry->detail, "public") != 0 ? entry->detail : NULL,
          entry->name);

      ladle_completer_add (completer, entry->name, text, entry->detail);
    }
}

/* Returns whether @qualifier, which may be NULL, stands for one of the tables. */
static gboolean
add_columns (LadleSqlEditor *self, const char *qualifier)
{
  int start;
  g_autofree char *statement = ladle_sql_editor_dup_statement (self, &start);
  g_autoptr (GRegex) mention = g_regex_new (TABLE_MENTION, G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  gboolean found = FALSE;

  for (g_regex_match (mention, statement, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *schema = g_match_info_fetch (match, 1);
      g_autofree char *name = g_match_info_fetch (match, 2);
      g_autofree char *alias = g_match_info_fetch (match, 3);
      const LadleCatalogEntry *table = ladle_editor_find_table (self->editor, self->connection,
                                                                NULL, name);
      const LadleListing *columns;
      gboolean is_in_listed_schema;

      if (table == NULL
          || (qualifier != NULL && !ladle_names_equal (qualifier, name)
              && !ladle_names_equal (qualifier, alias)))
        continue;
      /* The server's own spelling of the schema is the one that it can list. */
      is_in_listed_schema = *schema == '\0' || ladle_names_equal (schema, table->detail);
      columns = ladle_editor_list (self->editor, self->connection, LADLE_CATALOG_COLUMNS,
                                   is_in_listed_schema ? table->detail : schema, table->name);
      add_entries (self->completer, columns, FALSE);
      found = TRUE;
    }
  return found;
}

/* Only a schema that the server has listed is asked about. */
static const char *
find_schema (LadleSqlEditor *self, const char *name)
{
  const LadleListing *schemas = ladle_editor_list (self->editor, self->connection,
                                                   LADLE_CATALOG_SCHEMAS, NULL, NULL);

  for (guint i = 0; i < ladle_listing_count (schemas); i++)
    if (ladle_names_equal (((LadleCatalogEntry *) schemas->entries->pdata[i])->name, name))
      return ((LadleCatalogEntry *) schemas->entries->pdata[i])->name;
  return NULL;
}

static char *
dup_qualifier (const char *before)
{
  g_autoptr (GRegex) pattern = g_regex_new (NAME "\\.$", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (pattern, before, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

static void
add_names (LadleSqlEditor *self, const char *qualifier)
{
  gboolean has_columns = add_columns (self, qualifier);
  const char *schema = NULL;

  /* Before a point stands a table, whose columns are all there is to offer, or else a schema. */
  if (qualifier != NULL)
    {
      if (has_columns)
        return;
      schema = find_schema (self, qualifier);
      if (schema == NULL)
        return;
    }
  for (LadleCatalogKind kind = LADLE_CATALOG_TABLES; kind <= LADLE_CATALOG_VIEWS; kind++)
    add_entries (self->completer,
                 ladle_editor_list (self->editor, self->connection, kind, schema, NULL),
                 schema == NULL && !ladle_sql_editor_get_dialect (self)->catalog.lists_one_schema);
}

void
ladle_sql_editor_complete (LadleCompleter *completer, const LadleCompleting *completing,
                           gpointer user_data)
{
  LadleSqlEditor *self = user_data;
  g_autoptr (LadleVariables) variables = ladle_editor_dup_offered_variables (self->editor);
  g_autofree char *qualifier = dup_qualifier (completing->before);

  if (ladle_completer_add_variables (completer, &(LadleCompleting){ .before = completing->before },
                                     variables))
    return;
  /* Typing alone connects to no server that the user has not yet turned to. */
  if (self->connection != NULL
      && (completing->is_requested || self->query != NULL
          || ladle_editor_has_listed (self->editor, self->connection)))
    add_names (self, qualifier);
  if (qualifier == NULL)
    ladle_completer_add_variables (completer, completing, variables);
}

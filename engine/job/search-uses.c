/* Where Used: finds a file, a table, a connection or a variable by what the options mean. */

#include "job/search-private.h"

#include "db/sql/dialect-registry.h"
#include "db/sql/table-mentions.h"
#include "job/call.h"
#include "job/called-files.h"
#include "job/checker.h"
#include "model/shared-connections.h"
#include "storage/files.h"

typedef enum
{
  UNRELATED,
  PERHAPS,
  SURELY,
} Likelihood;

static void
add_part (LadleSearching *self, const LadleText *text, const char *value, gsize start, gsize end,
          const char *remark)
{
  LadleMatch *match = ladle_searching_add (self, text, value, start, end);

  if (match != NULL)
    match->remark = g_strdup (remark);
}

static void
add_whole (LadleSearching *self, const LadleText *text, const char *remark)
{
  add_part (self, text, text->value, 0, strlen (text->value), remark);
}

static char *
dup_located (const char *name)
{
  g_autoptr (LadleLocation) written = ladle_location_new_as_written (name, NULL);
  g_autoptr (LadleLocation) matched = NULL;

  if (written == NULL || (matched = ladle_location_match_case (written, NULL)) == NULL)
    return NULL;
  return g_strdup (ladle_location_get_local_path (matched, NULL));
}

/* Whether the last part of @pattern says more than the kind of file. */
static gboolean
has_own_name (const char *pattern)
{
  const char *name = strrchr (pattern, '/') != NULL ? strrchr (pattern, '/') + 1 : pattern;

  name += strspn (name, "*");
  return *name != '\0' && *name != '.';
}

/* @path is where a text leads here and now, or NULL. @name is that text, with only those variables
 * filled in that no run changes. */
static Likelihood
judge_file (const LadleSearching *self, const char *path, const char *name)
{
  g_autofree char *real = path != NULL ? ladle_path_dup_real (path) : NULL;
  g_autofree char *target = ladle_path_dup_real (self->sought->text);
  g_autofree char *pattern = NULL;

  if (g_strcmp0 (real, target) == 0)
    return SURELY;
  if (name == NULL)
    return UNRELATED;
  if (!ladle_path_awaits_variable (name) && real != NULL && g_file_test (real, G_FILE_TEST_EXISTS))
    return UNRELATED;
  pattern = ladle_file_name_dup_pattern (name);
  return has_own_name (pattern) && ladle_path_fits_pattern (target, pattern) ? PERHAPS : UNRELATED;
}

static gboolean
names_called_file (const LadleText *text)
{
  if (text->part != LADLE_PART_STEP || text->table != NULL || !ladle_node_calls_file (text->node))
    return FALSE;
  return g_str_equal (text->option->path, "filename")
         || g_str_equal (text->option->path, ladle_reference_get_keys (text->node).name);
}

static Likelihood
judge_call (const LadleSearching *self, const LadleNode *node)
{
  g_autoptr (GFile) file = ladle_reference_locate (node, self->variables, NULL);
  g_autofree char *name = ladle_reference_dup_name (node, self->fixed);

  return judge_file (self, file != NULL ? g_file_peek_path (file) : NULL, name);
}

/* Any option may hold a file's name, such as a parameter that is passed on. */
static Likelihood
judge_text (const LadleSearching *self, const LadleText *text)
{
  const char *extension = strrchr (self->sought->text, '.');
  g_autofree char *expanded = ladle_variables_expand (self->variables, text->value);
  g_autofree char *name = NULL;
  g_autofree char *path = NULL;

  if (extension == NULL || strchr (expanded, '\n') != NULL
      || !ladle_names_equal (strrchr (expanded, '.'), extension))
    return UNRELATED;
  name = ladle_variables_expand (self->fixed, text->value);
  path = dup_located (expanded);
  return judge_file (self, path, name);
}

void
ladle_searching_find_file (LadleSearching *self, const LadleText *text)
{
  Likelihood likelihood;

  if (text->is_name)
    return;
  likelihood = names_called_file (text) ? judge_call (self, text->node) : judge_text (self, text);
  if (likelihood == SURELY)
    add_whole (self, text, NULL);
  else if (likelihood == PERHAPS)
    add_whole (self, text, _ ("Perhaps: only a run knows the whole path"));
}

static const char *
get_connection_name (const LadleText *text)
{
  const char *beside = ladle_text_get_sibling (text, "connection");

  if (text->part == LADLE_PART_CONNECTION)
    return text->name;
  return beside != NULL ? beside : ladle_element_get_text (text->element, "connection");
}

static gboolean
is_sought_table (const LadleSought *sought, const char *schema, const char *table)
{
  if (!ladle_names_equal (table, sought->text))
    return FALSE;
  if (schema == NULL || *schema == '\0' || sought->schema == NULL)
    return TRUE;
  return ladle_names_equal (schema, sought->schema) || ladle_path_awaits_variable (schema);
}

/* Two connections may well lead to one database, so a use on another is listed too. */
static char *
remark_on_connection (const LadleSearching *self, const LadleText *text)
{
  const char *name = get_connection_name (text);

  if (name == NULL || self->sought->connection == NULL
      || ladle_names_equal (name, self->sought->connection))
    return NULL;
  return g_strdup_printf (_ ("On another connection: %s"), name);
}

static void
find_table_in_sql (LadleSearching *self, const LadleText *text)
{
  const char *name = get_connection_name (text);
  const LadleElement *connection = ladle_connections_find (self->graph->connections, name);
  const char *type = ladle_element_get_text (connection, "type");
  g_autofree char *sql = ladle_variables_expand_for_show (self->variables, text->value);
  g_autofree char *remark = remark_on_connection (self, text);
  g_autoptr (GArray)
      mentions = ladle_sql_find_tables (ladle_dialect_for_type (type != NULL ? type : ""), sql);

  for (guint i = 0; i < mentions->len; i++)
    {
      const LadleTableMention *mention = &g_array_index (mentions, LadleTableMention, i);

      if (is_sought_table (self->sought, mention->schema, mention->table))
        add_part (self, text, sql, mention->start, mention->end, remark);
    }
}

static const char *
get_schema (const LadleText *text)
{
  const char *schema = ladle_text_get_sibling (text, "schema");

  return schema != NULL ? schema : ladle_text_get_sibling (text, "schemaname");
}

static void
find_table_in_option (LadleSearching *self, const LadleText *text)
{
  g_autofree char *written = ladle_variables_expand (self->variables, text->value);
  g_autofree char *schema = ladle_variables_expand (self->variables, get_schema (text));
  g_autofree char *remark = remark_on_connection (self, text);
  LadleTableMention name = ladle_sql_read_table_name (written);
  g_autofree char *own_schema = name.schema;
  g_autofree char *table = name.table;

  /* An option may have a name with spaces and without quotes. */
  const char *bare = written[name.end] == '\0' ? table : written;

  if (schema != NULL)
    g_strstrip (g_strdelimit (schema, "\"`[]", ' '));
  if (is_sought_table (self->sought, own_schema != NULL ? own_schema : schema, bare))
    add_whole (self, text, remark);
}

void
ladle_searching_find_table (LadleSearching *self, const LadleText *text)
{
  if (ladle_text_has_kind (text, LADLE_OPTION_SQL, "sql|query|custom_sql"))
    find_table_in_sql (self, text);
  else if (ladle_text_has_kind (text, LADLE_OPTION_DB_TABLE, "table|tablename|table_name"))
    find_table_in_option (self, text);
}

void
ladle_searching_find_connection (LadleSearching *self, const LadleText *text)
{
  gboolean is_definition = text->part == LADLE_PART_CONNECTION && text->is_name;
  g_autofree char *name = NULL;

  if (!is_definition && !ladle_text_has_kind (text, LADLE_OPTION_CONNECTION, "connection"))
    return;
  name = ladle_variables_expand (self->variables, text->value);
  if (ladle_names_equal (name, self->sought->text))
    add_whole (self, text, is_definition ? _ ("Defined here") : NULL);
}

GRegex *
ladle_sought_compile_variable (const LadleSought *sought, GError **error)
{
  g_autofree char *name = g_regex_escape_string (sought->text, -1);
  g_autofree char *pattern = g_strdup_printf (
      "\\$\\{%s\\}|%%%%%s%%%%"
      "|(?:get|(?<sets>set))(?:Variable|EnvironmentVar|Property)\\s*\\(\\s*[\"']\\K%s(?=[\"'])"
      "|(?<shell>\\$%s\\b|%%%s%%)",
      name, name, name, name, name);

  return g_regex_new (pattern, 0, 0, error);
}

/* For a text that is the bare name of a variable: what it does with it, or NULL if it is no such
 * option. */
static const char *
describe_naming (const LadleText *text)
{
  const char *table = text->table != NULL ? text->table->path
                                          : ladle_element_get_name (text->parent);
  gboolean is_parameter = table != NULL && g_str_has_suffix (table, "parameter")
                          && g_str_equal (text->tag, "name");

  if (is_parameter && text->part == LADLE_PART_SETTINGS)
    return _ ("Set here, as a parameter of the file");
  if (is_parameter
      || (table != NULL && g_str_has_suffix (table, "variablemapping")
          && g_str_equal (text->tag, "variable")))
    return _ ("Set here, for the called file");
  if (g_str_equal (text->tag, "variable_name"))
    return _ ("Set here");
  return g_str_equal (text->tag, "variablename") ? _ ("Tested here") : NULL;
}

static gboolean
has_group (const GMatchInfo *info, const char *name)
{
  int start = -1;

  return g_match_info_fetch_named_pos (info, name, &start, NULL) && start >= 0;
}

void
ladle_searching_find_variable (LadleSearching *self, const LadleText *text)
{
  /* A script of the shell has Kettle's variables in its environment. */
  gboolean is_shell = text->node != NULL && ladle_names_equal (text->node->type_id, "SHELL");
  g_autoptr (GMatchInfo) info = NULL;

  if (g_str_equal (text->value, self->sought->text) && describe_naming (text) != NULL)
    add_whole (self, text, describe_naming (text));
  for (g_regex_match (self->regex, text->value, 0, &info); g_match_info_matches (info);
       g_match_info_next (info, NULL))
    {
      int start;
      int end;

      g_match_info_fetch_pos (info, 0, &start, &end);
      if (is_shell || !has_group (info, "shell"))
        add_part (self, text, text->value, start, end,
                  has_group (info, "sets") ? _ ("Set here") : NULL);
    }
}

#include "formats/xml/xml-write.h"
#include "formats/xml/xpath.h"
#include "steps/input/records.h"
#include "value/text.h"

#define TOKEN "@_([^-]+)-"

enum
{
  NODE,
  ATTRIBUTE,
};

enum
{
  VALUE,
  WHOLE_NODE,
};

static const LadleChoice element_types[] = {
  { "node", N_ ("Node"), NODE },
  { "attribute", N_ ("Attribute"), ATTRIBUTE, .old_code = "attribut" },
  { 0 },
};
static const LadleChoice result_types[] = {
  { "valueof", N_ ("Its text"), VALUE },
  { "singlenode", N_ ("Its XML"), WHOLE_NODE },
  { 0 },
};

static LadleOutline *
load_outline (const LadleFieldsContext *context, const LadleLocation *sample, GError **error)
{
  g_autoptr (LadleLocation)
      file = sample != NULL
                 ? ladle_location_ref (sample)
                 : ladle_settings_dup_first_file (context->settings, context->cancellable, error);
  LadleXmlSource source = {
    .file = file,
    .encoding = ladle_settings_get_string (context->settings, "encoding"),
    .cancellable = context->cancellable,
  };

  return file != NULL ? ladle_xml_outline (&source, error) : NULL;
}

/* From the loop's element up to where the two part, and down to @node. */
static char *
dup_relative_path (const char *loop, const LadleOutline *node)
{
  g_autofree char *from = g_strconcat (loop, "/", NULL);
  g_autofree char *to = g_strconcat (node->path, "/", NULL);
  GString *path = g_string_new (NULL);
  gsize shared = 0;

  for (gsize i = 0; from[i] != '\0' && from[i] == to[i]; i++)
    if (from[i] == '/')
      shared = i + 1;
  for (const char *c = from + shared; *c != '\0'; c++)
    if (*c == '/')
      g_string_append (path, "../");
  g_string_append (path, path->len > 0 || to[shared] != '\0' ? to + shared : "./");
  return g_string_free (g_string_truncate (path, path->len - 1), FALSE);
}

static void
add_field (LadleSettings *settings, const LadleOutline *node)
{
  g_autofree char *path = dup_relative_path (ladle_settings_get_string (settings, "loopxpath"),
                                             node);

  ladle_settings_add_sampled_field (settings, node, "xpath", path);
}

static void
set_loop (LadleSettings *settings, const LadleOutline *node)
{
  const LadleOutline *root = node;

  while (root->parent != NULL)
    root = root->parent;
  ladle_settings_set_string (settings, "loopxpath", node->path);
  /* The outline's paths have no prefix for a default namespace. */
  if (root->declares_default_namespace)
    ladle_settings_set_boolean (settings, "namespaceaware", TRUE);
}

static void
choose (LadleSettings *settings, const LadleOutline *node)
{
  if (node->children->len > 0)
    set_loop (settings, node);
  else if (ladle_settings_get_string (settings, "loopxpath") == NULL)
    set_loop (settings, node->parent->parent != NULL ? node->parent : node);
  if (node->children->len == 0)
    add_field (settings, node);
}

static gboolean
suggest_fields (const LadleFieldsContext *context, LadleSettings *settings,
                const LadleOption *table, GError **error)
{
  g_autoptr (LadleOutline) root = load_outline (context, NULL, error);
  g_autoptr (GPtrArray) nodes = root != NULL ? ladle_outline_list (root) : NULL;
  g_autofree char *below = NULL;

  if (root == NULL)
    return FALSE;
  if (ladle_settings_get_string (settings, "loopxpath") == NULL)
    set_loop (settings, ladle_outline_find_record (root->children->pdata[0]));
  below = g_strconcat (ladle_settings_get_string (settings, "loopxpath"), "/", NULL);
  for (guint i = 0; i < nodes->len; i++)
    {
      const LadleOutline *node = nodes->pdata[i];
      g_autofree char *path = g_strconcat (node->path, "/", NULL);

      if ((node->children->len == 0 || node->samples->len > 0) && g_str_has_prefix (path, below))
        add_field (settings, node);
    }
  return TRUE;
}

static const LadleOutliner outliner = { load_outline, choose };

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_VARIABLES },
  { "xpath", LADLE_OPTION_TEXT, N_ ("XPath"),
    N_ ("From the loop’s node, such as total, @id or ../@city. No match is null."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { "element_type", LADLE_OPTION_CHOICE, N_ ("Element"),
    N_ ("Attribute puts an @ before the last name of the path."), .flags = LADLE_OPTION_RARE,
    .choices = element_types, .initial = "node" },
  { "result_type", LADLE_OPTION_CHOICE, N_ ("Result"),
    N_ ("Its XML gives the whole node, with its tags, for a later step to read."),
    .flags = LADLE_OPTION_RARE, .choices = result_types, .initial = "valueof" },
  LADLE_RECORD_COLUMNS ("Y"),
  { 0 },
};

static const LadleOption options[] = {
  LADLE_DOCUMENT_SOURCE_OPTIONS ("XmlField"),
  { "encoding", LADLE_OPTION_ENCODING, N_ ("Encoding"),
    N_ ("For a file that does not state its own.") },
  { "prunePath", LADLE_OPTION_TEXT, N_ ("Prune path"),
    N_ ("A large file is read one such element at a time."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE },
  { "ignorecomments", LADLE_OPTION_BOOLEAN, N_ ("Ignore comments"),
    N_ ("They are removed before any path is followed."), .flags = LADLE_OPTION_RARE },
  { "validating", LADLE_OPTION_BOOLEAN, N_ ("Validate by the DTD in the document"),
    N_ ("A document that breaks its DTD is then an error."), .flags = LADLE_OPTION_RARE },
  LADLE_PAGE (N_ ("Fields")),
  { "loopxpath", LADLE_OPTION_TEXT, N_ ("Loop XPath"),
    N_ ("Each node that it selects is a row, as with /orders/order."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { LADLE_RECORD_FIELDS, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("Each is read once for each node of the loop."), .columns = columns,
    .suggest = suggest_fields, .outliner = &outliner },
  { "namespaceaware", LADLE_OPTION_BOOLEAN, N_ ("Namespace aware"),
    N_ ("Lets names without a prefix match a document that has xmlns on its root.") },
  { "usetoken", LADLE_OPTION_BOOLEAN, N_ ("Use tokens"),
    N_ ("In an XPath, @_name- then stands for the value of the earlier field “name”."),
    .flags = LADLE_OPTION_RARE },
  LADLE_NUMBERING_OPTIONS,
  LADLE_FILE_FACT_OPTIONS,
  { 0 },
};

typedef struct
{
  LadleXPath *path;
  gboolean gives_xml;
  gboolean has_tokens;
} Column;

typedef struct
{
  LadleRecords *records;
  LadleXPath *loop;
  Column *columns;
  GHashTable *prefixes;
  guint n_known_prefixes;
  char *prune_path;
  gboolean loops_at_pruned;
  gint64 n_nodes; /* that the loop has selected in this document */
  gboolean has_warned;
} State;

static gboolean
name_variable (const GMatchInfo *match, GString *result, gpointer data)
{
  g_autofree char *name = g_match_info_fetch (match, 1);

  for (guint i = 0; i < ladle_settings_get_n_rows (data, LADLE_RECORD_FIELDS); i++)
    if (ladle_names_equal (ladle_settings_get_string (
                               ladle_settings_get_row (data, LADLE_RECORD_FIELDS, i), "name"),
                           name))
      {
        g_string_append_printf (result, " $field%u ", i);
        return FALSE;
      }
  g_string_append (result, name);
  return FALSE;
}

static LadleXPath *
compile (const LadleSettings *settings, const LadleSettings *row, GError **error)
{
  g_autoptr (GString) text = g_string_new (ladle_settings_get_string (row, "xpath"));
  g_autoptr (GRegex) token = g_regex_new (TOKEN, 0, 0, NULL);
  g_autofree char *replaced = NULL;
  const char *last = strrchr (text->str, '/') != NULL ? strrchr (text->str, '/') + 1 : text->str;

  if (ladle_settings_get_choice (row, "element_type") == ATTRIBUTE && *last != '@')
    g_string_insert_c (text, last - text->str, '@');
  if (ladle_settings_get_boolean (settings, "usetoken"))
    replaced = g_regex_replace_eval (token, text->str, -1, 0, 0, name_variable, (gpointer) settings,
                                     NULL);
  return ladle_xpath_new (replaced != NULL ? replaced : text->str, error);
}

static char *
dup_from_root (const char *path, gboolean keeps_prefixes)
{
  g_autoptr (GRegex)
      extras = g_regex_new (keeps_prefixes ? "(?<=.)/$" : "(?<=.)/$|[^/:]*:", 0, 0, NULL);
  g_autofree char *whole = g_strconcat (*path == '/' ? "" : "/", path, NULL);

  return g_regex_replace_literal (extras, whole, -1, 0, "", 0, NULL);
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autofree char *loop = NULL;

  if (!ladle_settings_require (settings, error))
    return FALSE;
  loop = dup_from_root (ladle_settings_get_string (settings, "loopxpath"), TRUE);
  if (ladle_settings_get_string (settings, "prunePath") != NULL)
    self->prune_path = ladle_step_keep (
        step, dup_from_root (ladle_settings_get_string (settings, "prunePath"), FALSE), g_free);
  self->loops_at_pruned = g_strcmp0 (self->prune_path, loop) == 0;
  self->prefixes = ladle_step_keep (
      step, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free), g_hash_table_unref);
  self->columns = ladle_step_new_array (step, Column,
                                        ladle_settings_get_n_rows (settings, LADLE_RECORD_FIELDS));
  for (guint i = 0; i < ladle_settings_get_n_rows (settings, LADLE_RECORD_FIELDS); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (settings, LADLE_RECORD_FIELDS, i);

      self->columns[i] = (Column){ ladle_step_keep (step, compile (settings, row, error),
                                                    ladle_xpath_free),
                                   ladle_settings_get_choice (row, "result_type") == WHOLE_NODE };
      if (self->columns[i].path == NULL)
        return FALSE;
      self->columns[i].has_tokens = ladle_settings_get_boolean (settings, "usetoken")
                                    && strstr (ladle_settings_get_string (row, "xpath"), "@_")
                                           != NULL;
    }
  return (self->loop = ladle_step_keep (step, ladle_xpath_new (loop, error), ladle_xpath_free))
         != NULL;
}

static gboolean
read_field (State *self, guint field, xmlNode *node, GError **error)
{
  const Column *column = &self->columns[field];
  LadleRecords *records = self->records;
  g_autoptr (GPtrArray) found = NULL;
  LadleValue text = LADLE_NULL;

  for (guint i = 0; column->has_tokens && i < records->n_fields; i++)
    {
      g_autofree char *name = g_strdup_printf ("field%u", i);
      g_autofree char *value = ladle_value_dup_string (
          ladle_value_is_null (records->values[i])
              ? ladle_value_string ("null")
              : ladle_value_to_plain_text (records->values[i], records->arena));

      ladle_xpath_set_variable (column->path, name, value);
    }
  if (column->gives_xml ? (found = ladle_xpath_select (column->path, node, error)) == NULL
                        : !ladle_xpath_get_text (column->path, node, records->arena, &text, error))
    return FALSE;
  if (found != NULL && found->len > 0)
    text = ladle_text_trim (ladle_xml_node_to_text (found->pdata[0], records->arena),
                            LADLE_TRIM_LEFT);
  return ladle_records_convert (records, field, text, error);
}

static gboolean
read_node (State *self, xmlNode *node, GError **error)
{
  g_autoptr (GError) failure = NULL;

  self->n_nodes++;
  ladle_step_count (self->records->step, LADLE_COUNTER_INPUT, 1);
  for (guint i = 0; i < self->records->n_fields && read_field (self, i, node, &failure); i++)
    ;
  if (failure == NULL)
    return ladle_records_emit (self->records, error);
  if (failure->code == LADLE_ERROR_VALUE && ladle_step_has_error_hop (self->records->step))
    return ladle_records_reject (self->records, failure, error);
  self->records->line = xmlGetLineNo (node);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
visit (gpointer data, xmlNode *element, GError **error)
{
  State *self = data;
  g_autoptr (GPtrArray) nodes = NULL;

  if (self->n_known_prefixes != g_hash_table_size (self->prefixes))
    {
      self->n_known_prefixes = g_hash_table_size (self->prefixes);
      ladle_xpath_set_prefixes (self->loop, self->prefixes);
      for (guint i = 0; i < self->records->n_fields; i++)
        ladle_xpath_set_prefixes (self->columns[i].path, self->prefixes);
    }
  if (self->loops_at_pruned)
    return read_node (self, element, error);
  nodes = ladle_xpath_select (self->loop, element, error);
  for (guint i = 0; nodes != NULL && i < nodes->len; i++)
    if (!read_node (self, nodes->pdata[i], error))
      return FALSE;
  return nodes != NULL;
}

static void
warn_of_nothing (State *self, const xmlNode *root)
{
  LadleRecords *records = self->records;
  const char *loop = ladle_settings_get_string (records->settings, "loopxpath");

  if (self->has_warned)
    return;
  self->has_warned = TRUE;
  if (root->ns != NULL && root->ns->prefix == NULL)
    ladle_step_log (
        records->step, LADLE_LOG_MINIMAL,
        _ ("Warning: the loop “%s” finds nothing in “%s”. The file has a default namespace, which the step is not set to match"),
        loop, ladle_location_get_name (records->file));
  else
    ladle_step_log (records->step, LADLE_LOG_MINIMAL,
                    _ ("Warning: the loop “%s” finds nothing in “%s”"), loop,
                    ladle_location_get_name (records->file));
}

static gboolean
read_document (LadleRecords *records, GError **error)
{
  State *self = ladle_step_get_state (records->step);
  const LadleSettings *settings = records->settings;
  LadleXmlSource source = { .file = records->file,
                            .text = records->text,
                            .encoding = ladle_settings_get_string (settings, "encoding"),
                            .cancellable = records->cancellable };
  LadleXmlLoading loading = {
    .drops_comments = ladle_settings_get_boolean (settings, "ignorecomments"),
    .drops_default_namespace = ladle_settings_get_boolean (settings, "namespaceaware"),
    .validates = ladle_settings_get_boolean (settings, "validating"),
    .prefixes = self->prefixes,
    .prune_path = self->prune_path,
    .visit = visit,
    .data = self,
  };
  g_autoptr (xmlDoc) document = NULL;

  self->records = records;
  self->n_known_prefixes = 0;
  self->n_nodes = 0;
  g_hash_table_remove_all (self->prefixes);
  if ((document = ladle_xml_load (&source, &loading, error)) == NULL && records->line == 0)
    records->line = source.line;
  if (document == NULL || (self->prune_path == NULL && !visit (self, (xmlNode *) document, error)))
    return FALSE;
  if (self->n_nodes == 0 && records->file != NULL)
    warn_of_nothing (self, xmlDocGetRootElement (document));
  return TRUE;
}

static const LadleExtra extras[] = { LADLE_NUMBERING_EXTRAS (250), LADLE_FILE_FACT_EXTRAS, { 0 } };
static const LadleReading reading = { LADLE_DOCUMENT_READING ("XmlField"), .extras = extras,
                                      .read = read_document };

const LadleDescriptor ladle_step_get_xml_data = {
  .id = "getXMLData",
  .name = N_ ("Get data from XML"),
  .summary = N_ ("Makes a row of each node that an XPath selects."),
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_REJECTS_OUTPUT,
  .options = options,
  .state_size = sizeof (State),
  .init = init,
  .variant = &reading,
  .error_code = "GetXMLData001",
  LADLE_RECORDS_WORK,
};

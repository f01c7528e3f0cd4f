#include "model/texts.h"

#include "model/connection.h"
#include "model/edit-private.h"

/* In a row or an element, the first of these tags give names, and the second their values. */
#define NAME_TAGS "name|variable|variable_name|code|parameter|id"
#define VALUE_TAGS "value|default_value|variable_value|input|nullif|attribute|replace_by|item"

/* What every step or entry has, which is not among its own options. */
#define FRAME_TAGS \
  "name|type|description|distribute|copies|partitioning|GUI|parallel|draw|nr|xloc|yloc"
/* The tags of a condition that are codes, and those of the type of its value. */
#define CODE_TAGS "negated|operator|function|name|type|length|precision|isnull|mask"

typedef struct
{
  const LadleGraph *graph;
  LadleTextFunc func;
  gpointer user_data;
  guint n_texts;
} Walk;

typedef struct
{
  Walk *walk;
  LadleText place;
  const char *skipped;
} TagWalk;

static const LadleOption name_options[] = {
  { "name", LADLE_OPTION_TEXT, N_ ("Name") },
  { 0 },
};

static gboolean
is_listed (const char *tag, const char *tags)
{
  gsize length = strlen (tag);

  for (const char *c = tags; *c != '\0'; c += *c == '|')
    {
      gsize listed = strcspn (c, "|");

      if (listed == length && g_ascii_strncasecmp (c, tag, length) == 0)
        return TRUE;
      c += listed;
    }
  return FALSE;
}

static const char *
get_last_tag (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}

const char *
ladle_text_get_sibling (const LadleText *self, const char *tag)
{
  g_autofree char *path = NULL;
  const LadleOption *option;

  if (self->parent != NULL)
    return ladle_element_get_text (self->parent, tag);
  path = g_strdup_printf ("%.*s%s", (int) (self->tag - self->option->path), self->option->path,
                          tag);
  option = ladle_options_find (ladle_settings_get_options (self->settings), path);
  if (option == NULL || ladle_option_has_rows (option))
    return NULL;
  return ladle_settings_get_raw (self->settings, option->path);
}

gboolean
ladle_text_has_kind (const LadleText *self, LadleOptionKind kind, const char *tags)
{
  if (self->option != NULL && self->option->kind != LADLE_OPTION_TEXT)
    return self->option->kind == kind;
  return is_listed (self->tag, tags);
}

char *
ladle_text_dup_label (const LadleText *self)
{
  const char *label = self->tag;

  if (self->option != NULL && self->option->label != NULL)
    label = _ (self->option->label);
  if (self->table == NULL)
    return g_strdup (label);
  /* Translators: an option that is a column of a table. */
  return g_strdup_printf (_ ("%s, row %d"), label, self->row + 1);
}

static gboolean
is_named_like_secret (const LadleText *text)
{
  g_auto (GStrv) tags = g_strsplit (NAME_TAGS, "|", -1);

  for (guint i = 0; tags[i] != NULL; i++)
    if (ladle_variable_is_secret (ladle_text_get_sibling (text, tags[i])))
      return TRUE;
  return FALSE;
}

static gboolean
is_secret (const LadleText *text)
{
  if (text->is_secret || g_str_has_prefix (text->value, "Encrypted "))
    return TRUE;
  if (text->option != NULL && text->option->kind == LADLE_OPTION_PASSWORD)
    return TRUE;
  if (text->option != NULL && text->option->kind == LADLE_OPTION_FIELD)
    return FALSE;
  return ladle_variable_is_secret (text->tag)
         || (is_listed (text->tag, VALUE_TAGS) && is_named_like_secret (text));
}

static char *
visit (Walk *walk, LadleText text)
{
  if (text.value == NULL || *text.value == '\0')
    return NULL;
  text.number = walk->n_texts++;
  text.is_secret = is_secret (&text);
  return walk->func (&text, walk->user_data);
}

/* Whether renaming the step that the bare tag names would change it. */
static gboolean
mentions_step (const Walk *walk, const LadleText *text)
{
  g_autoptr (GHashTable) renames = NULL;
  g_autoptr (LadleElement) probe = NULL;
  g_autoptr (LadleElement) followed = NULL;

  if (text->option != NULL || ladle_graph_is_job (walk->graph)
      || ladle_graph_find_node (walk->graph, text->value) == NULL)
    return FALSE;
  renames = ladle_renames_new ();
  g_hash_table_insert (renames, (gpointer) text->value, NULL);
  probe = ladle_element_new ("step", NULL);
  ladle_element_set_text (&probe, text->tag, text->value);
  followed = ladle_step_follow_renames (probe, renames);
  return followed != probe;
}

static LadleElement *
map_tags (LadleElement *element, gpointer data)
{
  const TagWalk *self = data;
  LadleElement *mapped = ladle_element_ref (element);
  TagWalk inner = *self;
  g_autoptr (GHashTable) seen = NULL;

  if (ladle_element_get_n_children (element) == 0)
    {
      LadleText text = self->place;
      g_autofree char *value = NULL;

      text.tag = ladle_element_get_name (element);
      text.value = ladle_element_get_text (element, ".");
      if (text.parent != NULL && text.value != NULL && !mentions_step (self->walk, &text))
        value = visit (self->walk, text);
      if (value != NULL)
        ladle_element_set_text (&mapped, ".", value);
      return mapped;
    }
  inner.place.parent = element;
  /* A field has a name and a type too. */
  if (self->place.option == NULL)
    inner.skipped = "";
  seen = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < ladle_element_get_n_children (element); i++)
    {
      const char *tag = ladle_element_get_name (ladle_element_get_child (element, i));

      if (*tag != '\0' && !is_listed (tag, self->skipped)
          && g_hash_table_add (seen, (gpointer) tag))
        ladle_edit_map (&mapped, tag, map_tags, &inner);
    }
  return mapped;
}

static gboolean
holds_text (const LadleOption *option)
{
  switch (option->kind)
    {
    case LADLE_OPTION_PAGE:
    case LADLE_OPTION_BOOLEAN:
    case LADLE_OPTION_CHOICE:
    case LADLE_OPTION_TYPE:
    case LADLE_OPTION_TRIM:
    case LADLE_OPTION_LENGTH:
    case LADLE_OPTION_PRECISION:
      return FALSE;
    default:
      return !ladle_option_names_step (option) && !(option->flags & LADLE_OPTION_HIDDEN);
    }
}

static void map_settings (Walk *walk, LadleText place, LadleSettings *settings);

/* The cells of a grid go by the names of its columns, which are the rows of another table. */
static void
map_cells (Walk *walk, LadleText place, LadleSettings *row, const GPtrArray *columns)
{
  const GPtrArray *cells = ladle_settings_get_rows (row, ladle_settings_get_options (row)->path);

  for (guint i = 0; i < cells->len; i++)
    {
      place.is_secret = i < columns->len
                        && ladle_variable_is_secret (
                            ladle_settings_get_field (columns->pdata[i]).name);
      map_settings (walk, place, cells->pdata[i]);
    }
}

static void
map_rows (Walk *walk, LadleText place, LadleSettings *settings, const LadleOption *table)
{
  const GPtrArray *rows = ladle_settings_get_rows (settings, table->path);
  gboolean is_outermost = place.table == NULL;

  for (guint i = 0; i < rows->len; i++)
    {
      if (is_outermost)
        {
          place.table = table;
          place.row = (int) i;
        }
      if (table->kind == LADLE_OPTION_GRID)
        map_cells (walk, place, rows->pdata[i], ladle_settings_get_rows (settings, table->related));
      else
        map_settings (walk, place, rows->pdata[i]);
    }
}

static void
map_condition (Walk *walk, LadleText place, LadleSettings *settings)
{
  LadleElement *condition = ladle_settings_get_element (settings, place.option->path);
  g_autoptr (LadleElement) mapped = NULL;

  if (condition == NULL)
    return;
  mapped = map_tags (condition, &(TagWalk){ .walk = walk, .place = place, .skipped = CODE_TAGS });
  if (mapped != condition)
    ladle_settings_set_element (settings, place.option->path, mapped);
}

static void
map_settings (Walk *walk, LadleText place, LadleSettings *settings)
{
  for (const LadleOption *option = ladle_settings_get_options (settings);
       option->kind != LADLE_OPTION_END; option++)
    {
      LadleText text = place;
      g_autofree char *value = NULL;

      if (!holds_text (option))
        continue;
      text.option = option;
      text.settings = settings;
      text.tag = get_last_tag (option->path);
      text.is_idle |= !ladle_settings_applies (settings, option);
      if (ladle_option_has_rows (option))
        map_rows (walk, text, settings, option);
      else if (option->kind == LADLE_OPTION_CONDITION)
        map_condition (walk, text, settings);
      else
        {
          text.value = ladle_settings_get_raw (settings, option->path);
          if (text.part == LADLE_PART_CONNECTION && text.table == NULL)
            text.is_name = g_str_equal (option->path, "name");
          value = visit (walk, text);
        }
      if (value != NULL)
        ladle_settings_set_string (settings, option->path, value);
    }
}

static void
map_options (Walk *walk, LadleText place, const LadleOption *options, LadleElement **element)
{
  g_autoptr (LadleSettings) settings = ladle_settings_new (options, *element, NULL);

  place.row = -1;
  map_settings (walk, place, settings);
  ladle_element_update (element, ladle_settings_store (settings, *element));
}

static LadleElement *
map_node (Walk *walk, const LadleNode *node)
{
  LadleElement *element = ladle_element_ref (node->element);
  LadleText place = {
    .part = LADLE_PART_STEP,
    .name = node->name,
    .node = node,
    .element = node->element,
    .index = node->index,
    .row = -1,
    .is_name = TRUE,
  };

  map_options (walk, place, name_options, &element);
  place.is_name = FALSE;
  if (node->descriptor != NULL)
    map_options (walk, place, node->descriptor->options, &element);
  else
    ladle_element_update (
        &element,
        map_tags (element, &(TagWalk){ .walk = walk, .place = place, .skipped = FRAME_TAGS }));
  place.part = LADLE_PART_STEP_COMMON;
  map_options (walk, place,
               ladle_graph_is_job (walk->graph) ? ladle_entry_common_options
                                                : ladle_step_common_options,
               &element);
  return element;
}

/* A job may show one entry in several places. */
static LadleElement *
copy_to_place (LadleElement *entry, const LadleElement *place)
{
  static const char *const own_tags[] = { "parallel", "draw", "nr", "xloc", "yloc" };

  ladle_element_ref (entry);
  for (guint i = 0; i < G_N_ELEMENTS (own_tags); i++)
    if (ladle_element_find (place, own_tags[i]) != NULL)
      ladle_element_set_text (&entry, own_tags[i], ladle_element_get_text (place, own_tags[i]));
  return entry;
}

static LadleElement *
take_mapped (LadleElement *element, gpointer mapped)
{
  LadleElement *replacement = g_hash_table_lookup (mapped, element);

  return ladle_element_ref (replacement != NULL ? replacement : element);
}

static void
map_error_handling (Walk *walk, const LadleNode *node, GHashTable *mapped)
{
  LadleElement *element = ladle_element_ref (node->error_handling);
  LadleText place = {
    .part = LADLE_PART_ERROR_HANDLING,
    .name = node->name,
    .node = node,
    .element = node->error_handling,
    .index = node->index,
  };

  map_options (walk, place, ladle_error_handling_options, &element);
  g_hash_table_insert (mapped, node->error_handling, element);
}

/* These fill @mapped, which leads from elements to their new versions. */
static void
map_nodes (Walk *walk, GHashTable *mapped, GHashTable *renames)
{
  g_autoptr (GHashTable) entries = ladle_renames_new ();

  for (guint i = 0; i < walk->graph->nodes->len; i++)
    {
      const LadleNode *node = walk->graph->nodes->pdata[i];
      LadleElement *first = g_hash_table_lookup (entries, node->name);
      LadleElement *element = first != NULL ? g_hash_table_lookup (mapped, first) : NULL;
      const char *name;

      if (first != NULL)
        {
          if (element != first)
            g_hash_table_insert (mapped, node->element, copy_to_place (element, node->element));
          continue;
        }
      if (ladle_graph_is_job (walk->graph))
        g_hash_table_insert (entries, (gpointer) node->name, node->element);
      element = map_node (walk, node);
      g_hash_table_insert (mapped, node->element, element);
      name = ladle_element_get_text (element, "name");
      if (name != NULL && !g_str_equal (name, node->name))
        g_hash_table_insert (renames, (gpointer) node->name, (gpointer) name);
      if (node->error_handling != NULL)
        map_error_handling (walk, node, mapped);
    }
}

static void
map_notes (Walk *walk, GHashTable *mapped)
{
  static const LadleOption options[] = { { "note", LADLE_OPTION_LONG_TEXT, N_ ("Note") }, { 0 } };

  for (guint i = 0; i < walk->graph->notes->len; i++)
    {
      LadleElement *note = walk->graph->notes->pdata[i];
      LadleElement *element = ladle_element_ref (note);

      map_options (walk, (LadleText){ .part = LADLE_PART_NOTE, .element = note, .index = i },
                   options, &element);
      g_hash_table_insert (mapped, note, element);
    }
}

static void
map_connection (Walk *walk, guint index, LadleDocument **document)
{
  LadleElement *connection = walk->graph->connections->pdata[index];
  g_autoptr (LadleElement) unfolded = ladle_connection_unfold_options (connection);
  g_autoptr (LadleElement) element = ladle_element_ref (unfolded);
  g_autoptr (LadleDocument) before = NULL;
  g_autoptr (LadleGraph) graph = NULL;
  LadleText place = {
    .part = LADLE_PART_CONNECTION,
    .name = ladle_element_get_text (connection, "name"),
    .element = connection,
    .index = index,
  };
  const char *port;

  map_options (walk, place, ladle_connection_get_options (), &element);
  if (element == unfolded)
    return;
  /* Kettle keeps the port in two places, of which the attribute counts. */
  port = ladle_element_get_text (element, "port");
  if (g_strcmp0 (port, ladle_element_get_text (connection, "port")) != 0)
    ladle_element_set_text (&element, LADLE_CONNECTION_ATTRIBUTE ("PORT_NUMBER"), port);
  if (unfolded != connection)
    ladle_element_update (&element, ladle_connection_fold_options (element));
  before = *document;
  graph = ladle_graph_new (before);
  *document = ladle_edit_set_connection (graph, graph->connections->pdata[index], element);
}

LadleDocument *
ladle_graph_map_texts (const LadleGraph *graph, LadleTextFunc func, gpointer user_data)
{
  g_return_val_if_fail (graph != NULL && func != NULL, NULL);

  Walk walk = { .graph = graph, .func = func, .user_data = user_data };
  g_autoptr (GHashTable)
      mapped = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ladle_element_unref);
  g_autoptr (GHashTable) renames = ladle_renames_new ();
  LadleElement *root = ladle_edit_begin (graph);
  LadleDocument *document;

  map_options (&walk, (LadleText){ .part = LADLE_PART_SETTINGS, .element = root },
               ladle_graph_is_job (graph) ? ladle_job_options : ladle_transformation_options,
               &root);
  map_nodes (&walk, mapped, renames);
  map_notes (&walk, mapped);
  ladle_edit_map (&root, STEPS_PATH (root), take_mapped, mapped);
  ladle_edit_map (&root, ERRORS_PATH, take_mapped, mapped);
  ladle_edit_map (&root, NOTES_PATH, take_mapped, mapped);
  if (g_hash_table_size (renames) > 0)
    ladle_edit_follow_renames (&root, renames);
  document = ladle_edit_end (graph, root);
  for (guint i = 0; i < graph->connections->len; i++)
    map_connection (&walk, i, &document);
  return document;
}

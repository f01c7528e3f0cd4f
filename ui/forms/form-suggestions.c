/* What a form offers and explains for each kind of option, in an entry or in a cell. */

#include "base/local-zone.h"
#include "model/connection-types.h"
#include "ui/forms/form-private.h"
#include "ui/model/catalog.h"
#include "ui/widgets/step-icon.h"
#include "value/convert.h"

#define EXAMPLE_NUMBER 1234567.891
#define EXAMPLE_MILLISECONDS G_GINT64_CONSTANT (1735659045678)

static const char *const masks[] = { "#",          "0.00",
                                     "#.##",       "#,##0.00",
                                     "00000",      "0.00%",
                                     "yyyy-MM-dd", "yyyy-MM-dd HH:mm:ss",
                                     "yyyy/MM/dd", "yyyy/MM/dd HH:mm:ss.SSS",
                                     "yyyyMMdd",   "yyyyMMddHHmmss",
                                     "dd/MM/yyyy", "MM/dd/yyyy",
                                     NULL };
static const char *const encodings[] = { "UTF-8",        "GBK",       "GB18030",  "GB2312",
                                         "Big5",         "UTF-16",    "UTF-16LE", "ISO-8859-1",
                                         "windows-1252", "Shift_JIS", "US-ASCII", NULL };
static const char *const locales[] = { "zh_CN", "zh_TW", "en_US", "en_GB", "de_DE",
                                       "es_ES", "fr_FR", "ja_JP", "pt_BR", NULL };

static const char *const *
get_usual_values (LadleOptionKind kind)
{
  static GStrv zones;

  switch (kind)
    {
    case LADLE_OPTION_ENCODING:
      return encodings;
    case LADLE_OPTION_LOCALE:
      return locales;
    case LADLE_OPTION_TIME_ZONE:
      if (zones == NULL)
        zones = ladle_zone_list ();
      return (const char *const *) zones;
    default:
      return NULL;
    }
}

static gboolean
is_listed_by_server (const LadleOption *option)
{
  return option->kind >= LADLE_OPTION_DB_SCHEMA && option->kind <= LADLE_OPTION_DB_COLUMN;
}

gboolean
ladle_option_has_suggestions (const LadleOption *option)
{
  return is_listed_by_server (option) || option->kind == LADLE_OPTION_FIELD
         || option->kind == LADLE_OPTION_MASK || option->kind == LADLE_OPTION_CONNECTION
         || ladle_option_names_step (option) || get_usual_values (option->kind) != NULL;
}

static gboolean
is_number_mask (const char *mask)
{
  return strpbrk (mask, "#0") != NULL;
}

static char *
make_example (const LadleSettings *owner, const char *mask)
{
  LadleField field = owner != NULL ? ladle_settings_get_field (owner)
                                   : ladle_field_make ("", LADLE_VALUE_NONE);
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  LadleValue value = is_number_mask (mask) ? ladle_value_number (EXAMPLE_NUMBER)
                                           : ladle_value_date (EXAMPLE_MILLISECONDS);

  field.type = value.type;
  field.format.mask = g_intern_string (mask);
  if (!ladle_value_convert (&field, value, LADLE_VALUE_STRING, arena, &value, NULL))
    return g_strdup (_ ("Not a valid format"));
  return ladle_value_dup_string (value);
}

static void
add_mask (LadleCompletion *completion, const LadleSettings *owner, const char *mask)
{
  g_autofree char *example = make_example (owner, mask);

  ladle_completion_add (completion, mask, example);
}

static gboolean
mask_suits (const char *mask, LadleValueType type)
{
  if (is_number_mask (mask))
    return !ladle_value_type_is_date (type);
  return !ladle_value_type_is_numeric (type);
}

static void
suggest_masks (const LadleSettings *owner, LadleCompletion *completion)
{
  LadleValueType type = owner != NULL ? ladle_settings_get_field (owner).type : LADLE_VALUE_NONE;
  const char *typed = ladle_completion_get_text (completion);

  if (*typed != '\0' && !g_strv_contains (masks, typed))
    add_mask (completion, owner, typed);
  for (const char *const *mask = masks; *mask != NULL; mask++)
    if (mask_suits (*mask, type))
      add_mask (completion, owner, *mask);
}

static void
suggest_variables (LadleForm *self, LadleCompletion *completion)
{
  g_autoptr (LadleVariables) variables = ladle_editor_dup_offered_variables (self->editor);
  g_auto (GStrv) names = ladle_variables_list (variables);

  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *value = ladle_variables_dup (variables, names[i]);

      ladle_completion_add (completion, names[i],
                            ladle_variable_is_secret (names[i]) ? NULL : value);
    }
}

void
ladle_completion_add_fields (LadleCompletion *completion, const LadleSchema *fields)
{
  for (guint i = 0; fields != NULL && i < fields->n_fields; i++)
    if (fields->fields[i].name != NULL)
      ladle_completion_add (completion, fields->fields[i].name,
                            _ (ladle_value_type_to_name (fields->fields[i].type)));
}

static gboolean
mixes_layouts (LadleForm *self)
{
  const LadleNode *node = ladle_graph_find_node (ladle_editor_get_graph (self->editor), self->step);

  return node != NULL && node->descriptor != NULL
         && (node->descriptor->flags & LADLE_STEP_MIXES_LAYOUTS);
}

static void
add_input (gpointer name, gpointer fields, gpointer completion)
{
  ladle_completion_add_fields (completion, fields);
}

/* Those of the main input, or of the step that a related option names. NULL if that names none. */
static const LadleSchema *
find_fields (LadleForm *self, const LadleOption *option)
{
  const char *source;

  if (option->related == NULL)
    return self->upstream->input;
  source = ladle_settings_get_string (self->settings, option->related);
  return source != NULL ? g_hash_table_lookup (self->upstream->inputs, source) : NULL;
}

static void
await_server (LadleForm *self, LadleCompletion *completion)
{
  g_set_weak_pointer (&self->awaiting, completion);
  ladle_completion_explain (completion, _ ("Asking the server…"), TRUE);
}

static void
suggest_fields (LadleForm *self, const LadleOption *option, LadleCompletion *completion)
{
  const LadleSchema *fields;

  if (self->upstream == NULL)
    {
      g_set_weak_pointer (&self->awaiting, completion);
      return;
    }
  fields = find_fields (self, option);
  if (option->related == NULL && mixes_layouts (self))
    g_hash_table_foreach (self->upstream->inputs, add_input, completion);
  else
    ladle_completion_add_fields (completion, fields);

  /* Only a server knows the rest, and wanting the list is the user's leave to ask it. */
  if (fields != NULL && fields->open && !self->has_connected)
    {
      self->has_connected = TRUE;
      ladle_form_inspect (self);
    }
  if (fields != NULL && fields->open && self->inspecting != NULL)
    await_server (self, completion);
  else if (self->upstream->problem != NULL)
    ladle_completion_explain (completion, self->upstream->problem, FALSE);
}

static gboolean
can_name (LadleOptionKind kind, const LadleNode *own, const LadleNode *other)
{
  if (kind == LADLE_OPTION_STEP)
    return other != own;
  if (kind == LADLE_OPTION_INFO_STEP)
    return ladle_node_find_hop_to (other, own) != NULL;
  return ladle_node_find_hop_to (own, other) != NULL;
}

static void
suggest_steps (LadleForm *self, LadleOptionKind kind, LadleCompletion *completion)
{
  const LadleGraph *graph = ladle_editor_get_graph (self->editor);
  const LadleNode *own = ladle_graph_find_node (graph, self->step);

  for (guint i = 0; own != NULL && i < graph->nodes->len; i++)
    {
      const LadleNode *node = graph->nodes->pdata[i];

      if (can_name (kind, own, node))
        ladle_completion_add (completion, node->name, ladle_node_get_kind_name (node));
    }
}

static void
suggest_connections (LadleForm *self, LadleCompletion *completion)
{
  g_autoptr (GPtrArray) connections = ladle_editor_list_connections (self->editor);

  for (guint i = 0; i < connections->len; i++)
    {
      const char *code = ladle_element_get_text (connections->pdata[i], "type");
      const LadleChoice *type = ladle_choices_find (ladle_connection_types_get_choices (), code);

      ladle_completion_add (completion, ladle_element_get_text (connections->pdata[i], "name"),
                            type != NULL ? _ (type->label) : code);
    }
}

/* The option of @kind as a name that a server could list, or NULL. */
static char *
dup_name (LadleForm *self, LadleOptionKind kind)
{
  const LadleOption *option = ladle_options_find_kind (ladle_settings_get_options (self->settings),
                                                       kind);
  char *name;

  if (option == NULL)
    return NULL;
  name = ladle_variables_expand (ladle_editor_get_variables (self->editor),
                                 ladle_settings_get_string (self->settings, option->path));
  return name != NULL ? g_strstrip (g_strdelimit (name, "\"`[]", ' ')) : NULL;
}

/* Says so if the server has not given it. */
static void
check_listing (LadleForm *self, const LadleListing *listing, LadleCompletion *completion)
{
  if (listing->problem != NULL)
    ladle_completion_explain (completion, listing->problem, FALSE);
  else if (listing->entries == NULL)
    await_server (self, completion);
}

static void
add_listing (LadleForm *self, LadleCatalogKind kind, const char *schema, const char *table,
             LadleCompletion *completion)
{
  const LadleListing *listing = ladle_editor_list (self->editor, ladle_form_get_connection (self),
                                                   kind, schema, table);

  check_listing (self, listing, completion);
  for (guint i = 0; i < ladle_listing_count (listing); i++)
    {
      const LadleCatalogEntry *entry = listing->entries->pdata[i];
      g_autofree char *name = ladle_database_quote_exactly (listing->quoter, entry->name);

      ladle_completion_add (completion, name, entry->detail);
    }
}

static void
suggest_columns (LadleForm *self, const char *schema, const char *table,
                 LadleCompletion *completion)
{
  const LadleCatalogEntry *listed = ladle_editor_find_table (
      self->editor, ladle_form_get_connection (self), schema, table);

  if (listed != NULL)
    {
      add_listing (self, LADLE_CATALOG_COLUMNS, listed->detail, listed->name, completion);
      return;
    }
  ladle_completion_explain (completion, _ ("Choose a table that exists to see its columns"), FALSE);
  for (LadleCatalogKind kind = LADLE_CATALOG_TABLES; kind <= LADLE_CATALOG_VIEWS; kind++)
    check_listing (
        self,
        ladle_editor_list (self->editor, ladle_form_get_connection (self), kind, schema, NULL),
        completion);
}

static void
suggest_listed (LadleForm *self, LadleOptionKind kind, LadleCompletion *completion)
{
  g_autofree char *schema = dup_name (self, LADLE_OPTION_DB_SCHEMA);
  g_autofree char *table = dup_name (self, LADLE_OPTION_DB_TABLE);

  if (ladle_editor_find_connection (self->editor, ladle_form_get_connection (self)) == NULL)
    {
      ladle_completion_explain (completion, _ ("Choose a connection first"), FALSE);
      return;
    }
  if (ladle_completion_is_requested (completion))
    ladle_editor_forget_failed_listings (self->editor);
  if (kind == LADLE_OPTION_DB_SCHEMA)
    add_listing (self, LADLE_CATALOG_SCHEMAS, NULL, NULL, completion);
  else if (kind == LADLE_OPTION_DB_TABLE)
    add_listing (self, LADLE_CATALOG_TABLES, schema, NULL, completion);
  else
    suggest_columns (self, schema, table, completion);
}

void
ladle_form_suggest_again (LadleForm *self)
{
  LadleCompletion *completion = self->awaiting;

  g_clear_weak_pointer (&self->awaiting);
  if (completion != NULL)
    ladle_completion_refresh (completion);
}

void
ladle_form_suggest (LadleForm *self, const LadleSettings *owner, const LadleOption *option,
                    LadleCompletion *completion, gboolean variables)
{
  if (variables)
    {
      if (option->flags & LADLE_OPTION_VARIABLES)
        suggest_variables (self, completion);
      return;
    }
  if (option->kind == LADLE_OPTION_FIELD)
    suggest_fields (self, option, completion);
  else if (option->kind == LADLE_OPTION_MASK)
    suggest_masks (owner, completion);
  else if (option->kind == LADLE_OPTION_CONNECTION)
    suggest_connections (self, completion);
  else if (is_listed_by_server (option))
    suggest_listed (self, option->kind, completion);
  else if (ladle_option_names_step (option))
    suggest_steps (self, option->kind, completion);
  for (const char *const *value = get_usual_values (option->kind); value != NULL && *value != NULL;
       value++)
    ladle_completion_add (completion, *value, NULL);
  for (const LadleChoice *choice = ladle_option_get_choices (option);
       choice != NULL && choice->code != NULL; choice++)
    if (!choice->unsupported)
      ladle_completion_add (completion, _ (choice->label), NULL);
}

char *
ladle_form_explain (LadleForm *self, const LadleSettings *owner, const LadleOption *option)
{
  const char *raw = option->kind != LADLE_OPTION_PASSWORD
                        ? ladle_settings_get_raw (owner, option->path)
                        : NULL;
  const char *help = option->help != NULL ? _ (option->help) : NULL;
  g_autofree char *value = NULL;

  if (raw != NULL && option->kind == LADLE_OPTION_MASK)
    value = make_example (owner, raw);
  else if (option->flags & LADLE_OPTION_VARIABLES)
    value = ladle_variables_expand_for_show (ladle_editor_get_variables (self->editor), raw);
  if (value == NULL || strcmp (value, raw) == 0)
    return g_strdup (help);
  return g_strjoin ("\n", value, help, NULL);
}

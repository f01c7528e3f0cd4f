#include "model/derivation.h"
#include "model/condition.h"

GHashTable *
ladle_names_new (void)
{
  return g_hash_table_new (ladle_name_hash, ladle_names_equal);
}

void
ladle_names_add (GHashTable *names, const char *name)
{
  if (name != NULL)
    g_hash_table_add (names, (gpointer) g_intern_string (name));
}

static void
free_derivation (gpointer data)
{
  g_autofree LadleDerivation *self = data;

  g_hash_table_unref (self->sources);
  g_hash_table_unref (self->info_sources);
}

static LadleDerivation *
new_derivation (void)
{
  LadleDerivation *self = g_new (LadleDerivation, 1);

  *self = (LadleDerivation){ .sources = ladle_names_new (), .info_sources = ladle_names_new () };
  return self;
}

LadleDerivation *
ladle_derivations_get (LadleDerivations *self, const char *field)
{
  if (!g_hash_table_contains (self->outputs, field))
    g_hash_table_insert (self->outputs, (gpointer) g_intern_string (field), new_derivation ());
  return g_hash_table_lookup (self->outputs, field);
}

void
ladle_derivations_free (LadleDerivations *self)
{
  g_hash_table_unref (self->outputs);
  g_hash_table_unref (self->read);
  g_hash_table_unref (self->info_read);
  g_free (self);
}

/* One step under study. */
typedef struct
{
  const LadleFieldsContext *context;
  const LadleSchema *output;
  LadleDerivation *found; /* gets the fields that options name */
} Study;

static gboolean
is_name_character (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$' || (guchar) c >= 0x80;
}

static gboolean
has_word (const char *code, const char *word)
{
  for (const char *at = strstr (code, word); at != NULL; at = strstr (at + 1, word))
    if ((at == code || !is_name_character (at[-1])) && !is_name_character (at[strlen (word)]))
      return TRUE;
  return FALSE;
}

static void
add_words (const char *code, const LadleSchema *fields, GHashTable *names)
{
  for (guint i = 0; code != NULL && i < fields->n_fields; i++)
    {
      const char *name = fields->fields[i].name;
      g_autofree char *variable = NULL;

      if (name == NULL || *name == '\0')
        continue;
      /* A script has underscores for the spaces in a name. */
      variable = g_strdelimit (g_strdup (name), " ", '_');
      if (has_word (code, name) || has_word (code, variable))
        ladle_names_add (names, name);
    }
}

static gboolean
is_formula (const LadleOption *option)
{
  return option->kind == LADLE_OPTION_LONG_TEXT && g_str_equal (option->path, "formula_string");
}

static void
add_tested (char **name, gpointer names)
{
  ladle_names_add (names, *name);
}

static void
add_mention (LadleSettings *owner, const LadleOption *option, gpointer data)
{
  const Study *study = data;
  LadleDerivation *found = study->found;

  if (option->kind == LADLE_OPTION_PAGE || !ladle_settings_applies (owner, option))
    return;
  if (option->kind == LADLE_OPTION_FIELD)
    ladle_names_add (option->related != NULL ? found->info_sources : found->sources,
                     ladle_settings_get_string (owner, option->path));
  else if (option->kind == LADLE_OPTION_CONDITION)
    {
      g_autoptr (LadleCondition)
          condition = ladle_condition_new (ladle_settings_get_element (owner, option->path));

      ladle_condition_foreach_field (condition, add_tested, found->sources);
    }
  else if (option->kind == LADLE_OPTION_SCRIPT || is_formula (option))
    {
      const char *code = ladle_settings_get_string (owner, option->path);

      add_words (code, study->context->input, found->sources);
      if (is_formula (option))
        add_words (code, study->output, found->sources);
      else
        found->is_unsure = TRUE;
    }
}

/* Adds the fields that the step, or one row of one of its tables, reads by name. */
static void
add_mentions (const Study *study, const LadleSettings *settings)
{
  ladle_settings_foreach ((LadleSettings *) settings, add_mention, (gpointer) study);
}

/* Whether an option of @kind names @field, or with NULL any field. */
static gboolean
names_field (const LadleSettings *settings, LadleOptionKind kind, const char *field)
{
  for (const LadleOption *option = ladle_settings_get_options (settings);
       option->kind != LADLE_OPTION_END; option++)
    {
      const char *name = option->kind == kind ? ladle_settings_get_string (settings, option->path)
                                              : NULL;

      if (name != NULL && (field == NULL || ladle_names_equal (name, field)))
        return TRUE;
    }
  return FALSE;
}

/* A row that gives no new name works on the field that it names. */
static gboolean
row_makes (const LadleSettings *row, const char *field)
{
  if (ladle_options_find (ladle_settings_get_options (row), "replace_field") != NULL
      && ladle_names_equal (ladle_settings_get_string (row, "replace_field"), field))
    return TRUE;
  if (names_field (row, LADLE_OPTION_NEW_FIELD, NULL))
    return names_field (row, LADLE_OPTION_NEW_FIELD, field);
  return names_field (row, LADLE_OPTION_FIELD, field);
}

static gboolean
looks_up (const LadleNode *node)
{
  return node->descriptor->category == LADLE_CATEGORY_LOOKUP
         || node->descriptor->category == LADLE_CATEGORY_WAREHOUSE;
}

/* Adds what the rows of tables that make @field read. Returns whether there are such rows. The
 * tables of a lookup that make nothing hold its keys, which choose every value. */
static gboolean
add_row_mentions (const Study *study, const char *field)
{
  const LadleSettings *settings = study->context->settings;
  gboolean is_named = FALSE;

  for (const LadleOption *table = ladle_settings_get_options (settings);
       table->kind != LADLE_OPTION_END; table++)
    {
      if (table->kind != LADLE_OPTION_TABLE)
        continue;
      for (guint i = 0; i < ladle_settings_get_n_rows (settings, table->path); i++)
        {
          const LadleSettings *row = ladle_settings_get_row (settings, table->path, i);

          if (looks_up (study->context->node)
              && !ladle_options_have_kind (table->columns, LADLE_OPTION_NEW_FIELD))
            add_mentions (study, row);
          else if (ladle_options_have_kind (table->columns, LADLE_OPTION_FIELD)
                   && row_makes (row, field))
            {
              add_mentions (study, row);
              is_named = TRUE;
            }
        }
    }
  return is_named;
}

static gboolean
has_field (gpointer step, gpointer fields, gpointer name)
{
  return ladle_schema_find (fields, name) >= 0;
}

static gboolean
comes_in (const LadleFieldsContext *context, const char *field)
{
  return g_hash_table_find (context->inputs, has_field, (gpointer) field) != NULL;
}

static gboolean
has_own_origin (const Study *study, const char *field)
{
  int index = ladle_schema_find (study->output, field);

  return index >= 0
         && ladle_names_equal (study->output->fields[index].origin, study->context->node->name);
}

static void
add_to (gpointer name, gpointer value, gpointer names)
{
  g_hash_table_add (names, name);
}

/* Adds the incoming fields that @field comes of, perhaps by way of others that the step makes. */
static void
add_sources (Study study, const char *field, LadleDerivation *derivation, GHashTable *seen)
{
  const LadleFieldsContext *context = study.context;
  gboolean is_new = !comes_in (context, field);
  gboolean is_own = is_new || has_own_origin (&study, field);
  gboolean is_named = FALSE;
  GHashTableIter iter;
  gpointer name;

  ladle_names_add (seen, field);
  study.found = new_derivation ();
  /* A lookup leaves the fields of its main input alone. */
  if (!looks_up (context->node) || is_own || ladle_schema_find (context->input, field) < 0)
    is_named = add_row_mentions (&study, field);
  if (!is_named && (is_own || names_field (context->settings, LADLE_OPTION_NEW_FIELD, field)))
    add_mentions (&study, context->settings);
  /* A row that makes a field may only give it the name of one that is dropped. */
  if (!is_new && !(is_named && (is_own || looks_up (context->node))))
    ladle_names_add (study.found->sources, field);

  derivation->is_made |= is_new || !g_hash_table_contains (study.found->sources, field)
                         || g_hash_table_size (study.found->sources) > 1 || study.found->is_unsure;
  derivation->is_unsure |= study.found->is_unsure;
  g_hash_table_foreach (study.found->info_sources, add_to, derivation->info_sources);
  for (g_hash_table_iter_init (&iter, study.found->sources);
       g_hash_table_iter_next (&iter, &name, NULL);)
    if (comes_in (context, name))
      ladle_names_add (derivation->sources, name);
    else if (!g_hash_table_contains (seen, name))
      add_sources (study, name, derivation, seen);
  free_derivation (study.found);
}

static void
derive_from_options (LadleDerivations *self, Study study)
{
  const LadleFieldsContext *context = study.context;
  LadleDerivation all = { .sources = self->read, .info_sources = self->info_read };

  study.found = &all;
  add_mentions (&study, context->settings);
  self->is_unsure = all.is_unsure
                    || (context->node->descriptor->flags
                        & (LADLE_STEP_CALLS_TRANSFORMATION | LADLE_STEP_CALLS_JOB));
  /* A step that writes and names no fields takes them all. */
  if (g_hash_table_size (self->read) == 0 && ladle_node_has_effects (context->node))
    for (guint i = 0; i < context->input->n_fields; i++)
      ladle_names_add (self->read, context->input->fields[i].name);
  for (guint i = 0; i < study.output->n_fields; i++)
    {
      const char *field = study.output->fields[i].name;
      g_autoptr (GHashTable) seen = ladle_names_new ();

      if (field != NULL)
        add_sources (study, field, ladle_derivations_get (self, field), seen);
    }
}

LadleDerivations *
ladle_derivations_new (LadleFieldResolver *resolver, const LadleNode *node)
{
  const LadleDescriptor *descriptor = node->descriptor;
  LadleDerivations *self = g_new (LadleDerivations, 1);
  Study study = {
    .context = ladle_field_resolver_get_context (resolver, node),
    .output = ladle_field_resolver_get_output (resolver, node),
  };

  *self = (LadleDerivations){
    .outputs = g_hash_table_new_full (ladle_name_hash, ladle_names_equal, NULL, free_derivation),
    .read = ladle_names_new (),
    .info_read = ladle_names_new (),
  };
  if (descriptor == NULL || study.context->settings == NULL)
    self->is_unsure = TRUE;
  else if (descriptor->category == LADLE_CATEGORY_MAPPING && descriptor->variant != NULL)
    ((const LadleDeriver *) descriptor->variant)->derive (study.context, self);
  else
    derive_from_options (self, study);
  return self;
}

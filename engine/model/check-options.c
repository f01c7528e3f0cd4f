/* The checks that follow from how a step's options are declared. */

#include "model/check-private.h"
#include "model/condition.h"
#include "model/variable-use.h"
#include "storage/location.h"
#include "value/encoding.h"

/* One value under check, and the option or table row to blame for it. */
typedef struct
{
  LadleCheck *check;
  const LadleFieldsContext *context;
  const LadleSettings *owner;
  const LadleOption *option;
  const char *key;
  int row;
} Place;

#define report(place, severity, ...) \
  ladle_check_report ((place)->check, LADLE_PROBLEM_##severity, (place)->key, (place)->row, \
                      __VA_ARGS__)

static const char *
get_label (const LadleOption *option)
{
  return option->label != NULL ? _ (option->label) : option->path;
}

/* A step misses its fields only when a row comes. */
static void
report_missing_field (const Place *place, const char *name)
{
  if (ladle_check_get_reach (place->check) == LADLE_REACH_BRANCH)
    report (place, WARNING,
            _ ("The field “%s” is not in the input, so a row that comes here will fail"), name);
  else
    report (place, ERROR, _ ("The field “%s” is not in the input"), name);
}

static void
check_field_name (char **name, gpointer user_data)
{
  const Place *place = user_data;
  const LadleFieldsContext *context = place->context;
  const LadleSchema *fields = place->option->related != NULL
                                  ? ladle_fields_context_get_info (context, place->option->related)
                                  : context->input;

  GHashTableIter iter;
  gpointer other;

  if (place->option->related == NULL
      && (context->node->descriptor->flags & LADLE_STEP_MIXES_LAYOUTS))
    for (g_hash_table_iter_init (&iter, context->inputs);
         g_hash_table_iter_next (&iter, NULL, &other);)
      if (((LadleSchema *) other)->open || ladle_schema_find (other, *name) >= 0)
        return;
  if (fields != NULL && !fields->open && g_hash_table_size (context->inputs) > 0
      && ladle_schema_find (fields, *name) < 0)
    report_missing_field (place, *name);
}

static void
find_sorting_key (LadleSettings *owner, const LadleOption *option, gpointer user_data)
{
  *(gboolean *) user_data |= (option->flags & LADLE_OPTION_SORTING_KEY) != 0;
}

/* Whether its rows come of another transformation, which may have sorted them. */
static gboolean
takes_rows_from_elsewhere (const LadleDescriptor *descriptor)
{
  static const char *const ids[] = { "CubeInput", "MappingInput", "RowsFromResult", NULL };

  return (descriptor->flags & (LADLE_STEP_CALLS_JOB | LADLE_STEP_CALLS_TRANSFORMATION))
         || g_strv_contains (ids, descriptor->id);
}

/* Whether @node makes @field with values that come in order. */
static gboolean
numbers_rows (const LadleNode *node, const char *field)
{
  return ladle_names_equal (ladle_element_get_text (node->element, "valuename"), field)
         || ladle_names_equal (ladle_element_get_text (node->element, "rownum_field"), field);
}

/* Whether anything at or before @start sorts by @field, or might. */
static gboolean
follows_sort (const LadleGraph *graph, const LadleNode *start, const char *field)
{
  g_autofree gboolean *seen = g_new0 (gboolean, graph->nodes->len);
  g_autoptr (GPtrArray) queue = g_ptr_array_new ();
  gboolean sorts = FALSE;

  g_ptr_array_add (queue, (gpointer) start);
  for (guint i = 0; i < queue->len && !sorts; i++)
    {
      const LadleNode *node = queue->pdata[i];
      g_autoptr (LadleSettings) settings = NULL;
      const LadleOption *sql;

      if (node->descriptor == NULL || takes_rows_from_elsewhere (node->descriptor)
          || numbers_rows (node, field))
        return TRUE;
      settings = ladle_settings_new (node->descriptor->options, node->element, NULL);
      ladle_settings_foreach (settings, find_sorting_key, &sorts);
      sql = ladle_options_find_kind (node->descriptor->options, LADLE_OPTION_SQL);
      if (sql != NULL && ladle_settings_get_string (settings, sql->path) != NULL)
        sorts |= g_regex_match_simple (
            "order\\s+by", ladle_settings_get_string (settings, sql->path), G_REGEX_CASELESS, 0);
      for (guint j = 0; j < node->hops_in->len; j++)
        {
          const LadleHop *hop = node->hops_in->pdata[j];

          if (hop->enabled && !seen[hop->from->index])
            g_ptr_array_add (queue, hop->from);
          seen[hop->from->index] |= hop->enabled;
        }
    }
  return sorts;
}

static void
check_sorted (const Place *place, const char *field)
{
  const LadleFieldsContext *context = place->context;
  const char *related = place->option->related;

  for (guint i = 0; i < context->node->hops_in->len; i++)
    {
      const LadleHop *hop = context->node->hops_in->pdata[i];

      if (hop->enabled
          && (related == NULL
              || ladle_names_equal (hop->from->name,
                                    ladle_settings_get_string (context->settings, related)))
          && !follows_sort (context->graph, hop->from, field))
        report (
            place, WARNING,
            _ ("The rows from “%s” must be sorted by “%s”, but nothing before this step sorts them"),
            hop->from->name, field);
    }
}

static void
check_step_name (const Place *place, const char *name)
{
  const LadleNode *node = place->context->node;
  const LadleNode *other = ladle_graph_find_node (place->context->graph, name);
  gboolean is_info = place->option->kind == LADLE_OPTION_INFO_STEP;
  gboolean is_lone_target = place->option->kind == LADLE_OPTION_TARGET_STEP && place->row < 0;
  const LadleHop *hop;

  /* Kettle takes the name of a target that is gone for no name at all, but not in a table. */
  if (other == NULL && is_lone_target)
    report (place, WARNING, _ ("There is no step “%s”"), name);
  else if (other == NULL)
    report (place, ERROR, _ ("There is no step “%s”"), name);
  if (other == NULL || place->option->kind == LADLE_OPTION_STEP)
    return;

  hop = is_info ? ladle_node_find_hop_to (other, node) : ladle_node_find_hop_to (node, other);
  if (hop != NULL && hop->enabled)
    return;
  if (is_info)
    report (place, ERROR, _ ("No enabled hop comes from “%s”"), name);
  else if (strcmp (place->option->path, "default_target_step") == 0)
    report (place, WARNING, _ ("No enabled hop leads to “%s”"), name);
  else
    report (place, ERROR, _ ("No enabled hop leads to “%s”"), name);
}

static gboolean
is_unsupported (const Place *place, const char *value)
{
  const LadleOption *option = place->option;
  const LadleChoice *choices = ladle_option_get_choices (option);

  if (choices != NULL && ladle_settings_find_choice (place->owner, option->path)->unsupported)
    return TRUE;
  if (!(option->flags & LADLE_OPTION_UNSUPPORTED))
    return FALSE;
  if (option->kind == LADLE_OPTION_BOOLEAN && option->initial == NULL)
    return ladle_settings_get_boolean (place->owner, option->path);
  return !ladle_names_equal (value, option->initial);
}

/* Returns whether the value is known. */
static gboolean
check_variables (const Place *place)
{
  g_auto (GStrv) undefined = NULL;
  /* What Kettle leaves in a Shell entry's script is the shell's own. */
  gboolean is_shell = strcmp (place->context->node->descriptor->id, "SHELL") == 0
                      && place->option->kind == LADLE_OPTION_LONG_TEXT;

  if (!(place->option->flags & LADLE_OPTION_VARIABLES))
    return TRUE;
  undefined = ladle_variables_find_undefined (
      place->context->variables, ladle_settings_get_raw (place->owner, place->option->path));
  for (guint i = 0; undefined[i] != NULL && !is_shell; i++)
    ladle_check_report_undefined (place->check, place->key, place->row, undefined[i]);
  return undefined[0] == NULL;
}

static void
check_location (const Place *place, const char *location, gboolean is_known)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *root = ladle_location_dup_unmapped_root (location);
  g_autoptr (LadleLocation) parsed = NULL;

  /* The system's folder for temporary files takes the place of one that is not mapped. */
  if (g_strcmp0 (place->option->initial, "%%java.io.tmpdir%%") == 0 && (root != NULL || !is_known))
    return;
  if (ladle_check_report_unmapped (place->check, place->key, place->row, location) || !is_known)
    return;
  if ((parsed = ladle_location_new_as_written (location, &error)) == NULL)
    ladle_check_report_error (place->check, place->key, place->row, error);
}

static void
report_unset (const Place *place)
{
  /* A step without an init looks at its settings only when a row comes. */
  gboolean is_read_late = place->option->kind == LADLE_OPTION_FIELD
                          || place->context->node->descriptor->init == NULL;
  gboolean awaits_row = is_read_late && ladle_check_get_reach (place->check) == LADLE_REACH_BRANCH;
  LadleSeverity severity = awaits_row ? LADLE_PROBLEM_WARNING : LADLE_PROBLEM_ERROR;

  if (place->row < 0)
    ladle_check_report (place->check, severity, place->key, -1, _ ("“%s” is not set"),
                        get_label (place->option));
  else
    ladle_check_report (
        place->check, severity, place->key, place->row, _ ("“%s” is not set in row %u of “%s”"),
        get_label (place->option), (guint) place->row + 1,
        get_label (ladle_settings_get_option (place->context->settings, place->key)));
}

static void
check_sql_variables (const Place *place, const char *sql)
{
  gboolean replaces = ladle_settings_get_boolean (place->owner, place->option->related);
  g_auto (GStrv)
      names = ladle_sql_find_undefined (replaces ? place->context->variables : NULL, sql);

  if (!replaces && names[0] != NULL)
    ladle_check_report_off (place->check, place->option->related,
                            _ ("The SQL uses a variable, but replacing variables is off"));
  for (guint i = 0; replaces && names[i] != NULL; i++)
    ladle_check_report_undefined (place->check, place->key, place->row, names[i]);
}

/* An unknown code counts as some other choice. Spoon writes "None" where nothing was chosen, and
 * STRICT options have a check of their own. */
static void
check_choice (const Place *place, const char *code)
{
  const LadleOption *option = place->option;

  if (!(option->flags & (LADLE_OPTION_STRICT | LADLE_OPTION_HIDDEN))
      && !ladle_names_equal (code, "None") && ladle_choices_find (option->choices, code) == NULL)
    report (place, WARNING, _ ("“%s” is not among the choices for “%s”"), code, get_label (option));
}

/* An option cannot hold NUL. It becomes nothing, which is right only for an enclosure. */
static void
check_nul (const Place *place)
{
  const LadleOption *option = place->option;
  g_autofree char *text = NULL;

  if (!(option->flags & LADLE_OPTION_VARIABLES) || (option->flags & LADLE_OPTION_NO_BYTES)
      || strcmp (option->path, "enclosure") == 0)
    return;
  text = ladle_variables_expand_names (place->context->variables,
                                       ladle_settings_get_raw (place->owner, option->path));
  if (text != NULL && strstr (text, "$[00]") != NULL)
    report (place, UNSUPPORTED, _ ("The option %s of %s is unsupported with the value “%s”"),
            option->path, place->context->node->type_id, "$[00]");
}

static void
check_value (Place *place)
{
  const LadleOption *option = place->option;
  char *value = (char *) ladle_settings_get_string (place->owner, option->path);
  g_autoptr (GError) error = NULL;
  gboolean is_known;

  if (ladle_settings_get_raw (place->owner, option->path) == NULL
      && (option->flags & LADLE_OPTION_REQUIRED))
    report_unset (place);
  check_nul (place);
  if (value == NULL)
    return;
  is_known = check_variables (place);
  if (option->kind == LADLE_OPTION_SQL && option->related != NULL)
    check_sql_variables (place, value);
  if (option->kind >= LADLE_OPTION_FILE && option->kind <= LADLE_OPTION_FOLDER)
    check_location (place, value, is_known);
  if (!is_known)
    return;

  if (is_unsupported (place, value))
    report (place, UNSUPPORTED, _ ("The option %s of %s is unsupported with the value “%s”"),
            option->path, place->context->node->type_id, value);
  else if (ladle_option_names_step (option) && !(option->flags & LADLE_OPTION_UNCHECKED))
    check_step_name (place, value);
  else if (option->kind == LADLE_OPTION_CONNECTION)
    ladle_check_connection (place->check, place->key, value);
  else if (option->kind == LADLE_OPTION_FIELD && !(option->flags & LADLE_OPTION_UNCHECKED))
    check_field_name (&value, place);
  else if (option->kind == LADLE_OPTION_CHOICE)
    check_choice (place, value);
  else if (option->kind == LADLE_OPTION_ENCODING && !ladle_encoding_check (value, &error))
    report (place, ERROR, "%s", error->message);

  if ((option->flags & LADLE_OPTION_SORTED_KEY) && place->row <= 0
      && !place->check->only_unsupported)
    check_sorted (place, value);
}

/* @table is the place of the row that @settings are, or NULL for the step itself. */
static void
check_settings (LadleCheck *self, const LadleFieldsContext *context, const LadleSettings *settings,
                const Place *table)
{
  for (const LadleOption *option = ladle_settings_get_options (settings);
       option->kind != LADLE_OPTION_END; option++)
    {
      Place place = {
        .check = self,
        .context = context,
        .owner = settings,
        .option = option,
        .key = table != NULL ? table->key : option->path,
        .row = table != NULL ? table->row : -1,
      };

      if (option->kind == LADLE_OPTION_PAGE || !ladle_settings_applies (settings, option))
        continue;
      if (ladle_option_has_rows (option))
        {
          GPtrArray *rows = ladle_settings_get_rows (settings, option->path);

          if (rows->len == 0 && (option->flags & LADLE_OPTION_REQUIRED))
            report (&place, ERROR, _ ("The table “%s” is empty"), get_label (option));
          for (guint i = 0; i < rows->len; i++)
            {
              place.row = table != NULL ? table->row : (int) i;
              check_settings (self, context, rows->pdata[i], &place);
            }
        }
      else if (option->kind == LADLE_OPTION_CONDITION)
        {
          g_autoptr (LadleCondition)
              condition = ladle_condition_new (ladle_settings_get_element (settings, option->path));

          ladle_condition_foreach_field (condition, check_field_name, &place);
        }
      else
        check_value (&place);
    }
}

void
ladle_check_options (LadleCheck *self, const LadleFieldsContext *context)
{
  check_settings (self, context, context->settings, NULL);
}

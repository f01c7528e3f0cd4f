#include "formats/json/json-path.h"
#include "steps/input/records.h"

/* Records are held back so long, so that paths of unequal counts fail before a small document gives
 * rows. */
#define HELD_BYTES ((gsize) 4 * 1024 * 1024)

static LadleOutline *
load_outline (const LadleFieldsContext *context, const LadleLocation *sample, GError **error)
{
  g_autoptr (LadleLocation)
      file = sample != NULL
                 ? ladle_location_ref (sample)
                 : ladle_settings_dup_first_file (context->settings, context->cancellable, error);

  return file != NULL ? ladle_json_outline (file, context->cancellable, error) : NULL;
}

/* Whether the values under @node would not line up with those beside it: it is a list, or an object
 * that some records lack. */
static gboolean
is_irregular (const LadleOutline *node)
{
  for (guint i = 0; i < node->children->len; i++)
    if (g_str_equal (((LadleOutline *) node->children->pdata[i])->name, "[*]"))
      return TRUE;
  if (g_str_equal (node->name, "[*]"))
    return FALSE;
  return node->count < node->parent->count || node->samples->len > 0;
}

/* What is irregular stays one field, which holds its JSON. */
static void
add_fields (LadleSettings *settings, const LadleOutline *node, gboolean is_chosen)
{
  if (node->children->len == 0 || (!is_chosen && is_irregular (node)))
    ladle_settings_add_sampled_field (settings, node, "path", node->path);
  else
    for (guint i = 0; i < node->children->len; i++)
      add_fields (settings, node->children->pdata[i], FALSE);
}

static void
choose (LadleSettings *settings, const LadleOutline *node)
{
  add_fields (settings, node, TRUE);
}

static gboolean
suggest_fields (const LadleFieldsContext *context, LadleSettings *settings,
                const LadleOption *table, GError **error)
{
  g_autoptr (LadleOutline) root = load_outline (context, NULL, error);

  if (root != NULL)
    choose (settings, ladle_outline_find_record (root));
  return root != NULL;
}

static const LadleOutliner outliner = { load_outline, choose };

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_NEW_FIELD, N_ ("Name"), LADLE_HELP_NEW_FIELD,
    .flags = LADLE_OPTION_VARIABLES },
  { "path", LADLE_OPTION_TEXT, N_ ("Path"),
    N_ ("A JSONPath from the root, such as $.orders[*].id. Each value found is a row."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_NO_BYTES | LADLE_OPTION_REQUIRED },
  LADLE_RECORD_COLUMNS ("Y"),
  { 0 },
};

static const LadleOption options[] = {
  LADLE_DOCUMENT_SOURCE_OPTIONS ("valueField"),
  { "removeSourceField", LADLE_OPTION_BOOLEAN, N_ ("Drop the field with the document"),
    N_ ("The other incoming fields still go on, with each row of their document."),
    .when = "IsInFields" },
  LADLE_PAGE (N_ ("Fields")),
  { LADLE_RECORD_FIELDS, LADLE_OPTION_TABLE, N_ ("Fields"),
    N_ ("Their values are paired by position, so all paths must find as many."), .columns = columns,
    .suggest = suggest_fields, .outliner = &outliner },
  { "ignoreMissingPath", LADLE_OPTION_BOOLEAN, N_ ("Ignore missing paths"),
    N_ ("Otherwise a path that finds nothing, or only nulls, is an error."),
    .flags = LADLE_OPTION_RARE, .initial = "Y" },
  { "defaultPathLeafToNull", LADLE_OPTION_BOOLEAN, N_ ("A missing last member is null"),
    N_ ("A record that lacks it keeps its place, so that the values stay in line."),
    .flags = LADLE_OPTION_RARE, .initial = "Y", .missing = "Y" },
  LADLE_NUMBERING_OPTIONS,
  LADLE_FILE_FACT_OPTIONS,
  { 0 },
};

/* What a path has found in this document. */
typedef struct
{
  GPtrArray *held;
  gint64 count;
  gboolean has_value;
} Finds;

typedef struct
{
  LadleRecords *records;
  LadleJsonPath **paths;
  Finds *finds;
  GPtrArray *keys;
  LadleArena *arena;
  gboolean has_warned;
} State;

static const char *
get_path (const LadleSettings *settings, guint field)
{
  return ladle_settings_get_string (ladle_settings_get_row (settings, LADLE_RECORD_FIELDS, field),
                                    "path");
}

static void
check (const LadleFieldsContext *context, LadleCheck *report)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, LADLE_RECORD_FIELDS); i++)
    {
      const char *text = get_path (context->settings, i);
      g_autoptr (GError) error = NULL;
      G_GNUC_UNUSED g_autoptr (LadleJsonPath) path = text != NULL && strstr (text, "${") == NULL
                                                         ? ladle_json_path_new (text, FALSE, &error)
                                                         : NULL;

      if (error != NULL)
        ladle_check_report_error (report, LADLE_RECORD_FIELDS, (int) i, error);
    }
}

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  guint n_fields = ladle_settings_get_n_rows (settings, LADLE_RECORD_FIELDS);

  self->arena = ladle_step_keep (step, ladle_arena_new (), ladle_arena_unref);
  self->paths = ladle_step_new_array (step, LadleJsonPath *, n_fields);
  self->finds = ladle_step_new_array (step, Finds, n_fields);
  for (guint i = 0; i < n_fields; i++)
    {
      self->finds[i].held = ladle_step_keep (step, g_ptr_array_new (), g_ptr_array_unref);
      if ((self->paths[i] = ladle_step_keep (
               step,
               ladle_json_path_new (get_path (settings, i),
                                    ladle_settings_get_boolean (settings, "defaultPathLeafToNull"),
                                    error),
               ladle_json_path_free))
          == NULL)
        return FALSE;
    }
  self->keys = ladle_step_keep (step, ladle_json_paths_split (self->paths, n_fields),
                                g_ptr_array_unref);
  return ladle_settings_require (settings, error);
}

static gboolean
is_null (const LadleJson *value)
{
  return value == NULL || value->kind == LADLE_JSON_NULL;
}

static gboolean
emit_row (State *self, guint index, GError **error)
{
  LadleRecords *records = self->records;
  gboolean has_value = self->finds[0].count <= 1;

  for (guint i = 0; i < records->n_fields; i++)
    {
      const LadleJson *value = self->finds[0].count > 0 && index < self->finds[i].held->len
                                   ? self->finds[i].held->pdata[index]
                                   : NULL;

      has_value |= !is_null (value);
      if (value != NULL && value->kind == LADLE_JSON_NUMBER
          && records->fields[i].type == LADLE_VALUE_NUMBER)
        records->values[i] = ladle_value_number (ladle_json_get_double (value));
      else if (!ladle_records_convert (records, i, ladle_json_to_text (value, records->arena),
                                       error))
        return FALSE;
    }
  ladle_step_count (records->step, LADLE_COUNTER_INPUT, has_value);
  return !has_value || ladle_records_emit (records, error);
}

static void
let_go (State *self)
{
  for (guint i = 0; i < self->records->n_fields; i++)
    g_ptr_array_set_size (self->finds[i].held, 0);
  ladle_arena_reset (self->arena);
}

static gboolean
emit_held (State *self, guint n_rows, GError **error)
{
  for (guint i = 0; i < n_rows; i++)
    if (!emit_row (self, i, error))
      return FALSE;
  let_go (self);
  return TRUE;
}

/* The first path that has found something, but not as much as the first, or 0. */
static guint
find_uneven (const State *self)
{
  for (guint i = 1; i < self->records->n_fields && self->finds[0].count > 0; i++)
    if (self->finds[i].count > 0 && self->finds[i].count != self->finds[0].count)
      return i;
  return 0;
}

static gboolean
take_record (gpointer data, const LadleJson *record, GError **error)
{
  State *self = data;

  for (guint i = 0; i < self->records->n_fields; i++)
    {
      Finds *finds = &self->finds[i];
      guint first = finds->held->len;

      ladle_json_path_find (self->paths[i], record, self->arena, finds->held);
      for (; first < finds->held->len; first++, finds->count++)
        finds->has_value |= !is_null (finds->held->pdata[first]);
    }
  return self->keys == NULL || ladle_arena_get_size (self->arena) < HELD_BYTES
         || self->finds[0].count <= 1 || find_uneven (self) > 0
         || emit_held (self, self->finds[0].held->len, error);
}

static void
forget_document (State *self)
{
  let_go (self);
  for (guint i = 0; i < self->records->n_fields; i++)
    self->finds[i] = (Finds){ self->finds[i].held };
}

/* Only of a file: among the documents in a field, it is usual that some lack a member. */
static void
warn_of_nothing (State *self)
{
  LadleRecords *records = self->records;

  if (self->has_warned || records->file == NULL || records->n_fields == 0
      || self->finds[0].has_value)
    return;
  self->has_warned = TRUE;
  ladle_step_log (records->step, LADLE_LOG_MINIMAL,
                  _ ("Warning: the path “%s” finds no value in “%s”"),
                  get_path (records->settings, 0), ladle_location_get_name (records->file));
}

static gboolean
end_document (gpointer data, GError **error)
{
  State *self = data;
  const LadleSettings *settings = self->records->settings;
  guint uneven = find_uneven (self);

  if (uneven > 0)
    return ladle_fail (
        error, LADLE_ERROR_VALUE,
        _ ("The paths must find as many values, but “%s” finds %ld and “%s” finds %ld"),
        get_path (settings, 0), (long) self->finds[0].count, get_path (settings, uneven),
        (long) self->finds[uneven].count);
  for (guint i = 0;
       i < self->records->n_fields && !ladle_settings_get_boolean (settings, "ignoreMissingPath");
       i++)
    if (!self->finds[i].has_value)
      return ladle_fail (error, LADLE_ERROR_VALUE, _ ("The path “%s” finds no value"),
                         get_path (settings, i));
  warn_of_nothing (self);
  if (!emit_held (self, self->finds[0].count > 0 ? self->finds[0].held->len : 1, error))
    return FALSE;
  forget_document (self);
  return TRUE;
}

static gboolean
read_document (LadleRecords *records, GError **error)
{
  State *self = ladle_step_get_state (records->step);
  LadleJsonSource source = {
    .file = records->file,
    .text = records->text,
    .cancellable = records->cancellable,
    .keys = self->keys,
    .arena = self->arena,
    .take_record = take_record,
    .end_document = end_document,
    .data = self,
  };

  self->records = records;
  forget_document (self);
  if (records->file == NULL && records->text.length == 0)
    return end_document (self, error);
  if (ladle_json_read (&source, error))
    return TRUE;
  if (g_error_matches (*error, LADLE_ERROR, LADLE_ERROR_MALFORMED)
      || g_error_matches (*error, LADLE_ERROR, LADLE_ERROR_LIMIT))
    records->line = source.line;
  return FALSE;
}

static const LadleExtra extras[] = { LADLE_NUMBERING_EXTRAS (250), LADLE_FILE_FACT_EXTRAS, { 0 } };
static const LadleReading reading = { LADLE_DOCUMENT_READING ("valueField"),
                                      .drops_field = "removeSourceField", .extras = extras,
                                      .read = read_document };

const LadleDescriptor ladle_step_json_input = {
  .id = "JsonInput",
  .name = N_ ("JSON input"),
  .summary = N_ ("Makes rows of the values that paths find in JSON."),
  .flags = LADLE_STEP_REJECTS,
  .options = options,
  .check = check,
  .state_size = sizeof (State),
  .init = init,
  .variant = &reading,
  .error_code = "JsonInput001",
  LADLE_RECORDS_WORK,
};

#include "algorithms/sorter.h"
#include "kit/files/file-options.h"
#include "kit/options.h"
#include "kit/rows/key-tracker.h"
#include "rows/spool.h"

#define TABLE "fields/field"

typedef struct
{
  LadleSorter *sorter;
  LadleKeyTracker *groups;  /* where some keys are sorted already */
  LadleKeyTracker *repeats; /* where only unique rows go on */
} State;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"), LADLE_HELP_FIELD,
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_SORTING_KEY },
  { "ascending", LADLE_OPTION_BOOLEAN, N_ ("Ascending"),
    N_ ("The lowest value comes first, and null before all. Off, the highest does."),
    .initial = "Y" },
  { "case_sensitive", LADLE_OPTION_BOOLEAN, N_ ("Case sensitive"),
    N_ ("Puts Z before a. Later steps that compare the field follow this setting."),
    .missing = "Y" },
  { "collator_enabled", LADLE_OPTION_BOOLEAN, N_ ("By locale"),
    N_ ("Orders text as a dictionary does, and not by the codes of its characters."),
    .flags = LADLE_OPTION_RARE },
  { "collator_strength", LADLE_OPTION_INTEGER, N_ ("Strength"),
    N_ ("For sorting by locale: 0 ignores accents and case, 1 ignores case, and 2 neither."),
    .flags = LADLE_OPTION_RARE | LADLE_OPTION_STRICT, .initial = "0", .missing = "2" },
  { "presorted", LADLE_OPTION_BOOLEAN, N_ ("Already sorted"),
    N_ ("The rows come sorted by this field, so each group of them is sorted apart."),
    .flags = LADLE_OPTION_RARE },
  { 0 },
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Sort by"),
    N_ ("The first field decides, and each further one breaks ties."), .columns = columns,
    .suggest = ladle_suggest_input_fields },
  { "unique_rows", LADLE_OPTION_BOOLEAN, N_ ("Only pass unique rows"),
    N_ ("Of the rows that are equal in these fields, only the first goes on.") },
  { "directory", LADLE_OPTION_FOLDER, N_ ("Folder for temporary files"), LADLE_HELP_SPILL_FOLDER,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .initial = "%%java.io.tmpdir%%" },
  LADLE_KEPT ("prefix", "out"),
  LADLE_KEPT ("sort_size", "1000000"),
  LADLE_KEPT ("free_memory", NULL),
  LADLE_KEPT ("compress", "N"),
  LADLE_KEPT ("compress_variable", NULL),
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  for (guint i = 0; i < ladle_settings_get_n_rows (context->settings, TABLE); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (context->settings, TABLE, i);
      int index = ladle_schema_find (fields, ladle_settings_get_string (row, "name"));

      if (index < 0)
        continue;
      fields->fields[index].order = (LadleOrder){
        .descending = !ladle_settings_get_boolean (row, "ascending"),
        .ignore_case = !ladle_settings_get_boolean (row, "case_sensitive"),
        .collate = ladle_settings_get_boolean (row, "collator_enabled"),
        .collator_strength = (int) ladle_settings_get_integer (row, "collator_strength", 0),
      };
      ladle_field_end_laziness (&fields->fields[index]);
    }
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  const LadleSchema *fields = ladle_step_get_output_fields (step);
  g_autoptr (GArray) keys = ladle_settings_find_fields (settings, TABLE, "name", fields, error);
  g_autoptr (GArray) presorted = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree char *folder = ladle_settings_dup_spill_folder (settings, "directory");

  if (keys == NULL)
    return FALSE;
  for (guint i = 0; i < keys->len; i++)
    if (ladle_settings_get_boolean (ladle_settings_get_row (settings, TABLE, i), "presorted"))
      g_array_append_val (presorted, g_array_index (keys, guint, i));
  if (presorted->len > 0)
    self->groups = ladle_key_tracker_new (ladle_step_get_input_fields (step), presorted, step);
  if (ladle_settings_get_boolean (settings, "unique_rows"))
    self->repeats = ladle_key_tracker_new (fields, keys, NULL);
  self->sorter = ladle_sorter_new (fields, keys,

                                   folder, ladle_step_get_cancellable (step));
  return TRUE;
}

static gboolean
emit_sorted (gpointer step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autofree guint *rows = NULL;
  g_autoptr (LadleBatch) unique = NULL;
  guint n_rows = 0;

  if (self->repeats == NULL)
    return ladle_step_emit (step, batch, error);
  rows = g_new (guint, batch->n_rows);
  for (guint row = 0; row < batch->n_rows; row++)
    {
      gboolean changed;

      if (!ladle_key_tracker_next (self->repeats, batch, row, &changed, error))
        return FALSE;
      if (changed)
        rows[n_rows++] = row;
    }
  unique = ladle_batch_take (batch, rows, n_rows);
  return ladle_step_emit (step, unique, error);
}

static gboolean
finish (LadleStep *step, GError **error)
{
  return ladle_sorter_drain (((State *) ladle_step_get_state (step))->sorter, emit_sorted, step,
                             error);
}

static gboolean
add_rows (State *self, LadleBatch *batch, guint start, guint end, GError **error)
{
  g_autoptr (LadleBatch) part = ladle_batch_slice (batch, start, end - start);

  return start == end || ladle_sorter_add (self->sorter, part, error);
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (LadleBatch)
      parsed = ladle_step_conform (step, batch, ladle_step_get_output_fields (step), error);
  guint start = 0;

  if (parsed == NULL)
    return FALSE;
  for (guint row = 0; self->groups != NULL && row < batch->n_rows; row++)
    {
      gboolean changed;

      if (!ladle_key_tracker_next (self->groups, batch, row, &changed, error)
          || (changed && !(add_rows (self, parsed, start, row, error) && finish (step, error))))
        return FALSE;
      if (changed)
        start = row;
    }
  return add_rows (self, parsed, start, batch->n_rows, error);
}

static void
clear (gpointer state)
{
  State *self = state;

  g_clear_pointer (&self->sorter, ladle_sorter_free);
  g_clear_pointer (&self->groups, ladle_key_tracker_free);
  g_clear_pointer (&self->repeats, ladle_key_tracker_free);
}

const LadleDescriptor ladle_step_sort_rows = {
  .id = "SortRows",
  .name = N_ ("Sort rows"),
  .chinese_name = "排序记录",
  .summary = N_ ("Orders rows by one or more fields."),
  .category = LADLE_CATEGORY_TRANSFORM,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_batch = process_batch,
  .finish = finish,
  .clear = clear,
};

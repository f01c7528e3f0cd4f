#include "kit/options.h"
#include "steps/joins/sorted-reader.h"

#define TABLE "fields/field"

typedef struct
{
  LadleKeys *keys;
  GPtrArray *queue; /* of LadleReader, by their rows */
} State;

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_FIELD, N_ ("Field"),
    .flags = LADLE_OPTION_REQUIRED | LADLE_OPTION_SORTED_KEY },
  { "ascending", LADLE_OPTION_BOOLEAN, N_ ("Ascending"), .initial = "Y" },
  { 0 },
};

static const LadleOption options[] = {
  { TABLE, LADLE_OPTION_TABLE, N_ ("Sorted by"), .columns = columns,
    .suggest = ladle_suggest_input_fields },
  { 0 },
};

static void
derive_fields (const LadleFieldsContext *context, LadleSchema *fields)
{
  const GPtrArray *rows = ladle_settings_get_rows (context->settings, TABLE);

  for (guint i = 0; i < rows->len; i++)
    {
      int index = ladle_schema_find (fields, ladle_settings_get_string (rows->pdata[i], "name"));

      if (index >= 0)
        fields->fields[index].order.descending = !ladle_settings_get_boolean (rows->pdata[i],
                                                                              "ascending");
    }
}

/* Equal rows come out in Kettle's order only if this is the same binary search. */
static gboolean
enqueue (State *self, LadleReader *reader, GError **error)
{
  int low = 0;

  if (reader->values == NULL)
    return TRUE;
  for (int high = (int) self->queue->len - 1, order; low <= high;)
    {
      int middle = (low + high) / 2;

      if (!ladle_keys_compare (self->keys, ((LadleReader *) self->queue->pdata[middle])->values,
                               reader->values, &order, error))
        return FALSE;
      if (order == 0)
        {
          low = middle;
          break;
        }
      if (order < 0)
        low = middle + 1;
      else
        high = middle - 1;
    }
  g_ptr_array_insert (self->queue, low, reader);
  return TRUE;
}

/* Of equal first rows, that of the later input goes first. */
static gboolean
enqueue_first (State *self, LadleReader *reader, GError **error)
{
  guint place = 0;

  for (int order; reader->values != NULL && place < self->queue->len; place++)
    if (!ladle_keys_compare (self->keys, ((LadleReader *) self->queue->pdata[place])->values,
                             reader->values, &order, error))
      return FALSE;
    else if (order >= 0)
      break;
  if (reader->values != NULL)
    g_ptr_array_insert (self->queue, (int) place, reader);
  return TRUE;
}

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (GArray) keys = ladle_settings_find_fields (
      ladle_step_get_settings (step), TABLE, "name", ladle_step_get_output_fields (step), error);

  if (keys == NULL)
    return FALSE;
  self->keys = ladle_step_keep (step,
                                ladle_keys_new (ladle_step_get_output_fields (step), keys,
                                                ladle_step_get_output_fields (step), keys),
                                ladle_keys_free);
  self->queue = ladle_step_keep (step, g_ptr_array_new (), g_ptr_array_unref);
  return TRUE;
}

static gboolean
run (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);
  g_autoptr (GPtrArray) inputs = ladle_step_split_input (step);

  for (guint i = 0; i < inputs->len; i++)
    {
      LadleReader *reader = ladle_reader_new (
          step, inputs->pdata[i],
          ladle_settings_find_fields (ladle_step_get_settings (step), TABLE, "name",
                                      ladle_step_get_input_fields (step), error),
          error);

      if (reader == NULL || !enqueue_first (self, reader, error))
        return FALSE;
    }
  while (self->queue->len > 0)
    {
      LadleReader *reader = g_ptr_array_steal_index (self->queue, 0);

      if (!ladle_step_emit_values (step, reader->values, error)
          || !ladle_reader_next (reader, error) || !enqueue (self, reader, error))
        return FALSE;
    }
  return TRUE;
}

const LadleDescriptor ladle_step_sorted_merge = {
  .id = "SortedMerge",
  .name = N_ ("Sorted merge"),
  .chinese_name = "排序合并",
  .summary = N_ ("Merges sorted inputs into one that is sorted too."),
  .category = LADLE_CATEGORY_JOINS,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .derive_fields = derive_fields,
  .state_size = sizeof (State),
  .prepare = prepare,
  .run = run,
};

#include "kit/options.h"
#include "rows/spool.h"

typedef struct
{
  LadleSpool *spool; /* if all rows are passed on */
  LadleBatch *last;
} State;

static const LadleOption options[] = {
  { "pass_all_rows", LADLE_OPTION_BOOLEAN, N_ ("Pass all rows on"),
    N_ ("Otherwise only the last row goes on.") },
  { "directory", LADLE_OPTION_FOLDER, N_ ("Folder for temporary files"), LADLE_HELP_SPILL_FOLDER,
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_RARE, .initial = "%%java.io.tmpdir%%",
    .when = "pass_all_rows" },
  LADLE_KEPT ("prefix", "block"),
  LADLE_KEPT ("cache_size", "5000"),
  LADLE_KEPT ("compress", "Y"),
  { 0 },
};

static gboolean
prepare (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (ladle_settings_get_boolean (ladle_step_get_settings (step), "pass_all_rows"))
    self->spool = ladle_step_make_spool (step, ladle_step_get_input_fields (step));
  return TRUE;
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  State *self = ladle_step_get_state (step);

  if (self->spool != NULL)
    return ladle_spool_push (self->spool, batch, error);
  g_clear_pointer (&self->last, ladle_batch_unref);
  self->last = ladle_batch_slice (batch, batch->n_rows - 1, 1);
  return TRUE;
}

static gboolean
finish (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  for (;;)
    {
      g_autoptr (LadleBatch) batch = g_steal_pointer (&self->last);

      if (self->spool != NULL && !ladle_spool_pop (self->spool, &batch, error))
        return FALSE;
      if (batch == NULL)
        return TRUE;
      if (!ladle_step_emit (step, batch, error))
        return FALSE;
    }
}

static void
clear (gpointer state)
{
  State *self = state;

  g_clear_pointer (&self->last, ladle_batch_unref);
}

const LadleDescriptor ladle_step_blocking_step = {
  .id = "BlockingStep",
  .name = N_ ("Blocking step"),
  .chinese_name = "Blocking step",
  .summary = N_ ("Waits for its last row, and then sends that row or all of them."),
  .category = LADLE_CATEGORY_FLOW,
  .flags = LADLE_STEP_COMBINES_ROWS | LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .state_size = sizeof (State),
  .prepare = prepare,
  .process_batch = process_batch,
  .finish = finish,
  .clear = clear,
};

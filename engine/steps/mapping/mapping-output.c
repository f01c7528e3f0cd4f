#include "steps/mapping/mapping-ports.h"

static const LadleOption options[] = { { 0 } };

static gboolean
prepare (LadleStep *step, GError **error)
{
  if (ladle_step_get_port (step) != NULL)
    ladle_port_set_fields (ladle_step_get_port (step), ladle_step_get_input_fields (step));
  return TRUE;
}

static gboolean
process_batch (LadleStep *step, LadleBatch *batch, GError **error)
{
  LadleMappingPort *port = ladle_step_get_port (step);
  /* First, so that a breakpoint here comes before the steps outside. */
  gboolean goes_on = ladle_step_emit (step, batch, error);

  /* Rejected rows must arrive even if the run is ending. */
  if (port != NULL && (goes_on || ladle_port_carries_rejects (port)))
    goes_on &= ladle_port_send (port, step, batch, goes_on ? error : NULL);
  return goes_on;
}

static gboolean
store (LadleStep *step, GError **error)
{
  LadleMappingPort *port = ladle_step_get_port (step);

  return port == NULL || !ladle_port_carries_rejects (port)
         || ladle_port_await_storage (port, step, error);
}

const LadleDescriptor ladle_step_mapping_output = {
  .id = "MappingOutput",
  .name = N_ ("Mapping output specification"),
  .chinese_name = "映射输出规范",
  .summary = N_ ("Hands rows back to the mapping step that runs this transformation."),
  .category = LADLE_CATEGORY_MAPPING,
  .flags = LADLE_STEP_NEEDS_INPUT,
  .options = options,
  .prepare = prepare,
  .process_batch = process_batch,
  .store = store,
};

#include "kit/options.h"
#include "kit/rows/row-text.h"

enum
{
  WITH_ERROR,
  WITHOUT_ERROR,
  SAFE_STOP
};

typedef struct
{
  gint64 threshold;
  gboolean logs_rows;
  gboolean is_stopping;
} State;

static const LadleChoice ways[] = {
  { "ABORT_WITH_ERROR", N_ ("Stop with an error"), WITH_ERROR },
  { "ABORT", N_ ("Stop without an error"), WITHOUT_ERROR },
  { "SAFE_STOP", N_ ("Stop the sources, and let the rest drain"), SAFE_STOP },
  { 0 },
};

static const LadleOption options[] = {
  { "row_threshold", LADLE_OPTION_INTEGER, N_ ("Abort threshold"),
    N_ ("So many rows may pass. With 0, the first one ends the run."),
    .flags = LADLE_OPTION_VARIABLES, .initial = "0" },
  { "abort_option", LADLE_OPTION_CHOICE, N_ ("Then"),
    N_ ("Only stopping with an error makes the transformation fail."), .initial = "ABORT",
    .choices = ways },
  { "message", LADLE_OPTION_TEXT, N_ ("Message"),
    N_ ("It is logged together with the row that ended the run."),
    .flags = LADLE_OPTION_VARIABLES },
  { "always_log_rows", LADLE_OPTION_BOOLEAN, N_ ("Log the rows that are allowed too"),
    N_ ("Otherwise only the row that ends the run is logged."), .flags = LADLE_OPTION_RARE,
    .initial = "Y" },
  { "abort_with_error", LADLE_OPTION_BOOLEAN, .flags = LADLE_OPTION_HIDDEN | LADLE_OPTION_OMITTED,
    .initial = "Y", .missing = "Y" },
  { 0 },
};

static gboolean
init (LadleStep *step, GError **error)
{
  State *self = ladle_step_get_state (step);

  self->threshold = ladle_settings_get_integer (ladle_step_get_settings (step), "row_threshold",
                                                -1);
  self->logs_rows = ladle_settings_get_boolean (ladle_step_get_settings (step), "always_log_rows")
                    && ladle_step_is_logging (step, LADLE_LOG_MINIMAL);
  return TRUE;
}

static gboolean
abort_run (LadleStep *step, const char *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  const LadleSettings *settings = ladle_step_get_settings (step);
  guint way = ladle_settings_get_string (settings, "abort_option") == NULL
                      && !ladle_settings_get_boolean (settings, "abort_with_error")
                  ? WITHOUT_ERROR
                  : ladle_settings_get_choice (settings, "abort_option");
  g_autofree char *message = g_strdup_printf (_ ("%s. The row was: %s"),
                                              ladle_settings_get_string (settings, "message")
                                                      != NULL
                                                  ? ladle_settings_get_string (settings, "message")
                                                  : _ ("The run is aborted"),
                                              row);

  if (way == WITH_ERROR)
    return ladle_fail (error, LADLE_ERROR_FAILED, "%s", message);
  ladle_step_log (step, LADLE_LOG_ERROR, "%s", message);
  if (way == WITHOUT_ERROR)
    return ladle_step_stop_run (step, error);
  self->is_stopping = TRUE;
  ladle_run_stop_safely (ladle_step_get_run (step));
  return TRUE;
}

static gboolean
process_row (LadleStep *step, LadleRow *row, GError **error)
{
  State *self = ladle_step_get_state (step);
  gboolean aborts = ladle_row_get_number (row) > self->threshold && !self->is_stopping;
  g_autofree char *text = aborts || self->logs_rows ? ladle_row_describe (row, NULL, TRUE, ", ")
                                                    : NULL;

  if (!ladle_row_emit (row, error))
    return FALSE;
  if (aborts)
    return abort_run (step, text, error);
  if (self->logs_rows)
    ladle_step_log (step, LADLE_LOG_MINIMAL, "%s", text);
  return TRUE;
}

const LadleDescriptor ladle_step_abort = {
  .id = "Abort",
  .name = N_ ("Abort"),
  .chinese_name = "中止",
  .summary = N_ ("Stops the run when more than some number of rows arrive."),
  .category = LADLE_CATEGORY_FLOW,
  .flags = LADLE_STEP_NEEDS_INPUT | LADLE_STEP_ABORTS,
  .options = options,
  .state_size = sizeof (State),
  .init = init,
  .process_row = process_row,
};

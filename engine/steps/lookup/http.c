#include "steps/lookup/web-call.h"

static const LadleOption options[] = {
  LADLE_URL_OPTIONS,
  { "lookup/arg", LADLE_OPTION_TABLE, NC_ ("request", "Parameters"),
    .columns = ladle_web_argument_columns, .suggest = ladle_suggest_input_fields },
  { "lookup/header", LADLE_OPTION_TABLE, N_ ("Headers"), .columns = ladle_web_argument_columns,
    .suggest = ladle_suggest_input_fields },
  LADLE_WEB_CALL_OPTIONS,
  LADLE_WEB_CLIENT_OPTIONS,
  { 0 },
};

static gboolean
compose (LadleWebCall *call, GError **error)
{
  return ladle_web_call_add_query (call, "lookup/arg", error)
         && ladle_web_call_add_headers (call, "lookup/header", error);
}

static const LadleWebComposer composer = { compose };

const LadleDescriptor ladle_step_http = {
  .id = "HTTP",
  .name = N_ ("HTTP client"),
  .summary = N_ ("Fetches a URL for each row."),
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_NEEDS_INPUT | LADLE_STEP_IS_SLOW,
  .options = options,
  .init = ladle_web_call_init,
  .variant = &composer,
  .error_code = "HTTP001",
  LADLE_WEB_CALL_WORK,
};

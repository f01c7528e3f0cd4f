#include "net/trust-store.h"
#include "steps/lookup/web-call.h"

/* The first three have a body. */
/* What Kettle sends with a method. */
enum
{
  HAS_PARAMETERS = 1 << 0,
  HAS_BODY = 1 << 1,
};

static const LadleChoice methods[] = {
  { "POST", "POST", HAS_PARAMETERS | HAS_BODY, .is_fallback = TRUE },
  { "PUT", "PUT", HAS_PARAMETERS | HAS_BODY },
  { "PATCH", "PATCH", HAS_PARAMETERS | HAS_BODY },
  { "DELETE", "DELETE", HAS_PARAMETERS },
  { "GET", "GET", 0 },
  { "HEAD", "HEAD", 0 },
  { "OPTIONS", "OPTIONS", 0 },
  { 0 },
};

static const LadleChoice types[] = {
  { "TEXT PLAIN", "text/plain", .is_fallback = TRUE },
  { "XML", "application/xml" },
  { "JSON", "application/json" },
  { "OCTET STREAM", "application/octet-stream" },
  { "XHTML", "application/xhtml+xml" },
  { "FORM URLENCODED", "application/x-www-form-urlencoded" },
  { "ATOM XML", "application/atom+xml" },
  { "SVG XML", "application/svg+xml" },
  { "TEXT XML", "text/xml" },
  { 0 },
};

static const LadleOption columns[] = {
  { "field", LADLE_OPTION_FIELD, N_ ("Field"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED },
  { "name", LADLE_OPTION_TEXT, N_ ("Name"), .flags = LADLE_OPTION_VARIABLES },
  { 0 },
};

static const LadleOption options[] = {
  LADLE_URL_OPTIONS,
  { "dynamicMethod", LADLE_OPTION_BOOLEAN, N_ ("Take the method from a field") },
  { "method", LADLE_OPTION_CHOICE, N_ ("Method"), .flags = LADLE_OPTION_VARIABLES,
    .choices = methods, .initial = "GET", .missing = "GET", .when = "!dynamicMethod" },
  { "methodFieldName", LADLE_OPTION_FIELD, N_ ("Field with the method"),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED, .when = "dynamicMethod" },
  { "bodyField", LADLE_OPTION_FIELD, N_ ("Field with the body"), N_ ("For POST, PUT and PATCH."),
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_UNCHECKED },
  { "applicationType", LADLE_OPTION_CHOICE, N_ ("Type of the body"), .choices = types,
    .initial = "TEXT PLAIN" },
  { "headers/header", LADLE_OPTION_TABLE, N_ ("Headers"), .columns = columns,
    .suggest = ladle_suggest_input_fields },
  LADLE_PAGE (NC_ ("request", "Parameters")),
  { "parameters/parameter", LADLE_OPTION_TABLE, N_ ("Query parameters"),
    N_ ("As in Kettle, a GET, HEAD or OPTIONS takes none."), .columns = columns,
    .suggest = ladle_suggest_input_fields },
  { "matrixParameters/matrixParameter", LADLE_OPTION_TABLE, N_ ("Matrix parameters"),
    .columns = columns, .suggest = ladle_suggest_input_fields },
  LADLE_WEB_CALL_OPTIONS,
  LADLE_KEPT ("preemptive", "N"),
  { "trustStoreFile", LADLE_OPTION_FILE, N_ ("Certificates to trust"), N_ ("A JKS or PEM file."),
    .flags = LADLE_OPTION_VARIABLES },
  LADLE_KEPT ("trustStorePassword", "Encrypted "),
  { 0 },
};

static void
free_text (GString *text)
{
  g_string_free (text, TRUE);
}

static gboolean
init (LadleStep *step, GError **error)
{
  LadleHttpRequest *fixed = &((LadleWebCall *) ladle_step_get_state (step))->fixed;
  const LadleSettings *settings = ladle_step_get_settings (step);
  g_autoptr (LadleLocation) file = NULL;

  if (!ladle_web_call_init (step, error))
    return FALSE;
  fixed->sends_password_first = TRUE;
  if (fixed->proxy.host != NULL)
    {
      fixed->proxy.user = g_steal_pointer (&fixed->user);
      fixed->proxy.password = fixed->password;
    }
  if (ladle_settings_get_string (settings, "trustStoreFile") == NULL)
    return TRUE;
  if ((file = ladle_settings_dup_location (settings, "trustStoreFile", error)) == NULL)
    return FALSE;
  fixed->trusted = ladle_step_keep (step, ladle_trust_store_load (file, error), free_text);
  return fixed->trusted != NULL;
}

static gboolean
add_parameters (LadleWebCall *call, GError **error)
{
  gsize path_length = strcspn (call->url->str, "?");
  g_autofree char *query = g_strdup (call->url->str + path_length);

  g_string_truncate (call->url, path_length);
  for (guint i = 0;
       i < ladle_settings_get_n_rows (call->settings, "matrixParameters/matrixParameter"); i++)
    if (!ladle_web_call_append (
            call, ladle_settings_get_row (call->settings, "matrixParameters/matrixParameter", i),
            call->url, ';', NULL, error))
      return FALSE;
  g_string_append (call->url, query);
  return ladle_web_call_add_query (call, "parameters/parameter", error);
}

static gboolean
compose (LadleWebCall *call, GError **error)
{
  const char *name = ladle_settings_get_string (call->settings, "method");
  const LadleChoice *method;
  const char *body;

  if (ladle_settings_get_boolean (call->settings, "dynamicMethod")
      && !ladle_step_read_text (call->step, call->row, "methodFieldName", &name, error))
    return FALSE;
  if (name == NULL || (method = ladle_choices_find (methods, name)) == NULL)
    return ladle_fail (error, LADLE_ERROR_VALUE, _ ("“%s” is not an HTTP method"),
                       name != NULL ? name : "");
  call->request.method = method->code;
  if (!ladle_web_call_add_headers (call, "headers/header", error)
      || ((method->value & HAS_PARAMETERS) && !add_parameters (call, error)))
    return FALSE;
  return !(method->value & HAS_BODY)
         || (ladle_step_read_text (call->step, call->row, "bodyField", &body, error)
             && ladle_web_call_set_body (
                 call, ladle_value_string (body),
                 ladle_settings_find_choice (call->settings, "applicationType")->label, error));
}

static const LadleWebComposer composer = { compose };

const LadleDescriptor ladle_step_rest = {
  .id = "Rest",
  .name = N_ ("REST client"),
  .summary = N_ ("Calls a web service for each row, with any method."),
  .flags = LADLE_STEP_REJECTS | LADLE_STEP_NEEDS_INPUT | LADLE_STEP_HAS_EFFECTS
           | LADLE_STEP_IS_SLOW,
  .effects_when = "dynamicMethod or method!=GET|HEAD|OPTIONS",
  .options = options,
  .init = init,
  .variant = &composer,
  .error_code = "Rest001",
  LADLE_WEB_CALL_WORK,
};

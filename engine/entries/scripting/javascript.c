#include "script/javascript.h"
#include "document/check.h"
#include "job/entry.h"
#include "value/convert.h"

static const LadleOption options[] = { { "script", LADLE_OPTION_LONG_TEXT, N_ ("Script") }, { 0 } };

/* What Kettle puts in the scope, as far as scripts use it. */
/* clang-format off */
static const char prelude[] =
  "(function (host) {"
  "  const facts = host('facts').split(' ').map(Number);"
  "  const list = items => ({ size: () => items.length, get: i => items[i],"
  "                           isEmpty: () => items.length == 0, toArray: () => items });"
  "  previous_result = { getResult: () => facts[0] != 0, getRows: () => list(rows) };"
  "  ['errors NrErrors', 'exit_status ExitStatus', 'nr EntryNr', 'lines_read NrLinesRead',"
  "   'lines_written NrLinesWritten', 'lines_input NrLinesInput', 'lines_output NrLinesOutput',"
  "   'lines_updated NrLinesUpdated', 'lines_rejected NrLinesRejected'].forEach((names, i) => {"
  "    const [variable, getter] = names.split(' ');"
  "    globalThis[variable] = facts[i + 2];"
  "    previous_result['get' + getter] = () => facts[i + 2];"
  "  });"
  "  files_retrieved = 0;"
  "  is_windows = false;"
  "  class Row {"
  "    constructor(number) { this.number = number; }"
  "    size() { return Number(host('width', this.number)); }"
  "    get(type, convert, field, fallback) {"
  "      const text = host(typeof field == 'number' ? 'at' : 'named', this.number, field, type);"
  "      return text === null ? fallback : convert(text);"
  "    }"
  "    getString(field, fallback) { return this.get('String', String, field, fallback); }"
  "    getInteger(field, fallback) { return this.get('Integer', Number, field, fallback); }"
  "    getNumber(field, fallback) { return this.get('Number', Number, field, fallback); }"
  "    getBoolean(field, fallback) { return this.get('Boolean', t => t == 1, field, fallback); }"
  "    getDate(field, fallback) { return this.get('Date', t => new Date(+t), field, fallback); }"
  "  }"
  "  rows = Array.from({ length: facts[1] }, (_, i) => new Row(i));"
  "  parent_job = _entry_ = {"
  "    getVariable: (name, fallback = null) => host('get', name) ?? fallback,"
  "    setVariable: (name, value) => { host('set', name, value); },"
  "    getParameterValue: name => host('parameter', name),"
  "    environmentSubstitute: text => host('expand', text),"
  "    getJobname: () => host('name'),"
  "  };"
  "  Object.defineProperties(String.prototype, {"
  "    equals: { value(other) { return String(this) === other; } },"
  "    equalsIgnoreCase: { value(other) { return this.toLowerCase() === other?.toLowerCase(); } },"
  "    contains: { value: String.prototype.includes },"
  "    isEmpty: { value() { return this.length == 0; } },"
  "  });"
  "})(host);"
  "delete host;";
/* clang-format on */

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  g_autofree char *java = ladle_javascript_find_java (
      ladle_settings_get_string (context->settings, "script"));

  if (java != NULL)
    ladle_check_report (problems, LADLE_PROBLEM_UNSUPPORTED, "script", -1,
                        _ ("The Java class %s is unsupported"), java);
}

static char *
list_facts (const LadleJobResult *result)
{
  const gint64 facts[] = { result->succeeded, ladle_job_result_count_rows (result),
                           result->n_errors, result->exit_status, result->entry_number };
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (facts) + LADLE_N_LINES; i++)
    g_string_append_printf (text, "%" G_GINT64_FORMAT " ",
                            i < G_N_ELEMENTS (facts) ? facts[i]
                                                     : result->lines[i - G_N_ELEMENTS (facts)]);
  return g_string_free (text, FALSE);
}

static char *
dup_value (const LadleBatch *batch, guint row, guint field, LadleValueType type, GError **error)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  LadleValue value;

  if (!ladle_value_convert (&batch->schema->fields[field], ladle_batch_get (batch, field, row),
                            type, arena, &value, error)
      || ladle_value_is_null (value))
    return NULL;
  if (type == LADLE_VALUE_STRING || type == LADLE_VALUE_NUMBER)
    return ladle_value_dup_string (ladle_value_to_plain_text (value, arena));
  return g_strdup_printf ("%" G_GINT64_FORMAT, value.integer);
}

/* The arguments are what is asked, the row, and perhaps the field and the type. */
static char *
ask_row (const LadleJobResult *result, const char *const *arguments, GError **error)
{
  guint64 row = g_ascii_strtoull (arguments[1], NULL, 10);
  const LadleBatch *batch = NULL;
  guint64 index;
  guint field;

  for (guint i = 0; batch == NULL && i < result->rows->len; i++)
    if (row < ((LadleBatch *) result->rows->pdata[i])->n_rows)
      batch = result->rows->pdata[i];
    else
      row -= ((LadleBatch *) result->rows->pdata[i])->n_rows;
  if (batch == NULL)
    return NULL;
  if (g_str_equal (arguments[0], "width"))
    return g_strdup_printf ("%u", batch->schema->n_fields);
  if (g_str_equal (arguments[0], "at")
      && g_ascii_string_to_unsigned (arguments[2], 10, 0, G_MAXINT, &index, NULL)
      && index < batch->schema->n_fields)
    field = (guint) index;
  else if (!ladle_schema_require (batch->schema, arguments[2], &field, error))
    return NULL;
  return dup_value (batch, (guint) row, field, ladle_value_type_from_name (arguments[3]), error);
}

static char *
answer (const char *const *arguments, guint n_arguments, gpointer user_data, GError **error)
{
  LadleEntry *entry = user_data;
  const LadleFrame *job = entry->frame;
  const char *question = arguments[0];

  if (g_str_equal (question, "facts"))
    return list_facts (entry->result);
  if (g_str_equal (question, "name"))
    return g_strdup (ladle_document_get_name (job->graph->document));
  if (arguments[1] == NULL)
    return NULL;
  if (g_str_equal (question, "get"))
    return ladle_variables_dup (job->variables, arguments[1]);
  if (g_str_equal (question, "expand"))
    return ladle_variables_expand (job->variables, arguments[1]);
  if (g_str_equal (question, "parameter"))
    return job->parameters != NULL ? g_strdup (g_hash_table_lookup (job->parameters, arguments[1]))
                                   : NULL;
  if (!g_str_equal (question, "set"))
    return ask_row (entry->result, arguments, error);
  ladle_variables_set (job->variables, arguments[1], arguments[2]);
  return NULL;
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  gboolean is_true;
  gboolean has_run = ladle_javascript_test (
      &(LadleJavaScript){ prelude, ladle_settings_get_string (entry->settings, "script"), answer,
                          entry },
      &is_true, entry->cancellable, error);

  entry->result->n_errors = 0;
  return has_run && ladle_entry_decide (entry, is_true);
}

const LadleDescriptor ladle_entry_javascript = {
  .id = "EVAL",
  .name = N_ ("JavaScript"),
  .chinese_name = "JavaScript",
  .summary = N_ ("Runs JavaScript, and is true if its last expression is."),
  .category = LADLE_CATEGORY_SCRIPTING,
  .flags = LADLE_ENTRY_KEEPS_ERRORS,
  .options = options,
  .check = check,
  .execute = execute,
};

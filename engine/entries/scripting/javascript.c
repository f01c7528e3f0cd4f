#include "job/entry.h"
#include "script/host.h"
#include "script/sheet.h"
#include "value/text.h"

static const LadleOption options[] = { { "script", LADLE_OPTION_SCRIPT, N_ ("Script") }, { 0 } };

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  ladle_script_check (ladle_settings_get_string (context->settings, "script"), problems, "script",
                      -1);
}

static gboolean
get_parameter (LadleHostCall *call, GError **error)
{
  GHashTable *parameters = call->data;

  call->result = ladle_value_string (
      parameters != NULL ? g_hash_table_lookup (parameters, call->arguments[0].bytes) : NULL);
  return TRUE;
}

/* In the order that library/entry.js reads. */
static LadleValue
describe_result (const LadleJobResult *result, gboolean has_rows, LadleArena *arena)
{
  g_auto (GStrv) paths = ladle_job_result_list_files (result);
  g_auto (LadleSheet) sheet = { 0 };

  ladle_sheet_init (&sheet);
  ladle_sheet_add (&sheet, ladle_value_boolean (result->succeeded));
  ladle_sheet_add (&sheet, ladle_value_integer (g_strv_length (paths)));
  for (guint i = 0; paths[i] != NULL; i++)
    ladle_sheet_add (&sheet, ladle_text_take (g_filename_display_name (paths[i]), arena));
  ladle_sheet_add (&sheet, ladle_value_integer (result->n_errors));
  ladle_sheet_add (&sheet, ladle_value_integer (result->exit_status));
  ladle_sheet_add (&sheet, ladle_value_integer (result->entry_number));
  for (guint i = 0; i < LADLE_N_LINES; i++)
    ladle_sheet_add (&sheet, ladle_value_integer (result->lines[i]));
  ladle_sheet_add (&sheet, ladle_value_integer (result->n_files_retrieved));
  for (guint i = 0; has_rows && i < result->rows->len; i++)
    {
      const LadleBatch *batch = result->rows->pdata[i];

      ladle_sheet_add_fields (&sheet, batch->schema);
      ladle_sheet_add (&sheet, ladle_value_integer (batch->n_rows));
      for (guint row = 0; row < batch->n_rows; row++)
        ladle_sheet_add_row (&sheet, batch, row);
    }
  return ladle_sheet_seal (&sheet, arena);
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  static const LadleHostFunction functions[] = { { "getParameter", get_parameter, "S" }, { 0 } };
  const char *source = ladle_settings_get_string (entry->settings, "script");
  g_autoptr (LadleJsScope) scope = ladle_js_scope_new_for_place (
      &(LadleScriptPlace){ entry->frame, entry->frame->variables, entry->log, entry->node->name,
                           FALSE, entry->cancellable },
      error);
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  /* A loop over many rows should not pay for them in a script that names none. */
  gboolean has_rows = source != NULL
                      && (strstr (source, "rows") != NULL || strstr (source, "Rows") != NULL);
  const LadleValue arguments[] = { ladle_value_string (source),
                                   ladle_value_string (entry->node->name),
                                   describe_result (entry->result, has_rows, arena) };
  gboolean is_true;

  entry->result->n_errors = 0;
  if (scope == NULL)
    return FALSE;
  ladle_js_scope_add_functions (scope, functions, entry->frame->parameters, NULL);
  return ladle_js_scope_load (scope, "entry", error)
         && ladle_js_scope_call (scope, "test", arguments, G_N_ELEMENTS (arguments), &is_true,
                                 error)
         && ladle_entry_decide (entry, is_true);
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

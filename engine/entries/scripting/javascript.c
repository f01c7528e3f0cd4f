#include "entries/scripting/script-result.h"
#include "script/host.h"

static const LadleOption options[] = {
  { "script", LADLE_OPTION_SCRIPT, N_ ("Script"),
    N_ ("End it with a test, such as rows.length > 0. Its result chooses the hop.") },
  { 0 },
};

static void
check (const LadleFieldsContext *context, LadleCheck *problems)
{
  ladle_script_check (ladle_settings_get_string (context->settings, "script"), problems, "script",
                      -1);
}

static gboolean
execute (LadleEntry *entry, GError **error)
{
  g_autoptr (LadleJsScope) scope = ladle_js_scope_new_for_place (
      &(LadleScriptPlace){ .frame = entry->frame,
                           .variables = entry->variables,
                           .log = entry->log,
                           .subject = entry->node->name,
                           .cancellable = entry->cancellable },
      error);
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  const LadleValue arguments[] = {
    ladle_value_string (ladle_settings_get_string (entry->settings, "script")),
    ladle_value_string (entry->node->name),
    ladle_script_describe_result (entry->result, arena),
  };
  gboolean is_true;
  gboolean has_run;

  if (scope == NULL)
    return FALSE;
  ladle_js_scope_add_entry (scope, entry);
  has_run = ladle_js_scope_load (scope, "entry", error)
            && ladle_js_scope_call (scope, "test", arguments, G_N_ELEMENTS (arguments), &is_true,
                                    error);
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

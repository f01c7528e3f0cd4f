#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/check.h"
#include "script/host.h"
#include "script/rhino-gaps.h"
#include "value/text.h"

/* A script that makes a new pattern for each row must not fill the memory. */
#define MAX_CACHED 256

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Kept;

static void
free_kept (gpointer data)
{
  Kept *kept = data;

  kept->destroy (kept->data);
  g_free (kept);
}

GHashTable *
ladle_host_cache_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_kept);
}

gpointer
ladle_host_cache_find (GHashTable *self, const char *key)
{
  const Kept *kept = g_hash_table_lookup (self, key);

  return kept != NULL ? kept->data : NULL;
}

gpointer
ladle_host_cache_keep (GHashTable *self, const char *key, gpointer data, GDestroyNotify destroy)
{
  Kept kept = { .data = data, .destroy = destroy };

  if (g_hash_table_size (self) >= MAX_CACHED)
    g_hash_table_remove_all (self);
  if (data != NULL)
    g_hash_table_insert (self, g_strdup (key), g_memdup2 (&kept, sizeof kept));
  return data;
}

static gboolean
get_variable (LadleHostCall *call, GError **error)
{
  const LadleScriptPlace *place = call->data;

  call->result = ladle_text_take (ladle_variables_dup (place->variables, call->arguments[0].bytes),
                                  call->arena);
  return TRUE;
}

/* The last argument is how many running files it reaches, from this one up. If that is infinite,
 * it reaches the process too. */
static gboolean
set_variable (LadleHostCall *call, GError **error)
{
  const LadleScriptPlace *place = call->data;
  const char *name = call->arguments[0].bytes;
  const char *value = ladle_host_call_get_text (call, 1);
  double n_frames = call->arguments[2].number;

  ladle_variables_set (place->variables, name, value);
  for (const LadleFrame *frame = place->frame; frame != NULL && n_frames > 0; frame = frame->caller)
    if (frame->graph != NULL || isinf (n_frames))
      {
        ladle_variables_set (frame->variables, name, value);
        n_frames--;
      }
  return TRUE;
}

/* The level, the message, and a subject other than the script's own. */
static gboolean
write_log (LadleHostCall *call, GError **error)
{
  const LadleScriptPlace *place = call->data;
  const char *subject = ladle_host_call_get_text (call, 2);

  ladle_log_write (place->log, ladle_log_level_from_name (call->arguments[0].bytes),
                   subject != NULL ? subject : place->subject, "%s", call->arguments[1].bytes);
  return TRUE;
}

static gboolean
get_log_level (LadleHostCall *call, GError **error)
{
  const LadleScriptPlace *place = call->data;

  call->result = ladle_value_integer (ladle_log_get_level (place->log));
  return TRUE;
}

static gboolean
get_document_name (LadleHostCall *call, GError **error)
{
  call->result = ladle_value_string (
      ladle_document_get_name (((LadleScriptPlace *) call->data)->frame->graph->document));
  return TRUE;
}

enum
{
  LACKS_CLASS,
  LACKS_FORM,
  BAD_COUNT,
  NOT_OF_TYPE,
  NOT_SET,
  BAD_ARGUMENT
};

/* The library's errors are worded here, where they can be translated. */
static gboolean
complain (LadleHostCall *call, GError **error)
{
  const char *first = call->arguments[0].bytes;
  const char *second = call->arguments[1].bytes;

  if (call->variant == LACKS_CLASS)
    return ladle_fail (error, LADLE_ERROR_UNSUPPORTED, _ ("The Java class %s is unsupported"),
                       first);
  if (call->variant == LACKS_FORM)
    return ladle_fail (error, LADLE_ERROR_UNSUPPORTED, _ ("%s is unsupported"), first);
  if (call->variant == BAD_COUNT)
    return ladle_fail (error, LADLE_ERROR_VALUE, _ ("%s has the wrong number of arguments: %s"),
                       first, second);
  if (call->variant == NOT_OF_TYPE)
    return ladle_fail (error, LADLE_ERROR_VALUE, _ ("“%s” is not a value of the type %s"), first,
                       second);
  if (call->variant == NOT_SET)
    return ladle_fail (error, LADLE_ERROR_VALUE, _ ("The script does not set the variable “%s”"),
                       first);
  return ladle_fail (error, LADLE_ERROR_VALUE, _ ("%s cannot take “%s”"), first, second);
}

static const LadleHostFunction functions[] = {
  { "getVariable", get_variable, "S" },
  { "setVariable", set_variable, "SsN" },
  { "log", write_log, "SSs" },
  { "getLogLevel", get_log_level, "" },
  { "getDocumentName", get_document_name, "" },
  { "lackClass", complain, "S", LACKS_CLASS },
  { "lackForm", complain, "S", LACKS_FORM },
  { "refuseCount", complain, "SS", BAD_COUNT },
  { "refuseValue", complain, "SS", NOT_OF_TYPE },
  { "missVariable", complain, "S", NOT_SET },
  { "refuseArgument", complain, "SS", BAD_ARGUMENT },
  { 0 },
};

LadleJsScope *
ladle_js_scope_new_for_place (const LadleScriptPlace *place, GError **error)
{
  g_autoptr (LadleJsScope) self = ladle_js_scope_new (place->is_dry, place->cancellable, error);

  if (self == NULL)
    return NULL;
  ladle_js_scope_add_functions (self, functions, g_memdup2 (place, sizeof *place), g_free);
  ladle_js_scope_add_functions (self, ladle_host_text_functions, ladle_host_cache_new (),
                                (GDestroyNotify) g_hash_table_unref);
  ladle_js_scope_add_functions (self, ladle_host_mask_functions, ladle_host_cache_new (),
                                (GDestroyNotify) g_hash_table_unref);
  ladle_js_scope_add_functions (self, ladle_host_frame_functions, g_memdup2 (place, sizeof *place),
                                g_free);
  ladle_js_scope_add_functions (self, ladle_host_file_functions, NULL, NULL);
  return ladle_js_scope_load (self, "sheet dialect java", error) ? g_steal_pointer (&self) : NULL;
}

static gpointer
compile_names (gpointer unused)
{
  return g_regex_new (
      "(?://.*+|/\\*[\\s\\S]*?\\*/|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+')(*SKIP)(*FAIL)"
      "|(?<![\\w.$])(?:(?:Packages\\.|(?=javax?\\.|org\\.|com\\.))((?:[a-z]\\w*\\.)++[A-Z]\\w*)"
      "|(?<!function )(sendMail|XML|XMLList)(?=\\s*\\())",
      0, 0, NULL);
}

void
ladle_script_check (const char *text, LadleCheck *check, const char *option, int row)
{
  static GOnce once = G_ONCE_INIT;
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *gap = text != NULL ? ladle_script_find_rhino_gap (text) : NULL;

  if (gap != NULL)
    ladle_check_report (check, LADLE_PROBLEM_WARNING, option, row,
                        _ ("Kettle’s JavaScript lacks “%s”"), gap);
  for (g_regex_match (g_once (&once, compile_names, NULL), text != NULL ? text : "", 0, &match);
       g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      int group = g_match_info_get_match_count (match) - 1;
      g_autofree char *name = g_match_info_fetch (match, group);
      g_autofree char *key = g_strdup_printf ("'%s':", name);

      /* The module lists its classes under their full names. */
      if (strstr (ladle_js_get_module ("java"), key) == NULL
          && g_hash_table_add (seen, g_strdup (name)))
        ladle_check_report (check, LADLE_PROBLEM_UNSUPPORTED, option, row,
                            group == 1 ? _ ("The Java class %s is unsupported")
                                       : _ ("The function %s is unsupported"),
                            name);
    }
}

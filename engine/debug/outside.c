/* Tells which steps a preview may start without being asked to. */

#include "debug/previewer.h"

/* The functions by which a script can send a request in a dry run. */
static const char *const script_requests[] = { "resolveIP", "LoadScriptFile" };

static gboolean
sends_requests (const char *script)
{
  for (guint i = 0; script != NULL && i < G_N_ELEMENTS (script_requests); i++)
    if (strstr (script, script_requests[i]) != NULL)
      return TRUE;
  return FALSE;
}

static void
look_at_option (LadleSettings *owner, const LadleOption *option, gpointer data)
{
  gboolean *reaches_out = data;

  if (!ladle_settings_applies (owner, option))
    return;
  if (option->kind == LADLE_OPTION_CONNECTION)
    *reaches_out = TRUE;
  else if (option->kind == LADLE_OPTION_SCRIPT)
    *reaches_out |= sends_requests (ladle_settings_get_string (owner, option->path));
  else if (g_str_equal (option->path, "readurl"))
    *reaches_out |= ladle_settings_get_boolean (owner, option->path);
}

gboolean
ladle_node_reaches_out (const LadleNode *node)
{
  g_autoptr (LadleSettings) settings = NULL;
  gboolean reaches_out = FALSE;

  if (node->descriptor == NULL || ladle_node_has_effects (node))
    return FALSE;
  if (node->descriptor->flags & (LADLE_STEP_IS_SLOW | LADLE_STEP_CALLS_TRANSFORMATION))
    return TRUE;
  settings = ladle_settings_new (node->descriptor->options, node->element, NULL);
  ladle_settings_foreach (settings, look_at_option, &reaches_out);
  return reaches_out;
}

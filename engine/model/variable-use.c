#include "model/variable-use.h"

typedef struct
{
  LadleVariables *variables;
  GPtrArray *names;
} Search;

GStrv
ladle_sql_find_undefined (LadleVariables *variables, const char *sql)
{
  g_autoptr (LadleVariables) none = ladle_variables_new ();
  g_auto (GStrv) names = ladle_variables_find_undefined (variables != NULL ? variables : none, sql);
  g_autoptr (GStrvBuilder) found = g_strv_builder_new ();

  /* In SQL, %%a%% is more often a pattern, and $${"a": 1}$$ is a quoted text. */
  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *reference = g_strdup_printf ("${%s}", names[i]);

      if (strstr (sql, reference) != NULL && strpbrk (names[i], "\"',\n") == NULL)
        g_strv_builder_add (found, names[i]);
    }
  return g_strv_builder_end (found);
}

static gboolean
is_replaced_sql (const LadleSettings *owner, const LadleOption *option)
{
  return option->kind == LADLE_OPTION_SQL && option->related != NULL
         && ladle_settings_get_boolean (owner, option->related);
}

static void
search_option (LadleSettings *owner, const LadleOption *option, gpointer user_data)
{
  Search *search = user_data;
  const char *text = ladle_settings_get_raw (owner, option->path);
  g_auto (GStrv) names = NULL;

  if (text == NULL || strpbrk (text, "$%") == NULL || option->kind == LADLE_OPTION_PASSWORD
      || !ladle_settings_applies (owner, option))
    return;
  if (is_replaced_sql (owner, option))
    names = ladle_sql_find_undefined (search->variables, text);
  else if (option->flags & LADLE_OPTION_VARIABLES)
    names = ladle_variables_find_undefined (search->variables, text);
  for (guint i = 0; names != NULL && names[i] != NULL; i++)
    if (!g_str_has_prefix (names[i], "Internal.")
        && !g_ptr_array_find_with_equal_func (search->names, names[i], g_str_equal, NULL))
      g_ptr_array_add (search->names, g_strdup (names[i]));
}

GStrv
ladle_node_find_undefined (const LadleGraph *graph, const LadleNode *node,
                           LadleVariables *variables)
{
  Search search = { .variables = variables, .names = g_ptr_array_new () };
  g_autofree gboolean *seen = g_new0 (gboolean, graph->nodes->len);
  g_autoptr (GPtrArray) queue = g_ptr_array_new ();

  g_ptr_array_add (queue, (gpointer) node);
  for (guint i = 0; i < queue->len; i++)
    {
      const LadleNode *one = queue->pdata[i];

      if (one->descriptor != NULL)
        {
          g_autoptr (LadleSettings)
              settings = ladle_settings_new (one->descriptor->options, one->element, NULL);

          ladle_settings_foreach (settings, search_option, &search);
        }
      for (guint j = 0; j < one->hops_in->len; j++)
        {
          const LadleHop *hop = one->hops_in->pdata[j];

          if (hop->enabled && !seen[hop->from->index])
            g_ptr_array_add (queue, hop->from);
          seen[hop->from->index] |= hop->enabled;
        }
    }
  g_ptr_array_add (search.names, NULL);
  return (GStrv) g_ptr_array_free (search.names, FALSE);
}

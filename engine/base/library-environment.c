#include "base/library-environment.h"

#include <unistd.h>

G_LOCK_DEFINE_STATIC (environment);
static GHashTable *originals; /* by name. NULL for one that was not set */
static GSList *copies;

/* setenv() may free the list that another thread is reading. So the list is replaced by a copy, and
 * none is ever freed. */
void
ladle_library_environment_set (const char *name, const char *value)
{
  G_LOCK (environment);
  if (g_strcmp0 (g_getenv (name), value) != 0)
    {
      if (originals == NULL)
        originals = g_hash_table_new (g_str_hash, g_str_equal);
      if (!g_hash_table_contains (originals, name))
        g_hash_table_insert (originals, g_strdup (name), g_strdup (g_getenv (name)));
      copies = g_slist_prepend (copies, g_environ_setenv (g_get_environ (), name, value, TRUE));
      g_atomic_pointer_set (&environ, copies->data);
    }
  G_UNLOCK (environment);
}

static void
restore (gpointer name, gpointer value, gpointer user_data)
{
  GStrv *variables = user_data;

  if (value != NULL)
    *variables = g_environ_setenv (*variables, name, value, TRUE);
  else
    *variables = g_environ_unsetenv (*variables, name);
}

GStrv
ladle_library_environment_dup_original (void)
{
  GStrv variables;

  G_LOCK (environment);
  variables = g_get_environ ();
  if (originals != NULL)
    g_hash_table_foreach (originals, restore, &variables);
  G_UNLOCK (environment);
  return variables;
}

const char *
ladle_library_environment_get_original (const char *name)
{
  const char *value;

  G_LOCK (environment);
  if (originals != NULL && g_hash_table_contains (originals, name))
    value = g_hash_table_lookup (originals, name);
  else
    value = g_getenv (name);
  G_UNLOCK (environment);
  return value;
}

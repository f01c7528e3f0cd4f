#include "ui/database/sql-history.h"

#define MOST_ENTRIES 200
#define MOST_SHOWN 20
#define LABEL_CHARACTERS 60

typedef struct
{
  const char *connection; /* interned */
  char sql[];
} Entry;

static GQueue entries = G_QUEUE_INIT;

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const Entry *first = a;
  const Entry *second = b;

  return first->connection == second->connection ? strcmp (first->sql, second->sql) : 1;
}

void
ladle_sql_history_add (const char *connection, const char *sql)
{
  gsize size = strlen (sql) + 1;
  Entry *entry = g_malloc (sizeof *entry + size);
  GList *earlier;

  entry->connection = g_intern_string (connection);
  g_strstrip (memcpy (entry->sql, sql, size));
  if ((earlier = g_queue_find_custom (&entries, entry, compare_entries)) != NULL)
    {
      g_free (earlier->data);
      g_queue_delete_link (&entries, earlier);
    }
  g_queue_push_head (&entries, entry);
  if (entries.length > MOST_ENTRIES)
    g_free (g_queue_pop_tail (&entries));
}

/* One line, in which no underscore is taken for a mnemonic. */
static char *
dup_label (const char *sql)
{
  GString *label = g_string_new (NULL);
  const char *c = sql;

  for (guint n_shown = 0; *c != '\0' && n_shown < LABEL_CHARACTERS; c = g_utf8_next_char (c))
    {
      if (g_ascii_isspace (c[0]) && g_ascii_isspace (c[1]))
        continue;
      if (*c == '_')
        g_string_append_c (label, '_');
      g_string_append_unichar (label, g_ascii_isspace (*c) ? ' ' : g_utf8_get_char (c));
      n_shown++;
    }
  if (*c != '\0')
    g_string_append (label, "…");
  return g_string_free (label, FALSE);
}

GMenu *
ladle_sql_history_make_menu (const char *connection, const char *action)
{
  GMenu *menu = g_menu_new ();
  guint n_shown = 0;

  for (GList *link = entries.head; link != NULL && n_shown < MOST_SHOWN; link = link->next)
    {
      const Entry *entry = link->data;
      g_autofree char *label = NULL;
      g_autoptr (GMenuItem) item = NULL;

      if (entry->connection != g_intern_string (connection) || *entry->sql == '\0')
        continue;
      label = dup_label (entry->sql);
      item = g_menu_item_new (label, NULL);
      g_menu_item_set_action_and_target (item, action, "s", entry->sql);
      g_menu_append_item (menu, item);
      n_shown++;
    }
  return menu;
}

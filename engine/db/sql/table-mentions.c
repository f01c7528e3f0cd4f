#include "db/sql/table-mentions.h"

#include "db/sql/sql-text.h"

/* A table comes after these. After the first kind, each comma brings another. */
static const char *const list_words[] = { "from",     "join",   "table",  "tables",
                                          "truncate", "update", "view",   "analyze",
                                          "vacuum",   "using",  "delete", NULL };
static const char *const single_words[] = { "into", "references", "copy", "insert", "merge", NULL };
/* These may stand between such a word and its table. */
static const char *const filler_words[] = { "if",      "not",    "exists", "only",
                                            "lateral", "ignore", "full",   NULL };
static const char *const closing_words[] = { "select", "where",  "group",  "order",     "having",
                                             "set",    "values", "limit",  "returning", "add",
                                             "drop",   "window", "modify", "alter",     NULL };
/* In a statement with one of these, a table comes after ON. */
static const char *const object_words[] = { "index", "trigger", "grant", "revoke", NULL };

typedef struct
{
  gboolean expects_table;
  gboolean is_in_list;
  gboolean has_object;
  GString *outer_lists; /* whether a list was open at each open bracket */
} State;

static gboolean
is_quote (char c)
{
  return c == '"' || c == '`' || c == '[';
}

static gboolean
is_in_word (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$' || (guchar) c >= 0x80;
}

static char *
read_part (const char **cursor)
{
  const char *start = *cursor;
  const char *end = start;

  if (is_quote (*start))
    {
      end = strchrnul (start + 1, *start == '[' ? ']' : *start);
      *cursor = end + (*end != '\0');
      return g_strndup (start + 1, end - start - 1);
    }
  while (is_in_word (*end))
    {
      const char *close = g_str_has_prefix (end, "${") ? strpbrk (end, "}\n") : NULL;

      end = close != NULL ? close + 1 : end + 1;
    }
  *cursor = end;
  return g_strndup (start, end - start);
}

LadleTableMention
ladle_sql_read_table_name (const char *text)
{
  const char *c = text;
  LadleTableMention name = { .table = read_part (&c) };

  while (*c == '.')
    {
      c++;
      g_free (name.schema);
      name.schema = name.table;
      name.table = read_part (&c);
    }
  name.end = c - text;
  return name;
}

static void
clear_mention (gpointer data)
{
  LadleTableMention *self = data;

  g_free (self->schema);
  g_free (self->table);
}

/* Returns whether @word is one that SQL reserves here. */
static gboolean
take_keyword (State *state, const char *word)
{
  g_autofree char *lower = g_ascii_strdown (word, -1);

  if (g_strv_contains (list_words, lower))
    state->expects_table = state->is_in_list = TRUE;
  else if (g_strv_contains (single_words, lower)
           || (state->has_object && g_str_equal (lower, "on")))
    state->expects_table = TRUE;
  else if (g_strv_contains (closing_words, lower))
    state->expects_table = state->is_in_list = FALSE;
  else if (g_strv_contains (object_words, lower))
    state->has_object = TRUE;
  else
    return g_strv_contains (filler_words, lower);
  return TRUE;
}

static void
take_mark (State *state, char mark)
{
  GString *outer = state->outer_lists;

  if (mark == ',')
    state->expects_table = state->is_in_list;
  else if (mark == '(')
    {
      g_string_append_c (outer, state->is_in_list ? 'y' : 'n');
      state->is_in_list = FALSE;
    }
  else if (mark == ')' && outer->len > 0)
    {
      state->expects_table = FALSE;
      state->is_in_list = outer->str[outer->len - 1] == 'y';
      g_string_truncate (outer, outer->len - 1);
    }
  else if (mark == ';')
    *state = (State){ .outer_lists = g_string_truncate (outer, 0) };
  else if (mark == '\'')
    state->expects_table = FALSE;
}

GArray *
ladle_sql_find_tables (const LadleDialect *dialect, const char *sql)
{
  g_autoptr (GString) outer_lists = g_string_new (NULL);
  GArray *mentions = g_array_new (FALSE, FALSE, sizeof (LadleTableMention));
  State state = { .outer_lists = outer_lists };

  g_array_set_clear_func (mentions, clear_mention);
  for (const char *c = sql; *c != '\0';)
    {
      LadleTableMention name;
      gboolean is_keyword;

      /* "$" starts a word, so the body of a function between dollar quotes is read too. */
      if (!is_in_word (*c) && !is_quote (*c))
        {
          take_mark (&state, *c);
          c = ladle_sql_skip_token (dialect, sql, c);
          continue;
        }
      name = ladle_sql_read_table_name (c);
      is_keyword = name.schema == NULL && !is_quote (*c) && take_keyword (&state, name.table);
      name.start = c - sql;
      name.end += name.start;
      c = sql + name.end;
      if (!is_keyword && state.expects_table)
        {
          g_array_append_val (mentions, name);
          state.expects_table = FALSE;
        }
      else
        clear_mention (&name);
    }
  return mentions;
}

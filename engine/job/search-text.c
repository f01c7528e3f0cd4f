/* Finds a text, and works out whether each match may be replaced. */

#include "job/search-private.h"

#include "job/replace.h"
#include "model/shared-connections.h"

/* "_" is part of a word, as it is of a name in SQL. Chinese has no spaces, so it ends any word. */
#define WORD "[^\\W\\p{Han}]"

GRegex *
ladle_sought_compile_text (const LadleSought *sought, GError **error)
{
  GRegexCompileFlags flags = G_REGEX_MULTILINE | (sought->matches_case ? 0 : G_REGEX_CASELESS);
  g_autofree char *pattern = sought->is_regex ? g_strdup (sought->text)
                                              : g_regex_escape_string (sought->text, -1);
  g_autofree char *whole = NULL;
  /* By itself first, so that an error is about what the user wrote. */
  g_autoptr (GRegex) regex = g_regex_new (pattern, flags, G_REGEX_MATCH_NOTEMPTY, error);

  if (regex == NULL)
    return NULL;
  if (sought->is_regex && sought->replacement != NULL
      && !g_regex_check_replacement (sought->replacement, NULL, error))
    return NULL;
  if (!sought->is_whole_word)
    return g_steal_pointer (&regex);
  whole = g_strdup_printf ("(?:(?<!" WORD ")|(?!" WORD "))(?:%s)(?:(?!" WORD ")|(?<!" WORD "))",
                           pattern);
  return g_regex_new (whole, flags, G_REGEX_MATCH_NOTEMPTY, error);
}

static gboolean
is_shared (LadleSearching *self, const char *name)
{
  if (self->shared == NULL)
    self->shared = ladle_shared_connections_load (self->graph, self->variables, NULL);
  if (self->shared == NULL)
    self->shared = g_ptr_array_new ();
  return ladle_connections_find (self->shared, name) != NULL;
}

static gboolean
has_connection (LadleSearching *self, const char *name)
{
  return ladle_graph_find_connection (self->graph, name) != NULL || is_shared (self, name);
}

/* @value is what a step's mention of a connection would become. */
static const char *
find_obstacle_to_mention (LadleSearching *self, const LadleText *text, const char *value)
{
  if (has_connection (self, value) && !ladle_names_equal (value, text->value))
    return NULL;
  if (ladle_graph_find_connection (self->graph, text->value) != NULL
      && !is_shared (self, text->value))
    return _ ("It follows the name of its connection");
  return _ ("No connection has the new name");
}

/* Why @text cannot become @value, or NULL. */
static const char *
find_obstacle (LadleSearching *self, const LadleText *text, const char *value)
{
  gboolean is_connection = text->part == LADLE_PART_CONNECTION;

  if (self->is_in_shared || (is_connection && is_shared (self, text->name)))
    return _ ("A shared connection is edited under Databases");
  if (ladle_text_has_kind (text, LADLE_OPTION_CONNECTION, "connection"))
    return find_obstacle_to_mention (self, text, value);
  if (!text->is_name || ladle_names_equal (value, text->value))
    return NULL;
  if (*value == '\0')
    return _ ("The name would be empty");
  if (is_connection ? has_connection (self, value)
                    : ladle_graph_find_node (self->graph, value) != NULL)
    return _ ("The new name is taken");
  return NULL;
}

/* For the matches in @text, which are those from @first on. */
static void
bar_harmful (LadleSearching *self, const LadleText *text, guint first)
{
  g_autofree char *value = ladle_matches_dup_replaced (self->matches, &(guint){ first }, text);
  const char *obstacle = value != NULL ? find_obstacle (self, text, value) : NULL;

  for (guint i = first; obstacle != NULL && i < self->matches->len; i++)
    {
      LadleMatch *match = self->matches->pdata[i];

      g_clear_pointer (&match->replacement, g_free);
      match->is_chosen = FALSE;
      match->remark = g_strdup (obstacle);
    }
}

void
ladle_searching_find_text (LadleSearching *self, const LadleText *text)
{
  const LadleSought *sought = self->sought;
  g_autoptr (GMatchInfo) info = NULL;
  guint first = self->matches->len;
  gboolean has_match = g_regex_match_full (self->regex, text->value, -1, 0, 0, &info, &self->error);

  for (; has_match && self->findings->n_matches < LADLE_MOST_MATCHES;
       has_match = g_match_info_next (info, &self->error))
    {
      LadleMatch *match;
      int start;
      int end;

      g_match_info_fetch_pos (info, 0, &start, &end);
      match = start < end ? ladle_searching_add (self, text, text->value, start, end) : NULL;
      if (match == NULL || sought->replacement == NULL)
        continue;
      if (sought->is_regex)
        match->replacement = g_match_info_expand_references (info, sought->replacement, NULL);
      else
        match->replacement = g_strdup (sought->replacement);
      match->is_chosen = match->replacement != NULL;
    }
  if (sought->replacement != NULL && self->matches->len > first)
    bar_harmful (self, text, first);
}

/* Takes a search through the files, and makes the lines that show its matches. */

#include "job/search-private.h"

#include "job/called-files.h"
#include "model/edit.h"
#include "model/project-settings.h"
#include "model/shared-connections.h"

#define CHARACTERS_BEFORE 16
#define CHARACTERS_FOUND 120
#define CHARACTERS_AFTER 48

/* XML cannot hold this character. */
#define MASK '\x01'

/* In a URL, on a command line, or as a literal in a script or in SQL. A variable is no password. */
#define PASSWORD_WORD "(?:pass(?:word|wd|phrase)?|pwd|secret|token|api_?key)"
#define PASSWORDS \
  "(?:" PASSWORD_WORD "[\"']?\\s*[=:]\\s*|(?:password|identified\\s+by)\\s+)" \
  "([\"'])\\K(?!\\$\\{|%%)(?:(?!\\1).)+" \
  "|(?:" PASSWORD_WORD "=|-pass:|\\bBearer\\s)\\K(?!\\$\\{|%%|[\"'?])[^&;\\s]+" \
  "|://[^/:@\\s]+:\\K(?!\\$\\{|%%)[^/\\s]+(?=@)" \
  "|Encrypted\\s\\K[0-9a-f]+"

static void (*const finders[]) (LadleSearching *self, const LadleText *text) = {
  [LADLE_SEEK_TEXT] = ladle_searching_find_text,
  [LADLE_SEEK_FILE] = ladle_searching_find_file,
  [LADLE_SEEK_TABLE] = ladle_searching_find_table,
  [LADLE_SEEK_CONNECTION] = ladle_searching_find_connection,
  [LADLE_SEEK_VARIABLE] = ladle_searching_find_variable,
};

LadleSought *
ladle_sought_copy (const LadleSought *self)
{
  LadleSought *copy = g_memdup2 (self, sizeof *self);

  copy->text = g_strdup (self->text);
  copy->replacement = g_strdup (self->replacement);
  copy->connection = g_strdup (self->connection);
  copy->schema = g_strdup (self->schema);
  return copy;
}

void
ladle_sought_free (LadleSought *self)
{
  g_free ((char *) self->text);
  g_free ((char *) self->replacement);
  g_free ((char *) self->connection);
  g_free ((char *) self->schema);
  g_free (self);
}

static void
free_match (gpointer data)
{
  LadleMatch *self = data;

  g_free (self->name);
  g_free (self->label);
  g_free (self->before);
  g_free (self->found);
  g_free (self->after);
  g_free (self->remark);
  g_free (self->replacement);
  g_free (self);
}

static void
free_file_matches (gpointer data)
{
  LadleFileMatches *self = data;

  g_clear_pointer (&self->document, ladle_document_unref);
  g_free (self->path);
  g_ptr_array_unref (self->matches);
  g_free (self);
}

void
ladle_findings_free (LadleFindings *self)
{
  g_ptr_array_unref (self->files);
  g_ptr_array_unref (self->failures);
  g_free (self);
}

static const char *
get_masked (LadleSearching *self, const char *value)
{
  g_autoptr (GMatchInfo) password = NULL;

  if (self->masked_source == value)
    return self->masked;
  g_free (self->masked);
  self->masked = g_strdup (value);
  self->masked_source = value;
  for (g_regex_match (self->passwords, value, 0, &password); g_match_info_matches (password);
       g_match_info_next (password, NULL))
    {
      int start;
      int end;

      g_match_info_fetch_pos (password, 0, &start, &end);
      memset (self->masked + start, MASK, end - start);
    }
  return self->masked;
}

/* Some characters from @start on, but none from @end on. A run of white space or of masked bytes
 * becomes one mark. */
static char *
dup_line (const char *start, const char *end, guint most_characters)
{
  GString *line = g_string_new (NULL);
  const char *c = start;

  for (guint count = 0; c < end && count < most_characters; count++)
    if (*c == MASK || g_ascii_isspace (*c))
      {
        g_string_append (line, *c == MASK ? "•••" : " ");
        c += strspn (c, *c == MASK ? "\x01" : " \t\r\n\f\v");
      }
    else
      {
        g_string_append_unichar (line, g_utf8_get_char (c));
        c = g_utf8_next_char (c);
      }
  if (c < end)
    g_string_append (line, "…");
  return g_string_free (line, FALSE);
}

static char *
dup_line_before (const char *text, const char *end)
{
  const char *start = end;
  g_autofree char *line = NULL;

  for (guint i = 0; i < CHARACTERS_BEFORE && start > text && start[-1] != '\n'; i++)
    start = g_utf8_prev_char (start);
  line = dup_line (start, end, CHARACTERS_BEFORE);
  return g_strconcat (start > text ? "…" : "", g_strchug (line), NULL);
}

LadleMatch *
ladle_searching_add (LadleSearching *self, const LadleText *text, const char *value, gsize start,
                     gsize end)
{
  const char *masked = get_masked (self, value);
  const LadleOption *option = text->table != NULL ? text->table : text->option;
  gboolean is_text = self->sought->kind == LADLE_SEEK_TEXT;
  LadleMatch match = {
    .part = text->part,
    .index = text->index,
    .option = option != NULL && !text->is_name ? option->path : NULL,
    .row = text->row,
    .number = text->number,
    .start = start,
    .end = end,
  };

  if (self->findings->n_matches >= LADLE_MOST_MATCHES)
    return NULL;
  if (is_text && memchr (masked + start, MASK, end - start) != NULL)
    return NULL;
  match.name = g_strdup (text->name);
  match.label = ladle_text_dup_label (text);
  match.found = dup_line (masked + start, masked + end, CHARACTERS_FOUND);
  match.before = text->is_secret ? g_strdup ("") : dup_line_before (masked, masked + start);
  match.after = text->is_secret
                    ? g_strdup ("")
                    : dup_line (masked + end, strchr (masked + end, '\0'), CHARACTERS_AFTER);
  self->findings->n_matches++;
  g_ptr_array_add (self->matches, g_memdup2 (&match, sizeof match));
  return self->matches->pdata[self->matches->len - 1];
}

static gboolean
is_over (const LadleSearching *self)
{
  return self->findings->n_matches >= LADLE_MOST_MATCHES
         || g_cancellable_is_cancelled (self->cancellable);
}

static char *
search_text (const LadleText *text, gpointer data)
{
  LadleSearching *self = data;
  LadleSeekKind kind = self->sought->kind;
  gboolean is_prose = text->part == LADLE_PART_NOTE || g_str_has_suffix (text->tag, "description");

  if (self->error != NULL || is_over (self))
    return NULL;
  if (self->is_in_shared && text->part != LADLE_PART_CONNECTION)
    return NULL;
  /* Every file lists the columns of log tables that it does not use, and their ids are codes. */
  if (text->part == LADLE_PART_SETTINGS && (text->is_idle || g_str_equal (text->tag, "id")))
    return NULL;
  if (text->is_secret && kind != LADLE_SEEK_VARIABLE)
    return NULL;
  if (kind != LADLE_SEEK_TEXT && (text->is_idle || is_prose))
    return NULL;
  self->masked_source = NULL;
  finders[kind](self, text);
  return NULL;
}

/* The folders that stand for drives are the project's own. */
static LadleContextScope
enter_project (const LadleSearching *self, const char *path)
{
  g_autofree char *folder = path != NULL ? g_path_get_dirname (path) : NULL;
  g_autoptr (LadleProjectSettings)
      settings = ladle_project_settings_load (folder, self->files->environment, NULL);
  g_autoptr (LadleContext) context = NULL;

  if (settings == NULL)
    return (LadleContextScope){ 0 };
  context = ladle_project_settings_make_context (settings, ladle_context_get ());
  return ladle_context_enter (context);
}

static void
search_document (LadleSearching *self, LadleDocument *document, const char *path,
                 gconstpointer owner)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = enter_project (self, path);
  LadleVariables *environment = self->files->environment;
  g_autoptr (LadleGraph) graph = ladle_graph_new (document);
  g_autoptr (LadleVariables)
      variables = ladle_variables_new_for_document (environment, document, NULL);
  g_autoptr (LadleVariables) fixed = ladle_variables_new_fixed (environment, document);
  g_autoptr (GPtrArray) matches = g_ptr_array_new_with_free_func (free_match);
  LadleFileMatches *found;

  self->graph = graph;
  self->variables = variables;
  self->fixed = fixed;
  self->matches = matches;
  ladle_document_unref (ladle_graph_map_texts (graph, search_text, self));
  g_clear_pointer (&self->shared, g_ptr_array_unref);
  self->findings->n_searched += !self->is_in_shared;
  if (self->error != NULL)
    g_ptr_array_add (self->findings->failures, g_strjoin (": ", self->error->message, path, NULL));
  g_clear_error (&self->error);
  if (matches->len == 0)
    return;
  found = g_new (LadleFileMatches, 1);
  *found = (LadleFileMatches){
    .document = self->is_in_shared ? NULL : ladle_document_ref (document),
    .path = g_strdup (path),
    .owner = owner,
    .matches = g_steal_pointer (&matches),
  };
  g_ptr_array_add (self->findings->files, found);
}

static void
search_files (LadleSearching *self)
{
  g_autoptr (GPtrArray) paths = ladle_project_files_list (self->files, self->cancellable);

  for (guint i = 0; i < self->files->open->len; i++)
    {
      const LadleOpenFile *open = self->files->open->pdata[i];

      if (open->path == NULL)
        search_document (self, open->document, NULL, open->owner);
    }
  for (guint i = 0; i < paths->len && !is_over (self); i++)
    {
      const LadleOpenFile *open = ladle_project_files_find_open (self->files, paths->pdata[i]);
      g_autoptr (GError) error = NULL;
      g_autoptr (LadleDocument) document = ladle_project_files_load (self->files, paths->pdata[i],
                                                                     self->cancellable, &error);

      if (document != NULL)
        search_document (self, document, paths->pdata[i], open != NULL ? open->owner : NULL);
      else
        g_ptr_array_add (self->findings->failures, g_strdup (error->message));
    }
}

/* They are searched as those of a document that has nothing else. */
static void
search_shared_connections (LadleSearching *self)
{
  g_autoptr (LadleDocument) blank = ladle_document_new (LADLE_DOCUMENT_TRANSFORMATION, NULL);
  g_autoptr (LadleGraph) graph = ladle_graph_new (blank);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray)
      connections = ladle_shared_connections_load (graph, self->files->environment, &error);
  g_autoptr (LadleElement) root = NULL;
  g_autoptr (LadleDocument) document = NULL;

  if (connections == NULL)
    {
      g_ptr_array_add (self->findings->failures, g_strdup (error->message));
      return;
    }
  root = ladle_element_with_all (ladle_document_get_root (blank), "connection", connections);
  document = ladle_document_with_root (blank, root);
  self->is_in_shared = TRUE;
  search_document (self, document, NULL, NULL);
}

static gboolean
compile (const LadleSought *sought, GRegex **regex, GError **error)
{
  if (sought->kind == LADLE_SEEK_TEXT)
    *regex = ladle_sought_compile_text (sought, error);
  else if (sought->kind == LADLE_SEEK_VARIABLE)
    *regex = ladle_sought_compile_variable (sought, error);
  else
    return TRUE;
  return *regex != NULL;
}

LadleFindings *
ladle_project_search (const LadleProjectFiles *files, const LadleSought *sought,
                      GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (files != NULL && sought != NULL && sought->text != NULL, NULL);

  g_autoptr (GRegex) passwords = g_regex_new (PASSWORDS, G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GRegex) regex = NULL;
  g_autoptr (LadleFindings) findings = g_new (LadleFindings, 1);
  LadleSearching searching = {
    .files = files,
    .sought = sought,
    .cancellable = cancellable,
    .passwords = passwords,
    .findings = findings,
  };

  *findings = (LadleFindings){
    .files = g_ptr_array_new_with_free_func (free_file_matches),
    .failures = g_ptr_array_new_with_free_func (g_free),
  };
  if (!compile (sought, &regex, error))
    return NULL;
  searching.regex = regex;
  search_files (&searching);
  search_shared_connections (&searching);
  g_free (searching.masked);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  return g_steal_pointer (&findings);
}

#include "job/provided.h"

#include <glib/gstdio.h>

#include "job/call.h"
#include "model/project-settings.h"
#include "model/repository.h"
#include "storage/finder.h"
#include "storage/properties-file.h"

/* A file may lie anywhere, and a check of it must not read the whole disk. */
#define MOST_NAMES 50000
#define MOST_LEVELS_UP 3
#define MOST_FILES_ABOVE 500

/* Where steps and entries name the variables that they set or pass. */
static const struct
{
  const char *table;
  const char *name;
  const char *value;
} tables[] = {
  { "parameters/parameter", "name", "value" },
  { "parameters/variablemapping", "variable", "input" },
  { "mappings/parameters/variablemapping", "variable", "input" },
  { "fields/field", "variable_name", "variable_value" },
};

/* What has been read. */
typedef struct
{
  GHashTable *values; /* by the variable's name */
  GHashTable *files;  /* their paths, and their names without folders in lower case */
  GPtrArray *calls;   /* the path of each called file, or its name if it could not be found */
} Survey;

typedef struct
{
  LadleVariables *environment;
  guint n_names;
} Search;

static Survey
make_survey (void)
{
  return (Survey){
    .values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
    .files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .calls = g_ptr_array_new_with_free_func (g_free),
  };
}

static void
clear_survey (Survey *self)
{
  g_hash_table_unref (self->values);
  g_hash_table_unref (self->files);
  g_ptr_array_unref (self->calls);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Survey, clear_survey)

/* Of several values, a place on Windows is the one that a check must hear of. */
static void
add_value (Survey *self, const char *name, const char *value)
{
  g_autofree char *root = value != NULL ? ladle_location_dup_unmapped_root (value) : NULL;

  if (name == NULL || (g_hash_table_lookup (self->values, name) != NULL && root == NULL))
    return;
  g_hash_table_replace (self->values, g_strdup (name), g_strdup (value));
}

static void
add_pair (gpointer name, gpointer value, gpointer survey)
{
  add_value (survey, name, value);
}

static void
read_tables (Survey *self, const LadleElement *element)
{
  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      g_autoptr (GPtrArray) rows = ladle_element_find_all (element, tables[i].table);

      for (guint j = 0; j < rows->len; j++)
        add_value (self, ladle_element_get_text (rows->pdata[j], tables[i].name),
                   ladle_element_get_text (rows->pdata[j], tables[i].value));
    }
}

static void
read_script (Survey *self, const char *script)
{
  g_autoptr (GRegex) call = NULL;
  g_autoptr (GMatchInfo) match = NULL;

  if (script == NULL)
    return;
  call = g_regex_new ("set(?:Variable|EnvironmentVar|Property)\\s*\\(\\s*[\"']([^\"']+)", 0, 0,
                      NULL);
  g_regex_match (call, script, 0, &match);
  for (; g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_match_info_fetch (match, 1);

      add_value (self, name, NULL);
    }
}

static void
read_properties (Survey *self, const char *name)
{
  g_autoptr (GHashTable) values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (LadleLocation) file = name != NULL ? ladle_location_new_as_written (name, NULL) : NULL;

  if (file == NULL || ladle_location_query_kind (file) != LADLE_KIND_FILE)
    return;
  if (ladle_properties_file_load (file, values, NULL))
    g_hash_table_foreach (values, add_pair, self);
}

static char *
dup_folded_name (const char *path)
{
  g_autofree char *slashed = g_strdelimit (g_strdup (path), "\\", '/');
  g_autofree char *name = g_filename_display_basename (slashed);

  return g_utf8_casefold (name, -1);
}

static void
read_call (Survey *self, const LadleNode *node, LadleVariables *variables)
{
  g_autoptr (GFile) file = ladle_reference_locate (node, variables, NULL);
  const char *path = file != NULL ? g_file_peek_path (file)
                                  : ladle_element_get_text (node->element, "filename");

  if (path == NULL)
    return;
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    g_ptr_array_add (self->calls, g_strdup (path));
  else
    g_ptr_array_add (self->calls, dup_folded_name (path));
}

static void
read_own_values (Survey *self, const LadleNode *node)
{
  g_autoptr (GPtrArray) scripts = ladle_element_find_all (node->element, "jsScripts/jsScript");

  read_tables (self, node->element);
  read_script (self, ladle_element_get_text (node->element, "script"));
  for (guint i = 0; i < scripts->len; i++)
    read_script (self, ladle_element_get_text (scripts->pdata[i], "jsScript_script"));
}

static void
read_parameters (Survey *self, LadleDocument *document)
{
  g_autoptr (GPtrArray) parameters = ladle_document_list_parameters (document);

  for (guint i = 0; i < parameters->len; i++)
    add_value (self, ladle_element_get_text (parameters->pdata[i], "name"),
               ladle_element_get_text (parameters->pdata[i], "default_value"));
}

static void
read_node (Survey *self, const LadleNode *node, LadleVariables *variables)
{
  read_own_values (self, node);
  if (ladle_names_equal (node->type_id, "SET_VARIABLES"))
    {
      g_autofree char *location = ladle_variables_expand (
          variables, ladle_element_get_text (node->element, "filename"));

      read_properties (self, location);
    }
  if (ladle_node_calls_file (node))
    read_call (self, node, variables);
}

static void
read_file (Survey *self, const char *path, LadleVariables *environment)
{
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  g_autoptr (LadleDocument) document = ladle_document_load (file, NULL, NULL);
  g_autoptr (LadleGraph) graph = NULL;
  g_autoptr (LadleVariables) variables = NULL;

  if (document == NULL)
    return;
  graph = ladle_graph_new (document);
  variables = ladle_variables_new_for_document (environment, document, NULL);
  read_parameters (self, document);
  for (guint i = 0; i < graph->nodes->len; i++)
    read_node (self, graph->nodes->pdata[i], variables);
}

/* Whether it holds the things of many projects, as the home folder and /tmp do. */
static gboolean
is_common_ground (const char *folder)
{
  g_autofree char *inside = g_build_filename (folder, "/", NULL);
  g_autofree char *home = g_build_filename (g_get_home_dir (), "/", NULL);
  GStatBuf status;

  return g_str_has_prefix (home, inside) || strcmp (folder, "/") == 0
         || g_stat (folder, &status) != 0 || (status.st_mode & S_ISVTX);
}

static gboolean
is_kettle_file (const LadleLocation *file)
{
  const char *dot = strrchr (ladle_location_get_base_name (file), '.');

  return dot != NULL
         && (g_ascii_strcasecmp (dot, ".ktr") == 0 || g_ascii_strcasecmp (dot, ".kjb") == 0)
         && ladle_location_query_kind (file) == LADLE_KIND_FILE;
}

typedef struct
{
  Survey *survey;
  Search *search;
  const char *known;
  gboolean is_deep;
  GPtrArray *paths;
} Listing;

static gboolean
list_file (const LadleLocation *location, gpointer data)
{
  Listing *self = data;
  const char *path = ladle_location_get_name (location);

  self->search->n_names++;
  if (is_kettle_file (location))
    {
      g_hash_table_add (self->survey->files, g_strdup (path));
      g_hash_table_add (self->survey->files, dup_folded_name (path));
      g_ptr_array_add (self->paths, g_strdup (path));
      return FALSE;
    }
  if (!self->is_deep || *ladle_location_get_base_name (location) == '.'
      || g_strcmp0 (path, self->known) == 0)
    return FALSE;
  return ladle_location_query_own_kind (location) == LADLE_KIND_FOLDER;
}

static gboolean
has_seen_enough (gpointer listing)
{
  return ((Listing *) listing)->search->n_names >= MOST_NAMES;
}

/* The Kettle files, the nearest first. It leaves out the folder @known, which may be NULL. */
static GPtrArray *
list_files (Survey *self, Search *search, const char *folder, const char *known)
{
  g_autoptr (LadleLocation) top = ladle_location_new_local (folder);
  Listing listing = {
    .survey = self,
    .search = search,
    .known = known,
    .is_deep = !is_common_ground (folder),
    .paths = g_ptr_array_new_with_free_func (g_free),
  };
  LadleWalk walk = {
    .visit = list_file,
    .has_enough = has_seen_enough,
    .data = &listing,
    .skips_unreadable = TRUE,
  };

  ladle_location_walk (top, &walk, NULL);
  return listing.paths;
}

static void
read_files (Survey *self, const Search *search, const GPtrArray *paths)
{
  for (guint i = 0; i < paths->len; i++)
    read_file (self, paths->pdata[i], search->environment);
}

static char *
find_marked_root (const char *folder)
{
  g_autofree char *settings = ladle_project_file_find (folder);
  LadleRepository *repository = ladle_context_get ()->repository;
  const char *base = repository != NULL ? repository->folder : NULL;
  g_autofree char *current = g_strdup (folder);

  if (base != NULL && g_str_has_prefix (folder, base))
    return g_strdup (base);
  if (settings != NULL)
    {
      g_autofree char *root = g_path_get_dirname (settings);

      if (!is_common_ground (root))
        return g_steal_pointer (&root);
    }
  while (!is_common_ground (current))
    {
      g_autofree char *marker = g_build_filename (current, ".git", NULL);
      g_autofree char *inner = g_steal_pointer (&current);

      if (g_file_test (marker, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&inner);
      current = g_path_get_dirname (inner);
    }
  return NULL;
}

static gboolean
calls_into (const Survey *caller, const Survey *called)
{
  for (guint i = 0; i < caller->calls->len; i++)
    if (g_hash_table_contains (called->files, caller->calls->pdata[i]))
      return TRUE;
  return FALSE;
}

static void
add_file (gpointer file, gpointer unused, gpointer survey)
{
  g_hash_table_add (((Survey *) survey)->files, g_strdup (file));
}

static void
take_over (Survey *self, Survey *other)
{
  g_hash_table_foreach (other->values, add_pair, self);
  g_hash_table_foreach (other->files, add_file, self);
  g_ptr_array_extend_and_steal (self->calls, g_steal_pointer (&other->calls));
  other->calls = g_ptr_array_new_with_free_func (g_free);
  g_hash_table_remove_all (other->values);
  g_hash_table_remove_all (other->files);
}

/* Looking at the bytes is many times faster than parsing them. */
static gboolean
may_call (const char *path)
{
  static const char *const marks[] = { ">TRANS<", ">JOB<", "Executor<", "Mapping<" };
  g_autofree char *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    if (strstr (text, marks[i]) != NULL)
      return TRUE;
  return FALSE;
}

/* The folders above are often of other projects, so only their calls are read at first. */
static void
read_relatives (Survey *self, Search *search, const char *folder)
{
  g_auto (Survey) above = make_survey ();
  g_autoptr (GPtrArray) unread = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *known = g_strdup (folder);

  for (guint level = 0; level < MOST_LEVELS_UP; level++)
    {
      g_autofree char *parent = g_path_get_dirname (known);
      g_autoptr (GPtrArray) paths = NULL;

      if (is_common_ground (parent))
        return;
      paths = list_files (&above, search, parent, known);
      if (paths->len > MOST_FILES_ABOVE)
        return;
      for (guint i = 0; i < paths->len; i++)
        if (may_call (paths->pdata[i]))
          read_file (&above, paths->pdata[i], search->environment);
        else
          g_ptr_array_add (unread, g_strdup (paths->pdata[i]));
      if (calls_into (&above, self) || calls_into (self, &above))
        {
          read_files (&above, search, unread);
          g_ptr_array_set_size (unread, 0);
          take_over (self, &above);
        }
      g_free (known);
      known = g_steal_pointer (&parent);
    }
}

static void
set_variable (gpointer name, gpointer value, gpointer variables)
{
  g_autofree char *itself = g_strdup_printf ("${%s}", (char *) name);

  ladle_variables_set (variables, name, value != NULL ? value : itself);
}

LadleVariables *
ladle_project_find_provided (const char *folder, LadleVariables *environment)
{
  g_auto (Survey) survey = make_survey ();
  g_autofree char *root = find_marked_root (folder);
  Search search = { .environment = environment };
  g_autoptr (GPtrArray) paths = list_files (&survey, &search, root != NULL ? root : folder, NULL);
  LadleVariables *provided = ladle_variables_new ();

  read_files (&survey, &search, paths);
  if (root == NULL)
    read_relatives (&survey, &search, folder);
  g_hash_table_foreach (survey.values, set_variable, provided);
  return provided;
}

LadleVariables *
ladle_graph_find_provided (const LadleGraph *graph)
{
  g_auto (Survey) survey = make_survey ();
  LadleVariables *provided = ladle_variables_new ();

  read_parameters (&survey, graph->document);
  for (guint i = 0; i < graph->nodes->len; i++)
    read_own_values (&survey, graph->nodes->pdata[i]);
  g_hash_table_foreach (survey.values, set_variable, provided);
  return provided;
}

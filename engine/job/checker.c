#include "job/checker.h"

#include "db/option-check.h"
#include "job/call.h"
#include "job/provided.h"
#include "model/reach.h"
#include "model/repository.h"
#include "storage/files.h"

/* How many jobs under one entry are read, at each check, in search of a namesake. */
#define MOST_CALLED_JOBS 100

struct _LadleChecker
{
  char *folder;
  LadleVariables *environment;
  LadleVariables *provided;
};

LadleChecker *
ladle_checker_new (const char *folder, LadleVariables *environment)
{
  LadleChecker *self = g_atomic_rc_box_new0 (LadleChecker);

  self->folder = g_strdup (folder);
  self->environment = ladle_variables_ref (environment);
  return self;
}

LadleChecker *
ladle_checker_ref (LadleChecker *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_checker (gpointer data)
{
  LadleChecker *self = data;

  g_free (self->folder);
  ladle_variables_unref (self->environment);
  g_clear_pointer (&self->provided, ladle_variables_unref);
}

void
ladle_checker_unref (LadleChecker *self)
{
  g_atomic_rc_box_release_full (self, clear_checker);
}

static LadleVariables *
get_provided (gpointer data)
{
  LadleChecker *self = data;

  if (g_once_init_enter (&self->provided))
    {
      LadleVariables *found = self->folder != NULL
                                  ? ladle_project_find_provided (self->folder, self->environment)
                                  : ladle_variables_new ();

      g_once_init_leave (&self->provided, found);
    }
  return self->provided;
}

void
ladle_checker_read_project (LadleChecker *self)
{
  get_provided (self);
}

LadleVariables *
ladle_checker_peek_provided (LadleChecker *self)
{
  return g_atomic_pointer_get (&self->provided);
}

/* Whether a run may give another value to a variable in the name of the called file. */
static gboolean
may_be_renamed (LadleChecker *self, const LadleFieldsContext *context)
{
  LadleReferenceKeys reference = ladle_reference_get_keys (context->node);
  const char *const keys[] = { "filename", reference.name, reference.folder };
  g_autoptr (LadleVariables) nothing = ladle_variables_new ();

  for (guint key = 0; key < G_N_ELEMENTS (keys); key++)
    {
      g_auto (GStrv) used = ladle_variables_find_undefined (
          nothing, ladle_settings_get_raw (context->settings, keys[key]));

      for (guint i = 0; used[i] != NULL; i++)
        {
          g_autofree char *value = ladle_variables_dup (get_provided (self), used[i]);

          if (value != NULL)
            return TRUE;
        }
    }
  return FALSE;
}

/* A relative name starts at the working folder of the run, which is most often one of these. */
static gboolean
is_found_from_project (const LadleFieldsContext *context)
{
  const char *name = ladle_settings_get_string (context->settings, "filename");
  g_autoptr (LadleLocation) written = name != NULL ? ladle_location_new_as_written (name, NULL)
                                                   : NULL;
  g_autoptr (GFile) folder = NULL;
  GFile *file = ladle_document_get_file (context->graph->document);

  if (written == NULL || !ladle_location_is_relative (written) || file == NULL)
    return FALSE;
  folder = g_file_get_parent (file);
  while (folder != NULL)
    {
      g_autoptr (GFile)
          called = g_file_resolve_relative_path (folder, ladle_location_get_name (written));
      g_autoptr (GFile) inner = folder;

      folder = g_file_get_parent (inner);
      if (g_file_query_exists (called, NULL))
        return TRUE;
    }
  return FALSE;
}

static void
report_missing (LadleChecker *self, LadleCheck *check, const LadleFieldsContext *context,
                const char *path)
{
  g_autofree char *name = g_filename_display_name (path);
  gboolean is_by_name = ladle_settings_get_choice (context->settings, "specification_method")
                        != LADLE_REFERENCE_BY_FILE;
  LadleSeverity severity = LADLE_PROBLEM_ERROR;

  if (is_found_from_project (context) || may_be_renamed (self, context))
    severity = LADLE_PROBLEM_WARNING;
  ladle_check_report (
      check, severity, "filename", -1,
      is_by_name && ladle_context_get ()->repository == NULL
          ? _ ("The called file “%s” does not exist. If it is in a repository, name that with -rep")
          : _ ("The called file “%s” does not exist"),
      name);
}

static gboolean
is_job_entry (const LadleNode *node)
{
  return ladle_node_calls_file (node) && node->descriptor->execute != NULL
         && (node->descriptor->flags & LADLE_STEP_CALLS_JOB);
}

/* The job called @name that the entry @node runs, at any depth. @seen holds the files looked at. */
static GFile *
find_namesake (const LadleNode *node, LadleVariables *variables, const char *name, GHashTable *seen)
{
  g_autoptr (GFile) file = ladle_reference_locate (node, variables, NULL);
  g_autoptr (LadleGraph) called = NULL;
  g_autoptr (LadleVariables) inner = NULL;
  g_autofree LadleReach *reaches = NULL;
  GFile *found = NULL;

  if (file == NULL || g_hash_table_size (seen) >= MOST_CALLED_JOBS
      || !g_hash_table_add (seen, g_object_ref (file)))
    return NULL;
  if ((called = ladle_reference_load (node, variables, NULL, NULL)) == NULL)
    return NULL;
  if (g_strcmp0 (ladle_document_get_name (called->document), name) == 0)
    return g_steal_pointer (&file);
  inner = ladle_variables_new_for_document (variables, called->document, NULL);
  reaches = ladle_graph_find_reaches (called);
  for (guint i = 0; i < called->nodes->len && found == NULL; i++)
    if (reaches[i] != LADLE_REACH_NEVER && is_job_entry (called->nodes->pdata[i]))
      found = find_namesake (called->nodes->pdata[i], inner, name, seen);
  return found;
}

/* Outside a repository, Kettle tells jobs apart only by their names. */
static void
check_namesakes (LadleCheck *check, const LadleFieldsContext *context)
{
  const char *name = ladle_document_get_name (context->graph->document);
  g_autoptr (GHashTable)
      seen = g_hash_table_new_full (g_file_hash, (GEqualFunc) g_file_equal, g_object_unref, NULL);
  g_autoptr (GFile) namesake = NULL;
  g_autofree char *path = NULL;

  if (name == NULL || !is_job_entry (context->node) || ladle_context_get ()->repository != NULL)
    return;
  if ((namesake = find_namesake (context->node, context->variables, name, seen)) == NULL)
    return;
  path = g_file_get_parse_name (namesake);
  ladle_check_report (
      check, LADLE_PROBLEM_WARNING, "filename", -1,
      _ ("Kettle refuses to run “%s” from here as an endless loop, since both jobs are named “%s”"),
      path, name);
}

/* Ladle finds it as Windows would. */
static void
check_letter_case (LadleCheck *check, const LadleFieldsContext *context, const char *path)
{
  const char *written = ladle_settings_get_string (context->settings, "filename");
  g_autofree char *found = g_filename_display_basename (path);
  g_autofree char *named = written != NULL ? g_path_get_basename (written) : NULL;

  if (ladle_names_equal (found, named) && !g_str_equal (found, named))
    ladle_check_report (check, LADLE_PROBLEM_WARNING, "filename", -1,
                        _ ("Kettle on Linux does not find “%s” under the name “%s”"), found, named);
}

static void
check_call (LadleCheck *check, const LadleFieldsContext *context, gpointer self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = NULL;
  const char *location;
  const char *path;

  if (!ladle_node_calls_file (context->node))
    return;
  if ((file = ladle_reference_locate (context->node, context->variables, &error)) == NULL)
    {
      location = ladle_settings_get_string (context->settings, "filename");
      if (location == NULL || !ladle_check_report_unmapped (check, "filename", -1, location))
        ladle_check_report (check, LADLE_PROBLEM_ERROR, "filename", -1, "%s", error->message);
      return;
    }
  path = g_file_peek_path (file);
  if (ladle_path_awaits_variable (path))
    return;
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    report_missing (self, check, context, path);
  else if (ladle_check_get_reach (check) != LADLE_REACH_NEVER)
    {
      check_letter_case (check, context, path);
      check_namesakes (check, context);
    }
}

gboolean
ladle_path_awaits_variable (const char *path)
{
  return strstr (path, "${") != NULL || strstr (path, "%%") != NULL;
}

GPtrArray *
ladle_checker_check (LadleChecker *self, LadleGraph *graph, LadleVariables *variables,
                     GCancellable *cancellable)
{
  LadleCheckAids aids = {
    .check_connection = ladle_connection_report_problems,
    .check_node = check_call,
    .get_provided = get_provided,
    .data = self,
  };

  return ladle_graph_check_with (graph, variables, &aids, cancellable);
}

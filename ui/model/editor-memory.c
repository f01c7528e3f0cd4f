/* What is kept for each file in the user's state folder: its breakpoints and its last runs. One
 * thread reads and writes it in order. */

#include "ui/model/editor-private.h"

#define FORMAT_VERSION 1
#define MOST_RUNS 10

typedef struct
{
  char *path;
  LadleElement *memory; /* to write, or that was read */
  LadleEditor *editor;  /* to give that to, or NULL */
} Job;

static GThreadPool *keeper;

static void
free_job (Job *job)
{
  g_clear_object (&job->editor);
  g_clear_pointer (&job->memory, ladle_element_unref);
  g_free (job->path);
  g_free (job);
}

static void
take_in (gpointer data)
{
  Job *job = data;
  LadleEditor *self = job->editor;
  g_autoptr (GPtrArray) breakpoints = ladle_element_find_all (job->memory, "breakpoint");
  g_autoptr (GPtrArray) runs = ladle_element_find_all (job->memory, "run");

  for (guint i = 0; i < breakpoints->len; i++)
    if (ladle_breakpoints_find (self->breakpoints,
                                ladle_breakpoint_get_place (breakpoints->pdata[i]))
        == NULL)
      g_ptr_array_add (self->breakpoints, ladle_element_ref (breakpoints->pdata[i]));
  for (guint i = 0; i < runs->len && self->past_runs->len < MOST_RUNS; i++)
    g_ptr_array_add (self->past_runs, ladle_element_ref (runs->pdata[i]));
  g_signal_emit_by_name (self, "marks-changed");
  g_signal_emit_by_name (self, "runs-changed");
  free_job (job);
}

static void
do_job (gpointer data, gpointer user_data)
{
  Job *job = data;
  g_autofree char *folder = g_path_get_dirname (job->path);
  g_autofree char *xml = NULL;
  g_autoptr (GError) error = NULL;

  if (job->editor != NULL)
    {
      job->memory = g_file_get_contents (job->path, &xml, NULL, NULL)
                        ? ladle_element_parse (xml, NULL)
                        : NULL;
      g_idle_add_once (take_in, job);
      return;
    }
  xml = ladle_element_to_string (job->memory);
  g_mkdir_with_parents (folder, 0700);
  if (!g_file_set_contents_full (job->path, xml, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error))
    g_message ("Cannot keep breakpoints and runs: %s", error->message);
  free_job (job);
}

/* Takes over @memory. With none, it reads. */
static void
queue (LadleEditor *self, LadleElement *memory)
{
  g_autofree char *uri = g_file_get_uri (self->file);
  g_autofree char *name = g_compute_checksum_for_string (G_CHECKSUM_SHA256, uri, -1);
  Job job = { g_build_filename (g_get_user_state_dir (), "ladle", "files", name, NULL), memory,
              memory == NULL ? g_object_ref (self) : NULL };

  if (keeper == NULL)
    keeper = g_thread_pool_new (do_job, NULL, 1, FALSE, NULL);
  g_thread_pool_push (keeper, g_memdup2 (&job, sizeof job), NULL);
}

void
ladle_editor_load_memory (LadleEditor *self)
{
  if (self->file != NULL)
    queue (self, NULL);
}

void
ladle_editor_store_memory (LadleEditor *self)
{
  g_autoptr (LadleElement) memory = ladle_element_new ("file", NULL);

  ladle_element_set_integer (&memory, "version", FORMAT_VERSION);
  ladle_element_update (&memory, ladle_element_with_all (memory, "breakpoint", self->breakpoints));
  if (self->file != NULL)
    queue (self, ladle_element_with_all (memory, "run", self->past_runs));
}

void
ladle_flush_file_memories (void)
{
  if (keeper != NULL)
    g_thread_pool_free (g_steal_pointer (&keeper), FALSE, TRUE);
}

const GPtrArray *
ladle_editor_get_breakpoints (LadleEditor *self)
{
  return self->breakpoints;
}

static void
announce_breakpoints (LadleEditor *self)
{
  if (self->debugger != NULL)
    ladle_debugger_set_breakpoints (self->debugger, self->breakpoints);
  ladle_editor_store_memory (self);
  g_signal_emit_by_name (self, "marks-changed");
}

void
ladle_editor_set_breakpoint (LadleEditor *self, LadlePlace place, LadleElement *breakpoint)
{
  LadleElement *old = ladle_breakpoints_find (self->breakpoints, place);

  if (breakpoint != NULL)
    g_ptr_array_add (self->breakpoints, ladle_element_ref (breakpoint));
  g_ptr_array_remove (self->breakpoints, old);
  announce_breakpoints (self);
}

void
ladle_editor_rename_breakpoints (LadleEditor *self, const char *old_name, const char *new_name)
{
  static const char *const tags[] = { "step", "to" };

  for (guint i = 0; i < self->breakpoints->len; i++)
    for (guint j = 0; j < G_N_ELEMENTS (tags); j++)
      if (ladle_names_equal (ladle_element_get_text (self->breakpoints->pdata[i], tags[j]),
                             old_name))
        ladle_element_set_text ((LadleElement **) &self->breakpoints->pdata[i], tags[j], new_name);
  /* A session goes on under the names that it started with. */
  if (self->breakpoints->len > 0)
    ladle_editor_store_memory (self);
}

const GPtrArray *
ladle_editor_get_past_runs (LadleEditor *self)
{
  return self->past_runs;
}

void
ladle_editor_remember_run (LadleEditor *self)
{
  g_ptr_array_insert (self->past_runs, 0, ladle_run_record_to_element (self->record));
  g_ptr_array_set_size (self->past_runs, (int) MIN (self->past_runs->len, MOST_RUNS));
  ladle_editor_store_memory (self);
  g_signal_emit_by_name (self, "runs-changed");
}

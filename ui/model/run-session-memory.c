/* What a session keeps for its file from one opening to the next: its breakpoints, its last runs
 * and its options. */

#include "ui/model/editor-project.h"
#include "ui/model/run-options.h"
#include "ui/model/run-session-private.h"
#include "ui/model/state-files.h"
#include "ui/widgets/properties.h"

#define FORMAT_VERSION 1
#define MOST_RUNS 10

/* A checksum, since a URI may be too long for a name. */
static char *
dup_path (GFile *file)
{
  g_autofree char *folder = ladle_state_dup_folder ("files");
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *name = g_compute_checksum_for_string (G_CHECKSUM_SHA256, uri, -1);

  return g_build_filename (folder, name, NULL);
}

GPtrArray *
ladle_read_stored_breakpoints (const char *path, gpointer user_data)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *stored = dup_path (file);
  g_autofree char *text = NULL;
  g_autoptr (LadleElement) memory = NULL;
  g_autoptr (GPtrArray) found = NULL;
  GPtrArray *breakpoints = ladle_element_array_new ();

  if (g_file_get_contents (stored, &text, NULL, NULL))
    memory = ladle_element_parse (text, NULL);
  found = ladle_element_find_all (memory, "breakpoint");
  for (guint i = 0; i < found->len; i++)
    g_ptr_array_add (breakpoints, ladle_element_ref (found->pdata[i]));
  return breakpoints;
}

/* The user may have set a breakpoint or run the file meanwhile, and those come first. */
static void
on_loaded (gpointer object, const LadleElement *memory)
{
  LadleRunSession *self = object;
  g_autoptr (GPtrArray) breakpoints = ladle_element_find_all (memory, "breakpoint");
  g_autoptr (GPtrArray) runs = ladle_element_find_all (memory, "run");

  for (guint i = 0; i < breakpoints->len; i++)
    {
      LadlePlace place = ladle_breakpoint_get_place (breakpoints->pdata[i]);

      if (ladle_breakpoints_find (self->breakpoints, place) == NULL)
        g_ptr_array_add (self->breakpoints, ladle_element_ref (breakpoints->pdata[i]));
    }
  for (guint i = 0; i < runs->len && self->past_runs->len < MOST_RUNS; i++)
    g_ptr_array_add (self->past_runs, ladle_element_ref (runs->pdata[i]));
  ladle_run_session_notify_breakpoints (self);
  ladle_run_session_notify_past_runs (self);
}

static char *
serialize (gpointer memory)
{
  return ladle_element_to_string (memory);
}

static void
store (LadleRunSession *self)
{
  GFile *file = ladle_editor_get_file (self->editor);
  g_autoptr (LadleElement) memory = ladle_element_new ("file", NULL);
  g_autofree char *path = NULL;

  if (file == NULL)
    return;
  ladle_element_set_integer (&memory, "version", FORMAT_VERSION);
  ladle_element_update (&memory, ladle_element_with_all (memory, "breakpoint", self->breakpoints));
  ladle_element_update (&memory, ladle_element_with_all (memory, "run", self->past_runs));
  path = dup_path (file);
  ladle_state_file_write (path, serialize, g_steal_pointer (&memory),
                          (GDestroyNotify) ladle_element_unref);
}

/* A file that is saved under a new name takes them along. */
static void
on_file_changed (LadleRunSession *self)
{
  if (self->breakpoints->len > 0 || self->past_runs->len > 0)
    store (self);
}

/* The debugger is not told, since a run goes on under the names that it started with. */
static void
on_step_renamed (LadleRunSession *self, const char *old_name, const char *new_name)
{
  static const char *const tags[] = { "step", "to" };

  if (self->breakpoints->len == 0)
    return;
  for (guint i = 0; i < self->breakpoints->len; i++)
    {
      LadleElement **breakpoint = (LadleElement **) &self->breakpoints->pdata[i];

      for (guint j = 0; j < G_N_ELEMENTS (tags); j++)
        if (ladle_names_equal (ladle_element_get_text (*breakpoint, tags[j]), old_name))
          ladle_element_set_text (breakpoint, tags[j], new_name);
    }
  store (self);
  ladle_run_session_notify_breakpoints (self);
}

void
ladle_run_session_init_memory (LadleRunSession *self)
{
  GFile *file = ladle_editor_get_file (self->editor);

  if (file != NULL)
    {
      g_autofree char *path = dup_path (file);

      ladle_state_file_load (path, on_loaded, self);
    }
  ladle_watch (self->editor, on_file_changed, self, "file");
  g_signal_connect_object (self->editor, "step-renamed", G_CALLBACK (on_step_renamed), self,
                           G_CONNECT_SWAPPED);
}

const GPtrArray *
ladle_run_session_get_breakpoints (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), NULL);

  return self->breakpoints;
}

void
ladle_run_session_set_breakpoint (LadleRunSession *self, LadlePlace place, LadleElement *breakpoint)
{
  g_return_if_fail (LADLE_IS_RUN_SESSION (self));

  LadleElement *old = ladle_breakpoints_find (self->breakpoints, place);

  /* The new one is added first, since it may be the old one. */
  if (breakpoint != NULL)
    g_ptr_array_add (self->breakpoints, ladle_element_ref (breakpoint));
  g_ptr_array_remove (self->breakpoints, old);
  ladle_run_session_send_breakpoints (self);
  store (self);
  ladle_run_session_notify_breakpoints (self);
}

const GPtrArray *
ladle_run_session_get_past_runs (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), NULL);

  return self->past_runs;
}

void
ladle_run_session_remember_run (LadleRunSession *self)
{
  g_ptr_array_insert (self->past_runs, 0, ladle_run_record_to_element (self->record));
  g_ptr_array_set_size (self->past_runs, (int) MIN (self->past_runs->len, MOST_RUNS));
  store (self);
  ladle_run_session_notify_past_runs (self);
}

LadleSettings *
ladle_run_session_dup_options (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), NULL);

  if (self->options != NULL)
    return ladle_settings_new (ladle_run_options, self->options, NULL);
  return ladle_run_options_load (ladle_editor_get_file (self->editor));
}

void
ladle_run_session_set_options (LadleRunSession *self, const LadleSettings *options)
{
  g_return_if_fail (LADLE_IS_RUN_SESSION (self));
  g_return_if_fail (options != NULL);

  GFile *file = ladle_editor_get_file (self->editor);

  ladle_element_update (&self->options, ladle_run_options_to_element (options));
  if (file != NULL)
    ladle_run_options_store (file, options);
}

LadleVariables *
ladle_run_session_dup_variables (LadleRunSession *self)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (self), NULL);

  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self->editor);
  g_autoptr (LadleSettings) options = ladle_run_session_dup_options (self);

  return ladle_run_options_make_variables (options, ladle_editor_get_environment (self->editor),
                                           ladle_editor_get_document (self->editor));
}

#include "ui/model/editor-project.h"

#include "ui/model/editor-private.h"

#define CLAIM_KEY "ladle-claim"
#define SETTINGS_KEY "ladle-settings"
#define HOLDER_KEY "ladle-holder"

/* All the work under way shares it, so it is NULL when there is none. */
static GObject *claim;

static char *
dup_folder (LadleEditor *self)
{
  const char *path = self->file != NULL ? g_file_peek_path (self->file) : NULL;

  return path != NULL ? g_path_get_dirname (path) : NULL;
}

/* Returns whether they have changed. */
static gboolean
load_settings (LadleEditor *self)
{
  g_autofree char *folder = dup_folder (self);
  g_autoptr (LadleProjectSettings) before = g_steal_pointer (&self->settings);

  g_clear_error (&self->settings_error);
  self->settings = ladle_project_settings_load (folder, self->window_environment,
                                                &self->settings_error);
  if (before == NULL || self->settings == NULL)
    return before != self->settings;
  return !ladle_project_settings_agree (before, self->settings);
}

static void
take_up_settings (LadleEditor *self)
{
  g_autofree char *folder = dup_folder (self);

  g_clear_pointer (&self->environment, ladle_variables_unref);
  self->environment = ladle_variables_copy (self->window_environment);
  if (self->settings != NULL)
    ladle_project_settings_publish (self->settings, self->environment);
  g_clear_pointer (&self->checker, ladle_checker_unref);
  self->checker = ladle_checker_new (folder, self->environment);
}

void
ladle_editor_enter_project (LadleEditor *self)
{
  if (load_settings (self))
    ladle_editor_close_previews (self, TRUE);
  take_up_settings (self);
}

void
ladle_editor_reload_project (LadleEditor *self)
{
  if (!load_settings (self))
    return;
  ladle_editor_close_previews (self, TRUE);
  take_up_settings (self);
  ladle_editor_show_version (self, self->position);
  ladle_editor_load_shared_connections (self);
}

static GObject *
make_claim (LadleEditor *self)
{
  GObject *made = g_object_new (G_TYPE_OBJECT, NULL);

  g_object_set_data_full (made, SETTINGS_KEY, ladle_project_settings_ref (self->settings),
                          (GDestroyNotify) ladle_project_settings_unref);
  g_object_set_data_full (made, HOLDER_KEY, ladle_editor_dup_title (self), g_free);
  ladle_project_settings_apply (self->settings);
  g_set_weak_pointer (&claim, made);
  return made;
}

GObject *
ladle_editor_claim_settings (LadleEditor *self, GError **error)
{
  if (self->settings == NULL)
    {
      g_propagate_error (error, g_error_copy (self->settings_error));
      return NULL;
    }
  if (claim == NULL)
    return make_claim (self);
  if (ladle_project_settings_agree (self->settings, g_object_get_data (claim, SETTINGS_KEY)))
    return g_object_ref (claim);
  g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
               _ ("Wait for “%s” or stop it: its project has other drives, encoding or time zone"),
               (const char *) g_object_get_data (claim, HOLDER_KEY));
  return NULL;
}

gboolean
ladle_editor_claim_for_task (LadleEditor *self, GTask *task, GError **error)
{
  GObject *own = ladle_editor_claim_settings (self, error);

  if (own != NULL)
    g_object_set_data_full (G_OBJECT (task), CLAIM_KEY, own, g_object_unref);
  return own != NULL;
}

void
ladle_editor_run_task (LadleEditor *self, GTask *task, GTaskThreadFunc func,
                       void (*run) (GTask *task, GTaskThreadFunc func))
{
  GError *error = NULL;

  if (ladle_editor_claim_for_task (self, task, &error))
    run (task, func);
  else
    g_task_return_error (task, error);
}

LadleFolderMap *
ladle_editor_get_folders (LadleEditor *self)
{
  static LadleFolderMap *none;

  if (self->settings != NULL)
    return self->settings->folders;
  if (none == NULL)
    none = ladle_folder_map_new ();
  return none;
}

#include "ui/model/editor-project.h"

#include "ui/model/catalog.h"
#include "ui/model/editor-private.h"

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

static LadleContext *
make_context (LadleEditor *self)
{
  LadleContext *context;

  if (self->settings != NULL)
    return ladle_project_settings_make_context (self->settings, self->window_context);
  /* The project may map a drive elsewhere than the user does, so none is followed. */
  context = ladle_context_derive (self->window_context);
  context->folders = NULL;
  return context;
}

static void
take_up_settings (LadleEditor *self)
{
  g_autofree char *folder = dup_folder (self);

  g_clear_pointer (&self->context, ladle_context_unref);
  self->context = make_context (self);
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
    ladle_editor_emit_project_changed (self);
  take_up_settings (self);
}

static void
show_with_new_settings (LadleEditor *self)
{
  ladle_editor_emit_project_changed (self);
  take_up_settings (self);
  ladle_editor_show_version (self, self->position);
  ladle_editor_load_shared_connections (self);
}

void
ladle_editor_reload_project (LadleEditor *self)
{
  if (load_settings (self))
    show_with_new_settings (self);
}

void
ladle_editor_reload_environment (LadleEditor *self)
{
  load_settings (self);
  show_with_new_settings (self);
  /* A variable may now lead a connection to another server. */
  ladle_editor_forget_listings (self);
}

const LadleContext *
ladle_editor_get_context (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  return self->context;
}

LadleContextScope
ladle_editor_enter_context (LadleEditor *self)
{
  return ladle_context_enter (ladle_editor_get_context (self));
}

gboolean
ladle_editor_check_project (LadleEditor *self, GError **error)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), FALSE);

  if (self->settings == NULL)
    g_propagate_error (error, g_error_copy (self->settings_error));
  return self->settings != NULL;
}

void
ladle_editor_run_task (LadleEditor *self, GTask *task, GTaskThreadFunc func,
                       void (*run) (GTask *task, GTaskThreadFunc func))
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self);
  GError *error = NULL;

  if (ladle_editor_check_project (self, &error))
    run (task, func);
  else
    g_task_return_error (task, error);
}

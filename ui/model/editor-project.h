/* The project of an editor's file. Its settings are in the editor's context, which all work for the
 * file must be started in, so that files of different projects can run side by side. */

#pragma once

#include "base/context.h"
#include "ui/model/editor.h"

/* Reads the project's ladle.ini again, and checks the file again if that has changed. */
void ladle_editor_reload_project (LadleEditor *self);
/* For when the variables that it was made with have changed. */
void ladle_editor_reload_environment (LadleEditor *self);

/* It is replaced when the settings change. Work that is under way keeps the one that it began in.
 */
const LadleContext *ladle_editor_get_context (LadleEditor *self);
G_GNUC_WARN_UNUSED_RESULT LadleContextScope ladle_editor_enter_context (LadleEditor *self);

/* Fails if the settings could not be read. Work that reads data must then not be done, since it
 * would have the wrong encoding or time zone. */
gboolean ladle_editor_check_project (LadleEditor *self, GError **error);
/* Runs @func in the context, or fails @task as above. @run is ladle_task_run() or its like. */
void ladle_editor_run_task (LadleEditor *self, GTask *task, GTaskThreadFunc func,
                            void (*run) (GTask *task, GTaskThreadFunc func));

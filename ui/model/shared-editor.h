/* An editor that stands for no file, for work on databases while none is open. A connection that is
 * added to it becomes a shared one, since nothing else would keep it. */

#pragma once

#include "ui/model/editor.h"

LadleEditor *ladle_shared_editor_new (LadleVariables *environment);
gboolean ladle_editor_is_for_sharing (LadleEditor *editor);

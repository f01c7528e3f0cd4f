/* Variables for libraries that take a setting only from the environment, as some ODBC drivers do.
 * Any thread may call these. */

#pragma once

#include <glib.h>

/* Sets a variable for this process, but not for the programs that it runs. */
void ladle_library_environment_set (const char *name, const char *value);

/* The process's variables as they would be without those calls. */
GStrv ladle_library_environment_dup_original (void);
/* One of those, or NULL. */
const char *ladle_library_environment_get_original (const char *name);

/* Mends the uses of a file that gets another name in its folder. */

#pragma once

#include "job/search.h"

/* Gives a replacement to each of these uses of the file @old_name that surely means it and spells
 * its name out, with or without the extension. Returns how many there are. */
guint ladle_findings_rename_file (LadleFindings *self, const char *old_name, const char *new_name);

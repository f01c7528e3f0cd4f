/* Lets a job's script read and change the result. script/library/job-result.js is the other half.
 */

#pragma once

#include "job/entry.h"
#include "script/scope.h"

/* A sheet of its flag and its counts. */
LadleValue ladle_script_describe_result (LadleJobResult *result, LadleArena *arena);

/* Adds the functions that only an entry's script has. @entry must outlast @scope. */
void ladle_js_scope_add_entry (LadleJsScope *scope, LadleEntry *entry);

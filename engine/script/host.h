/* What every script may ask of Ladle: the conversions and files behind Kettle's functions and
 * Java's classes. */

#pragma once

#include "document/check.h"
#include "run/frame.h"
#include "script/scope.h"

extern const LadleHostFunction ladle_host_text_functions[];
extern const LadleHostFunction ladle_host_file_functions[];
extern const LadleHostFunction ladle_host_mask_functions[];

/* Where a script runs. All of it is borrowed. */
typedef struct
{
  const LadleFrame *frame;
  LadleVariables *variables; /* a step's own, or a job's */
  LadleLog *log;
  const char *subject;
  gboolean is_dry;
  GCancellable *cancellable;
} LadleScriptPlace;

/* A scope with those functions and with Java's classes. */
LadleJsScope *ladle_js_scope_new_for_place (const LadleScriptPlace *place, GError **error);

/* The data of the mask and text functions, which keep what they have compiled. */
GHashTable *ladle_host_cache_new (void);
/* Returns NULL if nothing has been kept under @key. */
gpointer ladle_host_cache_find (GHashTable *self, const char *key);
/* Returns @data, which may be NULL, and takes it over. */
gpointer ladle_host_cache_keep (GHashTable *self, const char *key, gpointer data,
                                GDestroyNotify destroy);

/* Reports each Java class and function in @text that Ladle lacks. @text may be NULL. */
void ladle_script_check (const char *text, LadleCheck *check, const char *option, int row);

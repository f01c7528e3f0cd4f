/* A global scope of JavaScriptCore, which is loaded when it is first needed. It belongs to one
 * thread.
 *
 * The modules in library/ each run as a function of one object, `ladle`, that users' scripts cannot
 * see. The host's functions are its properties, and so are those that C calls. Between the two, a
 * value is null, a Boolean, a Number, a String, or Binary as a Uint8Array. */

#pragma once

#include "value/value.h"

typedef struct _LadleJsScope LadleJsScope;

#define LADLE_MAX_HOST_ARGUMENTS 6

typedef struct
{
  /* Those left out are null. The bytes of each end with a NUL. */
  LadleValue arguments[LADLE_MAX_HOST_ARGUMENTS];
  LadleValue result; /* starts as null */
  int variant;
  LadleArena *arena; /* lasts until the result has been handed over */
  GCancellable *cancellable;
  gpointer data;
} LadleHostCall;

typedef struct
{
  const char *name;
  /* A failure is thrown. */
  gboolean (*func) (LadleHostCall *call, GError **error);
  /* A letter for each argument, which JavaScript converts: "S" to a String, "N" to a Number, "B" to
   * a Boolean. "Y" must be Binary, and "s" is a String or null. */
  const char *arguments;
  int variant; /* tells apart the functions that share their code */
  gboolean has_effects;
} LadleHostFunction;

/* Cancelling ends even an endless loop. If it @is_dry, functions with effects do nothing. */
LadleJsScope *ladle_js_scope_new (gboolean is_dry, GCancellable *cancellable, GError **error);
void ladle_js_scope_free (LadleJsScope *self);

/* @functions ends with an empty entry. @free_data may be NULL. */
void ladle_js_scope_add_functions (LadleJsScope *self, const LadleHostFunction *functions,
                                   gpointer data, GDestroyNotify free_data);
/* Runs the modules in @names, which are joined by spaces. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_js_scope_load (LadleJsScope *self, const char *names,
                                                        GError **error);
/* Calls `ladle[name]`. @answer, which may be NULL, is whether what it returns is true. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_js_scope_call (LadleJsScope *self, const char *name,
                                                        const LadleValue *arguments,
                                                        guint n_arguments, gboolean *answer,
                                                        GError **error);

/* The source of a module. */
const char *ladle_js_get_module (const char *name);

static inline const char *
ladle_host_call_get_text (const LadleHostCall *self, guint index)
{
  return ladle_value_is_null (self->arguments[index]) ? NULL : self->arguments[index].bytes;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleJsScope, ladle_js_scope_free)

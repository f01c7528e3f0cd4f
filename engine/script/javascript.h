/* Runs JavaScript on JavaScriptCore, which is loaded when it is first needed. */

#pragma once

#include <gio/gio.h>

/* Answers a script's call of host(). An argument that was null or undefined is NULL. It returns a
 * new text or NULL, or sets @error to throw. */
typedef char *(*LadleHostFunc) (const char *const *arguments, guint n_arguments, gpointer user_data,
                                GError **error);

typedef struct
{
  const char *prelude; /* runs first, and may call host() */
  const char *text;
  LadleHostFunc host;
  gpointer user_data;
} LadleJavaScript;

/* Runs it in a new scope. @answer is whether its last expression is true. Cancelling ends even an
 * endless loop. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_javascript_test (const LadleJavaScript *self,
                                                          gboolean *answer,
                                                          GCancellable *cancellable,
                                                          GError **error);

/* The first Java class that @text names outside its strings and comments, or NULL. */
char *ladle_javascript_find_java (const char *text);

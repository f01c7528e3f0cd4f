#include "config.h"

#include <JavaScriptCore/JavaScript.h>
#include <glib/gi18n-lib.h>
#include <gmodule.h>

#include "script/javascript.h"
#include "value/error.h"

#define LIBRARY "libjavascriptcoregtk-4.1.so.0"
#define SECONDS_BETWEEN_LOOKS 0.05

/* The library exports this, but its public headers lack it. */
void JSContextGroupSetExecutionTimeLimit (JSContextGroupRef group, double seconds,
                                          bool (*should_stop) (JSContextRef context, void *data),
                                          void *data);

/* clang-format off */
#define FUNCTIONS(F) \
  F (ClassCreate) F (ClassRelease) F (ContextGetGlobalObject) F (ContextGetGroup) \
  F (ContextGroupSetExecutionTimeLimit) F (EvaluateScript) \
  F (ContextGroupCreate) F (ContextGroupRelease) F (GlobalContextCreateInGroup) \
  F (GlobalContextRelease) F (ObjectGetPrivate) F (ObjectGetProperty) F (ObjectMake) \
  F (ObjectMakeError) F (ObjectSetProperty) F (StringCreateWithUTF8CString) \
  F (StringGetMaximumUTF8CStringSize) F (StringGetUTF8CString) F (StringRelease) \
  F (ValueIsNull) F (ValueIsObject) F (ValueIsUndefined) F (ValueMakeNull) F (ValueMakeString) \
  F (ValueToBoolean) F (ValueToStringCopy)
#define DECLARE(name) __typeof__ (JS##name) *(name);
#define LIST(name) { "JS" #name, (gpointer *) &js.name },
/* clang-format on */

static struct
{
  FUNCTIONS (DECLARE)
} js;

/* Returns why it failed, or NULL. */
static gpointer
load (gpointer unused)
{
  const struct
  {
    const char *name;
    gpointer *function;
  } symbols[] = { FUNCTIONS (LIST) };
  GModule *module = g_module_open (LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);

  for (guint i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (module == NULL || !g_module_symbol (module, symbols[i].name, symbols[i].function))
      return g_strdup (g_module_error ());
  return NULL;
}

static char *
dup_text (JSContextRef context, JSValueRef value)
{
  JSStringRef string = js.ValueIsNull (context, value) || js.ValueIsUndefined (context, value)
                           ? NULL
                           : js.ValueToStringCopy (context, value, NULL);
  gsize size = string != NULL ? js.StringGetMaximumUTF8CStringSize (string) : 0;
  char *text = g_malloc0 (size);

  if (string == NULL)
    return NULL;
  js.StringGetUTF8CString (string, text, size);
  js.StringRelease (string);
  return text;
}

static JSValueRef
make_text (JSContextRef context, const char *text)
{
  JSStringRef string = js.StringCreateWithUTF8CString (text);
  JSValueRef value = js.ValueMakeString (context, string);

  js.StringRelease (string);
  return value;
}

static JSValueRef
call_host (JSContextRef context, JSObjectRef function, JSObjectRef receiver, size_t n_arguments,
           const JSValueRef arguments[], JSValueRef *exception)
{
  const LadleJavaScript *self = js.ObjectGetPrivate (function);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;
  g_autofree char *answer = NULL;

  for (guint i = 0; i < n_arguments; i++)
    g_ptr_array_add (texts, dup_text (context, arguments[i]));
  answer = self->host ((const char *const *) texts->pdata, texts->len, self->user_data, &error);
  if (error != NULL)
    *exception = js.ObjectMakeError (context, 1,
                                     (JSValueRef[]){ make_text (context, error->message) }, NULL);
  return answer != NULL ? make_text (context, answer) : js.ValueMakeNull (context);
}

static bool
should_stop (JSContextRef context, void *cancellable)
{
  if (g_cancellable_is_cancelled (cancellable))
    return true;
  js.ContextGroupSetExecutionTimeLimit (js.ContextGetGroup (context), SECONDS_BETWEEN_LOOKS,
                                        should_stop, cancellable);
  return false;
}

static JSValueRef
evaluate (JSContextRef context, const char *text, GCancellable *cancellable, GError **error)
{
  JSStringRef source = js.StringCreateWithUTF8CString (text != NULL ? text : "");
  JSStringRef key = js.StringCreateWithUTF8CString ("line");
  JSValueRef exception = NULL;
  JSValueRef value = js.EvaluateScript (context, source, NULL, NULL, 1, &exception);

  if (value == NULL && !g_cancellable_set_error_if_cancelled (cancellable, error))
    {
      g_autofree char *message = dup_text (context, exception);
      g_autofree char *line = js.ValueIsObject (context, exception) ? dup_text (
                                  context, js.ObjectGetProperty (context, (JSObjectRef) exception,
                                                                 key, NULL))
                                                                    : NULL;

      g_set_error (error, LADLE_ERROR, LADLE_ERROR_FAILED, _ ("The script fails in line %s: %s"),
                   line != NULL ? line : "?", message != NULL ? message : "null");
    }
  js.StringRelease (key);
  js.StringRelease (source);
  return value;
}

static void
add_host (JSContextRef context, const LadleJavaScript *self)
{
  JSClassRef class = js.ClassCreate (&(JSClassDefinition){ .callAsFunction = call_host });
  JSStringRef name = js.StringCreateWithUTF8CString ("host");

  js.ObjectSetProperty (context, js.ContextGetGlobalObject (context), name,
                        js.ObjectMake (context, class, (gpointer) self), 0, NULL);
  js.StringRelease (name);
  js.ClassRelease (class);
}

static void
release_group (gpointer group)
{
  js.ContextGroupRelease (group);
}

/* A thread keeps its virtual machine, which takes far longer to start than a script to run. */
static JSContextGroupRef
get_group (void)
{
  static GPrivate group = G_PRIVATE_INIT (release_group);

  if (g_private_get (&group) == NULL)
    g_private_set (&group, (gpointer) js.ContextGroupCreate ());
  return g_private_get (&group);
}

gboolean
ladle_javascript_test (const LadleJavaScript *self, gboolean *answer, GCancellable *cancellable,
                       GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const char *failure = g_once (&once, load, NULL);
  JSGlobalContextRef context;
  JSValueRef value = NULL;

  if (failure != NULL)
    return ladle_fail (error, LADLE_ERROR_FAILED, _ ("JavaScript cannot be loaded: %s"), failure);
  context = js.GlobalContextCreateInGroup (get_group (), NULL);
  js.ContextGroupSetExecutionTimeLimit (js.ContextGetGroup (context), SECONDS_BETWEEN_LOOKS,
                                        should_stop, cancellable);
  add_host (context, self);
  if (evaluate (context, self->prelude, cancellable, error) != NULL)
    value = evaluate (context, self->text, cancellable, error);
  *answer = value != NULL && js.ValueToBoolean (context, value);
  js.GlobalContextRelease (context);
  return value != NULL;
}

char *
ladle_javascript_find_java (const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (
      "(?://.*+|/\\*[\\s\\S]*?\\*/|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+')(*SKIP)(*FAIL)"
      "|(?<![\\w.$])(?:Packages|javax?|org|com)(?:\\.[a-z]\\w*)++\\.[A-Z]\\w*",
      0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return text != NULL && g_regex_match (regex, text, 0, &match) ? g_match_info_fetch (match, 0)
                                                                : NULL;
}

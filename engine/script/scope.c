#include "config.h"

#include <glib/gi18n-lib.h>

#include "expression/calculator/text-edit.h"
#include "script/javascriptcore.h"
#include "script/scope.h"

#include "script-resources.h"

#define SECONDS_BETWEEN_LOOKS 0.05

struct _LadleJsScope
{
  JSGlobalContextRef context;
  JSObjectRef ladle;
  GCancellable *cancellable;
  gboolean is_dry;
  GPtrArray *bindings;
  gboolean has_loader;
};

typedef struct
{
  LadleJsScope *scope;
  const LadleHostFunction *function;
  gpointer data;
  GDestroyNotify free_data;
} Binding;

static JSStringRef
make_string (LadleValue text, LadleArena *arena)
{
  gunichar2 *units;
  gsize n_units;

  /* Only this way makes a string of one byte for each character, which scripts handle faster. */
  if (ladle_text_is_ascii (text.bytes, text.length)
      && (text.length == 0 || memchr (text.bytes, '\0', text.length) == NULL))
    {
      g_autofree char *ascii = ladle_value_dup_string (text);

      return ladle_jsc.StringCreateWithUTF8CString (ascii);
    }
  units = ladle_text_to_units (text, arena, &n_units);
  return ladle_jsc.StringCreateWithCharacters (units, n_units);
}

static void
free_bytes (void *bytes, void *unused)
{
  g_free (bytes);
}

static JSValueRef
make_value (JSContextRef context, LadleValue value, LadleArena *arena)
{
  JSStringRef string;
  JSValueRef result;

  if (ladle_value_is_null (value))
    return ladle_jsc.ValueMakeNull (context);
  if (value.type == LADLE_VALUE_BOOLEAN)
    return ladle_jsc.ValueMakeBoolean (context, value.integer);
  if (value.type == LADLE_VALUE_NUMBER)
    return ladle_jsc.ValueMakeNumber (context, value.number);
  if (!ladle_value_has_bytes (value))
    return ladle_jsc.ValueMakeNumber (context, (double) value.integer);
  if (value.type == LADLE_VALUE_BINARY)
    return ladle_jsc.ObjectMakeTypedArrayWithBytesNoCopy (
        context, kJSTypedArrayTypeUint8Array,
        value.length > 0 ? g_memdup2 (value.bytes, value.length) : g_malloc (1), value.length,
        free_bytes, NULL, NULL);
  string = make_string (value, arena);
  result = ladle_jsc.ValueMakeString (context, string);
  ladle_jsc.StringRelease (string);
  return result;
}

static LadleValue
terminate (LadleValue value, LadleArena *arena)
{
  char *bytes = ladle_arena_alloc (arena, value.length + 1);

  if (value.length > 0)
    memcpy (bytes, value.bytes, value.length);
  bytes[value.length] = '\0';
  value.bytes = bytes;
  return value;
}

static LadleValue
read_text (JSContextRef context, JSValueRef value, LadleArena *arena, JSValueRef *exception)
{
  JSStringRef string = ladle_jsc.ValueToStringCopy (context, value, exception);
  LadleValue text = ladle_value_string ("");

  if (string == NULL)
    return text;
  text = ladle_text_from_units (ladle_jsc.StringGetCharactersPtr (string),
                                ladle_jsc.StringGetLength (string), arena);
  ladle_jsc.StringRelease (string);
  return terminate (text, arena);
}

/* Anything but a typed array has no bytes. */
static LadleValue
read_bytes (JSContextRef context, JSValueRef value, LadleArena *arena)
{
  JSObjectRef array = (JSObjectRef) value;
  const char *bytes = "";
  gsize length = 0;

  if (ladle_jsc.ValueGetTypedArrayType (context, value, NULL) < kJSTypedArrayTypeArrayBuffer)
    length = ladle_jsc.ObjectGetTypedArrayByteLength (context, array, NULL);
  if (length > 0)
    {
      bytes = ladle_jsc.ObjectGetTypedArrayBytesPtr (context, array, NULL);
      bytes += ladle_jsc.ObjectGetTypedArrayByteOffset (context, array, NULL);
    }
  return terminate (ladle_value_bytes (LADLE_VALUE_BINARY, bytes, length), arena);
}

static LadleValue
read_argument (JSContextRef context, JSValueRef value, char kind, LadleArena *arena,
               JSValueRef *exception)
{
  if (kind == 'N')
    return ladle_value_number (ladle_jsc.ValueToNumber (context, value, exception));
  if (kind == 'B')
    return ladle_value_boolean (ladle_jsc.ValueToBoolean (context, value));
  if (kind == 'Y')
    return read_bytes (context, value, arena);
  if (kind == 's'
      && (ladle_jsc.ValueIsNull (context, value) || ladle_jsc.ValueIsUndefined (context, value)))
    return LADLE_NULL;
  return read_text (context, value, arena, exception);
}

static JSValueRef
call_host (JSContextRef context, JSObjectRef object, JSObjectRef receiver, size_t n_arguments,
           const JSValueRef arguments[], JSValueRef *exception)
{
  const Binding *binding = ladle_jsc.ObjectGetPrivate (object);
  const LadleHostFunction *function = binding->function;
  gboolean is_muted = function->has_effects && binding->scope->is_dry;
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  LadleHostCall call = { .variant = function->variant,
                         .arena = arena,
                         .cancellable = binding->scope->cancellable,
                         .data = binding->data };
  g_autoptr (GError) error = NULL;

  for (guint i = 0; function->arguments[i] != '\0' && *exception == NULL; i++)
    {
      JSValueRef given = i < n_arguments ? arguments[i] : ladle_jsc.ValueMakeNull (context);

      call.arguments[i] = read_argument (context, given, function->arguments[i], arena, exception);
    }
  if (*exception == NULL && !is_muted && !function->func (&call, &error))
    {
      g_autofree char *message = g_utf8_make_valid (error->message, -1);

      *exception = ladle_jsc.ObjectMakeError (
          context, 1, (JSValueRef[]){ make_value (context, ladle_value_string (message), arena) },
          NULL);
    }
  return make_value (context, call.result, arena);
}

/* ladle.evaluate (source, name), where errors will give the name as their place. */
static JSValueRef
evaluate (JSContextRef context, JSObjectRef object, JSObjectRef receiver, size_t n_arguments,
          const JSValueRef arguments[], JSValueRef *exception)
{
  JSStringRef source = ladle_jsc.ValueToStringCopy (context, arguments[0], NULL);
  JSStringRef name = ladle_jsc.ValueToStringCopy (context, arguments[1], NULL);
  JSValueRef value = ladle_jsc.EvaluateScript (context, source, NULL, name, 1, exception);

  ladle_jsc.StringRelease (name);
  ladle_jsc.StringRelease (source);
  return value;
}

static void
add_property (LadleJsScope *self, const char *name, JSValueRef value)
{
  JSStringRef key = ladle_jsc.StringCreateWithUTF8CString (name);

  ladle_jsc.ObjectSetProperty (self->context, self->ladle, key, value, 0, NULL);
  ladle_jsc.StringRelease (key);
}

static void
free_binding (gpointer data)
{
  Binding *binding = data;

  if (binding->free_data != NULL)
    binding->free_data (binding->data);
  g_free (binding);
}

static gpointer
create_host_class (gpointer unused)
{
  return ladle_jsc.ClassCreate (&(JSClassDefinition){ .callAsFunction = call_host });
}

void
ladle_js_scope_add_functions (LadleJsScope *self, const LadleHostFunction *functions, gpointer data,
                              GDestroyNotify free_data)
{
  static GOnce once = G_ONCE_INIT;

  for (guint i = 0; functions[i].name != NULL; i++)
    {
      Binding *binding = g_new (Binding, 1);

      *binding = (Binding){ .scope = self, .function = &functions[i], .data = data };
      /* They share @data, so only one may free it. */
      if (i == 0)
        binding->free_data = free_data;
      g_ptr_array_add (self->bindings, binding);
      add_property (
          self, functions[i].name,
          ladle_jsc.ObjectMake (self->context, g_once (&once, create_host_class, NULL), binding));
    }
}

LadleJsScope *
ladle_js_scope_new (gboolean is_dry, GCancellable *cancellable, GError **error)
{
  JSContextGroupRef group = ladle_jsc_start (error);
  LadleJsScope *self;

  if (group == NULL)
    return NULL;
  self = g_new (LadleJsScope, 1);
  *self = (LadleJsScope){
    .context = ladle_jsc.GlobalContextCreateInGroup (group, NULL),
    .cancellable = cancellable,
    .is_dry = is_dry,
    .bindings = g_ptr_array_new_with_free_func (free_binding),
  };
  self->ladle = ladle_jsc.ObjectMake (self->context, NULL, NULL);
  ladle_jsc.ValueProtect (self->context, self->ladle);
  add_property (self, "evaluate",
                ladle_jsc.ObjectMakeFunctionWithCallback (self->context, NULL, evaluate));
  return self;
}

void
ladle_js_scope_free (LadleJsScope *self)
{
  ladle_jsc.ValueUnprotect (self->context, self->ladle);
  ladle_jsc.GlobalContextRelease (self->context);
  g_ptr_array_unref (self->bindings);
  g_free (self);
}

static bool
should_stop (JSContextRef context, void *cancellable)
{
  if (g_cancellable_is_cancelled (cancellable))
    return true;
  ladle_jsc.ContextGroupSetExecutionTimeLimit (ladle_jsc.ContextGetGroup (context),
                                               SECONDS_BETWEEN_LOOKS, should_stop, cancellable);
  return false;
}

/* A NULL @function fails with @exception. */
static gboolean
call (LadleJsScope *self, JSObjectRef function, JSValueRef exception, const JSValueRef *arguments,
      guint n_arguments, gboolean *answer, GError **error)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  JSValueRef value = NULL;

  ladle_jsc.ContextGroupSetExecutionTimeLimit (ladle_jsc.ContextGetGroup (self->context),
                                               SECONDS_BETWEEN_LOOKS, should_stop,
                                               self->cancellable);
  if (function != NULL)
    value = ladle_jsc.ObjectCallAsFunction (self->context, function, NULL, n_arguments, arguments,
                                            &exception);
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (value == NULL)
    return ladle_fail (error, LADLE_ERROR_FAILED, "%s",
                       read_text (self->context, exception, arena, NULL).bytes);
  if (answer != NULL)
    *answer = ladle_jsc.ValueToBoolean (self->context, value);
  return TRUE;
}

/* GLib gives NULL to a thread that asks while another is still loading the resource. */
static GResource *
get_library (void)
{
  static GResource *library;

  if (g_once_init_enter (&library))
    g_once_init_leave (&library, ladle_script_get_resource ());
  return library;
}

const char *
ladle_js_get_module (const char *name)
{
  g_autofree char *path = g_strconcat ("/io/github/ladle_etl/Ladle/script/library/", name, ".js",
                                       NULL);
  g_autoptr (GBytes) source = g_resource_lookup_data (get_library (), path, 0, NULL);

  /* It is not compressed, so the bytes are the program's own. */
  return g_bytes_get_data (source, NULL);
}

static gboolean
get_module (LadleHostCall *request, GError **error)
{
  request->result = ladle_value_string (ladle_js_get_module (request->arguments[0].bytes));
  return TRUE;
}

static gboolean
start_loader (LadleJsScope *self, GError **error)
{
  static const LadleHostFunction functions[] = { { "getModule", get_module, "S" }, { 0 } };
  JSStringRef name = ladle_jsc.StringCreateWithUTF8CString ("ladle");
  JSStringRef source = ladle_jsc.StringCreateWithUTF8CString (ladle_js_get_module ("loader"));
  JSValueRef exception = NULL;
  JSObjectRef module = ladle_jsc.ObjectMakeFunction (self->context, NULL, 1, &name, source, name, 1,
                                                     &exception);

  ladle_jsc.StringRelease (source);
  ladle_jsc.StringRelease (name);
  ladle_js_scope_add_functions (self, functions, NULL, NULL);
  self->has_loader = TRUE;
  return call (self, module, exception, (JSValueRef[]){ self->ladle }, 1, NULL, error);
}

gboolean
ladle_js_scope_load (LadleJsScope *self, const char *names, GError **error)
{
  LadleValue list = ladle_value_string (names);

  if (!self->has_loader && !start_loader (self, error))
    return FALSE;
  return ladle_js_scope_call (self, "load", &list, 1, NULL, error);
}

gboolean
ladle_js_scope_call (LadleJsScope *self, const char *name, const LadleValue *arguments,
                     guint n_arguments, gboolean *answer, GError **error)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  JSStringRef key = ladle_jsc.StringCreateWithUTF8CString (name);
  JSObjectRef function = (JSObjectRef) ladle_jsc.ObjectGetProperty (self->context, self->ladle, key,
                                                                    NULL);
  /* The collector sees what is on the stack. */
  JSValueRef values[LADLE_MAX_HOST_ARGUMENTS];

  g_assert (n_arguments <= LADLE_MAX_HOST_ARGUMENTS);

  ladle_jsc.StringRelease (key);
  for (guint i = 0; i < n_arguments; i++)
    values[i] = make_value (self->context, arguments[i], arena);
  return call (self, function, NULL, values, n_arguments, answer, error);
}

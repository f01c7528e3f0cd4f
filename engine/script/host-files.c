/* Files, programs and host names, for scripts. */

#include "base/child.h"
#include "base/library-environment.h"
#include "script/host.h"
#include "script/sheet.h"
#include "storage/files.h"
#include "value/text.h"

enum
{
  READ,
  DESCRIBE,
  LIST,
  APPEND,
  TOUCH,
  MAKE_FOLDER,
  DELETE,
  COPY,
  MOVE
};

static gboolean
read_file (LadleHostCall *call, const LadleLocation *file, GError **error)
{
  g_autoptr (GBytes) bytes = ladle_location_load (file, error);
  LadleValue content;

  if (bytes == NULL)
    return FALSE;
  if (g_bytes_get_size (bytes) > LADLE_VALUE_MAX_LENGTH)
    return ladle_fail (error, LADLE_ERROR_FAILED, "%s: %s", ladle_location_get_name (file),
                       g_strerror (EFBIG));
  content = ladle_value_bytes (LADLE_VALUE_BINARY, g_bytes_get_data (bytes, NULL),
                               g_bytes_get_size (bytes));
  call->result = ladle_value_copy (content, call->arena);
  return TRUE;
}

/* A sheet of the full path, and if it exists, whether it is a folder, its size and its time. */
static gboolean
describe_file (LadleHostCall *call, const LadleLocation *file)
{
  g_autofree char *name = ladle_location_dup_display_name (file);
  g_auto (LadleSheet) facts = { 0 };
  LadleFileInfo info;

  ladle_sheet_init (&facts);
  ladle_sheet_add (&facts, ladle_value_string (name));
  if (ladle_location_inspect (file, &info, NULL))
    {
      ladle_sheet_add (&facts, ladle_value_boolean (info.kind == LADLE_KIND_FOLDER));
      ladle_sheet_add (&facts, ladle_value_integer (info.size));
      ladle_sheet_add (&facts, ladle_value_integer (info.modified));
    }
  call->result = ladle_sheet_seal (&facts, call->arena);
  return TRUE;
}

/* A sheet of the names in it. */
static gboolean
list_folder (LadleHostCall *call, const LadleLocation *file, GError **error)
{
  g_autoptr (GPtrArray) children = ladle_location_list (file, error);
  g_auto (LadleSheet) names = { 0 };

  if (children == NULL)
    return FALSE;
  ladle_sheet_init (&names);
  for (guint i = 0; i < children->len; i++)
    ladle_sheet_add (&names,
                     ladle_text_take (g_filename_display_name (children->pdata[i]), call->arena));
  call->result = ladle_sheet_seal (&names, call->arena);
  return TRUE;
}

static gboolean
append (const LadleLocation *file, LadleValue text, GError **error)
{
  g_autoptr (GOutputStream) stream = ladle_location_write (file, LADLE_WRITE_APPEND, error);

  if (stream == NULL)
    return FALSE;
  if (g_output_stream_write_all (stream, text.bytes, text.length, NULL, NULL, error)
      && g_output_stream_close (stream, NULL, error))
    return TRUE;
  g_prefix_error (error, "%s: ", ladle_location_get_name (file));
  return FALSE;
}

static gboolean
use_file (LadleHostCall *call, GError **error)
{
  g_autoptr (LadleLocation) file = ladle_location_new (call->arguments[0].bytes, error);
  g_autoptr (LadleLocation) target = NULL;

  if (file == NULL)
    return FALSE;
  switch (call->variant)
    {
    case READ:
      return read_file (call, file, error);
    case DESCRIBE:
      return describe_file (call, file);
    case LIST:
      return list_folder (call, file, error);
    case APPEND:
      return append (file, call->arguments[1], error);
    case TOUCH:
      return ladle_location_set_time (file, LADLE_TIME_NOW)
             || append (file, ladle_value_string (""), error);
    case MAKE_FOLDER:
      return ladle_location_make_folder (file, error);
    case DELETE:
      return ladle_location_delete (file, error);
    default:
      target = ladle_location_new (call->arguments[1].bytes, error);
      if (target == NULL)
        return FALSE;
      return ladle_location_transfer (file, target, call->variant == MOVE, call->cancellable,
                                      error);
    }
}

static void
gather_line (const char *line, gboolean is_error, gpointer output)
{
  if (!is_error)
    g_string_append (output, line);
}

/* As in Java, the command is split at white space, and no shell reads it. */
static gboolean
execute (LadleHostCall *call, GError **error)
{
  g_autofree char *command = g_strstrip (ladle_value_dup_string (call->arguments[0]));
  g_auto (GStrv) words = g_regex_split_simple ("\\s+", command, 0, 0);
  g_autoptr (GString) output = g_string_new (NULL);
  LadleChild child = { .argv = (const char *const *) words,
                       .on_line = gather_line,
                       .user_data = output };

  if (words[0] != NULL && !ladle_child_run (&child, call->cancellable, error))
    return FALSE;
  call->result = ladle_text_from_buffer (output, call->arena);
  return TRUE;
}

/* Gives the name of an address if the second argument is true, and else the address of a name. */
static gboolean
resolve (LadleHostCall *call, GError **error)
{
  g_autoptr (GResolver) resolver = g_resolver_get_default ();
  g_autolist (GInetAddress) addresses = g_resolver_lookup_by_name (
      resolver, call->arguments[0].bytes, call->cancellable, NULL);
  char *answer;

  if (addresses == NULL)
    return TRUE;
  if (call->arguments[1].integer)
    answer = g_resolver_lookup_by_address (resolver, addresses->data, call->cancellable, NULL);
  else
    answer = g_inet_address_to_string (addresses->data);
  call->result = ladle_text_take (answer, call->arena);
  return TRUE;
}

static gboolean
get_host_name (LadleHostCall *call, GError **error)
{
  call->result = ladle_value_string (g_get_host_name ());
  return TRUE;
}

static gboolean
get_environment (LadleHostCall *call, GError **error)
{
  const char *value = ladle_library_environment_get_original (call->arguments[0].bytes);

  call->result = ladle_text_take (value != NULL ? g_utf8_make_valid (value, -1) : NULL,
                                  call->arena);
  return TRUE;
}

const LadleHostFunction ladle_host_file_functions[] = {
  { "readFile", use_file, "S", READ },
  { "describeFile", use_file, "S", DESCRIBE },
  { "listFolder", use_file, "S", LIST },
  { "appendToFile", use_file, "SS", APPEND, .has_effects = TRUE },
  { "touch", use_file, "S", TOUCH, .has_effects = TRUE },
  { "createFolder", use_file, "S", MAKE_FOLDER, .has_effects = TRUE },
  { "deleteFile", use_file, "S", DELETE, .has_effects = TRUE },
  { "copyFile", use_file, "SS", COPY, .has_effects = TRUE },
  { "moveFile", use_file, "SS", MOVE, .has_effects = TRUE },
  { "execute", execute, "S", .has_effects = TRUE },
  { "resolve", resolve, "SB" },
  { "getHostName", get_host_name, "" },
  { "getEnvironment", get_environment, "S" },
  { 0 },
};

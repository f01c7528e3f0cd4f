#include "config.h"

#include "model/repository.h"
#include "model/variables.h"
#include "storage/location.h"
#include "value/encoding.h"
#include "value/value.h"

/* Past these, a reference stays as written, so that variables that name each other end. */
#define MAX_DEPTH 50
#define MAX_SUBSTITUTIONS 100000
#define MAX_LENGTH ((gsize) 64 * 1024 * 1024)

struct _LadleVariables
{
  GMutex lock;
  GHashTable *values;
};

LadleVariables *
ladle_variables_new (void)
{
  LadleVariables *self = g_atomic_rc_box_new0 (LadleVariables);

  g_mutex_init (&self->lock);
  self->values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
ladle_variables_set_all (LadleVariables *self, GHashTable *values)
{
  GHashTableIter iter;
  gpointer name;
  gpointer value;

  g_hash_table_iter_init (&iter, values);
  while (g_hash_table_iter_next (&iter, &name, &value))
    ladle_variables_set (self, name, value);
}

LadleVariables *
ladle_variables_copy (LadleVariables *parent)
{
  LadleVariables *self = ladle_variables_new ();
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&parent->lock);

  ladle_variables_set_all (self, parent->values);
  return self;
}

static void
set_internal (LadleVariables *self, const char *kind, const char *name, const char *value)
{
  g_autofree char *full_name = g_strdup_printf ("Internal.%s.%s", kind, name);

  ladle_variables_set (self, full_name, value != NULL ? value : "");
}

static void
set_location (LadleVariables *self, LadleDocument *document, const char *kind)
{
  GFile *file = ladle_document_get_file (document);
  const char *path = file != NULL ? g_file_peek_path (file) : NULL;
  g_autofree char *name = path != NULL ? g_path_get_basename (path) : NULL;
  g_autofree char *folder = path != NULL ? g_path_get_dirname (path)
                                         : ladle_context_dup_working_folder (ladle_context_get ());
  LadleRepository *repository = ladle_context_get ()->repository;
  g_autoptr (LadleLocation) location = ladle_location_new_local (folder);
  g_autofree char *directory = NULL;
  g_autofree char *url = NULL;

  if (repository != NULL)
    directory = ladle_repository_dup_directory (repository, document);
  /* In a repository, Kettle gives the directory there in place of the folder. */
  url = directory != NULL ? g_strdup (directory) : ladle_location_dup_url (location);

  set_internal (self, kind, "Name", ladle_document_get_name (document));
  set_internal (self, kind, "Filename.Name", name);
  set_internal (self, kind, "Filename.Directory", url);
  set_internal (self, kind, "Repository.Directory", directory != NULL ? directory : "/");
  set_internal (self, "Entry", "Current.Directory", url);
}

LadleVariables *
ladle_variables_new_for_document (LadleVariables *parent, LadleDocument *document,
                                  GHashTable *arguments)
{
  LadleVariables *self = ladle_variables_copy (parent);
  gboolean is_job = ladle_document_get_kind (document) == LADLE_DOCUMENT_JOB;
  g_autoptr (GPtrArray) parameters = ladle_document_list_parameters (document);

  set_location (self, document, is_job ? "Job" : "Transformation");
  for (guint i = 0; i < parameters->len; i++)
    {
      const char *name = ladle_element_get_text (parameters->pdata[i], "name");
      const char *value = NULL;

      if (name == NULL)
        continue;
      if (arguments != NULL)
        value = g_hash_table_lookup (arguments, name);
      /* As in Kettle, an empty argument is none. */
      if (value == NULL || *value == '\0')
        value = ladle_element_get_text (parameters->pdata[i], "default_value");
      ladle_variables_set (self, name, value != NULL ? value : "");
    }
  return self;
}

LadleVariables *
ladle_variables_ref (LadleVariables *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_variables (gpointer data)
{
  LadleVariables *self = data;

  g_hash_table_unref (self->values);
  g_mutex_clear (&self->lock);
}

void
ladle_variables_unref (LadleVariables *self)
{
  g_atomic_rc_box_release_full (self, clear_variables);
}

void
ladle_variables_set (LadleVariables *self, const char *name, const char *value)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);

  if (value != NULL)
    g_hash_table_replace (self->values, g_strdup (name), g_strdup (value));
  else
    g_hash_table_remove (self->values, name);
}

char *
ladle_variables_dup (LadleVariables *self, const char *name)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);

  return g_strdup (g_hash_table_lookup (self->values, name));
}

gboolean
ladle_variables_get_boolean (LadleVariables *self, const char *name)
{
  g_autofree char *value = ladle_variables_dup (self, name);

  return value != NULL && ladle_value_text_is_true (ladle_value_string (value));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

GStrv
ladle_variables_list (LadleVariables *self)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  guint n_names;
  g_autofree gpointer *names = g_hash_table_get_keys_as_array (self->values, &n_names);

  qsort (names, n_names, sizeof *names, compare_names);
  return g_strdupv ((GStrv) names);
}

typedef struct
{
  GHashTable *values;
  const char *open;
  const char *close;
  GStrvBuilder *undefined;
  const char *expanding[MAX_DEPTH];
  guint depth;
  guint n_substitutions;
} Pass;

/* Moves @text past the next reference, appending what is before it. Returns its name, or NULL. */
static char *
next_reference (const char **text, const char *open, const char *close, GString *out)
{
  const char *start = strstr (*text, open);
  const char *end = start != NULL ? strstr (start + strlen (open), close) : NULL;

  if (end == NULL)
    {
      g_string_append (out, *text);
      return NULL;
    }
  g_string_append_len (out, *text, start - *text);
  *text = end + strlen (close);
  start += strlen (open);
  return g_strndup (start, end - start);
}

static gboolean
may_expand (Pass *pass, const char *value, const GString *out)
{
  for (guint i = 0; i < pass->depth; i++)
    if (pass->expanding[i] == value)
      return FALSE;
  return pass->depth < MAX_DEPTH && pass->n_substitutions++ < MAX_SUBSTITUTIONS
         && out->len < MAX_LENGTH;
}

static void
substitute (Pass *pass, const char *text, GString *out)
{
  char *name;

  while ((name = next_reference (&text, pass->open, pass->close, out)) != NULL)
    {
      const char *value = g_hash_table_lookup (pass->values, name);

      if (value != NULL && may_expand (pass, value, out))
        {
          pass->expanding[pass->depth++] = value;
          substitute (pass, value, out);
          pass->depth--;
        }
      else
        {
          g_string_append_printf (out, "%s%s%s", pass->open, name, pass->close);
          if (pass->undefined != NULL)
            g_strv_builder_add (pass->undefined, name);
        }
      g_free (name);
    }
}

/* The bytes of a list such as "0D,0A", or NULL if it is something else. */
static GString *
parse_bytes (const char *list)
{
  g_autoptr (GString) bytes = g_string_new (NULL);
  g_auto (GStrv) codes = g_strsplit (list, ",", -1);

  for (guint i = 0; codes[i] != NULL; i++)
    {
      guint64 code;

      if (!g_ascii_string_to_unsigned (g_strstrip (codes[i]), 16, 0, G_MAXUINT8, &code, NULL))
        return NULL;
      g_string_append_c (bytes, (char) code);
    }
  return bytes->len > 0 ? g_steal_pointer (&bytes) : NULL;
}

/* The text that @list stands for in the default encoding, or NULL if there is none. */
static char *
decode_bytes (const char *list)
{
  g_autoptr (GString) bytes = parse_bytes (list);
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  LadleValue text;

  /* No option can hold NUL. "$[00]" is how files say that there is no enclosure, while "$[0]" is
   * a JSON path, as in SQL. */
  if (g_str_equal (list, "00"))
    return g_strdup ("");
  if (bytes == NULL || strlen (bytes->str) < bytes->len)
    return NULL;
  if (!ladle_encoding_decode_strictly (
          ladle_encoding_get_default (),
          ladle_value_bytes (LADLE_VALUE_BINARY, bytes->str, bytes->len), arena, &text, NULL))
    return NULL;
  return ladle_value_dup_string (text);
}

/* Kettle makes NUL or U+FFFD of a list that is no text. Here it stays, like an unknown variable. */
static char *
substitute_bytes (const char *text)
{
  GString *out = g_string_new (NULL);
  char *list;

  while ((list = next_reference (&text, "$[", "]", out)) != NULL)
    {
      g_autofree char *decoded = decode_bytes (list);

      if (decoded != NULL)
        g_string_append (out, decoded);
      else
        g_string_append_printf (out, "$[%s]", list);
      g_free (list);
    }
  return g_string_free (out, FALSE);
}

static char *
expand_names (LadleVariables *self, const char *text, GStrvBuilder *undefined)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  g_autoptr (GString) first = g_string_new (NULL);
  g_autoptr (GString) second = g_string_new (NULL);

  /* SQL is full of "%%", so only the other form can be called undefined. */
  substitute (&(Pass){ .values = self->values, .open = "%%", .close = "%%" }, text, first);
  substitute (&(Pass){ .values = self->values, .open = "${", .close = "}", .undefined = undefined },
              first->str, second);
  return g_string_free (g_steal_pointer (&second), FALSE);
}

char *
ladle_variables_expand_names (LadleVariables *self, const char *text)
{
  if (text == NULL || strpbrk (text, "$%") == NULL)
    return g_strdup (text);
  return expand_names (self, text, NULL);
}

char *
ladle_variables_expand (LadleVariables *self, const char *text)
{
  g_autofree char *named = ladle_variables_expand_names (self, text);

  if (named == NULL || strstr (named, "$[") == NULL)
    return g_steal_pointer (&named);
  return substitute_bytes (named);
}

char *
ladle_variables_expand_for_show (LadleVariables *self, const char *text)
{
  g_autoptr (LadleVariables) public = ladle_variables_copy (self);
  g_auto (GStrv) names = ladle_variables_list (self);

  for (guint i = 0; names[i] != NULL; i++)
    if (ladle_variable_is_secret (names[i]))
      ladle_variables_set (public, names[i], NULL);
  return ladle_variables_expand (public, text);
}

GStrv
ladle_variables_find_undefined (LadleVariables *self, const char *text)
{
  g_autoptr (GStrvBuilder) undefined = g_strv_builder_new ();

  if (text != NULL)
    g_free (expand_names (self, text, undefined));
  return g_strv_builder_end (undefined);
}

gboolean
ladle_variable_is_secret (const char *name)
{
  static const char *const words[] = { "pass", "pwd", "secret", "token", "密码", "密碼" };
  g_autofree char *lower = name != NULL ? g_ascii_strdown (name, -1) : NULL;

  for (guint i = 0; lower != NULL && i < G_N_ELEMENTS (words); i++)
    if (strstr (lower, words[i]) != NULL)
      return TRUE;
  return FALSE;
}

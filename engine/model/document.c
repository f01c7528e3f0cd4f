#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/document.h"
#include "model/template.h"
#include "value/encoding.h"
#include "xml/element-private.h"

#define MAX_SIZE_MIB 256

struct _LadleDocument
{
  LadleDocumentKind kind;
  LadleElement *root;
  GFile *file;
  char *etag;

  GBytes *original; /* the file as it was read, while the root is unedited */
  GBytes *prologue; /* these two are UTF-8 */
  GBytes *epilogue;
  const char *charset; /* NULL is UTF-8 */
  const char *newline;
};

LadleDocument *
ladle_document_new (LadleDocumentKind kind, const char *name)
{
  static const char declaration[] = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  LadleDocument *self = g_atomic_rc_box_new0 (LadleDocument);

  self->kind = kind;
  self->root = ladle_template_new_root (kind, name);
  self->prologue = g_bytes_new_static (declaration, strlen (declaration));
  self->epilogue = g_bytes_new_static ("\n", 1);
  self->newline = "\n";
  return self;
}

/* The encoding that the file states, by XML's rules. NULL is UTF-8. */
static const char *
find_charset (const char *bytes, gsize size)
{
  g_autofree char *start = g_strndup (bytes, MIN (size, 200));
  g_auto (GStrv) parts = NULL;

  if (size < 2)
    return NULL;
  if (memcmp (bytes, "\xff\xfe", 2) == 0 || memcmp (bytes, "<\0", 2) == 0)
    return "UTF-16LE";
  if (memcmp (bytes, "\xfe\xff", 2) == 0 || memcmp (bytes, "\0<", 2) == 0)
    return "UTF-16BE";

  parts = g_regex_split_simple ("^<\\?xml[^>]*encoding\\s*=\\s*[\"']([\\w.:-]+)", start,
                                G_REGEX_RAW, 0);
  if (g_strv_length (parts) < 2 || ladle_encoding_is_utf8 (parts[1]))
    return NULL;
  return g_intern_string (parts[1]);
}

static GBytes *
decode (GBytes *bytes, const char *charset, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  g_autoptr (LadleRecoder) recoder = NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  if (charset == NULL)
    return g_bytes_ref (bytes);
  if ((recoder = ladle_recoder_new (charset, error)) == NULL)
    return NULL;
  if (ladle_recoder_decode (recoder, data, size, TRUE, text))
    return g_string_free_to_bytes (g_steal_pointer (&text));
  g_set_error (error, LADLE_ERROR, LADLE_ERROR_MALFORMED,
               _ ("it is not in the encoding %s, as it says"), charset);
  return NULL;
}

static gboolean
read_document (LadleDocument *self, GBytes *bytes, GError **error)
{
  g_autoptr (GBytes) source = NULL;
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size);
  const char *line_end;
  LadleSpan span;

  self->charset = find_charset (text, size);
  source = decode (bytes, self->charset, error);
  if (source == NULL || (self->root = ladle_element_read (source, TRUE, &span, error)) == NULL)
    return FALSE;

  if (g_ascii_strcasecmp (self->root->name, "job") == 0)
    self->kind = LADLE_DOCUMENT_JOB;
  else if (g_ascii_strcasecmp (self->root->name, "transformation") != 0)
    return ladle_fail (error, LADLE_ERROR_MALFORMED,
                       _ ("it holds <%s>, and not a <transformation> or a <job>"),
                       self->root->name);

  text = g_bytes_get_data (source, &size);
  line_end = memchr (text + span.start, '\n', size - span.start);
  self->newline = line_end != NULL && line_end[-1] == '\r' ? "\r\n" : "\n";
  self->prologue = g_bytes_new_from_bytes (source, 0, span.start);
  self->epilogue = g_bytes_new_from_bytes (source, span.end, size - span.end);
  self->original = g_bytes_ref (bytes);
  return TRUE;
}

static void
name_file (GError **error, GFile *file)
{
  g_autofree char *name = file != NULL ? g_file_get_parse_name (file) : NULL;

  if (name != NULL)
    g_prefix_error (error, _ ("Cannot load “%s”: "), name);
}

LadleDocument *
ladle_document_parse (GBytes *bytes, GFile *file, GError **error)
{
  g_autoptr (LadleDocument) self = g_atomic_rc_box_new0 (LadleDocument);

  g_set_object (&self->file, file);
  if (read_document (self, bytes, error))
    return g_steal_pointer (&self);
  name_file (error, file);
  return NULL;
}

static GBytes *
read_file (GFile *file, char **etag, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileInfo) info = g_file_query_info (file, "standard::size,standard::type",
                                                  G_FILE_QUERY_INFO_NONE, cancellable, error);

  if (info == NULL)
    return NULL;
  if (g_file_info_get_file_type (info) == G_FILE_TYPE_DIRECTORY)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY,
                         _ ("it is not a regular file"));
  else if (g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR)
    g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_MALFORMED, _ ("it is not a regular file"));
  else if (g_file_info_get_size (info) > (goffset) MAX_SIZE_MIB * 1024 * 1024)
    g_set_error (error, LADLE_ERROR, LADLE_ERROR_LIMIT, _ ("it is larger than %d MiB"),
                 MAX_SIZE_MIB);
  else
    return g_file_load_bytes (file, cancellable, etag, error);
  return NULL;
}

LadleDocument *
ladle_document_load (GFile *file, GCancellable *cancellable, GError **error)
{
  g_autofree char *etag = NULL;
  g_autoptr (GBytes) bytes = read_file (file, &etag, cancellable, error);
  LadleDocument *self;

  if (bytes == NULL)
    {
      name_file (error, file);
      return NULL;
    }
  self = ladle_document_parse (bytes, file, error);
  if (self != NULL)
    self->etag = g_steal_pointer (&etag);
  return self;
}

LadleDocument *
ladle_document_ref (LadleDocument *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_document (gpointer data)
{
  LadleDocument *self = data;

  g_clear_pointer (&self->root, ladle_element_unref);
  g_clear_object (&self->file);
  g_free (self->etag);
  g_clear_pointer (&self->original, g_bytes_unref);
  g_clear_pointer (&self->prologue, g_bytes_unref);
  g_clear_pointer (&self->epilogue, g_bytes_unref);
}

void
ladle_document_unref (LadleDocument *self)
{
  g_atomic_rc_box_release_full (self, clear_document);
}

LadleDocumentKind
ladle_document_get_kind (const LadleDocument *self)
{
  return self->kind;
}

LadleElement *
ladle_document_get_root (const LadleDocument *self)
{
  return self->root;
}

const char *
ladle_document_get_name (const LadleDocument *self)
{
  return ladle_element_get_text (self->root,
                                 self->kind == LADLE_DOCUMENT_JOB ? "name" : "info/name");
}

GFile *
ladle_document_get_file (const LadleDocument *self)
{
  return self->file;
}

const char *
ladle_document_get_etag (const LadleDocument *self)
{
  return self->etag;
}

static LadleDocument *
copy_document (const LadleDocument *self, LadleElement *root, GFile *file)
{
  LadleDocument *copy = (g_atomic_rc_box_dup) (sizeof *self, self);

  copy->root = ladle_element_ref (root);
  copy->file = file != NULL ? g_object_ref (file) : NULL;
  copy->etag = file == self->file ? g_strdup (self->etag) : NULL;
  copy->original = root == self->root && self->original != NULL ? g_bytes_ref (self->original)
                                                                : NULL;
  g_bytes_ref (copy->prologue);
  g_bytes_ref (copy->epilogue);
  return copy;
}

LadleDocument *
ladle_document_with_root (LadleDocument *self, LadleElement *root)
{
  return root == self->root ? ladle_document_ref (self) : copy_document (self, root, self->file);
}

LadleDocument *
ladle_document_with_file (LadleDocument *self, GFile *file)
{
  return copy_document (self, self->root, file);
}

static GBytes *
encode (const GString *text, const char *charset)
{
  g_autoptr (LadleRecoder) recoder = ladle_recoder_new (charset, NULL);
  GString *out = g_string_new (NULL);

  ladle_recoder_encode (recoder, ladle_value_text (text->str, text->len),
                        LADLE_UNMAPPABLE_REFERENCE, out);
  return g_string_free_to_bytes (out);
}

static void
append_bytes (GString *out, GBytes *bytes)
{
  if (g_bytes_get_size (bytes) > 0)
    g_string_append_len (out, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

GBytes *
ladle_document_serialize (const LadleDocument *self)
{
  g_autoptr (GString) out = NULL;

  /* Some encodings have two codes for one character, so converting back could change bytes. */
  if (self->charset != NULL && self->original != NULL)
    return g_bytes_ref (self->original);

  out = g_string_new (NULL);
  append_bytes (out, self->prologue);
  ladle_element_write (self->root, self->newline, TRUE, out);
  append_bytes (out, self->epilogue);
  return self->charset != NULL ? encode (out, self->charset)
                               : g_string_free_to_bytes (g_steal_pointer (&out));
}

static char *
query_etag (GFile *file, int *mode)
{
  g_autoptr (GFileInfo)
      info = g_file_query_info (file, "etag::value,unix::mode", G_FILE_QUERY_INFO_NONE, NULL, NULL);

  if (info == NULL)
    return NULL;
  *mode = (int) g_file_info_get_attribute_uint32 (info, "unix::mode") & 0777;
  return g_strdup (g_file_info_get_etag (info));
}

/* g_file_replace() writes in place where it cannot rename, which a full disk would leave cut. */
gboolean
ladle_document_save (const LadleDocument *self, GFile *file, const char *etag, char **new_etag,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) bytes = ladle_document_serialize (self);
  g_autofree char *name = g_file_get_parse_name (file);
  const char *path = g_file_peek_path (file);
  g_autofree char *target = path != NULL ? realpath (path, NULL) : NULL;
  int mode = 0666;
  g_autofree char *current = query_etag (file, &mode);

  if (path == NULL)
    return ladle_fail (error, LADLE_ERROR_UNSUPPORTED, _ ("“%s” is not a local file"), name);
  if (etag != NULL && current != NULL && strcmp (etag, current) != 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG, _ ("“%s” has changed on disk"), name);
      return FALSE;
    }
  if (target != NULL && access (target, W_OK) != 0)
    return ladle_fail (error, LADLE_ERROR_FAILED, _ ("“%s” is read-only"), name);
  if (g_cancellable_set_error_if_cancelled (cancellable, error)
      || !g_file_set_contents_full (target != NULL ? target : path, g_bytes_get_data (bytes, NULL),
                                    (gssize) g_bytes_get_size (bytes),
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    mode, error))
    return FALSE;
  if (new_etag != NULL)
    *new_etag = query_etag (file, &mode);
  return TRUE;
}

GPtrArray *
ladle_document_list_parameters (const LadleDocument *self)
{
  return ladle_element_find_all (self->root, self->kind == LADLE_DOCUMENT_JOB
                                                 ? "parameters/parameter"
                                                 : "info/parameters/parameter");
}

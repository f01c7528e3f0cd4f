/* A draft is a key file named after its process. One thread writes and removes them in order. */

#include <glib/gstdio.h>
#include <signal.h>

#include "ui/model/drafts.h"

#define GROUP "Draft"
#define PATH_KEY "ladle-draft-path"

typedef struct
{
  char *path;
  LadleDocument *document; /* NULL removes the draft */
  char *etag;
} Job;

static GThreadPool *writer;

static char *
dup_folder (void)
{
  return g_build_filename (g_get_user_state_dir (), "ladle", "drafts", NULL);
}

static gboolean
write_draft (const Job *job, GError **error)
{
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  g_autoptr (GBytes) bytes = ladle_document_serialize (job->document);
  g_autofree char *content = g_base64_encode (g_bytes_get_data (bytes, NULL),
                                              g_bytes_get_size (bytes));
  g_autofree char *uri = ladle_document_get_file (job->document) != NULL
                             ? g_file_get_uri (ladle_document_get_file (job->document))
                             : NULL;
  g_autofree char *folder = dup_folder ();
  g_autofree char *text = NULL;

  if (uri != NULL)
    g_key_file_set_string (keys, GROUP, "File", uri);
  if (job->etag != NULL)
    g_key_file_set_string (keys, GROUP, "Etag", job->etag);
  g_key_file_set_string (keys, GROUP, "Content", content);
  text = g_key_file_to_data (keys, NULL, NULL);
  g_mkdir_with_parents (folder, 0700);
  return g_file_set_contents_full (job->path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                   error);
}

static void
do_job (gpointer data, gpointer user_data)
{
  g_autofree Job *job = data;
  g_autoptr (GError) error = NULL;

  if (job->document == NULL)
    g_unlink (job->path);
  else if (!write_draft (job, &error))
    g_message ("Cannot keep a draft: %s", error->message);
  g_clear_pointer (&job->document, ladle_document_unref);
  g_free (job->path);
  g_free (job->etag);
}

static void
queue (LadleEditor *editor, gboolean keeps)
{
  Job job = { g_strdup (g_object_get_data (G_OBJECT (editor), PATH_KEY)) };

  if (keeps)
    {
      job.document = ladle_document_ref (ladle_editor_get_document (editor));
      job.etag = g_strdup (ladle_editor_get_etag (editor));
    }
  if (writer == NULL)
    writer = g_thread_pool_new (do_job, NULL, 1, FALSE, NULL);
  g_thread_pool_push (writer, g_memdup2 (&job, sizeof job), NULL);
}

static void
on_changed (LadleEditor *editor)
{
  queue (editor, ladle_editor_is_modified (editor));
}

static char *
make_path (void)
{
  g_autofree char *folder = dup_folder ();
  g_autofree char *id = g_uuid_string_random ();

  return g_strdup_printf ("%s/%d-%s.draft", folder, getpid (), id);
}

static void
follow_at (LadleEditor *editor, char *path)
{
  g_object_set_data_full (G_OBJECT (editor), PATH_KEY, path, g_free);
  g_signal_connect (editor, "changed", G_CALLBACK (on_changed), NULL);
}

void
ladle_drafts_follow (LadleEditor *editor)
{
  if (g_object_get_data (G_OBJECT (editor), PATH_KEY) == NULL)
    follow_at (editor, make_path ());
}

void
ladle_drafts_discard (LadleEditor *editor)
{
  if (g_signal_handlers_disconnect_by_func (editor, on_changed, NULL) > 0)
    queue (editor, FALSE);
}

static LadleEditor *
recover (const char *path, LadleVariables *environment)
{
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  g_autofree char *content = g_key_file_load_from_file (keys, path, G_KEY_FILE_NONE, NULL)
                                 ? g_key_file_get_string (keys, GROUP, "Content", NULL)
                                 : NULL;
  g_autofree char *uri = g_key_file_get_string (keys, GROUP, "File", NULL);
  g_autofree char *etag = g_key_file_get_string (keys, GROUP, "Etag", NULL);
  g_autofree char *own_path = make_path ();
  g_autoptr (GFile) file = uri != NULL ? g_file_new_for_uri (uri) : NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (LadleDocument) document = NULL;
  LadleEditor *editor;
  gsize size = 0;

  if (content == NULL || strlen (content) < 2)
    return NULL;
  g_base64_decode_inplace (content, &size);
  bytes = g_bytes_new (content, size);
  if ((document = ladle_document_parse (bytes, file, NULL)) == NULL
      || g_rename (path, own_path) != 0)
    return NULL;
  editor = ladle_editor_new (document, environment);
  ladle_editor_set_saved (editor, NULL, file, etag);
  follow_at (editor, g_steal_pointer (&own_path));
  return editor;
}

GPtrArray *
ladle_drafts_recover (LadleVariables *environment)
{
  GPtrArray *editors = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *folder = dup_folder ();
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) orphans = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      pid_t owner = (pid_t) g_ascii_strtoll (name, NULL, 10);

      /* In a sandbox, every start may have the same process id. */
      if (g_str_has_suffix (name, ".draft") && (owner == getpid () || kill (owner, 0) != 0))
        g_ptr_array_add (orphans, g_build_filename (folder, name, NULL));
    }
  for (guint i = 0; i < orphans->len; i++)
    {
      LadleEditor *editor = recover (orphans->pdata[i], environment);

      if (editor != NULL)
        g_ptr_array_add (editors, editor);
    }
  return editors;
}

void
ladle_drafts_flush (void)
{
  if (writer != NULL)
    g_thread_pool_free (g_steal_pointer (&writer), FALSE, TRUE);
}

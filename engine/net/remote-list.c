/* Finds out which files a remote folder holds. */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "net/listing.h"
#include "net/remote-private.h"
#include "value/encoding.h"

#define FTP_UNAVAILABLE 450

static long
get_reply_code (const LadleRemote *self)
{
  long code = 0;

  curl_easy_getinfo (self->transfer->curl, CURLINFO_RESPONSE_CODE, &code);
  return code;
}

/* libcurl takes 450 for an empty folder, whatever the reason. With 226, vsftpd says that it could
 * not open the folder, and Pure-FTPd that it has cut the list. */
static gboolean
require_whole_list (const LadleRemote *self, const char *place, GError **error)
{
  g_autofree char *reply = g_strchomp (g_utf8_make_valid (self->transfer->reply->str, -1));
  gboolean is_whole;

  if (get_reply_code (self) == FTP_UNAVAILABLE)
    is_whole = g_regex_match_simple ("no files|is empty", reply, G_REGEX_CASELESS, 0);
  else
    is_whole = !g_regex_match_simple ("failed to open directory|output truncated", reply,
                                      G_REGEX_CASELESS, 0);
  return is_whole
         || ladle_fail (error, LADLE_ERROR_FAILED, _ ("%s: the server did not list all files: %s"),
                        place, reply);
}

static char *
decode (const LadleRemote *self, GMemoryOutputStream *memory, const char *place, GError **error)
{
  g_autoptr (LadleArena) arena = ladle_arena_new ();
  LadleValue bytes = ladle_value_bytes (LADLE_VALUE_BINARY,
                                        g_memory_output_stream_get_data (memory),
                                        g_memory_output_stream_get_data_size (memory));
  LadleValue text;

  if (bytes.length == 0)
    return g_strdup ("");
  if (memchr (bytes.bytes, '\0', bytes.length) != NULL)
    {
      g_set_error (error, LADLE_ERROR, LADLE_ERROR_MALFORMED,
                   _ ("%s: the list of files is not text"), place);
      return NULL;
    }
  if (ladle_encoding_decode_strictly (self->encoding, bytes, arena, &text, error))
    return ladle_value_dup_string (text);
  g_prefix_error (error, _ ("%s: the names are in another encoding: "), place);
  return NULL;
}

static GPtrArray *
fetch_list (const LadleRemote *self, LadleListingFormat format, GError **error)
{
  g_autoptr (GOutputStream) sink = g_memory_output_stream_new_resizable ();
  g_autofree char *place = ladle_remote_begin (self, "", error);
  g_autofree char *text = NULL;
  GPtrArray *files;

  if (place == NULL)
    return NULL;
  ladle_transfer_set_sink (self->transfer, sink);
  if (format == LADLE_LISTING_NAMES)
    curl_easy_setopt (self->transfer->curl, CURLOPT_DIRLISTONLY, 1L);
  else if (format == LADLE_LISTING_FACTS)
    curl_easy_setopt (self->transfer->curl, CURLOPT_CUSTOMREQUEST, "MLSD");
  if (!ladle_transfer_perform (self->transfer, place, error))
    return NULL;
  if (self->protocol != LADLE_REMOTE_SFTP && !require_whole_list (self, place, error))
    return NULL;
  if ((text = decode (self, G_MEMORY_OUTPUT_STREAM (sink), place, error)) == NULL)
    return NULL;
  if ((files = ladle_listing_parse (text, format, error)) == NULL)
    g_prefix_error (error, "%s: ", place);
  return files;
}

static gboolean
has_dot_name (const GPtrArray *files, LadleRemoteFilter filter, gconstpointer data)
{
  for (guint i = 0; i < files->len; i++)
    {
      const LadleListedFile *file = files->pdata[i];

      if (*file->name == '.' && (filter == NULL || filter (data, file->name)))
        return TRUE;
    }
  return FALSE;
}

/* Kettle sees only what LIST shows. MLSD may also show a server's own ".ftpquota", or an upload
 * that is hidden until it is whole, and a job must not take or delete those. */
static gboolean
drop_hidden (const LadleRemote *self, GPtrArray *files, GError **error)
{
  g_autoptr (GPtrArray) shown = fetch_list (self, LADLE_LISTING_LONG, error);

  if (shown == NULL)
    return FALSE;
  if (has_dot_name (shown, NULL, NULL))
    return TRUE;
  for (guint i = files->len; i-- > 0;)
    if (*((LadleListedFile *) files->pdata[i])->name == '.')
      g_ptr_array_remove_index (files, i);
  return TRUE;
}

static GPtrArray *
list_by_ftp (const LadleRemote *self, LadleRemoteFilter filter, gconstpointer data, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GPtrArray) files = fetch_list (self, LADLE_LISTING_FACTS, &failure);

  if (files == NULL)
    {
      /* This is libcurl's code for a command that the server refuses. */
      if (self->transfer->code == CURLE_FTP_COULDNT_RETR_FILE
          || g_error_matches (failure, LADLE_ERROR, LADLE_ERROR_MALFORMED))
        return fetch_list (self, LADLE_LISTING_LONG, error);
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }
  if (has_dot_name (files, filter, data) && !drop_hidden (self, files, error))
    return NULL;
  return g_steal_pointer (&files);
}

/* libcurl hands on no type, so the server is asked about "name/". Only a folder has a time under
 * that name, except where a server drops the slash; there, only a folder can be opened as one. */
static gboolean
is_sftp_folder (const LadleRemote *self, const char *name)
{
  g_autofree char *inside = g_strconcat (name, "/", NULL);
  g_autofree char *place = ladle_remote_begin (self, inside, NULL);
  curl_off_t time = -1;

  curl_easy_setopt (self->transfer->curl, CURLOPT_NOBODY, 1L);
  curl_easy_setopt (self->transfer->curl, CURLOPT_FILETIME, 1L);
  if (place == NULL || !ladle_transfer_perform (self->transfer, place, NULL))
    return FALSE;
  curl_easy_getinfo (self->transfer->curl, CURLINFO_FILETIME_T, &time);
  if (time == -1)
    return FALSE;
  g_free (ladle_remote_begin (self, inside, NULL));
  curl_easy_setopt (self->transfer->curl, CURLOPT_DIRLISTONLY, 1L);
  return ladle_transfer_perform (self->transfer, place, NULL)
         || self->transfer->code == CURLE_REMOTE_ACCESS_DENIED;
}

/* In doubt it is a file, so that fetching it tells what is wrong. */
static gboolean
is_folder (const LadleRemote *self, const char *name)
{
  if (self->protocol == LADLE_REMOTE_SFTP)
    return is_sftp_folder (self, name);
  return ladle_remote_require_folder (self, name, FALSE, NULL);
}

GPtrArray *
ladle_remote_list (const LadleRemote *self, LadleRemoteFilter filter, gconstpointer data,
                   GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) files = self->protocol == LADLE_REMOTE_SFTP
                                    ? fetch_list (self, LADLE_LISTING_NAMES, error)
                                    : list_by_ftp (self, filter, data, error);

  if (files == NULL)
    return NULL;
  for (guint i = 0; i < files->len; i++)
    {
      LadleListedFile *file = files->pdata[i];

      if (g_cancellable_set_error_if_cancelled (self->transfer->cancellable, error))
        return NULL;
      if (filter != NULL && !filter (data, file->name))
        continue;
      if (!file->may_be_folder || !is_folder (self, file->name))
        g_ptr_array_add (names, g_steal_pointer (&file->name));
    }
  return g_steal_pointer (&names);
}

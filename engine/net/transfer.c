#include "config.h"

#include "net/transfer.h"

#include <glib/gi18n-lib.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#define DEFAULT_CONNECTING 60000
#define DEFAULT_SILENCE 600000
#define LONGEST_REPLY 4096

LadleTransfer *
ladle_transfer_new (GCancellable *cancellable)
{
  LadleTransfer *self = g_new0 (LadleTransfer, 1);

  self->curl = curl_easy_init ();
  self->multi = curl_multi_init ();
  self->cancellable = cancellable;
  self->reply = g_string_new (NULL);
  return self;
}

void
ladle_transfer_free (LadleTransfer *self)
{
  curl_easy_cleanup (self->curl);
  curl_multi_cleanup (self->multi);
  g_string_free (self->reply, TRUE);
  g_free (self);
}

static size_t
write_sink (char *bytes, size_t size, size_t count, void *data)
{
  LadleTransfer *self = data;

  return self->sink == NULL
                 || g_output_stream_write_all (self->sink, bytes, count, NULL, self->cancellable,
                                               &self->failure)
             ? count
             : 0;
}

/* libcurl 7 puts a CR before each LF, even where there is one. Returns the new length. */
static gssize
drop_returns (LadleTransfer *self, char *bytes, gssize length)
{
  gssize n_kept = 0;

  /* A last CR is read again, together with what follows it. */
  if (length > 1 && bytes[length - 1] == '\r')
    {
      if (!g_seekable_seek (G_SEEKABLE (self->source), -1, G_SEEK_CUR, NULL, &self->failure))
        return -1;
      length--;
    }
  for (gssize i = 0; i < length; i++)
    if (bytes[i] != '\r' || i + 1 == length || bytes[i + 1] != '\n')
      bytes[n_kept++] = bytes[i];
  return n_kept;
}

static size_t
read_source (char *bytes, size_t size, size_t count, void *data)
{
  LadleTransfer *self = data;
  gssize n_read = self->source != NULL ? g_input_stream_read (self->source, bytes, count,
                                                              self->cancellable, &self->failure)
                                       : 0;

  if (n_read > 0 && self->is_source_text)
    n_read = drop_returns (self, bytes, n_read);
  return n_read >= 0 ? (size_t) n_read : CURL_READFUNC_ABORT;
}

static int
seek_source (void *data, curl_off_t offset, int origin)
{
  return g_seekable_seek (data, offset, G_SEEK_SET, NULL, NULL) ? CURL_SEEKFUNC_OK
                                                                : CURL_SEEKFUNC_FAIL;
}

/* Some of libcurl's waits block, and only call this. */
static int
is_stopped (void *cancellable, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
            curl_off_t sent)
{
  return g_cancellable_is_cancelled (cancellable);
}

static void
set_proxy (CURL *curl, const LadleProxy *proxy)
{
  g_autoptr (GString) exceptions = g_string_new (proxy->exceptions);

  g_string_replace (exceptions, "|", ",", 0);
  g_string_replace (exceptions, "*.", "", 0);
  curl_easy_setopt (curl, CURLOPT_PROXY, proxy->host);
  curl_easy_setopt (curl, CURLOPT_PROXYPORT, (long) proxy->port);
  curl_easy_setopt (curl, CURLOPT_PROXYTYPE,
                    (long) (proxy->is_socks ? CURLPROXY_SOCKS5_HOSTNAME : CURLPROXY_HTTP));
  curl_easy_setopt (curl, CURLOPT_PROXYUSERNAME, proxy->user);
  curl_easy_setopt (curl, CURLOPT_PROXYPASSWORD, proxy->password);
  curl_easy_setopt (curl, CURLOPT_NOPROXY, exceptions->str);
}

void
ladle_transfer_begin (LadleTransfer *self, const char *url, const char *protocols,
                      LadlePatience patience, const LadleProxy *proxy)
{
  CURL *curl = self->curl;

  self->patience.connecting = patience.connecting > 0 ? patience.connecting : DEFAULT_CONNECTING;
  self->patience.silence = patience.silence > 0 ? patience.silence : DEFAULT_SILENCE;
  self->source = NULL;
  self->is_source_text = FALSE;
  self->sink = NULL;
  curl_easy_reset (curl);
  curl_easy_setopt (curl, CURLOPT_URL, url);
  curl_easy_setopt (curl, CURLOPT_PROTOCOLS_STR, protocols);
  curl_easy_setopt (curl, CURLOPT_REDIR_PROTOCOLS_STR, protocols);
  curl_easy_setopt (curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt (curl, CURLOPT_ERRORBUFFER, self->message);
  curl_easy_setopt (curl, CURLOPT_CONNECTTIMEOUT_MS,
                    (long) MIN (self->patience.connecting, G_MAXINT));
  curl_easy_setopt (curl, CURLOPT_SERVER_RESPONSE_TIMEOUT,
                    (long) (MIN (self->patience.silence, G_MAXINT) / 1000 + 1));
  curl_easy_setopt (curl, CURLOPT_WRITEFUNCTION, write_sink);
  curl_easy_setopt (curl, CURLOPT_WRITEDATA, self);
  curl_easy_setopt (curl, CURLOPT_READFUNCTION, read_source);
  curl_easy_setopt (curl, CURLOPT_READDATA, self);
  curl_easy_setopt (curl, CURLOPT_XFERINFOFUNCTION, is_stopped);
  curl_easy_setopt (curl, CURLOPT_XFERINFODATA, self->cancellable);
  curl_easy_setopt (curl, CURLOPT_NOPROGRESS, 0L);
  /* As in Kettle, only the file says whether there is a proxy. */
  curl_easy_setopt (curl, CURLOPT_PROXY, "");
  if (proxy != NULL && proxy->host != NULL)
    set_proxy (curl, proxy);
  if (g_getenv ("SSL_CERT_FILE") != NULL)
    curl_easy_setopt (curl, CURLOPT_CAINFO, g_getenv ("SSL_CERT_FILE"));
}

goffset
ladle_transfer_set_source (LadleTransfer *self, GInputStream *source)
{
  goffset size;

  self->source = source;
  g_seekable_seek (G_SEEKABLE (source), 0, G_SEEK_END, NULL, NULL);
  size = g_seekable_tell (G_SEEKABLE (source));
  seek_source (source, 0, SEEK_SET);
  curl_easy_setopt (self->curl, CURLOPT_SEEKFUNCTION, seek_source);
  curl_easy_setopt (self->curl, CURLOPT_SEEKDATA, source);
  return size;
}

void
ladle_transfer_send_text (LadleTransfer *self)
{
  self->is_source_text = TRUE;
  curl_easy_setopt (self->curl, CURLOPT_TRANSFERTEXT, 1L);
}

void
ladle_transfer_set_sink (LadleTransfer *self, GOutputStream *sink)
{
  self->sink = sink;
}

static int
hold_socket (void *data, curl_socket_t socket, curlsocktype purpose)
{
  LadleTransfer *self = data;

  if (self->expects_data)
    setsockopt (self->data_socket = socket, IPPROTO_TCP, TCP_CORK, &(int){ TRUE }, sizeof (int));
  return CURL_SOCKOPT_OK;
}

/* 227 and 229 offer a connection, and 125 and 150 start to use it. */
static size_t
follow_replies (char *line, size_t size, size_t count, void *data)
{
  LadleTransfer *self = data;

  if (self->is_reply_whole)
    g_string_truncate (self->reply, 0);
  if (self->reply->len < LONGEST_REPLY)
    g_string_append_len (self->reply, line, (gssize) count);
  self->is_reply_whole = count > 3 && g_ascii_isdigit (*line) && line[3] == ' ';
  self->expects_data = count > 3 && (memcmp (line, "227", 3) == 0 || memcmp (line, "229", 3) == 0);
  if (*line == '1' && self->data_socket != CURL_SOCKET_BAD)
    setsockopt (self->data_socket, IPPROTO_TCP, TCP_CORK, &(int){ FALSE }, sizeof (int));
  return count;
}

void
ladle_transfer_follow_replies (LadleTransfer *self)
{
  self->is_reply_whole = TRUE;
  self->expects_data = FALSE;
  self->data_socket = CURL_SOCKET_BAD;
  curl_easy_setopt (self->curl, CURLOPT_HEADERFUNCTION, follow_replies);
  curl_easy_setopt (self->curl, CURLOPT_HEADERDATA, self);
}

void
ladle_transfer_hold_data (LadleTransfer *self)
{
  curl_easy_setopt (self->curl, CURLOPT_SOCKOPTFUNCTION, hold_socket);
  curl_easy_setopt (self->curl, CURLOPT_SOCKOPTDATA, self);
}

static void
wake (GCancellable *cancellable, CURLM *multi)
{
  curl_multi_wakeup (multi);
}

static gboolean
drive (LadleTransfer *self, GError **error)
{
  gint64 allowed = MAX (self->patience.connecting, self->patience.silence);
  gint64 heard = g_get_monotonic_time ();
  const CURLMsg *message;
  int count = 1;

  while (curl_multi_perform (self->multi, &count) == CURLM_OK && count > 0)
    {
      int n_ready = 0;

      if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
        return FALSE;
      curl_multi_poll (self->multi, NULL, 0, 100, &n_ready);
      if (n_ready > 0)
        {
          heard = g_get_monotonic_time ();
          allowed = self->patience.silence;
        }
      else if ((g_get_monotonic_time () - heard) / 1000 > allowed)
        return ladle_fail (error, LADLE_ERROR_FAILED, _ ("The server was silent for %g seconds"),
                           (double) allowed / 1000);
    }
  message = curl_multi_info_read (self->multi, &count);
  self->code = message != NULL ? message->data.result : CURLE_FAILED_INIT;
  return TRUE;
}

gboolean
ladle_transfer_perform (LadleTransfer *self, const char *place, GError **error)
{
  gulong handler = self->cancellable != NULL ? g_cancellable_connect (
                       self->cancellable, G_CALLBACK (wake), self->multi, NULL)
                                             : 0;
  g_autoptr (GError) failure = NULL;

  self->message[0] = '\0';
  self->code = CURLE_OPERATION_TIMEDOUT;
  curl_multi_add_handle (self->multi, self->curl);
  if (drive (self, &failure) && self->code != CURLE_OK)
    {
      g_autofree char *reason = g_utf8_make_valid (
          *self->message != '\0' ? self->message : curl_easy_strerror (self->code), -1);

      failure = self->failure != NULL
                    ? g_error_copy (self->failure)
                    : g_error_new_literal (LADLE_ERROR, LADLE_ERROR_FAILED, reason);
    }
  curl_multi_remove_handle (self->multi, self->curl);
  g_cancellable_disconnect (self->cancellable, handler);
  g_clear_error (&self->failure);
  if (failure == NULL)
    return TRUE;
  if (!g_cancellable_set_error_if_cancelled (self->cancellable, error))
    g_propagate_prefixed_error (error, g_steal_pointer (&failure), "%s: ", place);
  return FALSE;
}

goffset
ladle_transfer_get_n_received (LadleTransfer *self)
{
  curl_off_t count = 0;

  curl_easy_getinfo (self->curl, CURLINFO_SIZE_DOWNLOAD_T, &count);
  return count;
}

char *
ladle_url_make (const char *scheme, const char *host, gint64 port, GError **error)
{
  g_autofree char *bare = g_strstrip (g_strdup (host != NULL ? host : ""));

  if (*bare == '\0' || strpbrk (bare, "/\\@?# \r\n") != NULL)
    g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS, _ ("“%s” is not the name of a server"),
                 bare);
  else if (port < 0 || port > G_MAXUINT16)
    g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                 _ ("The port of “%s” is not from 1 to 65535"), bare);
  else
    return g_uri_join (G_URI_FLAGS_NONE, scheme, NULL, bare, port > 0 ? (int) port : -1, "/", NULL,
                       NULL);
  return NULL;
}

char *
ladle_url_describe (const char *url)
{
  g_autoptr (GRegex) secrets = g_regex_new ("(?<=//)[^/]*@|[?;#].*", G_REGEX_DOTALL, 0, NULL);

  return g_regex_replace_literal (secrets, url, -1, 0, "", 0, NULL);
}

void
ladle_line_list_add (LadleLineList **list, const char *format, ...)
{
  g_autofree char *line = NULL;
  va_list arguments;

  va_start (arguments, format);
  line = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  *list = curl_slist_append (*list, line);
}

gboolean
ladle_require_one_line (const char *text, const char *what, GError **error)
{
  return text == NULL || strpbrk (text, "\r\n") == NULL
         || ladle_fail (error, LADLE_ERROR_VALUE, _ ("There is a line break in “%s”"), what);
}

/* One exchange after another through libcurl, which keeps the connection between them. Each can be
 * stopped, gives up on a silent server, and verifies TLS. */

#pragma once

#include <curl/curl.h>

#include "value/value.h"

typedef struct
{
  const char *host; /* NULL for none */
  gint64 port;
  const char *user;
  const char *password;
  gboolean is_socks;
  const char *exceptions; /* hosts, as Java lists them: "a|*.b" */
} LadleProxy;

/* In milliseconds. Zero or less is the default. */
typedef struct
{
  gint64 connecting;
  gint64 silence;
} LadlePatience;

typedef struct
{
  CURL *curl;
  CURLcode code;  /* of the last exchange */
  GString *reply; /* the last one of an FTP server, with all its lines */

  /*< private >*/
  CURLM *multi;
  GCancellable *cancellable;
  LadlePatience patience;
  GInputStream *source;
  gboolean is_source_text;
  GOutputStream *sink;
  GError *failure;
  gboolean is_reply_whole;
  gboolean expects_data;
  curl_socket_t data_socket;
  char message[CURL_ERROR_SIZE];
} LadleTransfer;

LadleTransfer *ladle_transfer_new (GCancellable *cancellable);
void ladle_transfer_free (LadleTransfer *self);

/* Forgets the options of the exchange before. @protocols are joined by commas. */
void ladle_transfer_begin (LadleTransfer *self, const char *url, const char *protocols,
                           LadlePatience patience, const LadleProxy *proxy);
/* Both are borrowed. @source is seekable, and its size is returned. Without a sink, what comes is
 * dropped. */
goffset ladle_transfer_set_source (LadleTransfer *self, GInputStream *source);
void ladle_transfer_set_sink (LadleTransfer *self, GOutputStream *sink);
/* For FTP: sends the source as text, with each of its line ends as CR LF. */
void ladle_transfer_send_text (LadleTransfer *self);
/* For FTP: keeps the server's replies in @reply. */
void ladle_transfer_follow_replies (LadleTransfer *self);
/* For FTP over TLS, after that: holds back the greeting on a data connection until the server has
 * taken the command. libcurl sends it earlier, and some servers then hang up. */
void ladle_transfer_hold_data (LadleTransfer *self);
/* A failure starts with @place. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_transfer_perform (LadleTransfer *self, const char *place,
                                                           GError **error);
/* The bytes that the last exchange brought. */
goffset ladle_transfer_get_n_received (LadleTransfer *self);

/* "scheme://host:port/". A @port of 0 is the scheme's own. */
char *ladle_url_make (const char *scheme, const char *host, gint64 port, GError **error);
/* For messages: without the password and the query, which may hold a key. */
char *ladle_url_describe (const char *url);

typedef struct curl_slist LadleLineList;

void ladle_line_list_add (LadleLineList **list, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Fails if @text, which may be NULL, would end the line of a protocol that it is put on. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_require_one_line (const char *text, const char *what,
                                                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleLineList, curl_slist_free_all)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleTransfer, ladle_transfer_free)

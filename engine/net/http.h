/* HTTP and HTTPS. A GET or HEAD follows redirections. */

#pragma once

#include "net/transfer.h"

typedef struct
{
  const char *url;
  const char *method; /* NULL is GET */
  LadleLineList *headers;
  GInputStream *body;  /* seekable, or NULL */
  GOutputStream *sink; /* without one, the reply holds the body */
  const char *user;
  const char *password;
  gboolean sends_password_first;
  gboolean requires_success;
  LadleProxy proxy;
  LadlePatience patience;
  const GString *trusted; /* PEM, in the place of the system's authorities */
} LadleHttpRequest;

typedef struct
{
  long status;
  gint64 milliseconds;
  GPtrArray *headers; /* each name, and then its value */

  /*< private >*/
  GOutputStream *body;
  char *charset;
  LadleArena *arena;
} LadleHttpReply;

/* Fails where the text would make another header. @value may be NULL. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_http_add_header (LadleLineList **headers, const char *name,
                                                          const char *value, GError **error);
gboolean ladle_http_has_header (const LadleLineList *headers, const char *name);
/* Appends "name=value" as a form does, after @separator unless that is NUL. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_http_append_parameter (GString *out, char separator,
                                                                const char *name, const char *value,
                                                                const char *encoding,
                                                                GError **error);

LadleHttpReply *ladle_http_send (LadleTransfer *transfer, const LadleHttpRequest *request,
                                 GError **error);
/* Whether @url answers a GET with success. It fails only when stopped. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_http_probe (LadleTransfer *transfer, const char *url,
                                                     LadlePatience patience, char **complaint,
                                                     GError **error);

/* @encoding counts where the server names none. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_http_reply_get_text (LadleHttpReply *self,
                                                              const char *encoding,
                                                              LadleValue *text, GError **error);
/* A JSON object, with an array for a header that comes more than once. */
LadleValue ladle_http_reply_describe_headers (LadleHttpReply *self);
void ladle_http_reply_free (LadleHttpReply *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleHttpReply, ladle_http_reply_free)

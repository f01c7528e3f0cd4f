/* A folder on an FTP, FTPS or SFTP server. */

#pragma once

#include "net/transfer.h"

typedef enum
{
  LADLE_REMOTE_FTP,
  LADLE_REMOTE_FTP_IN_TLS,
  LADLE_REMOTE_FTP_THEN_TLS,
  LADLE_REMOTE_SFTP,
} LadleRemoteProtocol;

/* All of it is borrowed. */
typedef struct
{
  LadleTransfer *transfer;
  LadleRemoteProtocol protocol;
  const char *host;
  gint64 port;
  const char *user;
  const char *password;
  const char *folder; /* from the user's own unless it starts with "/". It may be NULL */
  gboolean creates_folder;
  LadleProxy proxy;
  LadlePatience patience;

  const char *encoding; /* of names. NULL is UTF-8 */
  gboolean is_active;
  gboolean is_text;

  const char *key_path;
  const char *key_password;
  gboolean compresses;
} LadleRemote;

/* The names of the files, sorted. */
GPtrArray *ladle_remote_list (const LadleRemote *self, GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_remote_get (const LadleRemote *self, const char *name,
                                                     GOutputStream *sink, GError **error);
/* @source is seekable. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_remote_put (const LadleRemote *self, const char *name,
                                                     GInputStream *source, GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_remote_delete (const LadleRemote *self, const char *name,
                                                        GError **error);

/* These two are for FTP. A relative @folder starts from this one. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_remote_require_folder (const LadleRemote *self,
                                                                const char *folder,
                                                                gboolean creates, GError **error);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_remote_move (const LadleRemote *self, const char *name,
                                                      const char *folder, GError **error);

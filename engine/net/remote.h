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

typedef gboolean (*LadleRemoteFilter) (gconstpointer data, const char *name);

/* The sorted names of the files and links to files that the @filter, if any, accepts. If the server
 * cannot give them all, it fails. */
GPtrArray *ladle_remote_list (const LadleRemote *self, LadleRemoteFilter filter, gconstpointer data,
                              GError **error);
/* It is -1 where there is no such file, or the server does not tell. */
goffset ladle_remote_get_size (const LadleRemote *self, const char *name);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_remote_get (const LadleRemote *self, const char *name,
                                                     GOutputStream *sink, GError **error);
/* Fails if a file that was fetched at that @size has another now, as when it is still being
 * written. If either is unknown, it passes. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_remote_require_size (const LadleRemote *self,
                                                              const char *name, goffset size,
                                                              GError **error);
/* @source is seekable, and is read to its end. */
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

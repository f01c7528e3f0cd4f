#include "config.h"

#include <glib/gi18n-lib.h>

#include "net/mail.h"

#define SMTP_PORT 25
#define DEFAULT_SECONDS 60
#define WORD "(?:[^\\s\\p{Cc}()<>@,;:\\\\\".\\[\\]]+|\"[^\"\\p{Cc}]*\")"
#define LABEL "[[:alnum:]](?:[[:alnum:]-]{0,61}[[:alnum:]])?"
#define OCTET "(?:25[0-5]|2[0-4]\\d|[01]?\\d?\\d)"

gboolean
ladle_mail_address_is_valid (const char *address)
{
  return g_str_is_ascii (address) && strlen (address) < 1000
         && g_regex_match_simple ("^ *" WORD "(?:\\." WORD ")*@(?:(?:" LABEL
                                  "\\.)+[A-Za-z]{2,63}|\\[" OCTET "(?:\\." OCTET "){3}\\]) *\\z",
                                  address, 0, 0);
}

/* Sends @command, if there is one, and fails unless the answer is a success. */
static gboolean
converse (GIOStream *connection, GDataInputStream *answers, const char *command,
          GCancellable *cancellable, GError **error)
{
  g_autofree char *line = NULL;

  if (command != NULL
      && !g_output_stream_printf (g_io_stream_get_output_stream (connection), NULL, cancellable,
                                  error, "%s\r\n", command))
    return FALSE;
  do
    {
      g_free (line);
      line = g_data_input_stream_read_line_utf8 (answers, NULL, cancellable, error);
    }
  while (line != NULL && strlen (line) > 3 && line[3] == '-');
  if (*error != NULL)
    return FALSE;
  return (line != NULL && *line == '2')
         || ladle_fail (error, LADLE_ERROR_VALUE, _ ("The mail server answers: %s"),
                        line != NULL ? g_strchomp (line) : "");
}

/* libcurl cannot end a session before the message, so this speaks for itself. */
gboolean
ladle_mail_ask (const char *server, const char *sender, const char *address, guint seconds,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (GSocketClient)
      client = g_object_new (G_TYPE_SOCKET_CLIENT, "timeout",
                             seconds > 0 ? seconds : DEFAULT_SECONDS, "enable-proxy", FALSE, NULL);
  g_autoptr (GSocketConnection) connection = NULL;
  g_autoptr (GDataInputStream) answers = NULL;
  g_autofree char *hello = g_strconcat ("EHLO ", g_get_host_name (), NULL);
  g_autofree char *from = g_strdup_printf ("MAIL FROM:<%s>", sender != NULL ? sender : "");
  g_autofree char *to = g_strdup_printf ("RCPT TO:<%s>", address);
  const char *commands[] = { NULL, hello, from, to, "QUIT" };

  if (!ladle_require_one_line (from, from, error)
      || (connection = g_socket_client_connect_to_host (client, server, SMTP_PORT, cancellable,
                                                        error))
             == NULL)
    return FALSE;
  answers = g_data_input_stream_new (g_io_stream_get_input_stream (G_IO_STREAM (connection)));
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    if (!converse (G_IO_STREAM (connection), answers, commands[i], cancellable, error))
      return FALSE;
  return TRUE;
}

#include "config.h"

#include "db/hosts.h"

#include <glib/gi18n-lib.h>

#include "value/field.h"

static void
clear_host (gpointer data)
{
  LadleHost *host = data;

  g_free (host->name);
  g_free (host->port);
}

static void
replace (char **member, const char *text)
{
  g_free (*member);
  *member = g_strdup (text);
}

/* "address=(host=a)(port=1)" or "(host=a,port=1)". */
static gboolean
read_keyed_host (const char *text, LadleHost *host, gboolean *is_replica, GError **error)
{
  g_auto (GStrv) pairs = g_strsplit_set (strchr (text, '('), "(),", -1);

  for (guint i = 0; pairs[i] != NULL; i++)
    {
      g_auto (GStrv) pair = g_strsplit (pairs[i], "=", 2);
      const char *key;
      const char *value;

      if (g_strv_length (pair) < 2)
        continue;
      key = g_strstrip (pair[0]);
      value = g_strstrip (pair[1]);
      if (ladle_names_equal (key, "host"))
        replace (&host->name, value);
      else if (ladle_names_equal (key, "port"))
        replace (&host->port, value);
      else if (ladle_names_equal (key, "type"))
        *is_replica = ladle_names_equal (value, "slave") || ladle_names_equal (value, "replica");
      else if (!ladle_names_equal (key, "protocol") || !ladle_names_equal (value, "tcp"))
        return ladle_fail (error, LADLE_ERROR_UNSUPPORTED,
                           _ ("The option %s is not supported for a single host"), key);
    }
  return TRUE;
}

/* "name", "name:port", "[address]:port" or a bare IPv6 address. */
static void
read_plain_host (const char *text, LadleHost *host)
{
  const char *colon = strrchr (text, ':');
  gboolean has_port = colon != NULL && (colon == strchr (text, ':') || colon[-1] == ']');

  if (has_port)
    {
      host->name = g_strndup (text, colon - text);
      host->port = g_strdup (colon + 1);
    }
  else
    host->name = g_strdup (text);
}

static gboolean
complete_host (LadleHost *host, const char *port, GError **error)
{
  if (host->name == NULL || *host->name == '\0')
    replace (&host->name, "localhost");
  if (host->port == NULL || *host->port == '\0')
    replace (&host->port, port);
  g_strstrip (g_strdelimit (host->name, "[]", ' '));
  /* The text is not shown, for what follows a colon may be a password. */
  if (strchr (host->name, '@') != NULL
      || !g_ascii_string_to_unsigned (g_strstrip (host->port), 10, 1, G_MAXUINT16, NULL, NULL))
    return ladle_fail (error, LADLE_ERROR_SETTINGS, "%s",
                       _ ("Each host needs a name and a port from 1 to 65535"));
  return TRUE;
}

GArray *
ladle_hosts_parse (const char *text, const char *usual_port, const char *last_port,
                   gboolean is_replication, GError **error)
{
  /* At the commas outside parentheses. */
  g_auto (GStrv) parts = g_regex_split_simple (",(?![^(]*\\))", *text != '\0' ? text : " ", 0, 0);
  g_autoptr (GArray) hosts = g_array_new (FALSE, TRUE, sizeof (LadleHost));

  g_array_set_clear_func (hosts, clear_host);
  for (guint i = 0; parts[i] != NULL; i++)
    {
      gboolean is_replica = is_replication && i > 0;
      LadleHost *host;

      g_array_set_size (hosts, hosts->len + 1);
      host = &g_array_index (hosts, LadleHost, hosts->len - 1);
      if (strchr (parts[i], '(') == NULL)
        read_plain_host (g_strstrip (parts[i]), host);
      else if (!read_keyed_host (parts[i], host, &is_replica, error))
        return NULL;
      if (!complete_host (host, parts[i + 1] == NULL ? last_port : usual_port, error))
        return NULL;
      if (is_replica)
        g_array_set_size (hosts, hosts->len - 1);
    }
  if (hosts->len > 0)
    return g_steal_pointer (&hosts);
  g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_SETTINGS, _ ("All its hosts are replicas"));
  return NULL;
}

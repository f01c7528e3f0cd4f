/* Reads what a server says that a folder holds. */

#pragma once

#include <glib.h>

typedef enum
{
  LADLE_LISTING_NAMES, /* one to a line */
  LADLE_LISTING_FACTS, /* the answer to MLSD, as in RFC 3659 */
  LADLE_LISTING_LONG,  /* the answer to LIST, in the manner of "ls -l" or of "dir" */
} LadleListingFormat;

typedef struct
{
  char *name;
  gboolean may_be_folder; /* for a link, or where the server does not say */
} LadleListedFile;

/* Returns a LadleListedFile for all but folders and devices, sorted by name. A line that is not
 * understood is an error. */
GPtrArray *ladle_listing_parse (const char *text, LadleListingFormat format, GError **error);

/* Searches the files of a project for a text, or for the uses of a file, a table, a connection or a
 * variable. It reads every file, so call it off the main thread. No password is ever matched, and
 * none is in what it returns for showing. */

#pragma once

#include "job/project-files.h"
#include "model/texts.h"

/* A search stops at this many. */
#define LADLE_MOST_MATCHES 10000

typedef enum
{
  LADLE_SEEK_TEXT,
  LADLE_SEEK_FILE, /* by its path */
  LADLE_SEEK_TABLE,
  LADLE_SEEK_CONNECTION,
  LADLE_SEEK_VARIABLE,
} LadleSeekKind;

typedef struct
{
  LadleSeekKind kind;
  const char *text;

  /* For a text. */
  gboolean matches_case;
  gboolean is_whole_word;
  gboolean is_regex;
  const char *replacement; /* or NULL. After a regular expression, \1 is its first group */

  /* For a table. Either may be NULL. */
  const char *connection;
  const char *schema;
} LadleSought;

typedef struct
{
  LadlePart part;
  char *name;         /* of the step or the connection, or NULL */
  guint index;        /* of a note */
  const char *option; /* the key of the option or its table, or NULL */
  int row;            /* in that table, or -1 */
  char *label;        /* of the option */

  /* One line: what was found, between some of the text around it. */
  char *before;
  char *found;
  char *after;
  char *remark; /* how it is used, or why it cannot be replaced. It may be NULL */

  char *replacement;  /* NULL unless it can be replaced */
  gboolean is_chosen; /* for replacing, as all that can be are at first */

  guint number; /* of its LadleText */
  gsize start;  /* its bytes in that */
  gsize end;
} LadleMatch;

typedef struct
{
  LadleDocument *document; /* as it was searched. NULL for the shared connections */
  char *path;              /* NULL for those too, and for a file that was never saved */
  gconstpointer owner;     /* as in LadleOpenFile, or NULL */
  GPtrArray *matches;      /* of LadleMatch, in the order of the file */
} LadleFileMatches;

typedef struct
{
  GPtrArray *files; /* of LadleFileMatches; only those that have some */
  guint n_searched;
  guint n_matches;
  GPtrArray *failures; /* a message for each file that could not be searched */
} LadleFindings;

/* It fails if it is cancelled, or if a regular expression is not valid. */
LadleFindings *ladle_project_search (const LadleProjectFiles *files, const LadleSought *sought,
                                     GCancellable *cancellable, GError **error);
void ladle_findings_free (LadleFindings *self);

LadleSought *ladle_sought_copy (const LadleSought *self);
void ladle_sought_free (LadleSought *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleFindings, ladle_findings_free)

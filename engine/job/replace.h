/* Replaces the chosen matches of a search. The new versions of all the files are made first, and
 * only then are any written. To undo that, swap the versions and write again. */

#pragma once

#include "job/search.h"

typedef struct
{
  char *path; /* these two are as in LadleFileMatches */
  gconstpointer owner;
  LadleDocument *before;
  LadleDocument *after;
} LadleRewrite;

/* Of LadleRewrite, for each file that changes. It fails if two steps or two connections would get
 * one name, or a step would name a connection that is not there. */
GPtrArray *ladle_findings_plan_rewrites (const LadleFindings *self, GError **error);
void ladle_rewrites_swap (GPtrArray *rewrites);

/* Writes all the files or none: it fails unless each still holds `before`, and if one cannot be
 * written, it puts back the others. A file that holds `after` already is left alone. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_rewrites_save (const GPtrArray *rewrites, GError **error);

/* Whether the two would be saved as the same bytes. */
gboolean ladle_documents_equal (const LadleDocument *a, const LadleDocument *b);

/* The value of @text with its chosen matches replaced, or NULL if it has none. They are in @matches
 * from @next on, which it moves past them. */
char *ladle_matches_dup_replaced (const GPtrArray *matches, guint *next, const LadleText *text);

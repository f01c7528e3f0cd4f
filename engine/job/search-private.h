#pragma once

#include "job/search.h"

typedef struct
{
  const LadleProjectFiles *files;
  const LadleSought *sought;
  GCancellable *cancellable;
  GRegex *regex;     /* for a text or a variable */
  GRegex *passwords; /* within a longer text */
  LadleFindings *findings;

  /* For the file that is being searched. */
  LadleGraph *graph;
  LadleVariables *variables;
  LadleVariables *fixed; /* see ladle_variables_new_fixed() */
  GPtrArray *shared;     /* its shared connections, once they are needed */
  GPtrArray *matches;
  gboolean is_in_shared;
  GError *error;

  /* A copy of the text that is being searched, with a mark in each byte of a password. */
  const char *masked_source;
  char *masked;
} LadleSearching;

/* search.c. Adds a match for some bytes of @value, which is that of @text or stands for it. Returns
 * NULL instead if they are part of a password, or if there are enough matches. */
LadleMatch *ladle_searching_add (LadleSearching *self, const LadleText *text, const char *value,
                                 gsize start, gsize end);

/* search-text.c */
GRegex *ladle_sought_compile_text (const LadleSought *sought, GError **error);
void ladle_searching_find_text (LadleSearching *self, const LadleText *text);

/* search-uses.c */
GRegex *ladle_sought_compile_variable (const LadleSought *sought, GError **error);
void ladle_searching_find_file (LadleSearching *self, const LadleText *text);
void ladle_searching_find_table (LadleSearching *self, const LadleText *text);
void ladle_searching_find_connection (LadleSearching *self, const LadleText *text);
void ladle_searching_find_variable (LadleSearching *self, const LadleText *text);

/* What Java's names of encodings mean to the libraries that convert. */

#pragma once

#include <glib.h>

/* A code that Java reads as one character, and the library as another. */
typedef struct
{
  gunichar2 java;
  gunichar2 library;
} LadleRemap;

typedef struct
{
  const char *names; /* Java's, with spaces between them */
  /* The name of its table in one of the libraries. Both are NULL if neither has one. */
  const char *iconv;
  const char *icu;
  const LadleRemap *remaps; /* NULL, or ends with an empty one */
  gboolean has_mark;        /* Java writes a byte order mark first */
} LadleCharset;

/* By any of its names, in any letter case. It is NULL for a name that is not Java's. */
const LadleCharset *ladle_charset_find (const char *name);

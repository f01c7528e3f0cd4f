/* Every text that a user can read or write in a document, with what it belongs to.
 *
 * Texts are found by the tables of options, and in a step that Ladle lacks by their tags. Flags and
 * choices are left out, and so are the mentions of steps, which follow the steps' names. */

#pragma once

#include "model/graph.h"

typedef enum
{
  LADLE_PART_SETTINGS, /* those of the file */
  LADLE_PART_CONNECTION,
  LADLE_PART_STEP,
  LADLE_PART_STEP_COMMON, /* its copies and description */
  LADLE_PART_ERROR_HANDLING,
  LADLE_PART_NOTE,
} LadlePart;

/* All of it is borrowed, and lasts for one call. */
typedef struct
{
  const char *value; /* never empty */
  guint number;      /* the same in every walk of one document */

  LadlePart part;
  const char *name;            /* of the step or the connection, or NULL */
  const LadleNode *node;       /* or NULL */
  const LadleElement *element; /* of the part */
  guint index;                 /* among the steps, connections or notes */

  const char *tag;
  const LadleOption *option;     /* NULL for a bare tag */
  const LadleSettings *settings; /* that have the option */
  const LadleElement *parent;    /* that has the bare tag */
  const LadleOption *table;      /* that it is in, or NULL */
  int row;                       /* in that table, or -1 */

  gboolean is_name;   /* of the step or the connection */
  gboolean is_secret; /* a password, or the value of something that is named like one */
  gboolean is_idle;   /* its option does not apply */
} LadleText;

/* Returns a new value, or NULL to keep it. */
typedef char *(*LadleTextFunc) (const LadleText *text, gpointer user_data);

/* Returns the document with the new values, and no other lines changed than those that mention a
 * renamed step or connection. New names must be unique, and none of the old ones of other parts. */
LadleDocument *ladle_graph_map_texts (const LadleGraph *graph, LadleTextFunc func,
                                      gpointer user_data);

/* The value of the tag beside that of @self, or NULL. */
const char *ladle_text_get_sibling (const LadleText *self, const char *tag);
/* Whether its option is of @kind, or else it is plain text or a bare tag that is one of @tags,
 * which are joined by "|". */
gboolean ladle_text_has_kind (const LadleText *self, LadleOptionKind kind, const char *tags);
/* The name of its option, and its row, as the dialog has them. */
char *ladle_text_dup_label (const LadleText *self);

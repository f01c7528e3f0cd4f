/* Wraps the names of steps and finds each a place. This is arithmetic on measured words.
 *
 * A label stands under its card, as in Spoon. Where there is no room for it or for a hop past it,
 * it is wrapped differently, moves to another side, or is cut short. A word is never broken. */

#pragma once

#include "ui/canvas/boxes.h"

#define LADLE_MOST_LABEL_LINES 3

/* What lies between two places where a line may break. */
typedef struct
{
  guint offset; /* in the name, in bytes */
  float width;
  float space; /* after it, which does not count at the end of a line */
} LadleWord;

typedef struct
{
  const LadleWord *words;
  guint n_words;
  float line_height;
  gboolean is_top_taken; /* something else is written above the card */
} LadleName;

typedef struct
{
  guint n_lines;
  guint first_words[LADLE_MOST_LABEL_LINES];
  float width;
  float hidden_width; /* of what does not fit, and gives way to an ellipsis */
} LadleWrapping;

LadleWrapping ladle_name_wrap (const LadleName *self, float width, guint most_lines);

/* What labels must keep clear of, besides cards and each other. */
typedef struct
{
  const LadleLink *links;
  guint n_links;
  const LadleBox *notes;
  guint n_notes;
} LadleBackdrop;

/* Sets the label of each of @shapes, whose centres are given, and its wrapping. With @wanted, only
 * of those for which it is true, while the others stay. */
void ladle_place_labels (LadleShape *shapes, LadleWrapping *wrappings, const LadleName *names,
                         guint n_shapes, const LadleBackdrop *backdrop, const gboolean *wanted);

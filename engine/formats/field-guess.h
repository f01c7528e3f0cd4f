/* Finds the type and format under which every value of a column is read exactly. It keeps no value,
 * so a column may have any length. */

#pragma once

#include "value/field.h"

typedef struct _LadleFieldGuess LadleFieldGuess;

LadleFieldGuess *ladle_field_guess_new (void);
void ladle_field_guess_free (LadleFieldGuess *self);

/* @value is a text, null, or the Number, Date or Boolean of a cell. */
void ladle_field_guess_add (LadleFieldGuess *self, LadleValue value);
/* Says that only a String will do. */
void ladle_field_guess_keep_text (LadleFieldGuess *self);

/* Where a decimal comma is likely, a column of values such as 1,234 can mean two things, and stays
 * text. */
LadleField ladle_field_guess_get_field (const LadleFieldGuess *self, const char *name,
                                        gboolean expects_comma);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleFieldGuess, ladle_field_guess_free)

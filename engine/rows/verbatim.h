/* Values as a server writes them, for people to look at and to export. No step gets them.
 *
 * A verbatim field has the type that a step would give its column. Whatever that is, each of its
 * values is Binary for bytes, a BigNumber for a finite number, and otherwise a String. The last two
 * hold the server's own text. */

#pragma once

#include "rows/schema.h"

LadleSchema *ladle_schema_dup_verbatim (const LadleSchema *fields);
gboolean ladle_field_is_verbatim (const LadleField *field);

/* The value for the String @text of a numeric column. "NaN" and "007" stay Strings. */
LadleValue ladle_verbatim_from_number (LadleValue text);
/* A String, or null. Bytes are spelt as \x00ff, in @arena. */
LadleValue ladle_verbatim_to_text (LadleValue value, LadleArena *arena);
/* Gives the values of a column one type, by which they can be sorted. */
void ladle_verbatim_make_comparable (const LadleField *field, LadleValue *values, guint n_values,
                                     LadleArena *arena);

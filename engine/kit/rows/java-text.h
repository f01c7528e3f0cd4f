/* The texts that Kettle makes of a value where it ignores the field's mask. */

#pragma once

#include "run/step.h"

/* For keys and mappings: an Integer, Number or Date has no mask, and the other types have theirs.
 */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_row_get_key_text (LadleRow *row, guint field,
                                                           LadleValue *text, GError **error);

/* What Java's toString() gives. Null stays null, and Binary stays as it is. */
LadleValue ladle_value_to_java_text (const LadleField *field, LadleValue value, LadleArena *arena);
/* The same for an incoming field, which is parsed if it is lazy. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_row_get_java_text (LadleRow *row, guint field,
                                                            LadleValue *text, GError **error);

/* What the text functions of formulas and of Java share. Places count UTF-16 units from 0. */

#pragma once

#include "expression/term.h"

/* A text that an expression makes may have this many bytes. */
#define LADLE_LONGEST_RESULT ((gsize) 64 * 1024 * 1024)

enum
{
  LADLE_AT_START,
  LADLE_AT_END,
  LADLE_ANYWHERE
};

/* -1 if it is not there. */
gint64 ladle_text_index_of (LadleValue text, LadleValue part, gint64 from);
/* The byte offset of the last @part that starts at or before the byte @from, or -1. */
gssize ladle_text_find_last (LadleValue text, LadleValue part, gsize from);
LadleValue ladle_text_from_character (gunichar character, LadleArena *arena);
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_require_short (gsize length, GError **error);
/* Replaces every @part, unless that is empty. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_call_substitute (const LadleCall *call, LadleValue text,
                                                          LadleValue part, LadleValue other,
                                                          LadleValue *result, GError **error);
/* Fails, saying that an argument is out of range. */
gboolean ladle_call_refuse_range (const LadleCall *call, GError **error);

/* Functions of operators. */
gboolean ladle_call_concatenate (const LadleCall *call, LadleValue *result, GError **error);
gboolean ladle_call_change_case (const LadleCall *call, LadleValue *result, GError **error);
gboolean ladle_call_test_part (const LadleCall *call, LadleValue *result, GError **error);
gboolean ladle_call_encode_url (const LadleCall *call, LadleValue *result, GError **error);

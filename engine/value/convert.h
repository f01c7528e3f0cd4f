/* Conversion among the nine types, by Kettle's rules.
 *
 * A converter compiles its masks once and belongs to one thread. It takes the values of its source
 * field as they travel, lazy or not. A bad mask is reported by the first value that needs it. A
 * failure is a LADLE_ERROR_VALUE that names the field, the value and the cause. */

#pragma once

#include "value/field.h"

typedef struct _LadleConverter LadleConverter;

/* Converts values of @from to @to. Text is read and written with the format of @from. A String is
 * trimmed as its field says even if it stays a String. */
LadleConverter *ladle_converter_new (const LadleField *from, LadleValueType to);

/* Parses lazy text, and leaves every other value exactly as it is. */
LadleConverter *ladle_converter_new_reader (const LadleField *field);

/* Makes the Strings that keys and text tests go by: an Integer, Number or Date has no mask, and the
 * other types have their format. */
LadleConverter *ladle_converter_new_key_writer (const LadleField *field);

/* Reads Strings as values of @field, with its format and trimming, as an input step does. */
LadleConverter *ladle_converter_new_parser (const LadleField *field);

/* Writes values of @field as Strings, as a text file gets them: lazy text whose format is unchanged
 * stays as it was read. */
LadleConverter *ladle_converter_new_writer (const LadleField *field);

typedef void (*LadleConverterWarning) (gpointer data, const char *message);

/* Says that its values come from a file, which may not be as its field expects. It then refuses
 * 2,5 where the comma groups digits, and warns of the first fraction that an Integer loses and of
 * the first date that only lenience lets through. Returns @self. */
LadleConverter *ladle_converter_watch_file (LadleConverter *self, LadleConverterWarning warn,
                                            gpointer data);

void ladle_converter_free (LadleConverter *self);

/* The bytes of @result are in @arena, or are borrowed from @value. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_converter_convert (LadleConverter *self, LadleValue value,
                                                            LadleArena *arena, LadleValue *result,
                                                            GError **error);

/* Whether every result is the value itself, so that converting can be skipped. */
gboolean ladle_converter_keeps_values (const LadleConverter *self);

/* Whether a result may point into the bytes of its value. */
gboolean ladle_converter_borrows (const LadleConverter *self);

/* Converts a column. @results may be @values. Returns how many were converted; if that is
 * less than @n_values, the next one failed and @error is set. */
G_GNUC_WARN_UNUSED_RESULT guint ladle_converter_convert_many (LadleConverter *self,
                                                              const LadleValue *values,
                                                              guint n_values, LadleArena *arena,
                                                              LadleValue *results, GError **error);

/* One conversion, for constants in settings. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_value_convert (const LadleField *from, LadleValue value,
                                                        LadleValueType to, LadleArena *arena,
                                                        LadleValue *result, GError **error);

/* Reads one constant of @field from @text, which may be NULL. The bytes of @result are in @arena.
 */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_value_parse (const LadleField *field, const char *text,
                                                      LadleArena *arena, LadleValue *result,
                                                      GError **error);

/* The mask that @field is written with: its own, or one from its length, or the default. */
const char *ladle_field_get_mask (const LadleField *field);

/* A parsed value as Java prints it with no mask: 2.0, 1.0E7, true. A date has the default mask. */
LadleValue ladle_value_to_plain_text (LadleValue value, LadleArena *arena);

/* Text for a message, a log or a grid. It never fails, and is NULL only for null. */
char *ladle_value_describe (const LadleField *field, LadleValue value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleConverter, ladle_converter_free)

/* Writes fields as a line of delimited text, as Text file output and Concat fields do. */

#pragma once

#include "kit/rows/row-faults.h"

typedef struct _LadleLineFormat LadleLineFormat;

/* The columns of the table "fields/field". */
extern const LadleOption ladle_line_format_columns[];

/* clang-format off */
#define LADLE_LINE_FORMAT_OPTIONS \
  { "enclosure_forced", LADLE_OPTION_BOOLEAN, N_ ("Force the enclosure"), \
    N_ ("Encloses every String that is not empty. Without it, a line break in a value splits the row.") }, \
  { "enclosure_fix_disabled", LADLE_OPTION_BOOLEAN, \
    N_ ("Do not enclose text that holds the separator"), \
    N_ ("Whatever reads the line will then split such a value in two."), \
    .flags = LADLE_OPTION_RARE, .missing = "Y" }, \
  { "file/pad", LADLE_OPTION_BOOLEAN, N_ ("Pad fields"), \
    N_ ("A length pads in any case. This only keeps the enclosure from being forced."), \
    .flags = LADLE_OPTION_RARE }, \
  { "file/fast_dump", LADLE_OPTION_BOOLEAN, N_ ("Fast data dump"), \
    N_ ("Writes the values as they are, without formats, lengths or trimming."), \
    .flags = LADLE_OPTION_RARE }
/* clang-format on */

/* A LadleSuggestFunc that lists the incoming fields without sizes, which would pad and cut them. */
gboolean ladle_suggest_line_fields (const LadleFieldsContext *context, LadleSettings *settings,
                                    const LadleOption *table, GError **error);

/* Gives the listed fields the format that their rows ask for. */
void ladle_line_format_derive (const LadleSettings *settings, LadleSchema *fields);

/* Reads "separator", "enclosure", "enclosure_forced", "enclosure_fix_disabled", "file/pad",
 * "file/fast_dump" and the table, which if empty stands for every field. With @takes_bytes, a
 * Binary is written as it is, and otherwise it must be text in the "encoding". */
LadleLineFormat *ladle_line_format_new (const LadleSettings *settings, const LadleSchema *input,
                                        gboolean takes_bytes, GError **error);
void ladle_line_format_free (LadleLineFormat *self);

void ladle_line_format_write_header (LadleLineFormat *self, GString *out);
/* Turns a batch into text, for the calls that follow. */
void ladle_line_format_load (LadleLineFormat *self, const LadleBatch *batch, LadleFaults *faults);
void ladle_line_format_write_row (LadleLineFormat *self, guint row, GString *out);

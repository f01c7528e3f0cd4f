/* Number masks as Java's DecimalFormat has them, compiled once. One belongs to one thread. */

#pragma once

#include "value/digits.h"
#include "value/field.h"

/* How a number that was read differs from what its writer probably meant. */
typedef enum
{
  LADLE_NUMBER_SOUND,
  LADLE_NUMBER_MISGROUPED, /* the grouping sign is where only a decimal sign can be, as in 2,5 */
  LADLE_NUMBER_CUT,        /* an Integer has lost a fraction */
} LadleNumberFlaw;

typedef struct
{
  LadleNumberFlaw flaw; /* Parsing sets this, and whoever looks at it clears it */

  /*< private >*/
  GString *prefixes[2]; /* for positive and for negative numbers */
  GString *suffixes[2];
  char decimal[8];
  char grouping[8];
  int group_size; /* 0 without grouping */
  int min_whole_digits;
  int max_whole_digits;
  int min_decimals;
  int max_decimals;
  int min_exponent_digits; /* 0 without an exponent */
  int shift;               /* 2 for per cent, 3 for per mille */
  gboolean always_shows_decimal;
  gboolean reads_plain;  /* whether -12.5 means what it does in C */
  gboolean writes_plain; /* whether an Integer is only its sign and digits */
  GString *scratch;
} LadleNumberMask;

/* The symbols are those of @format. A NULL @pattern is Java's general one, #,##0.###. */
LadleNumberMask *ladle_number_mask_new (const char *pattern, const LadleFormat *format,
                                        GError **error);
void ladle_number_mask_free (LadleNumberMask *self);

/* Stops the mask from rounding. */
void ladle_number_mask_keep_decimals (LadleNumberMask *self);

/* @number is an Integer, a Number or a BigNumber. */
LadleValue ladle_number_mask_format (LadleNumberMask *self, LadleValue number, LadleArena *arena);

typedef enum
{
  LADLE_PARSE_OK,
  LADLE_PARSE_MISMATCH,
  LADLE_PARSE_OUT_OF_RANGE,
} LadleParseResult;

/* Reads @text as one of those types. Unless @lenient, all of it must be used. */
LadleParseResult ladle_number_mask_parse (LadleNumberMask *self, LadleValue text,
                                          LadleValueType type, gboolean lenient, LadleArena *arena,
                                          LadleValue *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleNumberMask, ladle_number_mask_free)

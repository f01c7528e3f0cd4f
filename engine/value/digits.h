/* Numbers as decimal digits, on their way to or from text. */

#pragma once

#include "value/value.h"

/* The value is 0.d₁d₂…dₙ × 10^point, with no zero at either end. Zero has no digits. */
typedef struct
{
  char *digits; /* ASCII, in memory that the caller provides */
  int n_digits;
  int point;
  gboolean negative;
} LadleDigits;

/* Room for the digits of any Integer or Number. */
#define LADLE_DIGITS_SIZE 32

extern const double ladle_powers_of_ten[23];

/* @magnitude × 10^-@scale. */
void ladle_digits_set_integer (LadleDigits *self, guint64 magnitude, int scale);
/* The digits that Java 8 writes for @number, which is finite: mostly the fewest that read back. */
void ladle_digits_set_double (LadleDigits *self, double number);
/* The same, rounded to @n_decimals by the exact binary value, with ties to even. */
void ladle_digits_set_rounded_double (LadleDigits *self, double number, int n_decimals);
/* Keeps the first @n_kept digits, with ties to even. */
void ladle_digits_round (LadleDigits *self, int n_kept);
/* Drops zeros at either end. */
void ladle_digits_normalize (LadleDigits *self);

double ladle_digits_to_double (const LadleDigits *self);
/* Drops the fraction. Returns FALSE if the rest does not fit. */
gboolean ladle_digits_to_integer (const LadleDigits *self, gint64 *integer);

/* Writes at most 20 bytes, and returns how many. */
gsize ladle_integer_write (gint64 integer, char *out);
/* Java's text for a double, such as 2.0 or 1.0E7. Writes less than LADLE_DIGITS_SIZE bytes. */
gsize ladle_double_write (double number, char *out);

/* Java's Math.round(), where halves go upwards. Returns FALSE if the result does not fit. */
gboolean ladle_double_round (double number, gint64 *integer);

#include "formats/field-guess.h"

#include <math.h>

#include "value/date-mask.h"
#include "value/text.h"

/* Longer whole numbers are usually codes, such as those of phones and cards. */
#define MOST_INTEGER_DIGITS 10
#define MOST_NUMBER_DIGITS 15
#define MOST_DECIMALS 30

static const char *const date_masks[] = {
  "yyyy-MM-dd",
  "yyyy-MM-dd HH:mm",
  "yyyy-MM-dd HH:mm:ss",
  "yyyy-MM-dd HH:mm:ss.SSS",
  "yyyy/MM/dd",
  "yyyy/MM/dd HH:mm",
  "yyyy/MM/dd HH:mm:ss",
  "yyyy/MM/dd HH:mm:ss.SSS",
  "MM/dd/yyyy",
  "MM/dd/yyyy HH:mm",
  "MM/dd/yyyy HH:mm:ss",
  "dd/MM/yyyy",
  "dd/MM/yyyy HH:mm",
  "dd/MM/yyyy HH:mm:ss",
  "dd.MM.yyyy",
  "dd.MM.yyyy HH:mm",
  "dd.MM.yyyy HH:mm:ss",
  "yyyy年M月d日",
  "yyyy-MM-dd'T'HH:mm:ss",
};

/* The column, if its numbers are written with these signs. */
typedef struct
{
  const char *decimal;
  const char *grouping;
  gboolean fits;
  gboolean has_groups;
  int most_whole_digits;
  int most_digits;
  int least_decimals;
  int most_decimals;
} Notation;

struct _LadleFieldGuess
{
  guint cell_types; /* a bit for each type of cell that is not text */
  gboolean has_fractional_cell;
  gboolean has_text;
  gboolean keeps_text;
  int length;

  gboolean may_be_boolean;
  Notation point;
  Notation comma;
  guint32 possible_masks;
  LadleDateMask *masks[G_N_ELEMENTS (date_masks)];
};

LadleFieldGuess *
ladle_field_guess_new (void)
{
  LadleFieldGuess *self = g_new0 (LadleFieldGuess, 1);

  self->length = -1;
  self->may_be_boolean = TRUE;
  self->point = (Notation){
    .decimal = ".", .grouping = ",", .fits = TRUE, .least_decimals = MOST_DECIMALS
  };
  self->comma = (Notation){
    .decimal = ",", .grouping = ".", .fits = TRUE, .least_decimals = MOST_DECIMALS
  };
  self->possible_masks = (1U << G_N_ELEMENTS (date_masks)) - 1;
  return self;
}

void
ladle_field_guess_free (LadleFieldGuess *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (date_masks); i++)
    g_clear_pointer (&self->masks[i], ladle_date_mask_free);
  g_free (self);
}

static int
skip_digits (const char **c, const char *end)
{
  const char *start = *c;

  while (*c < end && g_ascii_isdigit (**c))
    ++*c;
  return (int) (*c - start);
}

/* A code with leading zeros is no number. */
static gboolean
add_number (Notation *self, LadleValue text)
{
  const char *end = text.bytes + text.length;
  const char *start = text.bytes + (*text.bytes == '-');
  const char *c = start;
  int n_whole = skip_digits (&c, end);
  gboolean may_group = n_whole > 0 && n_whole <= 3 && *start != '0';
  int n_decimals = 0;

  if (n_whole == 0 || (n_whole > 1 && *start == '0'))
    return FALSE;
  for (; may_group && c < end && *c == *self->grouping; n_whole += 3)
    {
      c++;
      self->has_groups = TRUE;
      if (skip_digits (&c, end) != 3)
        return FALSE;
    }
  if (c + 1 < end && *c == *self->decimal)
    {
      c++;
      n_decimals = skip_digits (&c, end);
    }
  self->most_whole_digits = MAX (self->most_whole_digits, n_whole);
  self->most_digits = MAX (self->most_digits, n_whole + n_decimals);
  self->least_decimals = MIN (self->least_decimals, n_decimals);
  self->most_decimals = MAX (self->most_decimals, n_decimals);
  return c == end && MAX (n_whole, n_decimals) <= MOST_DECIMALS;
}

/* A mask itself takes more: a year of two digits, and any text after the date. */
static gboolean
has_shape (LadleValue text, const char *mask)
{
  const char *end = text.bytes + text.length;
  const char *c = text.bytes;

  while (*mask != '\0')
    if (*mask == '\'')
      mask++;
    else if (strchr ("yMdHmsS", *mask) != NULL)
      {
        char letter = *mask;
        int n_digits = skip_digits (&c, end);
        int width = 0;
        gboolean is_short = strchr ("MdH", letter) != NULL && (n_digits == 1 || n_digits == 2);

        for (; *mask == letter; mask++)
          width++;
        if (n_digits != width && !is_short)
          return FALSE;
      }
    else if (c == end || *c++ != *mask++)
      return FALSE;
  return c == end;
}

static gboolean
is_date (LadleFieldGuess *self, guint index, LadleValue text)
{
  LadleValue date;

  if (!has_shape (text, date_masks[index]))
    return FALSE;
  if (self->masks[index] == NULL)
    self->masks[index] = ladle_date_mask_new (date_masks[index], &(LadleFormat){ 0 },
                                              LADLE_VALUE_DATE, NULL);
  return ladle_date_mask_parse (self->masks[index], text, &date);
}

static gboolean
is_word (LadleValue text, const char *word)
{
  return text.length == strlen (word) && g_ascii_strncasecmp (text.bytes, word, text.length) == 0;
}

static void
add_text (LadleFieldGuess *self, LadleValue whole)
{
  LadleValue text = ladle_text_trim (whole, LADLE_TRIM_BOTH);

  if (text.length == 0)
    return;
  if ((gint64) whole.length > self->length)
    self->length = MAX (self->length, (int) ladle_text_length (whole));
  self->has_text = TRUE;
  if (self->may_be_boolean)
    self->may_be_boolean = is_word (text, "true") || is_word (text, "false");
  if (self->point.fits)
    self->point.fits = add_number (&self->point, text);
  if (self->comma.fits)
    self->comma.fits = add_number (&self->comma, text);
  for (guint i = 0; self->possible_masks >> i != 0; i++)
    if ((self->possible_masks & 1U << i) && !is_date (self, i, text))
      self->possible_masks &= ~(1U << i);
}

void
ladle_field_guess_add (LadleFieldGuess *self, LadleValue value)
{
  if (value.type == LADLE_VALUE_STRING)
    add_text (self, value);
  else if (!ladle_value_is_null (value))
    self->cell_types |= 1U << value.type;
  if (value.type == LADLE_VALUE_NUMBER
      && (fabs (value.number) >= 1e15 || value.number != floor (value.number)))
    self->has_fractional_cell = TRUE;
}

void
ladle_field_guess_keep_text (LadleFieldGuess *self)
{
  self->keeps_text = TRUE;
}

static const char *
make_mask (gboolean has_groups, int least_decimals, int most_decimals)
{
  g_autoptr (GString) mask = g_string_new (has_groups ? "#,##0" : "0");

  if (most_decimals > 0)
    g_string_append_c (mask, '.');
  for (int i = 0; i < most_decimals; i++)
    g_string_append_c (mask, i < least_decimals ? '0' : '#');
  return g_intern_string (mask->str);
}

static const Notation *
choose_notation (const LadleFieldGuess *self, gboolean expects_comma)
{
  gboolean has_signs = self->point.has_groups || self->point.most_decimals > 0;

  if (!self->point.fits)
    return self->comma.fits ? &self->comma : NULL;
  if (self->comma.fits && has_signs && expects_comma)
    return NULL;
  return &self->point;
}

static gboolean
make_number (const LadleFieldGuess *self, const Notation *notation, LadleField *field)
{
  gboolean is_whole = notation->most_decimals == 0 && !self->has_fractional_cell;
  int n_decimals = self->has_fractional_cell ? MOST_DECIMALS : notation->most_decimals;

  if (notation->most_decimals == 0 && !notation->has_groups
      && notation->most_whole_digits > MOST_INTEGER_DIGITS)
    return FALSE;
  field->format = (LadleFormat){ .mask = "#", .trim = LADLE_TRIM_BOTH };
  if (notation->most_digits > MOST_NUMBER_DIGITS)
    field->type = LADLE_VALUE_BIGNUMBER;
  else
    field->type = is_whole ? LADLE_VALUE_INTEGER : LADLE_VALUE_NUMBER;
  if (!is_whole || notation->has_groups)
    {
      field->format.mask = make_mask (notation->has_groups, notation->least_decimals, n_decimals);
      field->format.decimal = notation->decimal;
      field->format.grouping = notation->grouping;
    }
  /* Other types have no precision, which would round the values of another file on their way to a
   * database. */
  if (field->type == LADLE_VALUE_BIGNUMBER)
    {
      field->length = notation->most_whole_digits + n_decimals;
      field->precision = n_decimals;
    }
  return TRUE;
}

/* Two masks fit where no day is past the 12th, and then neither is chosen. */
static const char *
choose_date_mask (const LadleFieldGuess *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (date_masks); i++)
    if (self->possible_masks == 1U << i)
      return date_masks[i];
  return NULL;
}

static gboolean
has_only_cells_of (const LadleFieldGuess *self, LadleValueType type)
{
  return (self->cell_types & ~(1U << type)) == 0;
}

static gboolean
type_texts (const LadleFieldGuess *self, gboolean expects_comma, LadleField *field)
{
  const Notation *notation = choose_notation (self, expects_comma);
  const char *date_mask = choose_date_mask (self);

  if (notation != NULL && has_only_cells_of (self, LADLE_VALUE_NUMBER))
    return make_number (self, notation, field);
  if (self->may_be_boolean && has_only_cells_of (self, LADLE_VALUE_BOOLEAN))
    field->type = LADLE_VALUE_BOOLEAN;
  else if (date_mask != NULL && has_only_cells_of (self, LADLE_VALUE_DATE))
    field->type = LADLE_VALUE_DATE;
  else
    return FALSE;
  field->format = (LadleFormat){ .mask = date_mask, .trim = LADLE_TRIM_BOTH };
  if (field->type == LADLE_VALUE_DATE)
    field->length = -1;
  return TRUE;
}

static gboolean
type_cells (const LadleFieldGuess *self, LadleField *field)
{
  if (self->cell_types == 1U << LADLE_VALUE_NUMBER)
    field->type = self->has_fractional_cell ? LADLE_VALUE_NUMBER : LADLE_VALUE_INTEGER;
  else if (self->cell_types == 1U << LADLE_VALUE_DATE)
    field->type = LADLE_VALUE_DATE;
  else if (self->cell_types == 1U << LADLE_VALUE_BOOLEAN)
    field->type = LADLE_VALUE_BOOLEAN;
  if (field->type == LADLE_VALUE_INTEGER)
    field->format.mask = "#";
  return field->type != LADLE_VALUE_STRING;
}

LadleField
ladle_field_guess_get_field (const LadleFieldGuess *self, const char *name, gboolean expects_comma)
{
  LadleField field = ladle_field_make (name, LADLE_VALUE_STRING);
  gboolean has_numbers = (self->cell_types & 1U << LADLE_VALUE_NUMBER) != 0;
  gboolean has_dates = (self->cell_types & 1U << LADLE_VALUE_DATE) != 0;

  if (self->keeps_text)
    return field;
  if (self->cell_types == 0)
    field.length = self->length;
  if (self->has_text ? type_texts (self, expects_comma, &field) : type_cells (self, &field))
    return field;
  /* The mask of a String writes the cells that are not text. It cannot serve two types. */
  if (has_numbers && !has_dates)
    field.format.mask = make_mask (FALSE, 0, MOST_DECIMALS);
  return field;
}

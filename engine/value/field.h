/* What is known of a field besides its values: name, type, size, format and order.
 *
 * Every string here is interned (g_intern_string()) or static, so a field is copied by assignment
 * and never freed. NULL means "not set". */

#pragma once

#include "value/value.h"

typedef enum
{
  LADLE_TRIM_NONE = 0,
  LADLE_TRIM_LEFT = 1 << 0,
  LADLE_TRIM_RIGHT = 1 << 1,
  LADLE_TRIM_BOTH = LADLE_TRIM_LEFT | LADLE_TRIM_RIGHT,
} LadleTrim;

/* How a value is read from text and written as text. */
typedef struct
{
  const char *mask;
  const char *decimal;
  const char *grouping;
  const char *currency;
  const char *locale;   /* of dates, as Java names it: "zh_CN" */
  const char *zone;     /* NULL is the process's own */
  const char *encoding; /* between String and Binary */
  LadleTrim trim;
  gboolean lenient_date;
  gboolean lenient_number;
} LadleFormat;

/* Sort rows sets this, and later comparisons of the field inherit it. */
typedef struct
{
  gboolean descending;
  gboolean ignore_case;
  gboolean collate;
  int collator_strength;
} LadleOrder;

/* What the column that a field was read from holds, where the field's type does not tell. */
typedef enum
{
  LADLE_STORED_NOWHERE, /* it is not from a database */
  LADLE_STORED_OTHER,
  LADLE_STORED_DAY,
  LADLE_STORED_DECIMAL,   /* the field's length counts all of its digits */
  LADLE_STORED_LONG_TEXT, /* the field's length is a limit of the type, which nobody chose */
} LadleStoredAs;

typedef struct
{
  const char *name;
  const char *origin; /* the step that made it */
  const char *comments;
  LadleValueType type;
  int length;    /* -1 if not set */
  int precision; /* -1 if not set */
  LadleFormat format;
  LadleOrder order;
  /* Text file output leaves this on the fields that it lists: their text is as wide as their
   * length. */
  gboolean padded;
  /* An Integer whose column holds more than others of its length, as an unsigned one does. */
  gboolean outgrows_length;
  LadleStoredAs stored_as;

  /* A lazy field's values are Strings, whatever its type: the text as it was read, in UTF-8. */
  gboolean lazy;
  /* Whether it came from a file, and if so how its text was read. */
  gboolean from_text;
  LadleFormat source;
} LadleField;

/* A field as a step makes it, which for numbers carries the default mask. */
LadleField ladle_field_make (const char *name, LadleValueType type);

/* Marks @field as read from text in its present format. */
void ladle_field_set_read_from_text (LadleField *field, gboolean lazy);
/* Describes the same field once its values are parsed and their origin is forgotten. */
void ladle_field_end_laziness (LadleField *field);

/* Gives @field values of @type, which are not lazy. It keeps its size and most of its format. */
void ladle_field_change_type (LadleField *field, LadleValueType type);

/* The precision that Kettle reports, which for some types is fixed. */
int ladle_field_get_precision (const LadleField *field);

/* Whether Kettle's tests take @value for null. */
gboolean ladle_field_is_null (const LadleField *field, LadleValue value);

/* Field and step names match in any letter case. NULL matches nothing. */
gboolean ladle_names_equal (gconstpointer a, gconstpointer b);
guint ladle_name_hash (gconstpointer name);

/* That of the context, for a field without a mask. NULL unless @type is a number or a date. */
const char *ladle_value_type_get_default_mask (LadleValueType type);

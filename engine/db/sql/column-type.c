#include "db/sql/column-type.h"
#include "db/sql/sql-text.h"

#define ALL_KINDS \
  (LADLE_FOR_BOOLEAN | LADLE_FOR_NUMBERS | LADLE_FOR_DATES | LADLE_FOR_BINARY | LADLE_FOR_TEXT)

static LadleFieldKinds
get_kind (const LadleField *field)
{
  static const LadleFieldKinds kinds[LADLE_N_VALUE_TYPES] = {
    [LADLE_VALUE_BOOLEAN] = LADLE_FOR_BOOLEAN, [LADLE_VALUE_INTEGER] = LADLE_FOR_INTEGER,
    [LADLE_VALUE_DATE] = LADLE_FOR_DATE,       [LADLE_VALUE_TIMESTAMP] = LADLE_FOR_TIMESTAMP,
    [LADLE_VALUE_BINARY] = LADLE_FOR_BINARY,
  };

  if (kinds[field->type] != 0)
    return kinds[field->type];
  if (!ladle_value_type_is_numeric (field->type))
    return LADLE_FOR_TEXT;
  if (field->precision < 0)
    return LADLE_FOR_UNSCALED;
  return field->precision == 0 ? LADLE_FOR_ROUNDED : LADLE_FOR_SCALED;
}

static LadleFieldKinds
get_stored_kind (const LadleField *field)
{
  if (field->stored_as == LADLE_STORED_DAY)
    return LADLE_FOR_STORED_DAY;
  if (field->stored_as == LADLE_STORED_DECIMAL && field->length > 0)
    return LADLE_FOR_STORED_DECIMAL;
  return field->stored_as == LADLE_STORED_LONG_TEXT ? LADLE_FOR_STORED_LONG_TEXT : 0;
}

gboolean
ladle_type_rules_are_complete (const LadleTypeRule *rules)
{
  guint covered = 0;

  for (const LadleTypeRule *rule = rules; rule != NULL && rule->type != NULL; rule++)
    if (rule->longest == LADLE_ANY_LENGTH)
      covered |= rule->kinds;
  return covered == ALL_KINDS;
}

char *
ladle_type_rules_apply (const LadleTypeRule *rules, const LadleField *field)
{
  g_autofree char *length = g_strdup_printf ("%d", field->length);
  g_autofree char *precision = g_strdup_printf ("%d", MAX (field->precision, 0));
  g_autofree char *sum = g_strdup_printf ("%" G_GINT64_FORMAT,
                                          (gint64) field->length + MAX (field->precision, 0));
  LadleFieldKinds kinds = get_kind (field) | get_stored_kind (field);

  for (const LadleTypeRule *rule = rules; rule != NULL && rule->type != NULL; rule++)
    if ((rule->kinds & kinds) && field->length <= rule->longest)
      return ladle_sql_fill (rule->type, length, precision, sum, NULL);
  return NULL;
}

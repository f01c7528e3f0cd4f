/* How a formula takes a value of one type for another. */

#include "expression/term.h"
#include "value/calendar.h"

/* From 30 December 1899, which is day 0. */
#define DAYS_TO_1970 25569
#define MOST_DAYS 1e8

static gboolean
refuse (const LadleCall *call, LadleValue value, const char *what, GError **error)
{
  g_autofree char *text = ladle_value_describe (
      (LadleField[]){ ladle_field_make (NULL, value.type) }, value);

  return ladle_fail (error, LADLE_ERROR_VALUE, _ ("%s needs %s, but has “%s”"),
                     call->term->operator->name, what, text);
}

static gboolean
to_number (const LadleCall *call, LadleValue *value, GError **error)
{
  LadleValue given = *value;

  if (ladle_value_type_is_date (given.type))
    given = ladle_value_number ((double) ladle_zone_to_wall (call->expression->zone, given.integer)
                                    / LADLE_DAY
                                + DAYS_TO_1970);
  if (given.type == LADLE_VALUE_INTEGER || given.type == LADLE_VALUE_BOOLEAN)
    return ladle_give (value, ladle_big_number_from_integer (given.integer, call->arena));
  if (given.type == LADLE_VALUE_NUMBER && isfinite (given.number))
    return ladle_give (value, ladle_big_number_from_double (given.number, call->arena));
  return given.type == LADLE_VALUE_BIGNUMBER
         || (given.type == LADLE_VALUE_STRING
             && ladle_big_number_parse (ladle_text_trim (given, LADLE_TRIM_BOTH), call->arena,
                                        value))
         || refuse (call, given, _ ("a number"), error);
}

static gboolean
to_date (const LadleCall *call, LadleValue *value, GError **error)
{
  static const char *const masks[] = { "yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd'T'HH:mm:ss",
                                       "yyyy/MM/dd HH:mm:ss", "yyyy-MM-dd",
                                       "yyyy/MM/dd",          "HH:mm:ss" };
  LadleField field = ladle_field_make (NULL, LADLE_VALUE_STRING);
  LadleValue given = *value;

  if (ladle_value_type_is_date (given.type))
    return TRUE;
  if (ladle_value_type_is_numeric (given.type) && fabs (ladle_value_to_double (given)) < MOST_DAYS)
    return ladle_give (value,
                       ladle_value_date (ladle_zone_to_instant (
                           call->expression->zone,
                           llround ((ladle_value_to_double (given) - DAYS_TO_1970) * LADLE_DAY))));
  for (guint i = 0; given.type == LADLE_VALUE_STRING && i < G_N_ELEMENTS (masks); i++)
    {
      field.format.mask = masks[i];
      if (ladle_value_convert (&field, given, LADLE_VALUE_DATE, call->arena, value, NULL))
        return TRUE;
    }
  return refuse (call, given, _ ("a date"), error);
}

static gboolean
to_text (const LadleCall *call, LadleValue *value, GError **error)
{
  LadleField field = ladle_field_make (NULL, value->type);

  if (value->type == LADLE_VALUE_BOOLEAN || ladle_value_is_null (*value))
    return ladle_give (value, ladle_value_string (ladle_value_is_null (*value) ? ""
                                                  : value->integer             ? "TRUE"
                                                                               : "FALSE"));
  if (value->type == LADLE_VALUE_STRING || value->type == LADLE_VALUE_INTEGER)
    return ladle_give (value, ladle_value_to_plain_text (*value, call->arena));
  field.format.mask = ladle_value_type_is_date (value->type) ? "yyyy-MM-dd HH:mm:ss"
                                                             : "0.#############################";
  return ladle_value_convert (&field, *value, LADLE_VALUE_STRING, call->arena, value, error);
}

gboolean
ladle_formula_convert (const LadleCall *call, char type, LadleValue *value, GError **error)
{
  if (type == 't')
    return to_text (call, value, error);
  if (type == 'l')
    return ladle_give (
        value, ladle_value_boolean (
                   value->type == LADLE_VALUE_STRING
                       ? ladle_text_compare_ignoring_case (*value, ladle_value_string ("true")) == 0
                   : ladle_value_type_is_numeric (value->type)
                       ? ladle_value_to_double (*value) != 0
                       : !ladle_value_is_null (*value) && value->integer != 0));
  if (ladle_value_is_null (*value))
    return TRUE;
  if (type == 'd')
    return to_date (call, value, error);
  return to_number (call, value, error)
         && (type == 'n'
             || ladle_give (value, ladle_value_integer ((gint64) CLAMP (
                                       ladle_big_number_to_double (*value), G_MININT, G_MAXINT))));
}

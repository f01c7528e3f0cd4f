#include "model/option.h"

#include <string.h>

#include "value/field.h"

static const LadleChoice types[] = {
  { "-", "-", .old_code = "None", .is_fallback = TRUE },
  { "String", N_ ("String") },
  { "Integer", N_ ("Integer") },
  { "Number", N_ ("Number") },
  { "BigNumber", N_ ("BigNumber") },
  { "Date", N_ ("Date") },
  { "Timestamp", N_ ("Timestamp") },
  { "Boolean", N_ ("Boolean") },
  { "Binary", N_ ("Binary") },
  { "Internet Address", N_ ("Internet Address") },
  { "Serializable", N_ ("Serializable"), .unsupported = TRUE },
  { 0 },
};

static const LadleChoice trims[] = {
  { "none", NC_ ("trim", "None"), LADLE_TRIM_NONE },
  { "left", NC_ ("trim", "Left"), LADLE_TRIM_LEFT },
  { "right", NC_ ("trim", "Right"), LADLE_TRIM_RIGHT },
  { "both", NC_ ("trim", "Both"), LADLE_TRIM_BOTH },
  { 0 },
};

const LadleChoice *
ladle_option_get_choices (const LadleOption *self)
{
  switch (self->kind)
    {
    case LADLE_OPTION_TYPE:
      return types;
    case LADLE_OPTION_TRIM:
      return trims;
    case LADLE_OPTION_CHOICE:
      return self->choices;
    default:
      return NULL;
    }
}

const LadleOption *
ladle_options_find (const LadleOption *options, const char *path)
{
  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    if (option->path != NULL && strcmp (option->path, path) == 0)
      return option;
  return NULL;
}

gboolean
ladle_options_have_kind (const LadleOption *options, LadleOptionKind kind)
{
  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    if (option->kind == kind)
      return TRUE;
  return FALSE;
}

const LadleOption *
ladle_options_find_kind (const LadleOption *options, LadleOptionKind kind)
{
  const LadleOption *found = NULL;
  guint n_found = 0;

  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    {
      if (option->kind != kind)
        continue;
      if (option->flags & LADLE_OPTION_MAIN)
        return option;
      found = option;
      n_found++;
    }
  return n_found == 1 ? found : NULL;
}

const LadleChoice *
ladle_choices_find (const LadleChoice *choices, const char *code)
{
  for (const LadleChoice *choice = choices; code != NULL && choice->code != NULL; choice++)
    if (g_ascii_strcasecmp (choice->code, code) == 0
        || (choice->old_code != NULL && g_ascii_strcasecmp (choice->old_code, code) == 0))
      return choice;
  return NULL;
}

const LadleChoice *
ladle_choices_find_value (const LadleChoice *choices, guint value)
{
  for (const LadleChoice *choice = choices; choice->code != NULL; choice++)
    if (choice->value == value)
      return choice;
  return ladle_choices_get_fallback (choices);
}

const LadleChoice *
ladle_choices_get_fallback (const LadleChoice *choices)
{
  for (const LadleChoice *choice = choices; choice->code != NULL; choice++)
    if (choice->is_fallback)
      return choice;
  for (const LadleChoice *choice = choices; choice->code != NULL; choice++)
    if (choice->value == 0)
      return choice;
  g_return_val_if_reached (choices);
}

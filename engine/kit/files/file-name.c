#include "kit/files/file-name.h"
#include "kit/files/file-claims.h"
#include "model/check.h"
#include "value/text.h"

static gboolean
is_on (const LadleSettings *settings, const char *key)
{
  const LadleOption *option = ladle_options_find (ladle_settings_get_options (settings), key);

  return option != NULL && option->kind == LADLE_OPTION_BOOLEAN
         && ladle_settings_get_boolean (settings, key);
}

static gboolean
append_time (LadleStep *step, gint64 moment, const char *mask, GString *name, GError **error)
{
  LadleField field = ladle_field_make ("date_time_format", LADLE_VALUE_DATE);
  LadleValue text;

  field.format.mask = g_intern_string (mask);
  if (!ladle_value_convert (&field, ladle_value_date (moment), LADLE_VALUE_STRING,
                            ladle_step_get_arena (step), &text, error))
    return FALSE;
  ladle_text_append (name, text);
  return TRUE;
}

static gboolean
append_times (LadleStep *step, gint64 moment, GString *name, GError **error)
{
  const LadleSettings *settings = ladle_step_get_settings (step);

  if (is_on (settings, "file/SpecifyFormat"))
    {
      const char *mask = ladle_settings_get_string (settings, "file/date_time_format");

      if (mask != NULL)
        return append_time (step, moment, mask, name, error);
    }
  if (is_on (settings, "file/add_date") && !append_time (step, moment, "_yyyyMMdd", name, error))
    return FALSE;
  return !is_on (settings, "file/add_time") || append_time (step, moment, "_HHmmss", name, error);
}

LadleLocation *
ladle_step_locate_stem (LadleStep *step, const char *base, gint64 moment, int split, GError **error)
{
  const LadleSettings *settings = ladle_step_get_settings (step);
  const char *partition = ladle_step_get_partition_id (step);
  g_autofree char *expanded = ladle_variables_expand (ladle_step_get_variables (step), base);
  g_autoptr (GString) suffix = g_string_new (NULL);
  g_autoptr (LadleLocation) start = NULL;

  if (expanded == NULL || *expanded == '\0')
    {
      g_set_error_literal (error, LADLE_ERROR, LADLE_ERROR_SETTINGS, _ ("No file is named"));
      return NULL;
    }
  start = ladle_location_new_stem (expanded, error);
  if (start == NULL || !append_times (step, moment, suffix, error))
    return NULL;
  if (is_on (settings, "file/split"))
    g_string_append_printf (suffix, "_%u", ladle_step_get_copy (step));
  /* Java writes a missing partition as "null". */
  if (is_on (settings, "file/haspartno"))
    g_string_append_printf (suffix, "_%s", partition != NULL ? partition : "null");
  if (split >= 0)
    g_string_append_printf (suffix, "_%d", split);
  return ladle_location_dup_with_suffix (start, suffix->str);
}

LadleLocation *
ladle_step_add_extension (LadleStep *step, const LadleLocation *stem)
{
  const char *extension = ladle_settings_get_string (ladle_step_get_settings (step),
                                                     "file/extention");
  g_autofree char *suffix = g_strconcat (extension != NULL ? "." : "", extension, NULL);

  return ladle_location_dup_with_suffix (stem, suffix);
}

LadleLocation *
ladle_step_locate_output (LadleStep *step, const char *suffix, GError **error)
{
  const char *base = ladle_settings_get_raw (ladle_step_get_settings (step), "file/name");
  g_autoptr (LadleLocation)
      stem = ladle_step_locate_stem (step, base, g_get_real_time () / 1000, -1, error);
  g_autoptr (LadleLocation) numbered = NULL;
  g_autoptr (LadleLocation) file = NULL;

  if (stem == NULL)
    return NULL;
  numbered = ladle_location_dup_with_suffix (stem, suffix);
  file = ladle_step_add_extension (step, numbered);
  return ladle_step_claim_file (step, file, error) ? g_steal_pointer (&file) : NULL;
}

void
ladle_check_file_extension (const LadleFieldsContext *context, LadleCheck *report)
{
  const LadleSettings *settings = context->settings;
  const char *name = ladle_settings_get_string (settings, "file/name");
  const char *extension = ladle_settings_get_string (settings, "file/extention");

  if (name == NULL || extension == NULL
      || !ladle_settings_applies (settings, ladle_settings_get_option (settings, "file/name")))
    return;
  if (g_regex_match_simple ("\\.(csv|tsv|txt|xlsx?)$", name, G_REGEX_CASELESS, 0))
    ladle_check_report (report, LADLE_PROBLEM_WARNING, "file/name", -1,
                        _ ("The name already has an extension, and “.%s” will be added to it"),
                        extension);
}

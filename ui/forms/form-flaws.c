#include "ui/forms/form-flaws.h"

#include "model/strict.h"
#include "ui/forms/form-private.h"

static GPtrArray *
find_flaws_that_saving_leaves (LadleElement *element, const LadleOption *options)
{
  g_autoptr (LadleElement) mended = ladle_element_mend_flaws (element, options);

  return ladle_element_find_flaws (mended, options);
}

gboolean
ladle_form_refuse_flaws (LadleForm *self, const LadleElement *old, LadleElement *stored)
{
  g_return_val_if_fail (LADLE_IS_FORM (self), FALSE);

  const LadleOption *options = ladle_settings_get_options (ladle_form_peek_settings (self));
  g_autoptr (GPtrArray) flaws = find_flaws_that_saving_leaves (stored, options);
  const LadleFlaw *first;

  if (stored == old || flaws->len == 0)
    return FALSE;
  first = flaws->pdata[0];
  ladle_form_focus_option (self, first->key, first->row);
  ladle_form_set_status (self, first->message, "error");
  return TRUE;
}

/* Whether it has an empty cell, and nothing that a new row would not have. */
static gboolean
is_blank (const LadleSettings *row)
{
  const LadleOption *columns = ladle_settings_get_options (row);
  g_autoptr (LadleSettings) fresh = ladle_settings_new (columns, NULL, NULL);
  gboolean has_gap = FALSE;

  for (const LadleOption *column = columns; column->kind != LADLE_OPTION_END; column++)
    {
      const char *text = ladle_settings_get_raw (row, column->path);

      if (ladle_option_has_rows (column) && ladle_settings_get_n_rows (row, column->path) > 0)
        return FALSE;
      if (text != NULL && g_strcmp0 (text, ladle_settings_get_raw (fresh, column->path)) != 0)
        return FALSE;
      has_gap |= text == NULL;
    }
  return has_gap;
}

static gboolean
is_as_loaded (const LadleSettings *row)
{
  LadleElement *source = (LadleElement *) ladle_settings_get_source (row);
  g_autoptr (LadleElement) stored = source != NULL ? ladle_settings_store (row, source) : NULL;

  return source != NULL && stored == source;
}

void
ladle_form_drop_blank_rows (LadleForm *self)
{
  g_return_if_fail (LADLE_IS_FORM (self));

  LadleSettings *settings = ladle_form_get_settings (self);
  const LadleOption *options = ladle_settings_get_options (settings);
  gboolean has_dropped = FALSE;

  /* The cells of a grid go by the places of its fields, and a row of nulls is data. */
  if (ladle_options_have_kind (options, LADLE_OPTION_GRID))
    return;
  for (const LadleOption *table = options; table->kind != LADLE_OPTION_END; table++)
    {
      GPtrArray *rows;

      if (table->kind != LADLE_OPTION_TABLE || ladle_option_has_rich_rows (table))
        continue;
      rows = ladle_settings_get_rows (settings, table->path);
      for (guint i = rows->len; i > 0; i--)
        if (is_blank (rows->pdata[i - 1]) && !is_as_loaded (rows->pdata[i - 1]))
          {
            g_ptr_array_remove_index (rows, i - 1);
            has_dropped = TRUE;
          }
    }
  if (has_dropped)
    ladle_form_reload (self);
}

#include "ui/forms/form-flaws.h"

#include "model/strict.h"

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

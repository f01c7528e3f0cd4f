#include "job/entry.h"

static const LadleOption options[] = { { 0 } };

static gboolean
execute (LadleEntry *entry, GError **error)
{
  return ladle_entry_decide (entry, TRUE);
}

const LadleDescriptor ladle_entry_success = {
  .id = "SUCCESS",
  .name = N_ ("Success"),
  .chinese_name = "成功",
  .summary = N_ ("Makes the result true, and forgets its errors."),
  .category = LADLE_CATEGORY_GENERAL,
  .options = options,
  .execute = execute,
};

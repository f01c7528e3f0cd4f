#include "run/step.h"

static const LadleOption options[] = { { 0 } };

const LadleDescriptor ladle_step_dummy = {
  .id = "Dummy",
  .name = N_ ("Dummy (do nothing)"),
  .chinese_name = "空操作 (什么也不做)",
  .summary = N_ ("Passes rows on unchanged."),
  .category = LADLE_CATEGORY_FLOW,
  .options = options,
};

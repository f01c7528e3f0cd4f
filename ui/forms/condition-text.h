#pragma once

#include "model/condition.h"

/* @self on one line, with the brackets that Kettle's order from left to right implies. */
char *ladle_condition_describe (const LadleCondition *self);

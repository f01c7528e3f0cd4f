/* A GtkDropDown with a search entry, in which Enter chooses the first match. */

#pragma once

#include "ui/widgets/widgets.h"

void ladle_drop_down_enable_search (GtkDropDown *drop_down);

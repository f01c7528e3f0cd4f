/* Makes up for faults of GTK 4.8 in tooltips, and in lists that leave the focus where it is. */

#pragma once

/* Call it once, when GTK has started. It holds for all windows. */
void ladle_popups_init (void);

/* A summary of the values in each column. */

#pragma once

#include "rows/row-list.h"

/* A row for each field of @rows: its name and type, how many values are null and how many distinct,
 * the least and the greatest, and a histogram in block characters. That of numbers and dates spans
 * their range, and that of the rest shows the commonest values. */
LadleRowList *ladle_row_list_profile (const LadleRowList *rows, GCancellable *cancellable);

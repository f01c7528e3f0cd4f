/* Lays out the options of a page: labels in a column, some options side by side where there is
 * room, and the height that is left shared among those that can use it. */

#pragma once

#include "ui/widgets/widgets.h"

#define LADLE_TYPE_OPTION_LIST (ladle_option_list_get_type ())
G_DECLARE_FINAL_TYPE (LadleOptionList, ladle_option_list, LADLE, OPTION_LIST, GtkWidget)

typedef struct
{
  GtkWidget *body;         /* the item is shown while this is visible */
  GtkWidget *label;        /* before the body, or NULL */
  GtkWidget *help;         /* under the body, or NULL */
  gboolean is_beside;      /* it shares a line with the item before it */
  gboolean is_wide;        /* it takes all the width, as a table does */
  gboolean is_tight;       /* it keeps close to its neighbours, as a part of one control does */
  gboolean starts_section; /* the labels from here on have a column of their own */
  int roomy_width;         /* with less, a wide item is not put beside another */
  guint stretch;           /* its share of the height that is left */
} LadleOptionItem;

GtkWidget *ladle_option_list_new (void);
void ladle_option_list_append (LadleOptionList *self, const LadleOptionItem *item);

/* A button that leads along the hops to the step before or after one, with a menu at a fork. It
 * activates "panel.go" with that step's name. */

#pragma once

#include "model/graph.h"
#include "ui/widgets/widgets.h"

#define LADLE_TYPE_NEIGHBOUR_BUTTON (ladle_neighbour_button_get_type ())
G_DECLARE_FINAL_TYPE (LadleNeighbourButton, ladle_neighbour_button, LADLE, NEIGHBOUR_BUTTON, AdwBin)

LadleNeighbourButton *ladle_neighbour_button_new (gboolean leads_on);
/* If it @has_room, it says where it leads. */
void ladle_neighbour_button_update (LadleNeighbourButton *self, const LadleNode *node,
                                    gboolean has_room);
/* As a click does. */
void ladle_neighbour_button_follow (LadleNeighbourButton *self);

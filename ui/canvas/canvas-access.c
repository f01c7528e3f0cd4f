/* GTK 4.8 tells assistive technology only about widgets. So each step and hop in view has an empty
 * one, which carries its name, its place and whether it is selected. They follow the canvas once
 * it has settled, since scrolling would otherwise remake them for every frame. */

#include "ui/canvas/canvas-private.h"

#define MOST_PROXIES 300
#define SETTLING_TIME_MS 80
#define BOUNDS_KEY "ladle-bounds"

/* NULL for a plain hop. */
static const char *
describe_role (const LadleHop *hop)
{
  static const char *const conditions[] = {
    [LADLE_HOP_ALWAYS] = N_ ("always"),
    [LADLE_HOP_IF_TRUE] = N_ ("if true"),
    [LADLE_HOP_IF_FALSE] = N_ ("if false"),
  };

  if (!hop->enabled)
    return _ ("disabled");
  /* Only the hops of a job have this tag. */
  if (ladle_element_find (hop->element, "unconditional") != NULL)
    return _ (conditions[ladle_hop_get_condition (hop)]);
  if (hop->roles & LADLE_HOP_ERROR)
    return _ ("rejected rows");
  if (hop->target_option != NULL)
    return _ (hop->target_option->label);
  if (hop->info_option != NULL)
    return _ (hop->info_option->label);
  return NULL;
}

char *
ladle_canvas_describe_hop (const LadleHop *hop)
{
  g_autofree char *ends = g_strdup_printf (_ ("Hop from %s to %s"), hop->from->name, hop->to->name);

  return g_strjoin (", ", ends, describe_role (hop), NULL);
}

/* Takes over @marks. */
static void
set_proxy (LadleCanvas *self, guint index, const char *label, char *marks, graphene_point_t centre,
           float size, gboolean selected)
{
  g_autofree char *description = marks;
  graphene_point_t at = ladle_canvas_to_widget (self, centre);
  int side = (int) MAX (size * self->zoom, 2);
  GtkAllocation bounds = {
    .x = (int) at.x - side / 2,
    .y = (int) at.y - side / 2,
    .width = side,
    .height = side,
  };
  GtkWidget *proxy;

  if (index == self->proxies->len)
    {
      g_ptr_array_add (self->proxies,
                       g_object_new (ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_OPTION,
                                     "can-target", FALSE, NULL));
      gtk_widget_set_parent (self->proxies->pdata[index], GTK_WIDGET (self));
    }
  proxy = self->proxies->pdata[index];
  g_object_set_data_full (G_OBJECT (proxy), BOUNDS_KEY, g_memdup2 (&bounds, sizeof bounds), g_free);
  ladle_widget_set_label (proxy, label);
  gtk_accessible_update_property (GTK_ACCESSIBLE (proxy), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description != NULL ? description : "", -1);
  gtk_accessible_update_state (GTK_ACCESSIBLE (proxy), GTK_ACCESSIBLE_STATE_SELECTED, selected, -1);
  if (selected)
    gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                    label, -1);
}

static gboolean
update_proxies (gpointer user_data)
{
  LadleCanvas *self = user_data;
  graphene_rect_t view = ladle_canvas_get_view (self);
  guint count = 0;

  gtk_accessible_reset_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION);
  for (guint i = 0; i < self->graph->nodes->len; i++)
    {
      const LadleNode *node = self->graph->nodes->pdata[i];
      graphene_point_t centre = ladle_canvas_get_centre (self, node);

      if (node == self->current
          || (count < MOST_PROXIES && graphene_rect_contains_point (&view, &centre)))
        set_proxy (self, count++, node->name, ladle_canvas_describe_marks (self, node, NULL),
                   centre, CARD_SIZE, self->steps[i].selected);
    }
  for (guint i = 0; i < self->graph->hops->len; i++)
    {
      const LadleHop *hop = self->graph->hops->pdata[i];
      const LadleRoute *route = ladle_canvas_get_route (self, hop);
      graphene_point_t middle = ladle_route_at (route, route->badge);
      g_autofree char *label = NULL;

      if (hop != self->selected_hop
          && (count >= MOST_PROXIES || !graphene_rect_contains_point (&view, &middle)))
        continue;
      label = ladle_canvas_describe_hop (hop);
      set_proxy (self, count++, label, ladle_canvas_describe_marks (self, NULL, hop), middle,
                 2 * PORT_RADIUS, hop == self->selected_hop);
    }
  while (self->proxies->len > count)
    gtk_widget_unparent (g_ptr_array_steal_index (self->proxies, self->proxies->len - 1));
  self->proxy_source = 0;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  return G_SOURCE_REMOVE;
}

void
ladle_canvas_queue_proxies (LadleCanvas *self)
{
  g_clear_handle_id (&self->proxy_source, g_source_remove);
  self->proxy_source = g_timeout_add (SETTLING_TIME_MS, update_proxies, self);
}

void
ladle_canvas_allocate_proxies (LadleCanvas *self)
{
  for (guint i = 0; i < self->proxies->len; i++)
    {
      /* GTK warns of a widget that is allocated without having been measured. */
      gtk_widget_measure (self->proxies->pdata[i], GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL,
                          NULL);
      gtk_widget_size_allocate (self->proxies->pdata[i],
                                g_object_get_data (self->proxies->pdata[i], BOUNDS_KEY), -1);
    }
}

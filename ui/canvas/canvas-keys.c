/* The keys that are not shortcuts for actions: arrows, and typing to add a step.
 *
 * Typing goes through an input method, as in an entry. What that is composing shows where the step
 * would go, and what it commits starts the search. */

#include <math.h>

#include "ui/canvas/canvas-private.h"

#define MOST_GUESSES 3

typedef struct
{
  LadleCanvas *canvas;
  GtkIMContext *input;
  GtkWidget *bubble; /* while something is composed */
} Keys;

static const LadleNode *
find_neighbour (const LadleCanvas *self, graphene_point_t way)
{
  graphene_point_t from = self->current != NULL ? ladle_canvas_get_centre (self, self->current)
                                                : self->origin;
  const LadleNode *nearest = NULL;
  float least = G_MAXFLOAT;

  for (guint i = 0; i < self->graph->nodes->len; i++)
    {
      graphene_point_t to = ladle_canvas_get_centre (self, self->graph->nodes->pdata[i]);
      float along = (to.x - from.x) * way.x + (to.y - from.y) * way.y;
      float cost = fabsf (along) + 2 * fabsf ((to.x - from.x) * way.y + (to.y - from.y) * way.x);

      if ((along > 0 || self->current == NULL) && cost < least)
        {
          least = cost;
          nearest = self->graph->nodes->pdata[i];
        }
    }
  return nearest;
}

static void
go (LadleCanvas *self, graphene_point_t way, gboolean extend)
{
  const LadleNode *next = find_neighbour (self, way);

  if (next == NULL)
    return;
  if (!extend)
    {
      ladle_canvas_reveal_step (self, next->name);
      return;
    }
  self->selected_hop = NULL;
  for (guint i = 0; i < self->graph->notes->len; i++)
    self->notes[i].selected = FALSE;
  ladle_canvas_add_to_selection (self, next);
  ladle_canvas_bring_into_view (self, ladle_canvas_get_card (self, next));
  ladle_canvas_publish_selection (self);
}

/* Goes through the hops that leave the current step. */
static void
select_next_hop (LadleCanvas *self)
{
  const LadleNode *node = self->current;
  guint index = 0;

  if (node == NULL || node->hops_out->len == 0)
    return;
  if (g_ptr_array_find (node->hops_out, self->selected_hop, &index))
    index++;
  ladle_canvas_clear_selection (self);
  self->current = node;
  self->selected_hop = node->hops_out->pdata[index % node->hops_out->len];
  ladle_canvas_publish_selection (self);
}

/* In the widget, where a step that is typed now would go. */
static GdkRectangle
find_caret (LadleCanvas *canvas)
{
  GtkWidget *widget = GTK_WIDGET (canvas);
  graphene_point_t at = ladle_canvas_to_widget (canvas, ladle_canvas_find_free_place (canvas));

  return (GdkRectangle){ .x = MAX (MIN ((int) at.x, gtk_widget_get_width (widget) - 1), 0),
                         .y = MAX (MIN ((int) at.y, gtk_widget_get_height (widget) - 1), 0),
                         .width = 1,
                         .height = 1 };
}

/* The input method shows its mode and its candidates below the caret. */
static void
place_caret (Keys *self)
{
  GdkRectangle caret = find_caret (self->canvas);

  gtk_im_context_set_cursor_location (self->input, &caret);
}

static void
hide_bubble (Keys *self)
{
  g_clear_pointer (&self->bubble, gtk_widget_unparent);
}

/* What is being composed, under the steps that it would find. */
static GtkWidget *
make_guesses (LadleCanvas *canvas, const char *preedit)
{
  g_autofree char *query = g_strdelimit (g_strdup (preedit), " ", '\'');
  g_autoptr (GPtrArray) found = ladle_canvas_find_steps (canvas, query);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);

  for (guint i = 0; i < MIN (found->len, MOST_GUESSES); i++)
    gtk_box_append (GTK_BOX (box),
                    g_object_new (GTK_TYPE_LABEL, "label",
                                  _ (((LadleDescriptor *) found->pdata[i])->name), "xalign", 0.0,
                                  "css-classes", (const char *[]){ "dim-label", NULL }, NULL));
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", preedit, "xalign", 0.0, NULL));
  return box;
}

static void
on_preedit_changed (Keys *self)
{
  g_autofree char *text = NULL;

  gtk_im_context_get_preedit_string (self->input, &text, NULL, NULL);
  if (*text == '\0')
    {
      hide_bubble (self);
      return;
    }
  if (self->bubble == NULL)
    {
      GdkRectangle caret = find_caret (self->canvas);

      self->bubble = g_object_new (GTK_TYPE_POPOVER, "autohide", FALSE, "can-focus", FALSE,
                                   "has-arrow", FALSE, "position", GTK_POS_TOP, "pointing-to",
                                   &caret, NULL);
      gtk_widget_set_parent (self->bubble, GTK_WIDGET (self->canvas));
    }
  gtk_popover_set_child (GTK_POPOVER (self->bubble), make_guesses (self->canvas, text));
  gtk_popover_popup (GTK_POPOVER (self->bubble));
}

static void
on_commit (Keys *self, const char *text)
{
  LadleCanvas *canvas = self->canvas;

  /* An input method may commit what it has when the focus leaves. */
  if (!gtk_widget_has_focus (GTK_WIDGET (canvas)))
    return;
  hide_bubble (self);
  if (g_str_equal (text, " "))
    select_next_hop (canvas);
  else if (g_unichar_isalpha (g_utf8_get_char (text)))
    ladle_canvas_search_steps (canvas, text, ladle_canvas_find_free_place (canvas),
                               canvas->current);
}

/* Returns whether the input method has taken the key. Those of a popover pass through here too. */
static gboolean
offer_key (Keys *self, GtkEventController *controller)
{
  if (!gtk_widget_is_focus (GTK_WIDGET (self->canvas)))
    return FALSE;
  if (self->bubble == NULL)
    place_caret (self);
  return gtk_im_context_filter_keypress (self->input,
                                         gtk_event_controller_get_current_event (controller));
}

static gboolean
on_key_pressed (Keys *self, guint key, guint code, GdkModifierType state,
                GtkEventController *controller)
{
  GdkModifierType modifiers = state & gtk_accelerator_get_default_mod_mask ();
  graphene_point_t way = GRAPHENE_POINT_INIT ((key == GDK_KEY_Right) - (key == GDK_KEY_Left),
                                              (key == GDK_KEY_Down) - (key == GDK_KEY_Up));

  if (offer_key (self, controller))
    return TRUE;
  if (!gtk_widget_is_focus (GTK_WIDGET (self->canvas)) || (way.x == 0 && way.y == 0))
    return FALSE;
  if ((modifiers & ~GDK_SHIFT_MASK) == 0)
    go (self->canvas, way, modifiers != 0);
  else if (modifiers == (GDK_CONTROL_MASK | GDK_SHIFT_MASK))
    ladle_canvas_move_selection (self->canvas,
                                 GRAPHENE_POINT_INIT (way.x * GRID_SIZE, way.y * GRID_SIZE), NULL);
  else
    return FALSE;
  return TRUE;
}

/* Letting go of Shift switches many input methods. */
static void
on_key_released (Keys *self, guint key, guint code, GdkModifierType state,
                 GtkEventController *controller)
{
  offer_key (self, controller);
}

static void
on_focus_changed (Keys *self)
{
  if (gtk_widget_has_focus (GTK_WIDGET (self->canvas)))
    {
      place_caret (self);
      gtk_im_context_focus_in (self->input);
    }
  else
    {
      gtk_im_context_focus_out (self->input);
      hide_bubble (self);
    }
}

static void
on_realize (Keys *self)
{
  gtk_im_context_set_client_widget (self->input, GTK_WIDGET (self->canvas));
}

static void
on_unrealize (Keys *self)
{
  gtk_im_context_set_client_widget (self->input, NULL);
  hide_bubble (self);
}

static void
free_keys (gpointer data)
{
  Keys *self = data;

  g_signal_handlers_disconnect_by_data (self->input, self);
  g_object_unref (self->input);
  g_free (self);
}

void
ladle_canvas_init_keys (LadleCanvas *canvas)
{
  Keys *self = g_new0 (Keys, 1);
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->canvas = canvas;
  self->input = gtk_im_multicontext_new ();
  g_object_set_data_full (G_OBJECT (canvas), "ladle-keys", self, free_keys);
  g_signal_connect_swapped (self->input, "commit", G_CALLBACK (on_commit), self);
  g_signal_connect_swapped (self->input, "preedit-changed", G_CALLBACK (on_preedit_changed), self);
  g_signal_connect_swapped (canvas, "notify::has-focus", G_CALLBACK (on_focus_changed), self);
  g_signal_connect_swapped (canvas, "realize", G_CALLBACK (on_realize), self);
  g_signal_connect_swapped (canvas, "unrealize", G_CALLBACK (on_unrealize), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (keys, "key-released", G_CALLBACK (on_key_released), self);
  gtk_widget_add_controller (GTK_WIDGET (canvas), keys);
}

/* What is around a form's grid: its heading, its buttons, and the way to its folded columns. */

#include <math.h>

#include "ui/forms/form-table.h"

#define LEAST_ROWS 3
#define MOST_ROWS 7

/* It makes room for the rows here and not while they are typed, when a click that ends an edit
 * would find its button moved. */
static void
load (LadleControl *self)
{
  GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW (gtk_widget_get_parent (self->input));
  guint n_rows = ladle_table_get_rows (self)->len;
  int height;

  ladle_grid_refresh (LADLE_GRID (self->input));
  height = ladle_grid_measure_height (LADLE_GRID (self->input),
                                      CLAMP (n_rows, LEAST_ROWS, MOST_ROWS));
  if (height > gtk_scrolled_window_get_min_content_height (scroller))
    gtk_scrolled_window_set_min_content_height (scroller, height);
}

static void
run_grid_action (GtkWidget *grid, GtkWidget *button)
{
  gtk_widget_activate_action (grid, gtk_widget_get_name (button), NULL);
  gtk_widget_grab_focus (grid);
}

static GtkWidget *
make_bar (LadleControl *self)
{
  static const struct
  {
    const char *action;
    const char *icon;
    const char *label;
  } commands[] = {
    { "grid.insert-row", "list-add-symbolic", N_ ("Insert Row (Insert)") },
    { "grid.delete-rows", "list-remove-symbolic", N_ ("Delete Rows (Ctrl+Delete)") },
    { "grid.move-up", "go-up-symbolic", N_ ("Move Up (Alt+Up)") },
    { "grid.move-down", "go-down-symbolic", N_ ("Move Down (Alt+Down)") },
  };
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *title = g_object_new (GTK_TYPE_LABEL, "label", _ (self->option->label), "xalign", 0.0,
                                   "wrap", TRUE, "hexpand", TRUE, NULL);

  gtk_widget_add_css_class (bar, "table-bar");
  gtk_widget_add_css_class (title, "heading");
  gtk_box_append (GTK_BOX (bar), title);
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      GtkWidget *button = ladle_icon_button_new (commands[i].icon, _ (commands[i].label));

      g_object_set (button, "name", commands[i].action, "can-focus", FALSE, NULL);
      ladle_connect (button, "clicked", run_grid_action, self->input);
      gtk_box_append (GTK_BOX (bar), button);
    }
  return bar;
}

static void
update_fold (GtkToggleButton *fold, LadleGrid *grid)
{
  guint count = ladle_grid_count_foldable (grid);
  g_autofree char *more = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "Show %u More Column", "Show %u More Columns", count), count);
  const char *label = gtk_toggle_button_get_active (fold) ? _ ("Show Fewer Columns") : more;

  gtk_widget_set_visible (GTK_WIDGET (fold), count > 0);
  if (g_strcmp0 (label, gtk_button_get_label (GTK_BUTTON (fold))) != 0)
    gtk_button_set_label (GTK_BUTTON (fold), label);
}

static void
on_fold_toggled (LadleGrid *grid, GtkToggleButton *fold)
{
  ladle_grid_set_unfolded (grid, gtk_toggle_button_get_active (fold));
}

static GtkWidget *
make_fold (LadleGrid *grid)
{
  GtkToggleButton *fold = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "has-frame", FALSE, "halign",
                                        GTK_ALIGN_END, "focus-on-click", FALSE, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (fold), "table-fold");
  ladle_connect (fold, "toggled", on_fold_toggled, grid);
  ladle_connect (grid, "refreshed", update_fold, fold);
  update_fold (fold, grid);
  return GTK_WIDGET (fold);
}

/* GTK would keep the wheel for a table that is at its end, and the rest of the form out of reach.
 */
static gboolean
pass_wheel_on (GtkScrolledWindow *scroller, double dx, double dy, GtkEventController *wheel)
{
  GtkAdjustment *own = gtk_scrolled_window_get_vadjustment (scroller);
  double last = gtk_adjustment_get_upper (own) - gtk_adjustment_get_page_size (own);
  double room = dy > 0 ? last - gtk_adjustment_get_value (own) : gtk_adjustment_get_value (own);
  GtkWidget *page = gtk_widget_get_ancestor (gtk_widget_get_parent (GTK_WIDGET (scroller)),
                                             GTK_TYPE_SCROLLED_WINDOW);
  GtkAdjustment *outer;

  if (page == NULL || room >= 1 || fabs (dy) <= fabs (dx))
    return GDK_EVENT_PROPAGATE;
  if (gtk_event_controller_get_current_event_state (wheel) & GDK_SHIFT_MASK)
    return GDK_EVENT_PROPAGATE;
  outer = gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (page));
  if (gtk_event_controller_scroll_get_unit (GTK_EVENT_CONTROLLER_SCROLL (wheel))
      == GDK_SCROLL_UNIT_WHEEL)
    dy *= gtk_adjustment_get_step_increment (outer);
  gtk_adjustment_set_value (outer, gtk_adjustment_get_value (outer) + dy);
  return GDK_EVENT_STOP;
}

GtkWidget *
ladle_control_frame_grid (LadleControl *self)
{
  GtkWidget *bar = make_bar (self);
  GtkWidget *scroller = ladle_scrolled_new (self->input);
  GtkEventController *wheel = gtk_event_controller_scroll_new (
      GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);

  /* A scroll bar that lay over the last row would take the clicks meant for it. */
  g_object_set (scroller, "has-frame", TRUE, "overlay-scrolling", FALSE, NULL);
  gtk_widget_add_css_class (scroller, "view");
  self->load = load;
  self->widget = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  gtk_box_append (GTK_BOX (self->widget), bar);
  gtk_box_append (GTK_BOX (self->widget), scroller);
  gtk_box_append (GTK_BOX (self->widget), make_fold (LADLE_GRID (self->input)));
  gtk_event_controller_set_propagation_phase (wheel, GTK_PHASE_CAPTURE);
  ladle_connect (wheel, "scroll", pass_wheel_on, scroller);
  gtk_widget_add_controller (self->widget, wheel);
  ladle_connect (self->input, "edited", ladle_form_changed, self->form);
  return bar;
}

void
ladle_table_add_button (LadleControl *self, GtkWidget *bar, const char *label,
                        void (*func) (LadleControl *self))
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", label, "use-underline", TRUE,
                                    "margin-start", 4, NULL);

  /* In a narrow form it shortens. Tables that stand side by side go below one another instead. */
  if (!((self->option[0].flags | self->option[1].flags) & LADLE_OPTION_BESIDE))
    gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))),
                             PANGO_ELLIPSIZE_END);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (func), self);
  gtk_box_append (GTK_BOX (bar), button);
}

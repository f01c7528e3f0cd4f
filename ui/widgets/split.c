#include "ui/widgets/split.h"

#define LINE 1
/* The handle lies over the end child, for the start child may have a scroll bar beside it. */
#define HANDLE 6
/* A level one also reaches so far above its line, which the style sheet draws there. */
#define OVERHANG 3
#define KEY_STEP 24

struct _LadleSplit
{
  GtkWidget parent_instance;

  GtkWidget *children[2]; /* by GtkPackType */
  GtkWidget *handle;
  GtkOrientation orientation;
  gboolean sizes_end;
  int size;
  double share;

  int given_size; /* as it was last allocated */
  int size_before_drag;
};

G_DEFINE_FINAL_TYPE (LadleSplit, ladle_split, GTK_TYPE_WIDGET)

enum
{
  PROP_0,
  PROP_ORIENTATION,
  PROP_START_CHILD,
  PROP_END_CHILD,
  PROP_SIZES_END,
  PROP_SIZE,
  PROP_SHARE,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static gboolean
is_horizontal (LadleSplit *self)
{
  return self->orientation == GTK_ORIENTATION_HORIZONTAL;
}

static gboolean
shows (LadleSplit *self, GtkPackType side)
{
  return self->children[side] != NULL && gtk_widget_get_visible (self->children[side]);
}

static gboolean
shows_both (LadleSplit *self)
{
  return shows (self, GTK_PACK_START) && shows (self, GTK_PACK_END);
}

static int
measure_least (GtkWidget *child, GtkOrientation orientation, int for_size)
{
  int least;

  gtk_widget_measure (child, orientation, for_size, &least, NULL, NULL, NULL);
  return least;
}

/* Shares @length between two children that are shown. @breadth is -1 if it is not known. */
static void
divide (LadleSplit *self, int length, int breadth, int lengths[2])
{
  GtkPackType sized = self->sizes_end ? GTK_PACK_END : GTK_PACK_START;
  int for_size = is_horizontal (self) ? -1 : breadth;
  int least = measure_least (self->children[sized], self->orientation, for_size);
  int least_other = measure_least (self->children[!sized], self->orientation, for_size);
  int wanted = self->size > 0 ? self->size : (int) (self->share * length);

  lengths[sized] = MAX (MIN (wanted, length - LINE - least_other), least);
  lengths[!sized] = MAX (length - LINE - lengths[sized], least_other);
}

static void
ladle_split_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                     int *natural, int *minimum_baseline, int *natural_baseline)
{
  LadleSplit *self = LADLE_SPLIT (widget);
  gboolean is_along = orientation == self->orientation;
  int widths[2] = { for_size, for_size };

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    widths[GTK_PACK_START] = widths[GTK_PACK_END] = -1;
  else if (!is_along && for_size >= 0 && shows_both (self))
    divide (self, for_size, -1, widths);
  *minimum = is_along && shows_both (self) ? LINE : 0;
  for (GtkPackType side = GTK_PACK_START; side <= GTK_PACK_END; side++)
    if (shows (self, side))
      {
        int least = measure_least (self->children[side], orientation, widths[side]);

        *minimum = is_along ? *minimum + least : MAX (*minimum, least);
      }
  *natural = *minimum;
}

static void
place (LadleSplit *self, GtkWidget *child, int start, int length, int breadth)
{
  GtkAllocation across = { .x = start, .width = length, .height = breadth };
  GtkAllocation down = { .y = start, .width = breadth, .height = length };

  gtk_widget_size_allocate (child, is_horizontal (self) ? &across : &down, -1);
}

static void
ladle_split_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LadleSplit *self = LADLE_SPLIT (widget);
  int length = is_horizontal (self) ? width : height;
  int breadth = is_horizontal (self) ? height : width;
  int overhang = is_horizontal (self) ? 0 : OVERHANG;
  int lengths[2];

  gtk_widget_set_child_visible (self->handle, shows_both (self));
  if (!shows_both (self))
    {
      for (GtkPackType side = GTK_PACK_START; side <= GTK_PACK_END; side++)
        if (shows (self, side))
          place (self, self->children[side], 0, length, breadth);
      return;
    }
  divide (self, length, breadth, lengths);
  self->given_size = lengths[self->sizes_end ? GTK_PACK_END : GTK_PACK_START];
  place (self, self->children[GTK_PACK_START], 0, lengths[GTK_PACK_START], breadth);
  place (self, self->children[GTK_PACK_END], lengths[GTK_PACK_START] + LINE, lengths[GTK_PACK_END],
         breadth);
  place (self, self->handle, lengths[GTK_PACK_START] - overhang,
         MAX (HANDLE + overhang, measure_least (self->handle, self->orientation, -1)), breadth);
}

static GtkSizeRequestMode
ladle_split_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* Puts the handle @distance further on than it is when the size is @from. */
static void
move_handle (LadleSplit *self, int from, int distance)
{
  self->size = MAX (self->sizes_end ? from - distance : from + distance, 1);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
on_drag_begin (LadleSplit *self, double x, double y, GtkGesture *drag)
{
  gboolean is_on_handle = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT)
                          == self->handle;

  self->size_before_drag = is_on_handle ? self->given_size : 0;
  gtk_gesture_set_state (drag,
                         is_on_handle ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
}

static void
on_drag_update (LadleSplit *self, double dx, double dy)
{
  if (self->size_before_drag > 0)
    move_handle (self, self->size_before_drag, (int) (is_horizontal (self) ? dx : dy));
}

static void
on_drag_end (LadleSplit *self)
{
  if (self->size_before_drag > 0)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SIZE]);
  self->size_before_drag = 0;
}

static gboolean
on_key_pressed (LadleSplit *self, guint key)
{
  guint back = is_horizontal (self) ? GDK_KEY_Left : GDK_KEY_Up;
  guint on = is_horizontal (self) ? GDK_KEY_Right : GDK_KEY_Down;

  if (key != back && key != on)
    return GDK_EVENT_PROPAGATE;
  move_handle (self, self->given_size, key == on ? KEY_STEP : -KEY_STEP);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SIZE]);
  return GDK_EVENT_STOP;
}

static void
set_orientation (LadleSplit *self, GtkOrientation orientation)
{
  self->orientation = orientation;
  ladle_widget_set_style (self->handle, is_horizontal (self) ? "horizontal" : "vertical");
  gtk_widget_set_cursor_from_name (self->handle,
                                   is_horizontal (self) ? "col-resize" : "row-resize");
}

void
ladle_split_set_child (LadleSplit *self, GtkPackType side, GtkWidget *child)
{
  g_return_if_fail (LADLE_IS_SPLIT (self));

  g_clear_pointer (&self->children[side], gtk_widget_unparent);
  self->children[side] = child;
  if (child != NULL && side == GTK_PACK_START)
    gtk_widget_insert_after (child, GTK_WIDGET (self), NULL);
  else if (child != NULL)
    gtk_widget_insert_before (child, GTK_WIDGET (self), self->handle);
}

static void
ladle_split_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_SIZE)
    g_value_set_int (value, LADLE_SPLIT (object)->size);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
ladle_split_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  LadleSplit *self = LADLE_SPLIT (object);

  switch (id)
    {
    case PROP_ORIENTATION:
      set_orientation (self, g_value_get_enum (value));
      break;
    case PROP_START_CHILD:
      ladle_split_set_child (self, GTK_PACK_START, g_value_get_object (value));
      break;
    case PROP_END_CHILD:
      ladle_split_set_child (self, GTK_PACK_END, g_value_get_object (value));
      break;
    case PROP_SIZES_END:
      self->sizes_end = g_value_get_boolean (value);
      break;
    case PROP_SIZE:
      self->size = g_value_get_int (value);
      break;
    case PROP_SHARE:
      self->share = g_value_get_double (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
ladle_split_dispose (GObject *object)
{
  LadleSplit *self = LADLE_SPLIT (object);

  g_clear_pointer (&self->children[GTK_PACK_START], gtk_widget_unparent);
  g_clear_pointer (&self->children[GTK_PACK_END], gtk_widget_unparent);
  g_clear_pointer (&self->handle, gtk_widget_unparent);
  G_OBJECT_CLASS (ladle_split_parent_class)->dispose (object);
}

static void
ladle_split_class_init (LadleSplitClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GParamFlags writable = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = ladle_split_get_property;
  object_class->set_property = ladle_split_set_property;
  object_class->dispose = ladle_split_dispose;
  widget_class->measure = ladle_split_measure;
  widget_class->size_allocate = ladle_split_size_allocate;
  widget_class->get_request_mode = ladle_split_get_request_mode;

  properties[PROP_ORIENTATION] = g_param_spec_enum ("orientation", NULL, NULL, GTK_TYPE_ORIENTATION,
                                                    GTK_ORIENTATION_HORIZONTAL, writable);
  properties[PROP_START_CHILD] = g_param_spec_object ("start-child", NULL, NULL, GTK_TYPE_WIDGET,
                                                      writable);
  properties[PROP_END_CHILD] = g_param_spec_object ("end-child", NULL, NULL, GTK_TYPE_WIDGET,
                                                    writable);
  properties[PROP_SIZES_END] = g_param_spec_boolean ("sizes-end", NULL, NULL, FALSE, writable);
  properties[PROP_SIZE] = g_param_spec_int ("size", NULL, NULL, 0, G_MAXINT, 0,
                                            writable | G_PARAM_READABLE);
  properties[PROP_SHARE] = g_param_spec_double ("share", NULL, NULL, 0, 1, 0.5, writable);
  g_object_class_install_properties (object_class, N_PROPS, properties);
  gtk_widget_class_set_css_name (widget_class, "split");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
ladle_split_init (LadleSplit *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->share = 0.5;
  self->handle = g_object_new (ADW_TYPE_BIN, "css-name", "handle", "accessible-role",
                               GTK_ACCESSIBLE_ROLE_SEPARATOR, "focusable", TRUE, NULL);
  ladle_widget_set_label (self->handle, _ ("Resize"));
  gtk_widget_set_parent (self->handle, GTK_WIDGET (self));
  set_orientation (self, GTK_ORIENTATION_HORIZONTAL);
  g_object_set (self, "hexpand", TRUE, "vexpand", TRUE, NULL);
  ladle_connect (drag, "drag-begin", on_drag_begin, self);
  ladle_connect (drag, "drag-update", on_drag_update, self);
  ladle_connect (drag, "drag-end", on_drag_end, self);
  ladle_connect (keys, "key-pressed", on_key_pressed, self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (self->handle, keys);
}

#include <gtksourceview/gtksource.h>

#include "builtins/builtins.h"
#include "servers.h"
#include "support.h"

gboolean
test_init_widgets (int *argc, char ***argv)
{
  g_autofree char *state = g_build_filename (g_get_user_runtime_dir (), "state", NULL);

  g_test_init (argc, argv, NULL);
  ladle_register_builtins ();
  if (g_getenv ("LADLE_TEST_DISPLAY") == NULL)
    return FALSE;
  g_setenv ("XDG_STATE_HOME", state, TRUE);
  g_application_register (G_APPLICATION (g_object_new (ADW_TYPE_APPLICATION, "resource-base-path",
                                                       LADLE_RESOURCES, NULL)),
                          NULL, NULL);
  gtk_source_init ();
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, "gtk-font-name",
                "Cantarell 11", NULL);
  return TRUE;
}

void
test_add_with_display (const char *path, gconstpointer data, GTestDataFunc test)
{
  test_add_if_served ("LADLE_TEST_DISPLAY", path, data, test);
}

LadleEditor *
test_editor_new (LadleDocument *document)
{
  g_autoptr (LadleVariables) environment = ladle_variables_load_environment (NULL);

  return ladle_editor_new (document, environment);
}

static void
note_frame (gboolean *has_drawn)
{
  *has_drawn = TRUE;
}

void
test_await_frame (gpointer widget)
{
  gboolean has_drawn = FALSE;
  gulong handler;

  while (!gtk_widget_get_mapped (widget))
    g_main_context_iteration (NULL, TRUE);
  handler = g_signal_connect_swapped (gtk_widget_get_frame_clock (widget), "after-paint",
                                      G_CALLBACK (note_frame), &has_drawn);
  gtk_widget_queue_draw (widget);
  while (!has_drawn)
    g_main_context_iteration (NULL, TRUE);
  g_signal_handler_disconnect (gtk_widget_get_frame_clock (widget), handler);
}

LadlePage *
test_show (LadleDocument *document)
{
  static LadleWindow *window;
  g_autoptr (LadleEditor) editor = test_editor_new (document);
  LadlePage *page;

  if (window == NULL)
    {
      window = ladle_window_new (NULL, ladle_editor_get_variables (editor));
      gtk_window_present (GTK_WINDOW (window));
    }
  if ((page = ladle_window_get_page (window)) != NULL)
    {
      ladle_editor_set_saved (ladle_page_get_editor (page),
                              ladle_editor_get_document (ladle_page_get_editor (page)), NULL, NULL);
      gtk_widget_activate_action (GTK_WIDGET (window), "win.close-tab", NULL);
    }
  page = ladle_window_add (window, editor);
  test_await_frame (page);
  return page;
}

static void
start_watch (gint64 *total)
{
  *total -= g_get_monotonic_time ();
}

static void
stop_watch (gint64 *total)
{
  *total += g_get_monotonic_time ();
}

double
test_time_frames (gpointer widget, guint n_frames, void (*change) (gpointer widget, guint frame))
{
  GdkFrameClock *clock;
  gint64 total = 0;

  test_await_frame (widget);
  clock = gtk_widget_get_frame_clock (widget);
  g_signal_connect_swapped (clock, "before-paint", G_CALLBACK (start_watch), &total);
  g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (stop_watch), &total);
  for (guint i = 0; i < n_frames; i++)
    {
      change (widget, i);
      test_await_frame (widget);
    }
  g_signal_handlers_disconnect_by_data (clock, &total);
  return (double) total / n_frames / 1000;
}

gpointer
test_find (gpointer root, const char *name, GType type)
{
  gpointer found = NULL;

  if (name != NULL ? g_str_equal (gtk_widget_get_name (root), name)
                   : G_TYPE_CHECK_INSTANCE_TYPE (root, type))
    return root;
  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = test_find (child, name, type);
  return found;
}

static void
save_picture (GtkWidget *widget, const char *path)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (widget));
  g_autoptr (GdkPaintable) picture = gtk_widget_paintable_new (window);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkTexture) texture = NULL;
  graphene_rect_t bounds;

  for (guint i = 0; i < 3; i++)
    test_await_frame (window);
  gdk_paintable_snapshot (picture, snapshot, gdk_paintable_get_intrinsic_width (picture),
                          gdk_paintable_get_intrinsic_height (picture));
  node = gtk_snapshot_free_to_node (snapshot);
  g_assert_true (gtk_widget_compute_bounds (widget, window, &bounds));
  texture = gsk_renderer_render_texture (gtk_native_get_renderer (GTK_NATIVE (window)), node,
                                         widget != window ? &bounds : NULL);
  g_assert_true (gdk_texture_save_to_png (texture, path));
}

void
test_take_screenshots (gpointer widget, const char *name)
{
  for (int dark = 1; g_getenv ("LADLE_SCREENSHOTS") != NULL && dark >= 0; dark--)
    {
      g_autofree char *path = g_strdup_printf ("%s/%s-%s.png", g_getenv ("LADLE_SCREENSHOTS"),
                                               dark ? "dark" : "light", name);

      adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                          dark ? ADW_COLOR_SCHEME_FORCE_DARK
                                               : ADW_COLOR_SCHEME_FORCE_LIGHT);
      save_picture (widget, path);
    }
}

gboolean
test_shows_text (GtkWidget *widget, const char *text)
{
  if (!gtk_widget_get_mapped (widget))
    return FALSE;
  if (GTK_IS_LABEL (widget))
    return strstr (gtk_label_get_text (GTK_LABEL (widget)), text) != NULL;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (test_shows_text (child, text))
      return TRUE;
  return FALSE;
}

void
test_await_text (gpointer widget, const char *text)
{
  g_test_message ("Waiting for “%s”", text);
  while (!test_shows_text (widget, text))
    g_main_context_iteration (NULL, TRUE);
}

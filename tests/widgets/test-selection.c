/* The editor's selection changes at once with the canvas's, and assistive technology follows. No
 * test here lets the main loop run between a command and its effect on the selection. */

#include "model/edit.h"
#include "support.h"

typedef struct
{
  LadleEditor *editor;
  LadleCanvas *canvas;
  guint n_changes;
} Scene;

static void
count_change (guint *n_changes)
{
  ++*n_changes;
}

static void
set_up (Scene *scene)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  LadlePage *page;

  test_add_step (&document, "Dummy", "A", "");
  test_add_step (&document, "Dummy", "B", "");
  test_add_hop (&document, "A", "B");
  page = test_show (document);
  *scene = (Scene){ .editor = ladle_page_get_editor (page),
                    .canvas = ladle_page_get_canvas (page) };
  g_signal_connect_swapped (scene->editor, "notify::selection", G_CALLBACK (count_change),
                            &scene->n_changes);
}

static void
tear_down (Scene *scene)
{
  g_signal_handlers_disconnect_by_data (scene->editor, &scene->n_changes);
}

static void
command (Scene *scene, const char *action)
{
  g_assert_true (gtk_widget_activate_action (GTK_WIDGET (scene->canvas), action, NULL));
}

/* It must have got there in one change, with no empty selection on the way. */
static void
assert_changed_to (Scene *scene, const char *step, const char *to)
{
  g_assert_cmpstr (ladle_editor_get_selection (scene->editor).step, ==, step);
  g_assert_cmpstr (ladle_editor_get_selection (scene->editor).to, ==, to);
  g_assert_cmpuint (scene->n_changes, ==, 1);
  scene->n_changes = 0;
}

static void
test_editor_follows_canvas (gconstpointer unused)
{
  Scene scene;

  set_up (&scene);
  ladle_canvas_reveal_step (scene.canvas, "A");
  assert_changed_to (&scene, "A", NULL);
  ladle_canvas_reveal_step (scene.canvas, "B");
  assert_changed_to (&scene, "B", NULL);
  ladle_canvas_reveal_step (scene.canvas, "B");
  command (&scene, "canvas.lay-out");
  g_assert_cmpuint (scene.n_changes, ==, 0);

  command (&scene, "canvas.duplicate");
  assert_changed_to (&scene, "B 2", NULL);
  ladle_editor_undo (scene.editor);
  assert_changed_to (&scene, NULL, NULL);

  ladle_canvas_reveal_step (scene.canvas, "A");
  assert_changed_to (&scene, "A", NULL);
  command (&scene, "canvas.select-none");
  assert_changed_to (&scene, NULL, NULL);
  tear_down (&scene);
}

static LadleDocument *
rename_step (const LadleGraph *graph, const char *old, const char *name)
{
  const LadleNode *node = ladle_graph_find_node (graph, old);
  g_autoptr (LadleElement) element = ladle_element_with_text (node->element, "name", name);

  return ladle_edit_replace_step (graph, node, element);
}

static void
test_rename_keeps_selection (gconstpointer unused)
{
  Scene scene;
  LadleGraph *graph;

  set_up (&scene);
  ladle_canvas_reveal_step (scene.canvas, "B");
  assert_changed_to (&scene, "B", NULL);
  graph = ladle_editor_get_graph (scene.editor);
  ladle_editor_apply (scene.editor, rename_step (graph, "B", "Last"));
  assert_changed_to (&scene, "Last", NULL);
  ladle_editor_select (scene.editor, (LadlePlace){ .step = "A", .to = "Last" });
  assert_changed_to (&scene, "A", "Last");
  ladle_editor_undo (scene.editor);
  assert_changed_to (&scene, "A", "B");
  tear_down (&scene);
}

static void
test_canvas_follows_editor (gconstpointer unused)
{
  Scene scene;

  set_up (&scene);
  ladle_editor_select (scene.editor, (LadlePlace){ .step = "A", .to = "B" });
  assert_changed_to (&scene, "A", "B");
  command (&scene, "canvas.delete");
  assert_changed_to (&scene, NULL, NULL);
  g_assert_cmpuint (ladle_editor_get_graph (scene.editor)->hops->len, ==, 0);
  g_assert_cmpuint (ladle_editor_get_graph (scene.editor)->nodes->len, ==, 2);

  ladle_editor_select (scene.editor, (LadlePlace){ .step = "B" });
  command (&scene, "canvas.delete");
  g_assert_nonnull (ladle_graph_find_node (ladle_editor_get_graph (scene.editor), "A"));
  g_assert_null (ladle_graph_find_node (ladle_editor_get_graph (scene.editor), "B"));
  tear_down (&scene);
}

/* The canvas describes itself by what is selected in it. */
static void
await_description (LadleCanvas *canvas, const char *expected)
{
  for (;;)
    {
      g_autofree char *other = gtk_test_accessible_check_property (
          GTK_ACCESSIBLE (canvas), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, expected);

      if (other == NULL)
        return;
      g_main_context_iteration (NULL, TRUE);
    }
}

static void
test_accessibility_follows (gconstpointer unused)
{
  Scene scene;

  set_up (&scene);
  ladle_canvas_reveal_step (scene.canvas, "B");
  assert_changed_to (&scene, "B", NULL);
  await_description (scene.canvas, "B");
  ladle_editor_select (scene.editor, (LadlePlace){ .step = "A", .to = "B" });
  assert_changed_to (&scene, "A", "B");
  await_description (scene.canvas, "Hop from A to B");
  g_assert_cmpuint (scene.n_changes, ==, 0);
  tear_down (&scene);
}

/* As in a restored tab, whose proxies are first made before it has a size. */
static void
test_steps_come_into_view (gconstpointer unused)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadleEditor) editor = NULL;
  g_autoptr (LadleRunSession) run = NULL;
  GtkWidget *canvas;
  GtkWindow *window;

  test_add_step (&document, "Dummy", "A", "<GUI><xloc>100</xloc><yloc>100</yloc></GUI>");
  test_add_step (&document, "Dummy", "B", "<GUI><xloc>200</xloc><yloc>100</yloc></GUI>");
  editor = test_editor_new (document);
  run = ladle_run_session_new (editor);
  canvas = ladle_canvas_new (run);
  ladle_editor_select (editor, (LadlePlace){ .step = "A" });
  await_description (LADLE_CANVAS (canvas), "A");
  g_assert_true (gtk_widget_get_first_child (canvas) == gtk_widget_get_last_child (canvas));

  window = g_object_new (GTK_TYPE_WINDOW, "child", canvas, "default-width", 600, "default-height",
                         400, NULL);
  gtk_window_present (window);
  while (gtk_widget_get_first_child (canvas) == gtk_widget_get_last_child (canvas))
    g_main_context_iteration (NULL, TRUE);
  gtk_window_destroy (window);
}

int
main (int argc, char **argv)
{
  g_setenv ("GTK_A11Y", "test", TRUE);
  test_init_widgets (&argc, &argv);
  test_add_with_display ("/selection/editor-follows-canvas", NULL, test_editor_follows_canvas);
  test_add_with_display ("/selection/canvas-follows-editor", NULL, test_canvas_follows_editor);
  test_add_with_display ("/selection/accessibility-follows", NULL, test_accessibility_follows);
  test_add_with_display ("/selection/steps-come-into-view", NULL, test_steps_come_into_view);
  test_add_with_display ("/selection/rename", NULL, test_rename_keeps_selection);
  return g_test_run ();
}

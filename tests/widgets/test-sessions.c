/* An editor and its two sessions work with no widget. Each tells of every change of its state, and
 * of no other, and all three are freed in the end. */

#include "model/edit.h"
#include "support.h"
#include "ui/model/preview-session.h"

typedef struct
{
  LadleEditor *editor;
  LadleRunSession *run;
  LadlePreviewSession *preview;
  GString *changes; /* of the boolean properties of all three, as " +running -paused" */
} Objects;

static void
note_change (GObject *object, GParamSpec *pspec, GString *changes)
{
  gboolean value;

  if (pspec->value_type != G_TYPE_BOOLEAN)
    return;
  g_object_get (object, pspec->name, &value, NULL);
  g_string_append_printf (changes, " %c%s", value ? '+' : '-', pspec->name);
}

static void
assert_changes (Objects *objects, const char *expected)
{
  g_assert_cmpstr (objects->changes->str, ==, expected);
  g_string_truncate (objects->changes, 0);
}

static void
set_up (Objects *objects)
{
  g_autoptr (LadleDocument) document = test_document_new ();

  test_add_step (&document, "RowGenerator", "Rows", "<limit>3</limit>");
  test_add_step (&document, "Sequence", "Number", "");
  test_add_hop (&document, "Rows", "Number");
  objects->editor = test_editor_new (document);
  objects->run = ladle_run_session_new (objects->editor);
  objects->preview = ladle_preview_session_new (objects->run);
  objects->changes = g_string_new (NULL);
  g_signal_connect (objects->editor, "notify", G_CALLBACK (note_change), objects->changes);
  g_signal_connect (objects->run, "notify", G_CALLBACK (note_change), objects->changes);
  g_signal_connect (objects->preview, "notify", G_CALLBACK (note_change), objects->changes);
}

/* The sessions keep the editor alive, so it is the last to go. */
static void
tear_down (Objects *objects)
{
  g_object_add_weak_pointer (G_OBJECT (objects->editor), (gpointer *) &objects->editor);
  g_object_unref (objects->preview);
  g_object_unref (objects->run);
  g_object_unref (objects->editor);
  while (objects->editor != NULL)
    g_main_context_iteration (NULL, TRUE);
  g_string_free (objects->changes, TRUE);
}

static void
rename_step (LadleEditor *editor, const char *name, const char *new_name)
{
  LadleGraph *graph = ladle_editor_get_graph (editor);
  const LadleNode *node = ladle_graph_find_node (graph, name);
  g_autoptr (LadleElement) renamed = ladle_element_with_text (node->element, "name", new_name);

  ladle_editor_apply (editor, ladle_edit_replace_step (graph, node, renamed));
}

static void
await_pause_or_end (LadleRunSession *run)
{
  while (ladle_run_session_is_running (run) && !ladle_run_session_is_paused (run))
    g_main_context_iteration (NULL, TRUE);
}

static void
on_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_object_set_data (source, "preview", ladle_preview_session_fetch_finish (result));
}

static guint
count_previewed_rows (Objects *objects, LadlePreviewMode mode)
{
  g_autoptr (GObject) source = g_object_new (G_TYPE_OBJECT, NULL);
  g_autoptr (LadlePreview) preview = NULL;
  LadlePreviewOrder order = {
    .graph = ladle_editor_get_graph (objects->editor),
    .step = "Number",
    .n_rows = 10,
    .mode = mode,
  };

  ladle_preview_session_fetch_async (objects->preview, &order, source, on_fetched);
  while (ladle_preview_session_is_busy (objects->preview))
    g_main_context_iteration (NULL, TRUE);
  preview = g_object_steal_data (source, "preview");
  return preview->rows != NULL ? preview->rows->n_rows : 0;
}

static void
test_history (gconstpointer unused)
{
  Objects objects;

  set_up (&objects);
  rename_step (objects.editor, "Number", "Count");
  assert_changes (&objects, " +modified +can-undo");
  rename_step (objects.editor, "Count", "Tally");
  assert_changes (&objects, "");
  ladle_editor_undo (objects.editor);
  assert_changes (&objects, " +can-redo");
  ladle_editor_undo (objects.editor);
  assert_changes (&objects, " -modified -can-undo");
  tear_down (&objects);
}

static void
test_debugging (gconstpointer unused)
{
  LadlePlace place = { .step = "Number" };
  g_autoptr (LadleElement) breakpoint = ladle_breakpoint_new (place);
  Objects objects;

  set_up (&objects);
  ladle_run_session_set_breakpoint (objects.run, place, breakpoint);
  rename_step (objects.editor, "Number", "Count");
  assert_changes (&objects, " +modified +can-undo");

  ladle_run_session_start (objects.run, LADLE_RUN_DEBUGGED | LADLE_RUN_DRY, (LadlePlace){ 0 });
  assert_changes (&objects, " +mutes-effects +debugging +running");
  await_pause_or_end (objects.run);
  assert_changes (&objects, " +paused");
  g_assert_cmpstr (ladle_run_session_get_stop (objects.run, NULL)->place.step, ==, "Count");

  ladle_run_session_set_breakpoint (objects.run, (LadlePlace){ .step = "Count" }, NULL);
  ladle_run_session_toggle_pause (objects.run);
  assert_changes (&objects, " -paused");
  await_pause_or_end (objects.run);
  assert_changes (&objects, " -debugging -mutes-effects -running");
  g_assert_cmpuint (ladle_run_session_get_past_runs (objects.run)->len, ==, 0);
  tear_down (&objects);
}

static void
test_run_ends_preview (gconstpointer unused)
{
  Objects objects;

  set_up (&objects);
  g_assert_cmpuint (count_previewed_rows (&objects, LADLE_PREVIEW_CONTINUE), ==, 3);
  assert_changes (&objects, " +mutes-effects +busy -busy");
  g_assert_cmpuint (count_previewed_rows (&objects, LADLE_PREVIEW_RECORDED), ==, 3);
  assert_changes (&objects, " +busy -busy");

  ladle_run_session_start (objects.run, 0, (LadlePlace){ 0 });
  await_pause_or_end (objects.run);
  assert_changes (&objects, " -mutes-effects +running -running");
  g_assert_cmpuint (ladle_run_session_get_past_runs (objects.run)->len, ==, 1);
  g_assert_cmpuint (count_previewed_rows (&objects, LADLE_PREVIEW_RECORDED), ==, 0);
  tear_down (&objects);
}

int
main (int argc, char **argv)
{
  test_init_widgets (&argc, &argv);
  test_add_with_display ("/sessions/history", NULL, test_history);
  test_add_with_display ("/sessions/debugging", NULL, test_debugging);
  test_add_with_display ("/sessions/run-ends-preview", NULL, test_run_ends_preview);
  return g_test_run ();
}

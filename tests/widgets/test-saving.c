/* What an editor adds to its file when it saves, and what becomes of shared connections. */

#include <glib/gstdio.h>

#include "model/connection.h"
#include "support.h"
#include "ui/forms/form-flaws.h"
#include "ui/model/editor-connections.h"

#define await(condition) \
  while (!(condition)) \
  g_main_context_iteration (NULL, TRUE)

static void
on_saved (GObject *editor, GAsyncResult *result, gpointer is_saved)
{
  g_autoptr (GError) error = NULL;

  *(gboolean *) is_saved = ladle_editor_save_finish (LADLE_EDITOR (editor), result, &error);
  g_assert_no_error (error);
}

/* Returns what is then on disk. */
static LadleDocument *
save (LadleEditor *editor, const char *name)
{
  g_autoptr (GFile) file = g_file_new_build_filename (g_getenv ("KETTLE_HOME"), name, NULL);
  gboolean is_saved = FALSE;

  ladle_editor_save_async (editor, file, TRUE, on_saved, &is_saved);
  await (is_saved);
  g_assert_false (ladle_editor_is_modified (editor));
  return ladle_document_load (file, NULL, NULL);
}

static void
assert_saves (LadleEditor *editor, const char *file, const char *path, const char *text)
{
  g_autoptr (LadleDocument) saved = save (editor, file);

  g_assert_cmpstr (ladle_element_get_text (ladle_document_get_root (saved), path), ==, text);
}

static void
set_text (LadleEditor *editor, const char *path, const char *text)
{
  LadleDocument *document = ladle_editor_get_document (editor);
  g_autoptr (LadleElement)
      root = ladle_element_with_text (ladle_document_get_root (document), path, text);

  ladle_editor_apply (editor, ladle_document_with_root (document, root));
}

static void
test_names (gconstpointer data)
{
  g_autoptr (LadleDocument) document = ladle_job_document_new ("Job");
  g_autoptr (LadleEditor) editor = test_editor_new (document);

  set_text (editor, "description", "edited");
  assert_saves (editor, "daily.v2.kjb", "name", "daily.v2");
  ladle_editor_undo (editor);
  g_assert_false (ladle_editor_can_undo (editor));
  assert_saves (editor, "daily.v2.kjb", "name", "daily.v2");
  assert_saves (editor, "weekly.kjb", "name", "weekly");
  set_text (editor, "name", "My own");
  assert_saves (editor, "monthly.kjb", "name", "My own");
  set_text (editor, "name", "Job");
  assert_saves (editor, "monthly.kjb", "name", "Job");
}

static LadleEditor *
make_reader (const char *connection)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autofree char *xml = g_strdup_printf ("<connection>%s</connection>", connection);

  test_add_step (&document, "TableInput", "Read", xml);
  return test_editor_new (document);
}

static const char *
get_database (LadleEditor *editor, const char *name)
{
  return ladle_element_get_text (ladle_editor_find_connection (editor, name), "database");
}

static void
share (LadleEditor *editor, const char *name, const char *database)
{
  g_autoptr (LadleElement) connection = ladle_connection_element_new (name);

  ladle_element_set_text (&connection, "database", database);
  ladle_editor_set_connection (editor, name, connection, TRUE);
  await (g_strcmp0 (get_database (editor, name), database) == 0);
}

static void
test_copies (gconstpointer data)
{
  g_autoptr (LadleEditor) editor = make_reader ("shop");
  g_autoptr (LadleEditor) other = make_reader ("none");

  share (other, "shop", "first");
  assert_saves (editor, "read.ktr", "connection/database", "first");
  share (other, "shop", "second");
  await (g_strcmp0 (get_database (editor, "shop"), "second") == 0);
  assert_saves (editor, "read.ktr", "connection/database", "first");
  set_text (editor, "info/description", "edited");
  assert_saves (editor, "read.ktr", "connection/database", "second");
}

static void
test_stop_sharing (gconstpointer data)
{
  g_autoptr (LadleEditor) editor = make_reader ("none");
  g_autoptr (LadleEditor) user = make_reader ("stock");
  g_autoptr (LadleEditor) stranger = make_reader ("none");
  g_autoptr (GPtrArray) editors = g_ptr_array_new ();

  g_ptr_array_add (editors, user);
  g_ptr_array_add (editors, stranger);
  share (editor, "stock", "goods");
  await (ladle_editor_is_shared (user, "stock") && ladle_editor_is_shared (stranger, "stock"));
  ladle_editor_stop_sharing (editor, "stock", editors);
  await (!ladle_editor_is_shared (user, "stock") && !ladle_editor_is_shared (editor, "stock"));
  g_assert_cmpstr (get_database (editor, "stock"), ==, "goods");
  g_assert_cmpstr (get_database (user, "stock"), ==, "goods");
  g_assert_false (ladle_editor_is_modified (stranger));

  ladle_editor_duplicate_connection (user, "stock");
  ladle_editor_duplicate_connection (user, "stock");
  g_assert_cmpstr (get_database (user, "stock 3"), ==, "goods");
  assert_saves (user, "user.ktr", "step/connection", "stock");
}

static void
test_refusal (gconstpointer data)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadleEditor) editor = test_editor_new (document);
  const LadleDescriptor *descriptor = ladle_descriptor_find_step ("MultiwayMergeJoin");
  g_autoptr (LadleElement) old = ladle_step_element_new (descriptor, "Join", 0, 0);
  g_autoptr (LadleElement) blank = ladle_element_with_text (old, "number_input", NULL);
  g_autoptr (LadleElement) odd = ladle_element_with_text (old, "number_input", "${N}");
  LadleForm *form = g_object_ref_sink (
      ladle_form_new (editor, NULL, ladle_settings_new (descriptor->options, old, NULL)));

  g_assert_true (ladle_form_refuse_flaws (form, old, odd));
  g_assert_false (ladle_form_refuse_flaws (form, odd, odd));
  g_assert_false (ladle_form_refuse_flaws (form, old, blank));
  g_object_unref (form);
}

int
main (int argc, char **argv)
{
  g_autofree char *home = NULL;

  if (test_init_widgets (&argc, &argv))
    {
      home = g_build_filename (g_get_user_runtime_dir (), "saving-XXXXXX", NULL);
      g_setenv ("KETTLE_HOME", g_mkdtemp (home), TRUE);
    }
  test_add_with_display ("/saving/names", NULL, test_names);
  test_add_with_display ("/saving/copies", NULL, test_copies);
  test_add_with_display ("/saving/stop-sharing", NULL, test_stop_sharing);
  test_add_with_display ("/saving/refusal", NULL, test_refusal);
  return g_test_run ();
}

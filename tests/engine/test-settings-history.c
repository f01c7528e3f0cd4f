/* Any run of edits can be undone to the element that it started from, and redone. */

#include "model/settings-history.h"

#define N_EDITS 40

static const LadleOption columns[] = {
  { "name", LADLE_OPTION_TEXT, "Name" },
  { "size", LADLE_OPTION_TEXT, "Size" },
  { 0 },
};

static const LadleOption options[] = {
  { "title", LADLE_OPTION_TEXT, "Title" },
  { "rows/row", LADLE_OPTION_TABLE, "Rows", .columns = columns },
  { 0 },
};

static LadleElement *
make_element (void)
{
  LadleElement *step = ladle_element_new ("step", NULL);
  LadleElement *rows = ladle_element_new ("rows", NULL);

  for (guint i = 0; i < 4; i++)
    {
      LadleElement *row = ladle_element_new ("row", NULL);

      ladle_element_set_text (&row, "name", "a");
      ladle_element_set_text (&row, "undeclared", "kept");
      ladle_element_append (&rows, row);
    }
  ladle_element_set_text (&step, "title", "a");
  ladle_element_append (&step, rows);
  return step;
}

static char *
describe (const LadleSettings *settings)
{
  GString *text = g_string_new (ladle_settings_get_raw (settings, "title"));

  for (guint i = 0; i < ladle_settings_get_n_rows (settings, "rows/row"); i++)
    {
      const LadleSettings *row = ladle_settings_get_row (settings, "rows/row", i);
      const char *name = ladle_settings_get_raw (row, "name");

      g_string_append_printf (text, " %s@%p", name != NULL ? name : "",
                              ladle_settings_get_source (row));
    }
  return g_string_free (text, FALSE);
}

static void
edit (LadleSettings *settings, GRand *random)
{
  GPtrArray *rows = ladle_settings_get_rows (settings, "rows/row");
  char text[] = { (char) g_rand_int_range (random, 'a', 'd'), '\0' };
  int kind = g_rand_int_range (random, 0, rows->len > 0 ? 5 : 2);
  int row = g_rand_int_range (random, 0, MAX ((int) rows->len, 1));

  if (kind == 0)
    ladle_settings_set_string (settings, "title", text);
  else if (kind == 1)
    ladle_settings_insert_row (settings, "rows/row", row);
  else if (kind == 2)
    ladle_settings_set_string (rows->pdata[row], "name", text);
  else if (kind == 3)
    g_ptr_array_remove_index (rows, row);
  else
    g_ptr_array_insert (rows, 0, g_ptr_array_steal_index (rows, row));
}

static void
assert_state (const LadleSettings *settings, const char *expected)
{
  g_autofree char *state = describe (settings);

  g_assert_cmpstr (state, ==, expected);
}

static void
try_seed (guint seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (LadleElement) element = make_element ();
  g_autoptr (LadleSettings) settings = ladle_settings_new (options, element, NULL);
  g_autoptr (LadleSettingsHistory) history = ladle_settings_history_new (settings);
  g_autoptr (GPtrArray) states = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (LadleElement) stored = NULL;

  g_ptr_array_add (states, describe (settings));
  for (guint i = 0; i < N_EDITS; i++)
    {
      gboolean continues = g_rand_boolean (random) && states->len > 1;

      for (int j = g_rand_int_range (random, 1, 4); j > 0; j--)
        edit (settings, random);
      if (!ladle_settings_history_record (history, settings, continues))
        continue;
      g_ptr_array_set_size (states, (int) states->len - continues);
      g_ptr_array_add (states, describe (settings));
    }
  for (guint round = 0; round < 2; round++)
    {
      for (guint i = states->len - 1; i > 0; i--)
        {
          ladle_settings_history_undo (history, settings);
          assert_state (settings, states->pdata[i - 1]);
        }
      g_assert_false (ladle_settings_history_can_undo (history));
      ladle_element_update (&stored, ladle_settings_store (settings, element));
      g_assert_true (stored == element);
      for (guint i = 1; i < states->len; i++)
        {
          ladle_settings_history_redo (history, settings);
          assert_state (settings, states->pdata[i]);
        }
      g_assert_false (ladle_settings_history_can_redo (history));
    }
}

static void
test_random_edits (void)
{
  for (guint seed = 0; seed < 100; seed++)
    try_seed (seed);
}

static void
test_outside_change (void)
{
  g_autoptr (LadleElement) element = make_element ();
  g_autoptr (LadleSettings) settings = ladle_settings_new (options, element, NULL);
  g_autoptr (LadleSettingsHistory) history = ladle_settings_history_new (settings);
  LadleSettingsPlace place;

  ladle_settings_set_string (ladle_settings_get_row (settings, "rows/row", 2), "size", "7");
  ladle_settings_history_record (history, settings, FALSE);
  ladle_settings_set_string (settings, "title", "typed");
  ladle_settings_history_record (history, settings, FALSE);
  ladle_settings_set_string (settings, "title", "renamed elsewhere");
  ladle_settings_history_accept (history, settings);

  place = ladle_settings_history_undo (history, settings);
  g_assert_cmpint (place.row, ==, 2);
  g_assert_true (place.column == &columns[1]);
  g_assert_cmpstr (ladle_settings_get_raw (settings, "title"), ==, "renamed elsewhere");
  g_assert_false (ladle_settings_history_can_undo (history));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/settings-history/random-edits", test_random_edits);
  g_test_add_func ("/settings-history/outside-change", test_outside_change);
  return g_test_run ();
}

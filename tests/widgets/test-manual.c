/* Every page of the manual shows, and each of its links leads somewhere. */

#include "support.h"
#include "ui/manual/manual.h"
#include "ui/manual/markdown.h"
#include "ui/manual/search.h"

static const char *const languages[] = { "en", "zh_CN" };

static GtkWidget *
render (const char *language, const char *name)
{
  g_autofree char *text = ladle_manual_read_page_in (language, name);

  if (text == NULL)
    g_error ("The manual has no page “%s”", name);
  return g_object_ref_sink (ladle_markdown_new (text, LADLE_MANUAL_FOLDER, "none"));
}

static void
check_links (const char *language, const char *name)
{
  g_autofree char *text = ladle_manual_read_page_in (language, name);
  g_autoptr (GRegex) links = g_regex_new ("\\]\\(([^)#]*)#?([^)]*)\\)", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  g_object_unref (render (language, name));
  for (g_regex_match (links, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *target = g_match_info_fetch (match, 1);
      g_autofree char *anchor = g_match_info_fetch (match, 2);
      g_autoptr (GtkWidget) page = NULL;

      if (g_str_has_suffix (target, ".png"))
        {
          g_autofree char *path = g_build_path ("/", LADLE_MANUAL_FOLDER, target, NULL);

          g_assert_true (g_resources_get_info (path, 0, NULL, NULL, NULL));
          continue;
        }
      page = render (language, *target != '\0' ? target : name);
      if (*anchor != '\0' && ladle_markdown_find_heading (page, anchor) == NULL)
        g_error ("There is no heading “%s” in “%s”", anchor, target);
    }
}

static void
test_links (gconstpointer name)
{
  for (guint i = 0; i < G_N_ELEMENTS (languages); i++)
    check_links (languages[i], name);
}

static void
test_translation (gconstpointer data)
{
  g_autoptr (GtkWidget) chinese = render ("zh_CN", "first-transformation.md");
  g_autoptr (GtkWidget) fallback = render ("zh_TW", "first-transformation.md");

  g_assert_cmpstr (gtk_label_get_text (GTK_LABEL (ladle_markdown_find_heading (chinese, "run-it"))),
                   ==, "运行转换");
  g_assert_cmpstr (
      gtk_label_get_text (GTK_LABEL (ladle_markdown_find_heading (fallback, "run-it"))), ==,
      "Run it");
}

static void
note_title (const char *topic, const char *title, const char *subtitle, gpointer titles)
{
  g_ptr_array_add (titles, g_strdup (title));
}

static void
test_search (gconstpointer data)
{
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);

  ladle_manual_search ("update", note_title, titles);
  g_assert_cmpuint (titles->len, >, 1);
  g_assert_cmpstr (titles->pdata[0], ==, "Update");
}

int
main (int argc, char **argv)
{
  test_init_widgets (&argc, &argv);
  for (const LadleManualPage *page = ladle_manual_pages; page->name != NULL; page++)
    {
      g_autofree char *path = g_strconcat ("/manual/", page->name, NULL);

      test_add_with_display (path, page->name, test_links);
    }
  test_add_with_display ("/manual/translation", NULL, test_translation);
  test_add_with_display ("/manual/search", NULL, test_search);
  return g_test_run ();
}

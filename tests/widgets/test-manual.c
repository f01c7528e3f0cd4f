/* Every page of the manual shows, and each of its links leads somewhere. */

#include "support.h"
#include "ui/manual/manual.h"
#include "ui/manual/markdown.h"

static GtkWidget *
render (const char *name)
{
  g_autofree char *text = ladle_manual_read_page (name);

  if (text == NULL)
    g_error ("The manual has no page “%s”", name);
  return g_object_ref_sink (ladle_markdown_new (text, LADLE_MANUAL_FOLDER, "none"));
}

static void
test_links (gconstpointer name)
{
  g_autofree char *text = ladle_manual_read_page (name);
  g_autoptr (GRegex) links = g_regex_new ("\\]\\(([^)#]*)#?([^)]*)\\)", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  g_object_unref (render (name));
  for (g_regex_match (links, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *target = g_match_info_fetch (match, 1);
      g_autofree char *anchor = g_match_info_fetch (match, 2);
      g_autoptr (GtkWidget) page = render (*target != '\0' ? target : name);

      if (*anchor != '\0' && ladle_markdown_find_heading (page, anchor) == NULL)
        g_error ("There is no heading “%s” in “%s”", anchor, target);
    }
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
  return g_test_run ();
}

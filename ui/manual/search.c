#include "ui/manual/search.h"
#include "ui/manual/markdown.h"
#include "ui/manual/pages.h"

typedef struct
{
  const char *query;
  GStrv words;
  LadleManualFoundFunc func;
  gpointer user_data;
} Search;

static gboolean
has_words (const Search *self, const char *text)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  for (guint i = 0; self->words[i] != NULL; i++)
    if (strstr (folded, self->words[i]) == NULL)
      return FALSE;
  return TRUE;
}

/* @section starts with the text of its heading. */
static void
search_section (const Search *self, const LadleManualPage *page, const char *section,
                gboolean by_heading)
{
  g_autofree char *heading = g_strndup (section, strcspn (section, "\n"));
  g_autofree char *anchor = ladle_markdown_take_anchor (heading);
  g_autofree char *topic = g_strconcat (page->name, "#", anchor, NULL);

  if (has_words (self, heading) == by_heading && has_words (self, section))
    self->func (topic, heading, _ (page->title), self->user_data);
}

static void
search_pages (const Search *self, gboolean by_heading)
{
  g_autoptr (GRegex) heading_mark = g_regex_new ("^#+ ", G_REGEX_MULTILINE, 0, NULL);

  for (const LadleManualPage *page = ladle_manual_pages;
       !g_str_equal (page->name, LADLE_MANUAL_REFERENCE); page++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autofree char *markdown = ladle_manual_read_page (page->name);
      g_auto (GStrv) sections = NULL;

      g_string_append (text, markdown);
      g_string_replace (text, "`", "", 0);
      sections = g_regex_split (heading_mark, text->str, 0);
      for (guint i = 1; sections[i] != NULL; i++)
        search_section (self, page, sections[i], by_heading);
    }
}

static void
search_kind (const Search *self, LadleDocumentKind kind, const char *subtitle,
             gboolean by_whole_name)
{
  for (const LadleDescriptor *const *each = ladle_descriptor_list (kind); *each != NULL; each++)
    if (ladle_names_equal (_ ((*each)->name), self->query) == by_whole_name
        && ladle_descriptor_matches (*each, self->query))
      {
        g_autofree char *topic = ladle_manual_name_page (*each);

        self->func (topic, _ ((*each)->name), subtitle, self->user_data);
      }
}

static void
search_descriptors (const Search *self, gboolean by_whole_name)
{
  search_kind (self, LADLE_DOCUMENT_TRANSFORMATION, _ ("Steps"), by_whole_name);
  search_kind (self, LADLE_DOCUMENT_JOB, _ ("Entries"), by_whole_name);
}

void
ladle_manual_search (const char *query, LadleManualFoundFunc func, gpointer user_data)
{
  g_return_if_fail (query != NULL && func != NULL);

  g_autofree char *folded = g_utf8_casefold (query, -1);
  g_auto (GStrv) words = g_strsplit (folded, " ", -1);
  Search search = { .query = query, .words = words, .func = func, .user_data = user_data };

  search_descriptors (&search, TRUE);
  search_pages (&search, TRUE);
  search_descriptors (&search, FALSE);
  search_pages (&search, FALSE);
}

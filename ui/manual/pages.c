#include "ui/manual/pages.h"
#include "model/description.h"
#include "ui/model/language.h"

#define STEP_PREFIX "step:"
#define ENTRY_PREFIX "entry:"

const LadleManualPage ladle_manual_pages[] = {
  { "first-transformation.md", N_ ("A First Transformation") },
  { "designer.md", N_ ("The Designer") },
  { "options.md", N_ ("Filling in Options") },
  { "connections.md", N_ ("Connections") },
  { "databases.md", N_ ("Databases and SQL") },
  { "transactions.md", N_ ("Commits, Failures and Locks") },
  { "debugging.md", N_ ("Previews and Debugging") },
  { "jobs.md", N_ ("Jobs and Scheduling") },
  { "synchronising.md", N_ ("Synchronising Tables") },
  { "files.md", N_ ("Files and Formats") },
  { "scripts.md", N_ ("Scripts") },
  { "expressions.md", N_ ("Expressions") },
  { "moving.md", N_ ("Moving from Kettle") },
  { "compatibility.md", N_ ("Compatibility") },
  { "command-line.md", N_ ("The Command Line") },
  { "variables.md", N_ ("Kettle’s Variables") },
  { "installing.md", N_ ("Installing") },
  { "limits.md", N_ ("Limits") },
  { "performance.md", N_ ("Performance") },
  { LADLE_MANUAL_REFERENCE, N_ ("Steps and Job Entries") },
  { 0 },
};

char *
ladle_manual_name_page (const LadleDescriptor *descriptor)
{
  if (descriptor == NULL)
    return g_strdup ("moving.md");
  return g_strconcat (descriptor->execute != NULL ? ENTRY_PREFIX : STEP_PREFIX, descriptor->id,
                      NULL);
}

static void
append_index (GString *text, const char *title, const LadleDescriptor *const *descriptors)
{
  g_string_append_printf (text, "\n\n## %s", title);
  for (LadleCategory category = 0; category < LADLE_N_CATEGORIES; category++)
    for (guint i = 0, n_listed = 0; descriptors[i] != NULL; i++)
      if (descriptors[i]->category == category)
        {
          g_autofree char *page = ladle_manual_name_page (descriptors[i]);

          if (n_listed++ == 0)
            g_string_append_printf (text, "\n\n**%s**", ladle_category_get_label (category));
          g_string_append_printf (text, " · [%s](%s)", _ (descriptors[i]->name), page);
        }
}

static char *
make_index (void)
{
  GString *text = g_string_new ("# ");

  g_string_append (text, _ ("Steps and Job Entries"));
  append_index (text, _ ("Steps"), ladle_descriptor_list (LADLE_DOCUMENT_TRANSFORMATION));
  append_index (text, _ ("Entries"), ladle_descriptor_list (LADLE_DOCUMENT_JOB));
  return g_string_free (text, FALSE);
}

static char *
describe (const LadleDescriptor *descriptor)
{
  g_autofree char *text = NULL;

  if (descriptor == NULL)
    return NULL;
  text = ladle_descriptor_describe (descriptor);
  return g_strdup_printf ("# %s\n\n%s", _ (descriptor->name), text);
}

static char *
read_resource (const char *language, const char *name)
{
  g_autofree char *path = g_build_path ("/", LADLE_MANUAL_FOLDER, language, name, NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, 0, NULL);

  return bytes != NULL ? g_strdup (g_bytes_get_data (bytes, NULL)) : NULL;
}

/* Its links come back as those of an English page: a page by its name alone, and a picture by its
 * path from LADLE_MANUAL_FOLDER. */
static char *
read_translation (const char *language, const char *name)
{
  g_autofree char *text = read_resource (language, name);
  g_autoptr (GRegex) own_picture = g_regex_new ("!\\[[^]]*]\\((?!\\.\\./)", 0, 0, NULL);
  g_autofree char *in_folder = g_strconcat ("\\0", language, "/", NULL);
  GString *result;

  if (text == NULL)
    return NULL;
  g_autofree char *placed = g_regex_replace (own_picture, text, -1, 0, in_folder, 0, NULL);

  result = g_string_new (placed);
  g_string_replace (result, "](../", "](", 0);
  return g_string_free (result, FALSE);
}

char *
ladle_manual_read_page_in (const char *language, const char *name)
{
  char *translation;

  if (g_str_equal (name, LADLE_MANUAL_REFERENCE))
    return make_index ();
  if (g_str_has_prefix (name, STEP_PREFIX))
    return describe (ladle_descriptor_find_step (name + strlen (STEP_PREFIX)));
  if (g_str_has_prefix (name, ENTRY_PREFIX))
    return describe (ladle_descriptor_find_entry (name + strlen (ENTRY_PREFIX)));
  if ((translation = read_translation (language, name)) != NULL)
    return translation;
  return read_resource ("", name);
}

char *
ladle_manual_read_page (const char *name)
{
  g_autofree char *language = ladle_language_dup_name ();

  return ladle_manual_read_page_in (language, name);
}

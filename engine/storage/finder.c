#include "storage/finder.h"

#include "base/i18n.h"
#include "value/regex.h"

typedef struct
{
  LadleFindFlags flags;
  const LadleNameFilter *filter;
  GPtrArray *found;
} Finding;

/* The regular expression that matches what @glob does in a shell. */
static char *
translate_glob (const char *glob)
{
  g_autofree char *escaped = g_regex_escape_string (glob, -1);
  GString *pattern = g_string_new (escaped);

  g_string_replace (pattern, "\\*", ".*", 0);
  g_string_replace (pattern, "\\?", ".", 0);
  return g_string_free (pattern, FALSE);
}

static gboolean
compile (const char *pattern, GRegex **regex, GError **error)
{
  if (pattern == NULL || *pattern == '\0')
    return TRUE;
  if (*pattern == '*' || *pattern == '?')
    {
      g_autofree char *meant = translate_glob (pattern);

      return ladle_fail (error, LADLE_ERROR_SETTINGS,
                         _ ("“%s” is not a regular expression. To match such names, write %s"),
                         pattern, meant);
    }
  *regex = ladle_regex_new (pattern, TRUE, error);
  return *regex != NULL;
}

gboolean
ladle_name_filter_init (LadleNameFilter *self, const char *included, const char *excluded,
                        GError **error)
{
  return compile (included, &self->included, error) && compile (excluded, &self->excluded, error);
}

gboolean
ladle_name_filter_accepts (const LadleNameFilter *self, const char *name)
{
  g_autofree char *text = g_filename_display_name (name);

  if (self->included != NULL && !g_regex_match (self->included, text, 0, NULL))
    return FALSE;
  return self->excluded == NULL || !g_regex_match (self->excluded, text, 0, NULL);
}

void
ladle_name_filter_clear (LadleNameFilter *self)
{
  g_clear_pointer (&self->included, g_regex_unref);
  g_clear_pointer (&self->excluded, g_regex_unref);
}

gboolean
ladle_location_walk (const LadleLocation *folder, const LadleWalk *walk, GError **error)
{
  g_autoptr (GPtrArray) folders = ladle_location_array_new ();

  g_return_val_if_fail (folder != NULL && walk->visit != NULL, FALSE);

  g_ptr_array_add (folders, ladle_location_ref (folder));
  for (guint i = 0; i < folders->len; i++)
    {
      g_autoptr (GPtrArray) names = NULL;

      if (walk->has_enough != NULL && walk->has_enough (walk->data))
        break;
      names = ladle_location_list (folders->pdata[i], walk->skips_unreadable ? NULL : error);
      if (names == NULL && walk->skips_unreadable)
        continue;
      if (names == NULL || g_cancellable_set_error_if_cancelled (walk->cancellable, error))
        return FALSE;
      for (guint j = 0; j < names->len; j++)
        {
          g_autoptr (LadleLocation)
              child = ladle_location_dup_child (folders->pdata[i], names->pdata[j]);

          if (walk->visit (child, walk->data))
            g_ptr_array_add (folders, g_steal_pointer (&child));
        }
    }
  return TRUE;
}

static gboolean
take_if_wanted (const LadleLocation *location, gpointer data)
{
  const Finding *self = data;
  LadleFileKind kind = ladle_location_query_own_kind (location);
  gboolean counts_as_folder = kind == LADLE_KIND_FOLDER;

  if (kind == LADLE_KIND_LINK && (self->flags & LADLE_FIND_LINKS_AS_FOLDERS))
    counts_as_folder = ladle_location_is_folder (location);
  if ((self->flags & (counts_as_folder ? LADLE_FIND_FOLDERS : LADLE_FIND_FILES))
      && ladle_name_filter_accepts (self->filter, ladle_location_get_base_name (location)))
    g_ptr_array_add (self->found, ladle_location_ref (location));
  return kind == LADLE_KIND_FOLDER && (self->flags & LADLE_FIND_DEEP);
}

/* The end of a path sorts last, so a folder comes after what it holds. */
static int
compare_contents_first (gconstpointer a, gconstpointer b)
{
  const guchar *first = (const guchar *) ladle_location_get_path (*(LadleLocation *const *) a);
  const guchar *second = (const guchar *) ladle_location_get_path (*(LadleLocation *const *) b);

  for (; *first == *second && *first != '\0'; first++)
    second++;
  return (guchar) (*first - 1) - (guchar) (*second - 1);
}

GPtrArray *
ladle_location_find (const LadleLocation *folder, const LadleSearch *search, GError **error)
{
  g_autoptr (GPtrArray) found = ladle_location_array_new ();
  g_auto (LadleNameFilter) filter = { 0 };
  Finding finding = { .flags = search->flags, .filter = &filter, .found = found };
  LadleWalk walk = { .visit = take_if_wanted,
                     .data = &finding,
                     .cancellable = search->cancellable };

  g_return_val_if_fail (search->flags & (LADLE_FIND_FILES | LADLE_FIND_FOLDERS), NULL);

  if (!ladle_name_filter_init (&filter, search->included, search->excluded, error)
      || !ladle_location_walk (folder, &walk, error))
    return NULL;
  g_ptr_array_sort (found, compare_contents_first);
  return g_steal_pointer (&found);
}

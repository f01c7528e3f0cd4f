#include <gio/gio.h>

#include "corpus.h"

#define EXIT_SKIPPED 77

static guint n_files;

static void
add_folder (const char *folder, const char *suffix, GTestDataFunc func)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *test = g_strdup_printf ("/corpus/%u", n_files);

      if (g_file_test (path, G_FILE_TEST_IS_DIR))
        add_folder (path, suffix, func);
      else if (g_str_has_suffix (name, suffix))
        {
          g_test_add_data_func_full (test, g_steal_pointer (&path), func, g_free);
          n_files++;
        }
    }
}

void
test_add_corpus (const char *suffix, GTestDataFunc func)
{
  /* Meson starts tests in the build folder, but a relative path is meant from the checkout. */
  g_autofree char *checkout = g_test_build_filename (G_TEST_DIST, "..", NULL);
  g_autofree char *absolute = g_canonicalize_filename (checkout, NULL);
  g_autofree char *folder = g_getenv ("LADLE_CORPUS") != NULL
                                ? g_canonicalize_filename (g_getenv ("LADLE_CORPUS"), absolute)
                                : NULL;

  if (folder != NULL)
    add_folder (folder, suffix, func);
}

int
test_run_corpus (void)
{
  if (g_getenv ("LADLE_CORPUS") == NULL)
    return EXIT_SKIPPED;
  g_assert_cmpuint (n_files, >, 0);
  return g_test_run ();
}

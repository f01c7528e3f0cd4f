#include "rows/budget.h"

#include <string.h>
#include <sys/resource.h>

#define KIB ((guint64) 1024)
#define MIB (KIB * KIB)
#define DEFAULT_BUDGET_MB 1024
#define SMALL_PART 16
#define RESERVE (256 * MIB)

static gsize total;

gsize
ladle_get_memory_budget (void)
{
  const char *text = g_getenv ("LADLE_MEMORY_MB");
  guint64 megabytes;

  if (text == NULL || !g_ascii_string_to_unsigned (text, 10, 1, G_MAXSIZE / MIB, &megabytes, NULL))
    megabytes = DEFAULT_BUDGET_MB;
  return megabytes * MIB;
}

void
ladle_share_set (LadleShare *self, gsize size)
{
  g_atomic_pointer_add (&total, (gssize) (size - self->size));
  self->size = size;
}

gboolean
ladle_share_is_exhausted (const LadleShare *self, gsize more)
{
  gsize budget = ladle_get_memory_budget ();

  return (gsize) g_atomic_pointer_get (&total) + more > budget
         && self->size + more > budget / SMALL_PART;
}

/* The number after @label in a file, or 0. */
static guint64
read_number (const char *folder, const char *name, const char *label)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = NULL;
  const char *found = g_file_get_contents (path, &text, NULL, NULL) ? strstr (text, label) : NULL;

  return found != NULL ? g_ascii_strtoull (found + strlen (label), NULL, 10) : 0;
}

static gboolean
exceeds (guint64 size, guint64 limit)
{
  return limit > 0 && size > limit;
}

gboolean
ladle_memory_is_running_out (gsize more)
{
  guint64 available = read_number ("/proc", "meminfo", "MemAvailable:") * KIB;
  guint64 resident = read_number ("/proc/self", "status", "RssAnon:") * KIB;
  g_autofree char *groups = NULL;
  const char *group = g_file_get_contents ("/proc/self/cgroup", &groups, NULL, NULL)
                          ? strstr (groups, "0::")
                          : NULL;
  g_autofree char *folder = g_strchomp (
      g_strconcat ("/sys/fs/cgroup", group != NULL ? group + strlen ("0::") : NULL, NULL));
  struct rlimit limit;

  return (available > 0 && available < MAX (RESERVE, more / 2))
         || exceeds (resident + more, read_number (folder, "memory.max", ""))
         || (getrlimit (RLIMIT_DATA, &limit) == 0
             && exceeds (read_number ("/proc/self", "status", "VmData:") * KIB + more,
                         limit.rlim_cur))
         || (getrlimit (RLIMIT_AS, &limit) == 0
             && exceeds (read_number ("/proc/self", "status", "VmSize:") * KIB + more,
                         limit.rlim_cur));
}

/* Control groups, as folders of files like those that the kernel shows. */

#include <glib/gstdio.h>

#include "rows/headroom.h"
#include "running.h"

#define UNIFIED "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define NO_LIMIT_V1 "9223372036854771712\n"

static void
put (const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (".", name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static guint64
measure (void)
{
  return ladle_headroom_in_control_groups (".");
}

static void
test_no_limit (void)
{
  test_enter_scratch_folder ();
  g_assert_cmpuint (measure (), ==, G_MAXUINT64);
  put ("proc/self/mountinfo", UNIFIED);
  put ("proc/self/cgroup", "0::/a\n");
  put ("sys/fs/cgroup/a/memory.max", "max\n");
  put ("sys/fs/cgroup/a/memory.current", "500\n");
  g_assert_cmpuint (measure (), ==, G_MAXUINT64);
}

static void
test_nested (void)
{
  test_enter_scratch_folder ();
  put ("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" UNIFIED);
  put ("proc/self/cgroup", "0::/etl.slice/a:b.service\n");
  put ("sys/fs/cgroup/etl.slice/a:b.service/memory.max", "8000\n");
  put ("sys/fs/cgroup/etl.slice/a:b.service/memory.current", "1000\n");
  g_assert_cmpuint (measure (), ==, 7000);

  /* The group above allows more, but other processes have taken most of it. */
  put ("sys/fs/cgroup/etl.slice/memory.max", "10000\n");
  put ("sys/fs/cgroup/etl.slice/memory.current", "9000\n");
  g_assert_cmpuint (measure (), ==, 1000);
  put ("sys/fs/cgroup/etl.slice/memory.stat", "anon 6000\ninactive_file 2000\nactive_file 500\n");
  g_assert_cmpuint (measure (), ==, 3500);
  put ("sys/fs/cgroup/etl.slice/a:b.service/memory.high", "900\n");
  g_assert_cmpuint (measure (), ==, 0);
}

static void
test_own_namespace (void)
{
  test_enter_scratch_folder ();
  put ("proc/self/mountinfo", UNIFIED);
  put ("proc/self/cgroup", "0::/\n");
  put ("sys/fs/cgroup/memory.max", "4096\n");
  g_assert_cmpuint (measure (), ==, 4096);
}

static void
test_version_1 (void)
{
  test_enter_scratch_folder ();
  put ("proc/self/mountinfo", "31 30 0:27 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
                              "32 30 0:28 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n"
                              "33 30 0:29 / /my\\040groups rw - cgroup cgroup rw,blkio,memory\n");
  put ("proc/self/cgroup", "10:cpu:/other\n4:blkio,memory:/a/b\n0::/\n");
  put ("my groups/memory.limit_in_bytes", NO_LIMIT_V1);
  put ("my groups/a/b/memory.limit_in_bytes", NO_LIMIT_V1);
  put ("my groups/other/memory.limit_in_bytes", "1\n");
  g_assert_cmpuint (measure (), ==, G_MAXUINT64);
  put ("my groups/a/memory.limit_in_bytes", "5000\n");
  put ("my groups/a/memory.usage_in_bytes", "3000\n");
  put ("my groups/a/memory.stat",
       "inactive_file 1\ntotal_inactive_file 700\ntotal_active_file 300\n");
  g_assert_cmpuint (measure (), ==, 3000);
}

static void
test_container (void)
{
  test_enter_scratch_folder ();
  put ("proc/self/mountinfo",
       "33 30 0:29 /docker/abc /sys/fs/cgroup/memory ro master:9 - cgroup cgroup rw,memory\n"
       "34 30 0:29 /docker/ab /neighbour ro - cgroup cgroup rw,memory\n");
  put ("proc/self/cgroup", "4:memory:/docker/abc/job\n");
  put ("neighbour/memory.limit_in_bytes", "1\n");
  put ("sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n");
  g_assert_cmpuint (measure (), ==, 6000);
  put ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "2000\n");
  g_assert_cmpuint (measure (), ==, 2000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/headroom/no-limit", test_no_limit);
  g_test_add_func ("/headroom/nested", test_nested);
  g_test_add_func ("/headroom/own-namespace", test_own_namespace);
  g_test_add_func ("/headroom/version-1", test_version_1);
  g_test_add_func ("/headroom/container", test_container);
  return g_test_run ();
}

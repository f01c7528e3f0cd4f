/* Gives libFuzzer the target that LADLE_FUZZ_TARGET names. */

#include <sanitizer/lsan_interface.h>

#include "target.h"

int LLVMFuzzerTestOneInput (const char *bytes, size_t size);

int
LLVMFuzzerTestOneInput (const char *bytes, size_t size)
{
  static const FuzzTarget *target;

  if (target == NULL)
    for (target = fuzz_targets; g_strcmp0 (target->name, g_getenv ("LADLE_FUZZ_TARGET")) != 0;
         target++)
      g_assert_nonnull (target[1].name);
  target->feed (bytes, size);
  return 0;
}

/* GLib abandons its table of interned strings whenever it grows, which is no leak of ours. */
const char *
g_intern_string (const char *string)
{
  GQuark quark;

  __lsan_disable ();
  quark = g_quark_from_string (string);
  __lsan_enable ();
  return g_quark_to_string (quark);
}

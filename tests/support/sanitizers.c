/* The sanitizers' settings. They are built into each program, since tests start programs with an
 * environment of their own. A finding aborts, so that it cannot pass for a run that was meant to
 * fail. */

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define SETTING(name, text) \
  __attribute__ ((visibility ("default"))) const char *name (void); \
  __attribute__ ((no_sanitize_thread)) const char *name (void) { return text; }

SETTING (__asan_default_options, "abort_on_error=1")
SETTING (__ubsan_default_options, "abort_on_error=1:halt_on_error=1:print_stacktrace=1")
SETTING (__tsan_default_options, "abort_on_error=1:halt_on_error=1")
SETTING (__lsan_default_options, "print_suppressions=0")

/* Its parser loses a few bytes for each script. */
SETTING (__lsan_default_suppressions, "leak:libjavascriptcoregtk\n")

/* These are not built with the sanitizer, which so cannot see their own locks. */
SETTING (__tsan_default_suppressions, "called_from_lib:libglib-2.0.so\n"
                                      "called_from_lib:libgobject-2.0.so\n"
                                      "called_from_lib:libgio-2.0.so\n"
                                      "called_from_lib:libjavascriptcoregtk-4.1.so\n")
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

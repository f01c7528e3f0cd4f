#pragma once

#include <glib.h>

/* Adds a test that gets the path of each file under LADLE_CORPUS whose name ends in @suffix. */
void test_add_corpus (const char *suffix, GTestDataFunc func);
/* Runs the tests, or skips them if the variable is unset. */
int test_run_corpus (void);

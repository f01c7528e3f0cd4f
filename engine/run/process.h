#pragma once

/* Sets up the locale, translations and memory. A program calls it first, before any thread. */
void ladle_process_init (void);

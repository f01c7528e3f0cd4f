/* The pages of the manual: those of docs/, and one for each step and job entry. */

#pragma once

#include "model/descriptor.h"
#include "ui/widgets/widgets.h"

#define LADLE_MANUAL_FOLDER LADLE_RESOURCES "/docs"
#define LADLE_MANUAL_REFERENCE "steps.md"

typedef struct
{
  const char *name;
  const char *title;
} LadleManualPage;

/* Ends with an empty entry. */
extern const LadleManualPage ladle_manual_pages[];

/* The name of the page of @descriptor. For NULL, of the one on unsupported steps. */
char *ladle_manual_name_page (const LadleDescriptor *descriptor);
/* Its Markdown in the window's language or else in English, or NULL if there is no such page. */
char *ladle_manual_read_page (const char *name);
/* Likewise for another language. The pages of steps and entries are always in the window's. */
char *ladle_manual_read_page_in (const char *language, const char *name);

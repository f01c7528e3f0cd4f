/* All that Ladle knows of one kind of step or job entry.
 *
 * A step's file defines `const LadleDescriptor ladle_step_NAME`, and an entry's defines
 * ladle_entry_NAME. The build lists them. */

#pragma once

#include "model/settings.h"
#include "rows/batch.h"

typedef struct _LadleCheck LadleCheck;
typedef struct _LadleEntry LadleEntry;
typedef struct _LadleHop LadleHop;
typedef struct _LadleRow LadleRow;
typedef struct _LadleStep LadleStep;
typedef struct _LadleTableDesign LadleTableDesign;

typedef enum
{
  LADLE_CATEGORY_INPUT,
  LADLE_CATEGORY_OUTPUT,
  LADLE_CATEGORY_TRANSFORM,
  LADLE_CATEGORY_FLOW,
  LADLE_CATEGORY_LOOKUP,
  LADLE_CATEGORY_JOINS,
  LADLE_CATEGORY_STATISTICS,
  LADLE_CATEGORY_SCRIPTING,
  LADLE_CATEGORY_VALIDATION,
  LADLE_CATEGORY_WAREHOUSE,
  LADLE_CATEGORY_UTILITY,
  LADLE_CATEGORY_JOB,
  LADLE_CATEGORY_MAPPING,
  LADLE_CATEGORY_GENERAL,
  LADLE_CATEGORY_CONDITIONS,
  LADLE_CATEGORY_FILES,
  LADLE_CATEGORY_SERVICES,
  LADLE_N_CATEGORIES,
} LadleCategory;

typedef enum
{
  LADLE_STEP_REJECTS = 1 << 0,        /* supports an error hop */
  LADLE_STEP_HAS_EFFECTS = 1 << 1,    /* writes, runs or sends something outside the run */
  LADLE_STEP_NEEDS_INPUT = 1 << 2,    /* does nothing without a hop into it */
  LADLE_STEP_MIXES_LAYOUTS = 1 << 3,  /* reads each input apart, so their layouts may differ */
  LADLE_STEP_REJECTS_OUTPUT = 1 << 4, /* its rejected rows have the output's fields */
  LADLE_STEP_LEARNS_FIELDS = 1 << 5,  /* it may set its output's fields, up to its first row */
  LADLE_STEP_COMBINES_ROWS = 1 << 6,  /* it holds rows, and what it sends comes of no single one */
  /* It runs the file that its LADLE_REFERENCE_OPTIONS name. */
  LADLE_STEP_CALLS_TRANSFORMATION = 1 << 7,
  LADLE_STEP_CALLS_JOB = 1 << 8,
  /* It waits, or has something done elsewhere, for each row. So it ends with a run that fails, and
   * does not first work off the rows that it was sent. */
  LADLE_STEP_IS_SLOW = 1 << 9,
  LADLE_STEP_ABORTS = 1 << 10,         /* it is there to end the run when rows come */
  LADLE_ENTRY_KEEPS_ERRORS = 1 << 11,  /* the errors of the entry before it still count */
  LADLE_ENTRY_NEVER_DECIDES = 1 << 12, /* only unconditional hops lead on from it */
} LadleStepFlags;

typedef gboolean (*LadleStepFunc) (LadleStep *step, GError **error);

typedef struct
{
  const char *id;      /* Kettle's */
  const char *aliases; /* other ids, joined by "|" */
  const char *name;
  const char *chinese_name; /* Spoon's if it has one, which search finds in any language */
  const char *summary;
  LadleCategory category;
  LadleStepFlags flags;
  /* For one that HAS_EFFECTS only sometimes: as an option's `when`, or several joined by " or ". */
  const char *effects_when;
  const LadleOption *options;

  /* Turns a copy of the main input's fields into the output's, for the designer and for a run. It
   * cannot fail: it skips what it cannot find. NULL passes the fields on. */
  void (*derive_fields) (const LadleFieldsContext *context, LadleSchema *fields);

  /* For a step whose targets get fields of their own: those on @hop, or NULL if they are the
   * output's. */
  LadleSchema *(*derive_target_fields) (const LadleFieldsContext *context, const LadleHop *hop);
  /* Reports what the options' own declarations cannot; see check.h. */
  void (*check) (const LadleFieldsContext *context, LadleCheck *check);

  /* For a step that writes to a table: what that must hold, or NULL if it is not one fixed table.
   * See db/sql/table-design.h. */
  LadleTableDesign *(*design_table) (const LadleFieldsContext *context);

  /* The work. All of it is optional, and run/step.h gives the order of the calls. */
  gsize state_size;
  LadleStepFunc init;
  LadleStepFunc prepare;
  gboolean (*process_row) (LadleStep *step, LadleRow *row, GError **error);
  gboolean (*process_batch) (LadleStep *step, LadleBatch *batch, GError **error);
  LadleStepFunc run;
  LadleStepFunc store;
  LadleStepFunc rest;
  LadleStepFunc finish;
  void (*clear) (gpointer state);

  gconstpointer variant;  /* for work that several steps share */
  const char *error_code; /* of the rows that it rejects */

  /* All the work of a job entry; see job/entry.h. */
  gboolean (*execute) (LadleEntry *entry, GError **error);
} LadleDescriptor;

/* These ask the default registry; see registry.h. They give NULL if Ladle lacks the step. */
const LadleDescriptor *ladle_descriptor_find (LadleDocumentKind kind, const char *id);
const LadleDescriptor *ladle_descriptor_find_step (const char *id);
const LadleDescriptor *ladle_descriptor_find_entry (const char *id);
/* Ends with NULL. */
const LadleDescriptor *const *ladle_descriptor_list (LadleDocumentKind kind);

/* Whether the search for @query finds it; see descriptor-search.h. */
gboolean ladle_descriptor_matches (const LadleDescriptor *self, const char *query);

/* Translated. */
const char *ladle_category_get_label (LadleCategory category);
/* In lower case, for style classes and anchors. */
const char *ladle_category_get_id (LadleCategory category);

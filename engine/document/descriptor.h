/* All that Ladle knows of one kind of step.
 *
 * A step's file defines `const LadleDescriptor ladle_step_NAME`, and the build lists them. */

#pragma once

#include "document/settings.h"
#include "rows/batch.h"

typedef struct _LadleCheck LadleCheck;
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
} LadleStepFlags;

typedef gboolean (*LadleStepFunc) (LadleStep *step, GError **error);

typedef struct
{
  const char *id;      /* Kettle's */
  const char *aliases; /* other ids, joined by "|" */
  const char *name;
  const char *chinese_name; /* Spoon's, which search finds in any language */
  const char *summary;
  LadleCategory category;
  LadleStepFlags flags;
  const char *effects_when; /* for one that HAS_EFFECTS only sometimes: as an option's `when` */
  const LadleOption *options;

  /* Turns a copy of the main input's fields into the output's, for the designer and for a run. It
   * cannot fail: it skips what it cannot find. NULL passes the fields on. */
  void (*derive_fields) (const LadleFieldsContext *context, LadleSchema *fields);

  /* Reports what the options' own declarations cannot; see check.h. */
  void (*check) (const LadleFieldsContext *context, LadleCheck *check);

  /* For a step that writes to a table: what that must hold, or NULL if it is not one fixed table.
   * See db/table-design.h. */
  LadleTableDesign *(*design_table) (const LadleFieldsContext *context);

  /* The work. All of it is optional, and run/step.h gives the order of the calls. */
  gsize state_size;
  LadleStepFunc init;
  LadleStepFunc prepare;
  gboolean (*process_row) (LadleStep *step, LadleRow *row, GError **error);
  gboolean (*process_batch) (LadleStep *step, LadleBatch *batch, GError **error);
  LadleStepFunc run;
  LadleStepFunc finish;
  void (*clear) (gpointer state);

  const char *error_code; /* of the rows that it rejects */
} LadleDescriptor;

/* Ends with NULL. */
extern const LadleDescriptor *const ladle_steps[];

/* By id or alias. NULL if Ladle lacks the step. */
const LadleDescriptor *ladle_descriptor_find_step (const char *id);

/* The name of its symbolic icon. @self may be NULL. */
char *ladle_descriptor_dup_icon_name (const LadleDescriptor *self);
/* Whether each word of @query is in its name, in English, Chinese or translation, or in its id. */
gboolean ladle_descriptor_matches (const LadleDescriptor *self, const char *query);

/* Translated. */
const char *ladle_category_get_label (LadleCategory category);
/* In lower case, for style classes and anchors. */
const char *ladle_category_get_id (LadleCategory category);

/* Runs the scripts of a step on its rows, a batch at a time. library/step.js is the other half. */

#pragma once

#include "db/database.h"
#include "run/step.h"

typedef enum
{
  LADLE_TAB_TRANSFORM,
  LADLE_TAB_START,
  LADLE_TAB_END,
  LADLE_TAB_PLAIN,
} LadleTabKind;

typedef struct
{
  LadleTabKind kind;
  const char *name;
  const char *source;
} LadleScriptTab;

/* A variable that becomes the output field at @field. */
typedef struct
{
  const char *variable;
  guint field;
} LadleScriptResult;

typedef struct
{
  const GArray *tabs;
  const GArray *results;
  gboolean is_compatible;
  /* For fireToDB(). */
  LadleDatabase *(*connect) (LadleStep *step, const char *name, GError **error);
} LadleScriptPlan;

/* Does the step's work from its first row to its last. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_step_run_scripts (LadleStep *step,
                                                           const LadleScriptPlan *plan,
                                                           GError **error);

/* Runs another transformation alongside, and passes rows through it. */

#pragma once

#include "job/call.h"
#include "kit/options.h"
#include "kit/suggestions.h"
#include "model/derivation.h"
#include "steps/mapping/mapping-ports.h"

#define LADLE_MAPPING_INPUTS "mappings/input/mapping"
#define LADLE_MAPPING_OUTPUTS "mappings/output/mapping"

typedef struct
{
  LadleGraph *graph;
  LadleVariables *variables;
  LadleRun *outer;
  LadleRun *run;
  LadlePorts *ports;
  GArray *inputs;
  GArray *outputs;
  GThread *thread;
  LadleRunOutcome outcome;
  gint has_ended;
  gboolean has_fields;
  gboolean relays_rejects; /* some of its hops carry only rows that were rejected inside */
} LadleMapping;

extern const LadleOption ladle_mapping_input_columns[];
extern const LadleOption ladle_mapping_output_columns[];
extern const LadleOption ladle_mapping_parameter_columns[];

/* clang-format off */
#define LADLE_MAPPING_OPTIONS \
  LADLE_REFERENCE_OPTIONS ("trans_name", "directory_path"), \
  LADLE_KEPT ("trans_object_id", NULL), \
  { "mappings/parameters/inherit_all_vars", LADLE_OPTION_BOOLEAN, N_ ("Pass all variables on"), \
    .initial = "Y", .missing = "Y" }, \
  { "mappings/parameters/variablemapping", LADLE_OPTION_TABLE, N_ ("Parameters"), \
    .columns = ladle_mapping_parameter_columns, .suggest = ladle_suggest_parameters }, \
  LADLE_PAGE (N_ ("Input")), \
  { LADLE_MAPPING_INPUTS, LADLE_OPTION_TABLE, N_ ("Inputs"), \
    .flags = LADLE_OPTION_STARTS_WITH_ROW, .columns = ladle_mapping_input_columns }, \
  LADLE_PAGE (N_ ("Output")), \
  { LADLE_MAPPING_OUTPUTS, LADLE_OPTION_TABLE, N_ ("Outputs"), \
    .flags = LADLE_OPTION_STARTS_WITH_ROW, .columns = ladle_mapping_output_columns }

#define LADLE_MAPPING_WORK \
  .category = LADLE_CATEGORY_MAPPING, \
  .flags = LADLE_STEP_LEARNS_FIELDS | LADLE_STEP_COMBINES_ROWS | LADLE_STEP_CALLS_TRANSFORMATION, \
  .derive_fields = ladle_mapping_derive, .derive_target_fields = ladle_mapping_derive_target, \
  .check = ladle_mapping_check, .state_size = sizeof (LadleMapping), .init = ladle_mapping_init, \
  .run = ladle_mapping_run, .store = ladle_mapping_store, .clear = ladle_mapping_clear, \
  .variant = &ladle_mapping_deriver
/* clang-format on */

/* mapping-fields.c. @way is a row of the inputs, or if it @is_output of the outputs. */

/* The step inside at which it ends or starts. */
const LadleNode *ladle_mapping_find_end (const LadleGraph *inside, const LadleSettings *way,
                                         gboolean is_output, GError **error);
/* @fields as the inside sees them. With @error, one that is missing fails. */
LadleSchema *ladle_mapping_rename_input (const LadleSettings *way, const LadleSchema *fields,
                                         GError **error);
LadleSchema *ladle_mapping_rename_output (const LadleSettings *settings, const LadleSettings *way,
                                          const LadleSchema *fields);
LadleVariables *ladle_mapping_make_variables (const LadleSettings *settings,
                                              const LadleFrame *frame, LadleVariables *outer,
                                              const LadleGraph *inside);
/* The step that gets its rows with fields of their own, or NULL if they are the step's output. */
const char *ladle_mapping_get_own_target (const LadleSettings *settings, const LadleSettings *way);
/* Whether all the rows that reach the step @end inside have come through an error hop. */
gboolean ladle_mapping_end_gets_rejects (LadleGraph *inside, const LadleNode *end);

typedef void (*LadleInsideFunc) (const LadleFieldsContext *context, const LadleGraph *inside,
                                 LadleFieldResolver *resolver, gpointer data);

/* Calls @func with the file inside, fed with the step's inputs. Returns whether it could. */
gboolean ladle_mapping_look_inside (const LadleFieldsContext *context, LadleInsideFunc func,
                                    gpointer data);

void ladle_mapping_derive (const LadleFieldsContext *context, LadleSchema *fields);
LadleSchema *ladle_mapping_derive_target (const LadleFieldsContext *context, const LadleHop *hop);
void ladle_mapping_check (const LadleFieldsContext *context, LadleCheck *check);

/* mapping-lineage.c */
extern const LadleDeriver ladle_mapping_deriver;

/* mapping.c */
gboolean ladle_mapping_init (LadleStep *step, GError **error);
gboolean ladle_mapping_run (LadleStep *step, GError **error);
gboolean ladle_mapping_store (LadleStep *step, GError **error);
void ladle_mapping_clear (gpointer state);

/* The parameters, variables and log level that the user chooses for the runs of a file. They are
 * settings of ladle_run_options, and the preferences keep those of the latest files. */

#pragma once

#include <gio/gio.h>

#include "base/log.h"
#include "model/document.h"
#include "model/settings.h"
#include "model/variables.h"

extern const LadleOption ladle_run_options[];

/* The defaults, if @file is NULL or none are kept for it. */
LadleSettings *ladle_run_options_load (GFile *file);
/* It leaves out passwords. */
void ladle_run_options_store (GFile *file, const LadleSettings *options);
LadleElement *ladle_run_options_to_element (const LadleSettings *options);

/* A copy whose parameters are those that @document declares now, with the values that they had. */
LadleSettings *ladle_run_options_fit (const LadleSettings *options, LadleDocument *document);
void ladle_run_options_set_variable (LadleSettings *options, const char *name, const char *value);
LadleLogLevel ladle_run_options_get_level (const LadleSettings *options);
/* What a run of @document sees. */
LadleVariables *ladle_run_options_make_variables (const LadleSettings *options,
                                                  LadleVariables *environment,
                                                  LadleDocument *document);

/* Asks for values of variables, and keeps them among a file's run options. */

#pragma once

#include "ui/model/run-session.h"
#include "ui/widgets/prompts.h"

/* Returns the AdwMessageDialog. The values are in place when the caller hears its "response". */
GtkWidget *ladle_ask_for_values (GtkWidget *parent, LadleRunSession *run, GStrv names);

/* Finds the options of a connection that its driver would refuse, without connecting. */

#pragma once

#include "document/check.h"

/* A LadleConnectionCheck. What depends on a variable that is not set passes. */
gboolean ladle_connection_check_options (LadleElement *connection, LadleVariables *variables,
                                         GError **error);

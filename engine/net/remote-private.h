#pragma once

#include "net/remote.h"

/* Starts an exchange about the file @name, or about the folder if that is empty. Returns the place,
 * for messages. */
char *ladle_remote_begin (const LadleRemote *self, const char *name, GError **error);

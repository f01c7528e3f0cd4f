/* Kettle's command line: -name=value, /name:value, or the value as the next argument. */

#pragma once

#include <glib.h>

typedef struct
{
  const char *name;
  const char *value_name; /* NULL for a flag */
  const char *help;       /* NULL keeps it out of the usage */
} LadleFlag;

typedef struct
{
  GHashTable *values;     /* by the flag's name */
  GHashTable *parameters; /* from -param:NAME=value */
  GPtrArray *arguments;   /* what is no option; ends with NULL */
} LadleCommandLine;

/* @flags ends with an empty entry. Options that are not in it are ignored, as in Kettle. */
gboolean ladle_command_line_parse (LadleCommandLine *self, const LadleFlag *flags, char **argv,
                                   GError **error);
void ladle_command_line_clear (LadleCommandLine *self);

/* NULL if it is absent or empty. */
const char *ladle_command_line_get (const LadleCommandLine *self, const char *name);
gboolean ladle_command_line_has (const LadleCommandLine *self, const char *flag);

void ladle_command_line_print_usage (const LadleFlag *flags);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LadleCommandLine, ladle_command_line_clear)

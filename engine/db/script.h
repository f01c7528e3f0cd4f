/* Runs the SQL that a user wrote, as Kettle's script steps do. */

#pragma once

#include "db/database.h"

typedef struct
{
  const char *sql; /* may be NULL */
  gboolean split;  /* at each ";" */
  /* For the "?" of every statement. Both may be NULL. */
  const LadleSchema *parameters;
  const LadleValue *values;

  /* What it did, in rows. */
  gint64 n_updated;
  gint64 n_inserted;
  gint64 n_deleted;
  gint64 n_read;
} LadleScript;

/* Stops at the first failure. A refusal leaves a transaction usable. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_script_run (LadleScript *self, LadleDatabase *database,
                                                     GCancellable *cancellable, GError **error);

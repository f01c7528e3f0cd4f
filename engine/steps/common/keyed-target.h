/* One table of a keyed writer: its statements, and what can be done to many rows at once. */

#pragma once

#include "db/table-writer.h"
#include "steps/common/keyed-writer.h"
#include "value/compare.h"
#include "value/zone.h"

/* How many rows one query looks up. */
#define LADLE_LOOKUP_GROUP 64

typedef struct
{
  const char *table; /* quoted */
  LadleStatement *lookup;
  LadleStatement *group_lookup; /* gives the number of the row after the columns */
  LadleStatement *writes[LADLE_WRITE_REFUSE];
  LadleStatement *group_update; /* or NULL. It takes the rows of a group, one after another */
  LadleTableWriter *loader;
  /* The types of the keys' columns, if rows with other keys cannot affect each other. */
  LadleSchema *key_columns;
  LadleZone *zone;
  LadleSchema *compared; /* what the comparators were made for */
  LadleComparator **comparators;
} LadleKeyedTarget;

/* The step keeps it. A NULL @name is the table in the step's options. */
LadleKeyedTarget *ladle_keyed_target_new (LadleKeyedWriter *writer, const char *name);

/* How many of @n_rows rows, each with a value for every input field, can be looked up before any
 * of them is written. It is at least one. */
guint ladle_keyed_target_count_independent (LadleKeyedTarget *self, LadleKeyedWriter *writer,
                                            const LadleValue *rows, guint n_rows);

/* Whether an update would change the row @found, which has @fields. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_keyed_target_differs (
    LadleKeyedTarget *self, LadleKeyedWriter *writer, const LadleSchema *fields,
    const LadleValue *found, const LadleValue *row, gboolean *differs, GError **error);

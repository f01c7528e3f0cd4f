/* Ways to fill in a table that several steps and entries share. A LadleSuggestFunc adds
 * only what the table does not name yet. */

#pragma once

#include "model/fields.h"

/* Adds a row with @name in @column and returns it, unless @name is NULL or there is such a row. */
LadleSettings *ladle_settings_add_unlisted (LadleSettings *settings, const LadleOption *table,
                                            const char *column, const char *name);

/* The parameters that the called file declares, in the table's MAIN text. Each takes the incoming
 * field or else the caller's parameter of its name, if there is one. */
gboolean ladle_suggest_parameters (const LadleFieldsContext *context, LadleSettings *settings,
                                   const LadleOption *table, GError **error);

/* The incoming fields that no option names, as a key of the group or otherwise. Each gives its
 * name to the row's new field too. */
gboolean ladle_suggest_remaining_fields (const LadleFieldsContext *context, LadleSettings *settings,
                                         const LadleOption *table, GError **error);

/* The steps that have a hop into this one. */
gboolean ladle_suggest_sources (const LadleFieldsContext *context, LadleSettings *settings,
                                const LadleOption *table, GError **error);

/* Each copy of the steps that can end first: all but this one, those after it, and those that feed
 * it. */
gboolean ladle_suggest_awaited_steps (const LadleFieldsContext *context, LadleSettings *settings,
                                      const LadleOption *table, GError **error);

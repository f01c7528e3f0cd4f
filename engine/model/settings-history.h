/* The edits that have been made to some settings, to undo and redo them.
 *
 * It finds an edit by comparing the settings with its own copy, so that whatever changes them need
 * not say how. It keeps only the options and rows that differ. Each call takes the settings as they
 * are now, which may be another object with the same options. */

#pragma once

#include "model/settings.h"

typedef struct _LadleSettingsHistory LadleSettingsHistory;

/* The first thing that an undo or a redo changed. */
typedef struct
{
  const LadleOption *option;
  int row;                   /* of a table, and otherwise -1. It may be past the end */
  const LadleOption *column; /* NULL unless that row was only edited */
} LadleSettingsPlace;

LadleSettingsHistory *ladle_settings_history_new (const LadleSettings *settings);
void ladle_settings_history_free (LadleSettingsHistory *self);

/* Makes a step of what has changed, if anything has, and returns whether it did. With @continues,
 * it becomes a part of the last step. */
gboolean ladle_settings_history_record (LadleSettingsHistory *self, const LadleSettings *settings,
                                        gboolean continues);
/* For changes that are not the user's to undo. The edits of those options are forgotten. */
void ladle_settings_history_accept (LadleSettingsHistory *self, const LadleSettings *settings);

gboolean ladle_settings_history_can_undo (const LadleSettingsHistory *self);
gboolean ladle_settings_history_can_redo (const LadleSettingsHistory *self);
/* There must be a step, and no change that has been neither recorded nor accepted. */
LadleSettingsPlace ladle_settings_history_undo (LadleSettingsHistory *self,
                                                LadleSettings *settings);
LadleSettingsPlace ladle_settings_history_redo (LadleSettingsHistory *self,
                                                LadleSettings *settings);

/* settings.c. The element that they were read from, or NULL. */
const LadleElement *ladle_settings_get_source (const LadleSettings *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleSettingsHistory, ladle_settings_history_free)

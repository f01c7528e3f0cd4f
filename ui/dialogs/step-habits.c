#include "ui/dialogs/step-habits.h"
#include "ui/model/preferences.h"

/* More than these do not fit in the panel. */
#define MOST_NARROW_COLUMNS 4

static gboolean
is_wide (const LadleOption *table)
{
  guint n_columns = 0;

  for (const LadleOption *column = table->columns; column->kind != LADLE_OPTION_END; column++)
    n_columns += !(column->flags & (LADLE_OPTION_HIDDEN | LADLE_OPTION_UNSUPPORTED));
  return n_columns > MOST_NARROW_COLUMNS || ladle_options_need_room (table->columns);
}

gboolean
ladle_options_need_room (const LadleOption *options)
{
  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    {
      if (option->flags & (LADLE_OPTION_HIDDEN | LADLE_OPTION_UNSUPPORTED))
        continue;
      if (option->kind == LADLE_OPTION_SQL || option->kind == LADLE_OPTION_SCRIPT
          || option->kind == LADLE_OPTION_GRID)
        return TRUE;
      if (option->kind == LADLE_OPTION_TABLE && is_wide (option))
        return TRUE;
    }
  return FALSE;
}

/* A step and an entry may have the same id. */
static char *
dup_name (const LadleDescriptor *descriptor)
{
  return g_strconcat (descriptor->execute != NULL ? "entry/" : "step/", descriptor->id, NULL);
}

static GVariant *
look_up (const char *key, const LadleDescriptor *descriptor, const GVariantType *type)
{
  g_autoptr (GVariant) habits = g_settings_get_value (ladle_get_preferences (), key);
  g_autofree char *name = dup_name (descriptor);

  return g_variant_lookup_value (habits, name, type);
}

static void
store (const char *key, const LadleDescriptor *descriptor, GVariant *value)
{
  g_autoptr (GVariant) habits = g_settings_get_value (ladle_get_preferences (), key);
  g_autoptr (GVariantDict) changed = g_variant_dict_new (habits);
  g_autofree char *name = dup_name (descriptor);

  g_variant_dict_insert_value (changed, name, value);
  g_settings_set_value (ladle_get_preferences (), key, g_variant_dict_end (changed));
}

gboolean
ladle_habits_get_whole_page (const LadleDescriptor *descriptor)
{
  g_autoptr (GVariant) chosen = NULL;

  if (descriptor == NULL)
    return FALSE;
  chosen = look_up ("whole-page-dialogs", descriptor, G_VARIANT_TYPE_BOOLEAN);
  return chosen != NULL ? g_variant_get_boolean (chosen)
                        : ladle_options_need_room (descriptor->options);
}

void
ladle_habits_set_whole_page (const LadleDescriptor *descriptor, gboolean is_whole_page)
{
  if (descriptor != NULL)
    store ("whole-page-dialogs", descriptor, g_variant_new_boolean (is_whole_page));
}

char *
ladle_habits_dup_tab (const LadleDescriptor *descriptor)
{
  g_autoptr (GVariant) name = NULL;

  if (descriptor != NULL)
    name = look_up ("dialog-tabs", descriptor, G_VARIANT_TYPE_STRING);
  return name != NULL ? g_variant_dup_string (name, NULL) : NULL;
}

void
ladle_habits_set_tab (const LadleDescriptor *descriptor, const char *name)
{
  g_autofree char *old = ladle_habits_dup_tab (descriptor);

  if (descriptor != NULL && name != NULL && g_strcmp0 (old, name) != 0)
    store ("dialog-tabs", descriptor, g_variant_new_string (name));
}

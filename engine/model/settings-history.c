#include "model/settings-history.h"

#define MOST_STEPS 500

/* What an option holds on the other side of a step. Undo and redo both exchange it with what the
 * settings hold. */
typedef struct
{
  const LadleOption *option;
  LadleSettings *holder; /* of the value, unless the option has rows */
  GPtrArray *rows;       /* which take the place of all but the first and the last few */
  guint n_before;
  guint n_after;
} Change;

struct _LadleSettingsHistory
{
  LadleSettings *known;
  GPtrArray *steps; /* each an array of Change */
  guint n_done;
};

static void
free_change (gpointer data)
{
  Change *change = data;

  g_clear_pointer (&change->holder, ladle_settings_free);
  g_clear_pointer (&change->rows, g_ptr_array_unref);
  g_free (change);
}

static gboolean rows_agree (const LadleSettings *a, const LadleSettings *b);

static gboolean
values_agree (const LadleSettings *a, const LadleSettings *b, const LadleOption *option)
{
  const char *key = option->path;
  const GPtrArray *rows;
  const GPtrArray *others;

  if (option->kind == LADLE_OPTION_PAGE)
    return TRUE;
  if (option->kind == LADLE_OPTION_CONDITION)
    return ladle_settings_get_element (a, key) == ladle_settings_get_element (b, key);
  if (!ladle_option_has_rows (option))
    return g_strcmp0 (ladle_settings_get_raw (a, key), ladle_settings_get_raw (b, key)) == 0;
  rows = ladle_settings_get_rows (a, key);
  others = ladle_settings_get_rows (b, key);
  if (rows->len != others->len)
    return FALSE;
  for (guint i = 0; i < rows->len; i++)
    if (!rows_agree (rows->pdata[i], others->pdata[i]))
      return FALSE;
  return TRUE;
}

static const LadleOption *
find_difference (const LadleSettings *a, const LadleSettings *b)
{
  for (const LadleOption *option = ladle_settings_get_options (a); option->kind != LADLE_OPTION_END;
       option++)
    if (!values_agree (a, b, option))
      return option;
  return NULL;
}

/* The element of a row has tags that no option declares, so another element is another row. */
static gboolean
rows_agree (const LadleSettings *a, const LadleSettings *b)
{
  return ladle_settings_get_source (a) == ladle_settings_get_source (b)
         && find_difference (a, b) == NULL;
}

/* Text is set and not assigned, so that @settings still know what their element has. */
static void
copy_value (LadleSettings *settings, const LadleSettings *source, const LadleOption *option)
{
  if (option->kind == LADLE_OPTION_CONDITION)
    ladle_settings_assign (settings, source, option->path);
  else
    ladle_settings_set_string (settings, option->path,
                               ladle_settings_get_raw (source, option->path));
}

/* Copies of the rows of @settings that @change covers. */
static GPtrArray *
copy_rows (const LadleSettings *settings, const Change *change)
{
  const GPtrArray *rows = ladle_settings_get_rows (settings, change->option->path);
  GPtrArray *copies = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_settings_free);

  for (guint i = change->n_before; i < rows->len - change->n_after; i++)
    g_ptr_array_add (copies, ladle_settings_copy (rows->pdata[i]));
  return copies;
}

static void
replace_rows (LadleSettings *settings, const Change *change, const GPtrArray *others)
{
  GPtrArray *rows = ladle_settings_get_rows (settings, change->option->path);

  g_ptr_array_remove_range (rows, change->n_before, rows->len - change->n_before - change->n_after);
  for (guint i = 0; i < others->len; i++)
    g_ptr_array_insert (rows, (int) (change->n_before + i), ladle_settings_copy (others->pdata[i]));
}

static void
count_common_rows (Change *change, const GPtrArray *old, const GPtrArray *new)
{
  guint shorter = MIN (old->len, new->len);

  while (change->n_before < shorter
         && rows_agree (old->pdata[change->n_before], new->pdata[change->n_before]))
    change->n_before++;
  while (change->n_before + change->n_after < shorter
         && rows_agree (old->pdata[old->len - 1 - change->n_after],
                        new->pdata[new->len - 1 - change->n_after]))
    change->n_after++;
}

/* Brings @option up to date in the known settings, and returns what it was. */
static Change *
take_change (LadleSettingsHistory *self, const LadleSettings *settings, const LadleOption *option)
{
  Change *change = g_memdup2 (&(Change){ .option = option }, sizeof *change);
  g_autoptr (GPtrArray) rows = NULL;

  if (!ladle_option_has_rows (option))
    {
      change->holder = ladle_settings_new (ladle_settings_get_options (settings), NULL, NULL);
      copy_value (change->holder, self->known, option);
      copy_value (self->known, settings, option);
      return change;
    }
  count_common_rows (change, ladle_settings_get_rows (self->known, option->path),
                     ladle_settings_get_rows (settings, option->path));
  change->rows = copy_rows (self->known, change);
  rows = copy_rows (settings, change);
  replace_rows (self->known, change, rows);
  return change;
}

static GPtrArray *
take_changes (LadleSettingsHistory *self, const LadleSettings *settings)
{
  GPtrArray *changes = g_ptr_array_new_with_free_func (free_change);

  for (const LadleOption *option = ladle_settings_get_options (settings);
       option->kind != LADLE_OPTION_END; option++)
    if (!values_agree (self->known, settings, option))
      g_ptr_array_add (changes, take_change (self, settings, option));
  return changes;
}

/* Whether undoing @earlier undoes @later as well. */
static gboolean
covers (const Change *earlier, const Change *later)
{
  return earlier->option == later->option && earlier->n_before <= later->n_before
         && earlier->n_after <= later->n_after;
}

/* The changes of a step are undone from the last to the first. */
static void
extend_step (GPtrArray *step, GPtrArray *changes)
{
  while (changes->len > 0)
    {
      Change *change = g_ptr_array_steal_index (changes, 0);

      if (covers (step->pdata[step->len - 1], change))
        free_change (change);
      else
        g_ptr_array_add (step, change);
    }
}

gboolean
ladle_settings_history_record (LadleSettingsHistory *self, const LadleSettings *settings,
                               gboolean continues)
{
  g_autoptr (GPtrArray) changes = take_changes (self, settings);

  if (changes->len == 0)
    return FALSE;
  if (continues && self->n_done > 0 && self->n_done == self->steps->len)
    {
      extend_step (self->steps->pdata[self->n_done - 1], changes);
      return TRUE;
    }
  g_ptr_array_set_size (self->steps, (int) self->n_done);
  g_ptr_array_add (self->steps, g_steal_pointer (&changes));
  if (self->steps->len > MOST_STEPS)
    g_ptr_array_remove_index (self->steps, 0);
  self->n_done = self->steps->len;
  return TRUE;
}

static void
forget_option (LadleSettingsHistory *self, const LadleOption *option)
{
  for (guint i = self->steps->len; i-- > 0;)
    {
      GPtrArray *step = self->steps->pdata[i];

      for (guint j = step->len; j-- > 0;)
        if (((Change *) step->pdata[j])->option == option)
          g_ptr_array_remove_index (step, j);
      if (step->len > 0)
        continue;
      g_ptr_array_remove_index (self->steps, i);
      if (i < self->n_done)
        self->n_done--;
    }
}

void
ladle_settings_history_accept (LadleSettingsHistory *self, const LadleSettings *settings)
{
  g_autoptr (GPtrArray) changes = take_changes (self, settings);

  for (guint i = 0; i < changes->len; i++)
    forget_option (self, ((Change *) changes->pdata[i])->option);
}

static LadleSettingsPlace
exchange (LadleSettingsHistory *self, LadleSettings *settings, Change *change)
{
  LadleSettingsPlace place = { .option = change->option, .row = -1 };
  g_autoptr (GPtrArray) rows = change->rows;

  if (rows == NULL)
    {
      copy_value (settings, change->holder, change->option);
      copy_value (change->holder, self->known, change->option);
      copy_value (self->known, settings, change->option);
      return place;
    }
  change->rows = copy_rows (self->known, change);
  replace_rows (self->known, change, rows);
  replace_rows (settings, change, rows);
  place.row = (int) change->n_before;
  if (rows->len > 0 && rows->len == change->rows->len)
    place.column = find_difference (rows->pdata[0], change->rows->pdata[0]);
  return place;
}

/* Of several options, a table is what the user worked on, as with Get Fields. */
static LadleSettingsPlace
exchange_step (LadleSettingsHistory *self, LadleSettings *settings, const GPtrArray *step,
               gboolean backwards)
{
  LadleSettingsPlace chosen = { .row = -1 };

  for (guint i = 0; i < step->len; i++)
    {
      LadleSettingsPlace place = exchange (self, settings,
                                           step->pdata[backwards ? step->len - 1 - i : i]);

      if (chosen.option == NULL || place.row >= 0
          || (chosen.row < 0 && place.option < chosen.option))
        chosen = place;
    }
  return chosen;
}

LadleSettingsPlace
ladle_settings_history_undo (LadleSettingsHistory *self, LadleSettings *settings)
{
  g_return_val_if_fail (ladle_settings_history_can_undo (self), (LadleSettingsPlace){ 0 });

  return exchange_step (self, settings, self->steps->pdata[--self->n_done], TRUE);
}

LadleSettingsPlace
ladle_settings_history_redo (LadleSettingsHistory *self, LadleSettings *settings)
{
  g_return_val_if_fail (ladle_settings_history_can_redo (self), (LadleSettingsPlace){ 0 });

  return exchange_step (self, settings, self->steps->pdata[self->n_done++], FALSE);
}

gboolean
ladle_settings_history_can_undo (const LadleSettingsHistory *self)
{
  return self->n_done > 0;
}

gboolean
ladle_settings_history_can_redo (const LadleSettingsHistory *self)
{
  return self->n_done < self->steps->len;
}

LadleSettingsHistory *
ladle_settings_history_new (const LadleSettings *settings)
{
  LadleSettingsHistory self = {
    .known = ladle_settings_copy (settings),
    .steps = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref),
  };

  return g_memdup2 (&self, sizeof self);
}

void
ladle_settings_history_free (LadleSettingsHistory *self)
{
  ladle_settings_free (self->known);
  g_ptr_array_unref (self->steps);
  g_free (self);
}

#include "model/settings.h"
#include "model/settings-history.h"
#include "model/strict.h"

typedef struct
{
  char *path; /* where it was found, if that is one of its old paths */
  char *raw;
  char *loaded;
  char *expanded; /* NULL if that is the same as raw */
  LadleElement *element;
  GPtrArray *rows;
} Slot;

/* What a caller gets that asks for rows where there are none. It is never stored. */
typedef struct
{
  GPtrArray *rows;
  LadleSettings *row;
} Stray;

struct _LadleSettings
{
  const LadleOption *options;
  LadleElement *source; /* NULL for new settings */
  Stray *stray;
  guint n_slots;
  Slot slots[];
};

/* What an undeclared key stands for. */
static const LadleOption no_columns[] = { { 0 } };
static const LadleOption no_option = { "", LADLE_OPTION_TEXT, "" };
static const LadleChoice no_choice = { "", "", .data = "" };

static LadleSettings *
allocate (const LadleOption *options, LadleElement *source)
{
  guint n_slots = 0;
  LadleSettings *self;

  while (options[n_slots].kind != LADLE_OPTION_END)
    n_slots++;
  self = g_malloc0 (sizeof *self + n_slots * sizeof (Slot));
  self->options = options;
  self->source = source != NULL ? ladle_element_ref (source) : NULL;
  self->n_slots = n_slots;
  return self;
}

static GPtrArray *
new_rows (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_settings_free);
}

static char *
find_old_path (const LadleOption *option, const LadleElement *element)
{
  g_auto (GStrv) paths = NULL;

  if (option->old_paths == NULL || ladle_element_find (element, option->path) != NULL)
    return NULL;
  paths = g_strsplit (option->old_paths, "|", -1);
  for (guint i = 0; paths[i] != NULL; i++)
    if (ladle_element_find (element, paths[i]) != NULL)
      return g_strdup (paths[i]);
  return NULL;
}

static const char *
get_boolean_code (const LadleOption *option, gboolean value)
{
  if (option->choices != NULL)
    return ladle_choices_find_value (option->choices, !!value)->code;
  return value ? "Y" : "N";
}

static const char *
get_initial (const LadleOption *option)
{
  if (option->initial != NULL)
    return option->initial;
  switch (option->kind)
    {
    case LADLE_OPTION_BOOLEAN:
      return get_boolean_code (option, FALSE);
    case LADLE_OPTION_LENGTH:
    case LADLE_OPTION_PRECISION:
      return "-1";
    case LADLE_OPTION_TRIM:
      return "none";
    default:
      return NULL;
    }
}

static guint
count_unwrapped_rows (const LadleOption *table, const LadleElement *holder)
{
  for (const LadleOption *column = table->columns; column->kind != LADLE_OPTION_END; column++)
    if (column->flags & LADLE_OPTION_MAIN)
      {
        g_autoptr (GPtrArray) cells = ladle_element_find_all (holder, column->path);

        return cells->len;
      }
  g_return_val_if_reached (0);
}

/* Makes an element of the first tag of each column, another of the second, and so on. */
static GPtrArray *
wrap_rows (const LadleOption *table, const LadleElement *holder)
{
  GPtrArray *rows = ladle_element_array_new ();
  guint n_rows = count_unwrapped_rows (table, holder);

  while (rows->len < n_rows)
    g_ptr_array_add (rows, ladle_element_new ("row", NULL));
  for (const LadleOption *column = table->columns; column->kind != LADLE_OPTION_END; column++)
    {
      g_autoptr (GPtrArray) cells = ladle_element_find_all (holder, column->path);

      for (guint i = 0; i < MIN (cells->len, n_rows); i++)
        ladle_element_append ((LadleElement **) &rows->pdata[i],
                              ladle_element_ref (cells->pdata[i]));
    }
  return rows;
}

static char *
decode_text (const LadleOption *option, const char *text)
{
  g_autofree char *decoded = NULL;
  gsize length;

  if (!(option->flags & LADLE_OPTION_MAYBE_BASE64) || text == NULL
      || !g_str_has_prefix (text, "Base64: "))
    return g_strdup (text);
  decoded = (char *) g_base64_decode (text + strlen ("Base64: "), &length);
  return length > 0 ? g_utf8_make_valid (decoded, (gssize) length) : NULL;
}

static void
load_slot (Slot *slot, const LadleOption *option, LadleElement *element, LadleVariables *variables)
{
  const char *path;

  slot->path = find_old_path (option, element);
  path = slot->path != NULL ? slot->path : option->path;

  if (ladle_option_has_rows (option))
    {
      g_autoptr (GPtrArray) found = (option->flags & LADLE_OPTION_UNWRAPPED)
                                        ? wrap_rows (option, ladle_element_find (element, path))
                                        : ladle_element_find_all (element, path);

      slot->rows = new_rows ();
      for (guint i = 0; i < found->len; i++)
        g_ptr_array_add (slot->rows,
                         ladle_settings_new (option->columns, found->pdata[i], variables));
      if (element == NULL && (option->flags & LADLE_OPTION_STARTS_WITH_ROW))
        g_ptr_array_add (slot->rows, ladle_settings_new (option->columns, NULL, variables));
    }
  else if (option->kind == LADLE_OPTION_CONDITION)
    {
      LadleElement *found = ladle_element_find (element, path);

      slot->element = found != NULL ? ladle_element_ref (found) : NULL;
    }
  else
    {
      const char *text = element != NULL ? ladle_element_get_text (element, path)
                                         : get_initial (option);

      slot->raw = decode_text (option, text == NULL && element != NULL ? option->missing : text);
      slot->loaded = g_strdup (slot->raw);
      if (variables != NULL && (option->flags & LADLE_OPTION_NO_BYTES))
        slot->expanded = ladle_variables_expand_names (variables, slot->raw);
      else if (variables != NULL && (option->flags & LADLE_OPTION_VARIABLES))
        slot->expanded = ladle_variables_expand (variables, slot->raw);
    }
}

LadleSettings *
ladle_settings_new (const LadleOption *options, LadleElement *element, LadleVariables *variables)
{
  LadleSettings *self;

  g_return_val_if_fail (options != NULL, NULL);

  self = allocate (options, element);
  for (guint i = 0; i < self->n_slots; i++)
    if (options[i].kind != LADLE_OPTION_PAGE)
      load_slot (&self->slots[i], &options[i], element, variables);
  return self;
}

static void
copy_slot (Slot *slot, const Slot *source)
{
  *slot = (Slot){
    .path = g_strdup (source->path),
    .raw = g_strdup (source->raw),
    .loaded = g_strdup (source->loaded),
    .expanded = g_strdup (source->expanded),
  };
  if (source->element != NULL)
    slot->element = ladle_element_ref (source->element);
  if (source->rows != NULL)
    {
      slot->rows = new_rows ();
      for (guint i = 0; i < source->rows->len; i++)
        g_ptr_array_add (slot->rows, ladle_settings_copy (source->rows->pdata[i]));
    }
}

LadleSettings *
ladle_settings_copy (const LadleSettings *self)
{
  LadleSettings *copy = allocate (self->options, self->source);

  for (guint i = 0; i < self->n_slots; i++)
    copy_slot (&copy->slots[i], &self->slots[i]);
  return copy;
}

static void
clear_slot (Slot *slot)
{
  g_free (slot->path);
  g_free (slot->raw);
  g_free (slot->loaded);
  g_free (slot->expanded);
  g_clear_pointer (&slot->element, ladle_element_unref);
  g_clear_pointer (&slot->rows, g_ptr_array_unref);
}

void
ladle_settings_free (LadleSettings *self)
{
  for (guint i = 0; i < self->n_slots; i++)
    clear_slot (&self->slots[i]);
  if (self->stray != NULL)
    {
      g_ptr_array_unref (self->stray->rows);
      ladle_settings_free (self->stray->row);
      g_free (self->stray);
    }
  g_clear_pointer (&self->source, ladle_element_unref);
  g_free (self);
}

const LadleOption *
ladle_settings_get_options (const LadleSettings *self)
{
  return self->options;
}

const LadleElement *
ladle_settings_get_source (const LadleSettings *self)
{
  return self->source;
}

gboolean
ladle_settings_declares (const LadleSettings *self, const char *key)
{
  return ladle_options_find (self->options, key) != NULL;
}

const LadleOption *
ladle_settings_get_option (const LadleSettings *self, const char *key)
{
  const LadleOption *option = ladle_options_find (self->options, key);

  if (option != NULL)
    return option;
  g_critical ("No option “%s” is declared", key);
  return &no_option;
}

/* NULL if @key is not declared. */
static Slot *
edit_slot (LadleSettings *self, const char *key)
{
  const LadleOption *option = ladle_settings_get_option (self, key);

  return option != &no_option ? &self->slots[option - self->options] : NULL;
}

static const Slot *
get_slot (const LadleSettings *self, const char *key)
{
  static const Slot empty;
  const Slot *slot = edit_slot ((LadleSettings *) self, key);

  return slot != NULL ? slot : &empty;
}

void
ladle_settings_assign (LadleSettings *self, const LadleSettings *source, const char *key)
{
  Slot *slot = edit_slot (self, key);

  if (slot == NULL || ladle_settings_get_option (source, key) == &no_option)
    return;
  clear_slot (slot);
  copy_slot (slot, get_slot (source, key));
}

/* Whether the option is true, or is not empty. */
static gboolean
is_set (const LadleSettings *self, const LadleOption *option)
{
  if (option->kind == LADLE_OPTION_BOOLEAN)
    return ladle_settings_get_boolean (self, option->path);
  return ladle_settings_get_string (self, option->path) != NULL;
}

static gboolean
has_code (const LadleSettings *self, const LadleOption *option, const char *joined_codes)
{
  g_auto (GStrv) codes = g_strsplit (joined_codes, "|", -1);
  const char *code = ladle_settings_get_string (self, option->path);

  if (ladle_option_get_choices (option) != NULL)
    code = ladle_settings_find_choice (self, option->path)->code;
  return code != NULL && g_strv_contains ((const char *const *) codes, code);
}

/* One test of a `when`; see option.h. */
static gboolean
passes (const LadleSettings *self, const char *test)
{
  g_auto (GStrv) sides = g_strsplit (test + (*test == '!'), "=", 2);
  gboolean negated = *test == '!' || g_str_has_suffix (sides[0], "!");
  const LadleOption *option = ladle_settings_get_option (self, g_strdelimit (sides[0], "!", '\0'));

  if (option == &no_option)
    return TRUE;
  if (sides[1] == NULL)
    return negated != is_set (self, option);
  return negated != has_code (self, option, sides[1]);
}

gboolean
ladle_settings_applies (const LadleSettings *self, const LadleOption *option)
{
  g_auto (GStrv) tests = option->when != NULL ? g_strsplit (option->when, "&", -1) : NULL;

  for (guint i = 0; tests != NULL && tests[i] != NULL; i++)
    if (!passes (self, tests[i]))
      return FALSE;
  return TRUE;
}

const char *
ladle_settings_get_string (const LadleSettings *self, const char *key)
{
  const Slot *slot = get_slot (self, key);
  const char *text = slot->expanded != NULL ? slot->expanded : slot->raw;

  return text != NULL && *text != '\0' ? text : NULL;
}

const char *
ladle_settings_get_raw (const LadleSettings *self, const char *key)
{
  return get_slot (self, key)->raw;
}

gboolean
ladle_settings_get_boolean (const LadleSettings *self, const char *key)
{
  const LadleOption *option = ladle_settings_get_option (self, key);
  const char *text = ladle_settings_get_string (self, key);
  const LadleChoice *choice;

  if (option->choices == NULL)
    return text != NULL && g_ascii_strcasecmp (text, "Y") == 0;
  choice = ladle_choices_find (option->choices, text);
  return choice != NULL && choice->value;
}

gint64
ladle_settings_get_integer (const LadleSettings *self, const char *key, gint64 fallback)
{
  const char *text = ladle_settings_get_string (self, key);
  gint64 integer;

  if (text == NULL || !g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
    return fallback;
  return integer;
}

const LadleChoice *
ladle_settings_find_choice (const LadleSettings *self, const char *key)
{
  const LadleOption *option = ladle_settings_get_option (self, key);
  const LadleChoice *choices = ladle_option_get_choices (option);
  const LadleChoice *choice;

  g_return_val_if_fail (choices != NULL, &no_choice);

  choice = ladle_choices_find (choices, ladle_settings_get_string (self, key));
  if (choice == NULL)
    choice = ladle_choices_find (choices, option->missing);
  return choice != NULL ? choice : ladle_choices_get_fallback (choices);
}

guint
ladle_settings_get_choice (const LadleSettings *self, const char *key)
{
  return ladle_settings_find_choice (self, key)->value;
}

LadleValueType
ladle_settings_get_value_type (const LadleSettings *self, const char *key)
{
  return ladle_value_type_from_name (ladle_settings_get_string (self, key));
}

LadleElement *
ladle_settings_get_element (const LadleSettings *self, const char *key)
{
  return get_slot (self, key)->element;
}

void
ladle_settings_set_string (LadleSettings *self, const char *key, const char *value)
{
  Slot *slot = edit_slot (self, key);
  g_autofree char *old = NULL; /* which @value may be */

  if (slot == NULL)
    return;
  old = slot->raw;
  slot->raw = value != NULL && *value != '\0' ? g_strdup (value) : NULL;
  g_clear_pointer (&slot->expanded, g_free);
}

void
ladle_settings_set_boolean (LadleSettings *self, const char *key, gboolean value)
{
  /* The file keeps its own spelling of a value that has not changed. */
  ladle_settings_set_string (self, key, get_slot (self, key)->loaded);
  if (ladle_settings_get_boolean (self, key) != !!value)
    ladle_settings_set_string (self, key,
                               get_boolean_code (ladle_settings_get_option (self, key), value));
}

void
ladle_settings_set_integer (LadleSettings *self, const char *key, gint64 value)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, value);

  ladle_settings_set_string (self, key, text);
}

void
ladle_settings_set_element (LadleSettings *self, const char *key, LadleElement *value)
{
  Slot *slot = edit_slot (self, key);

  if (slot != NULL)
    ladle_element_update (&slot->element, ladle_element_ref (value));
}

static const Stray *
get_stray (const LadleSettings *self)
{
  if (self->stray == NULL)
    {
      Stray stray = { .rows = new_rows (), .row = allocate (no_columns, NULL) };

      ((LadleSettings *) self)->stray = g_memdup2 (&stray, sizeof stray);
    }
  return self->stray;
}

GPtrArray *
ladle_settings_get_rows (const LadleSettings *self, const char *key)
{
  GPtrArray *rows = get_slot (self, key)->rows;

  if (rows != NULL)
    return rows;
  g_critical ("The option “%s” is not a table", key);
  return get_stray (self)->rows;
}

guint
ladle_settings_get_n_rows (const LadleSettings *self, const char *key)
{
  return ladle_settings_get_rows (self, key)->len;
}

LadleSettings *
ladle_settings_get_row (const LadleSettings *self, const char *key, guint index)
{
  const GPtrArray *rows = ladle_settings_get_rows (self, key);

  if (index < rows->len)
    return rows->pdata[index];
  g_critical ("The table “%s” has no row %u", key, index);
  return get_stray (self)->row;
}

LadleSettings *
ladle_settings_insert_row (LadleSettings *self, const char *key, int index)
{
  const LadleOption *table = ladle_settings_get_option (self, key);
  LadleSettings *row;

  g_return_val_if_fail (ladle_option_has_rows (table), get_stray (self)->row);

  row = ladle_settings_new (table->columns, NULL, NULL);
  g_ptr_array_insert (ladle_settings_get_rows (self, key), index, row);
  return row;
}

static void
store_rows (const LadleSettings *self, const Slot *slot, const char *path, LadleElement **element)
{
  g_autoptr (GPtrArray) stored = ladle_element_array_new ();
  g_autoptr (GPtrArray) loaded = ladle_element_find_all (self->source, path);
  g_autofree char *tag = g_path_get_basename (path);
  gboolean changed = self->source == NULL || loaded->len != slot->rows->len;

  for (guint i = 0; i < slot->rows->len; i++)
    {
      const LadleSettings *row = slot->rows->pdata[i];
      g_autoptr (LadleElement) blank = ladle_element_new (tag, NULL);

      g_ptr_array_add (stored,
                       ladle_settings_store (row, row->source != NULL ? row->source : blank));
      changed = changed || stored->pdata[i] != loaded->pdata[i];
    }
  if (changed)
    ladle_element_update (element, ladle_element_with_all (*element, path, stored));
}

static void
store_unwrapped_rows (const LadleSettings *self, const LadleOption *table, const GPtrArray *rows,
                      LadleElement **element)
{
  g_autoptr (GPtrArray) loaded = wrap_rows (table, ladle_element_find (self->source, table->path));
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  g_autoptr (LadleElement)
      holder = ladle_element_find (*element, table->path) != NULL
                   ? ladle_element_ref (ladle_element_find (*element, table->path))
                   : ladle_element_new (table->path, NULL);
  gboolean changed = self->source == NULL || loaded->len != rows->len;
  guint place = 0;

  for (const LadleOption *column = table->columns; column->kind != LADLE_OPTION_END; column++)
    ladle_element_update (&holder, ladle_element_with_all (holder, column->path, none));
  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (LadleSettings)
          before = i < loaded->len ? ladle_settings_new (table->columns, loaded->pdata[i], NULL)
                                   : NULL;

      for (const LadleOption *column = table->columns; column->kind != LADLE_OPTION_END; column++)
        {
          const char *text = ladle_settings_get_raw (rows->pdata[i], column->path);
          g_autoptr (LadleElement) cell = ladle_element_new (column->path, text);

          changed = changed || g_strcmp0 (text, ladle_settings_get_raw (before, column->path)) != 0;
          ladle_element_update (&holder, ladle_element_with_child (holder, place++, cell));
        }
    }
  if (changed)
    ladle_element_update (element, ladle_element_with_element (*element, table->path, holder));
}

LadleElement *
ladle_settings_store (const LadleSettings *self, LadleElement *element)
{
  ladle_element_ref (element);
  for (guint i = 0; i < self->n_slots; i++)
    {
      const LadleOption *option = &self->options[i];
      const Slot *slot = &self->slots[i];
      const char *path = slot->path != NULL ? slot->path : option->path;
      gboolean is_new = self->source == NULL && !(option->flags & LADLE_OPTION_OMITTED);

      if (option->kind == LADLE_OPTION_PAGE)
        continue;
      if (option->flags & LADLE_OPTION_UNWRAPPED)
        store_unwrapped_rows (self, option, slot->rows, &element);
      else if (slot->rows != NULL)
        {
          if (is_new || self->source != NULL || slot->rows->len > 0)
            store_rows (self, slot, path, &element);
        }
      else if (option->kind == LADLE_OPTION_CONDITION)
        {
          if (slot->element != NULL && slot->element != ladle_element_find (self->source, path))
            ladle_element_update (&element,
                                  ladle_element_with_element (element, path, slot->element));
        }
      else if (is_new || g_strcmp0 (slot->raw, slot->loaded) != 0)
        {
          gboolean is_filled = slot->raw == NULL && ladle_option_refuses_blank (option);

          ladle_element_set_text (&element, path, is_filled ? option->missing : slot->raw);
        }
    }
  return element;
}

void
ladle_settings_foreach (LadleSettings *self, LadleSettingsVisitor visit, gpointer user_data)
{
  for (guint i = 0; i < self->n_slots; i++)
    {
      GPtrArray *rows = self->slots[i].rows;

      if (rows == NULL && self->options[i].kind != LADLE_OPTION_PAGE)
        visit (self, &self->options[i], user_data);
      for (guint j = 0; rows != NULL && j < rows->len; j++)
        ladle_settings_foreach (rows->pdata[j], visit, user_data);
    }
}

/* The control for a table of options: its rows as the cells of a grid. */

#include "ui/forms/form-table.h"

#define LIST_SEPARATOR ";"

GPtrArray *
ladle_table_get_rows (const LadleControl *self)
{
  return ladle_settings_get_rows (self->form->settings, self->option->path);
}

const LadleOption *
ladle_table_get_column (const LadleControl *self, guint index)
{
  const LadleOption *column = self->option->columns;

  while (column->kind != LADLE_OPTION_END && ((column->flags & LADLE_OPTION_HIDDEN) || index-- > 0))
    column++;
  return column;
}

static guint
count_rows (gpointer data)
{
  return ladle_table_get_rows (data)->len;
}

static guint
count_columns (gpointer data)
{
  guint count = 0;

  for (const LadleOption *column = ((LadleControl *) data)->option->columns;
       column->kind != LADLE_OPTION_END; column++)
    count += !(column->flags & LADLE_OPTION_HIDDEN);
  return count;
}

guint
ladle_control_find_column (const LadleControl *self, const LadleOption *column)
{
  for (guint i = 0; ladle_table_get_column (self, i)->kind != LADLE_OPTION_END; i++)
    if (ladle_table_get_column (self, i) == column)
      return i;
  return 0;
}

static const char *
get_title (gpointer data, guint column)
{
  return _ (ladle_table_get_column (data, column)->label);
}

/* The value that an empty cell stands for, or NULL. */
static const char *
get_blank (const LadleOption *option)
{
  if (option->kind != LADLE_OPTION_LENGTH && option->kind != LADLE_OPTION_PRECISION)
    return NULL;
  return option->initial != NULL ? option->initial : "-1";
}

/* A column that is itself a table shows its rows as a list. */
static char *
dup_list (const LadleSettings *settings, const LadleOption *option)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < ladle_settings_get_n_rows (settings, option->path); i++)
    {
      const char *item = ladle_settings_get_raw (ladle_settings_get_row (settings, option->path, i),
                                                 option->columns->path);

      if (i > 0)
        g_string_append (list, LIST_SEPARATOR);
      if (item != NULL)
        g_string_append (list, item);
    }
  return g_string_free (list, FALSE);
}

static void
set_list (LadleSettings *settings, const LadleOption *option, const char *list)
{
  g_auto (GStrv) items = g_strsplit (list, LIST_SEPARATOR, -1);

  g_ptr_array_set_size (ladle_settings_get_rows (settings, option->path), 0);
  for (guint i = 0; items[i] != NULL; i++)
    ladle_settings_set_string (ladle_settings_insert_row (settings, option->path, -1),
                               option->columns->path, items[i]);
}

static char *
dup_text (gpointer data, guint row, guint column)
{
  const LadleSettings *settings = ladle_table_get_rows (data)->pdata[row];
  const LadleOption *option = ladle_table_get_column (data, column);
  const char *text = ladle_settings_get_raw (settings, option->path);
  const LadleChoice *choices = ladle_option_get_choices (option);
  const LadleChoice *choice = choices != NULL ? ladle_choices_find (choices, text) : NULL;

  if (option->kind == LADLE_OPTION_TABLE)
    return dup_list (settings, option);
  if (option->kind == LADLE_OPTION_BOOLEAN)
    return g_strdup (ladle_settings_get_boolean (settings, option->path) ? "Y" : "N");
  if (choice != NULL)
    return g_strdup (_ (choice->label));
  if (g_strcmp0 (text, get_blank (option)) == 0)
    return NULL;
  return g_strdup (text);
}

static LadleCellKind
get_kind (gpointer data, guint column)
{
  const LadleOption *option = ladle_table_get_column (data, column);

  if (option->kind == LADLE_OPTION_BOOLEAN)
    return LADLE_CELL_CHECK;
  if (option->kind == LADLE_OPTION_INTEGER || get_blank (option) != NULL)
    return LADLE_CELL_NUMBER;
  if (ladle_option_get_choices (option) != NULL)
    return LADLE_CELL_CHOICE;
  if (ladle_table_has_paths (option))
    return LADLE_CELL_PATH;
  if (ladle_option_has_suggestions (option))
    return LADLE_CELL_LIST;
  if (option->kind >= LADLE_OPTION_DECIMAL && option->kind <= LADLE_OPTION_CURRENCY)
    return LADLE_CELL_SHORT;
  return LADLE_CELL_TEXT;
}

static LadleColumnPresence
get_presence (gpointer data, guint column)
{
  const LadleOption *option = ladle_table_get_column (data, column);
  const GPtrArray *rows = ladle_table_get_rows (data);
  g_autoptr (LadleSettings) fresh = NULL;

  if (!(option->flags & (LADLE_OPTION_RARE | LADLE_OPTION_UNSUPPORTED)))
    return LADLE_COLUMN_SHOWN;
  fresh = ladle_settings_new (((LadleControl *) data)->option->columns, NULL, NULL);
  for (guint i = 0; i < rows->len; i++)
    if (ladle_option_is_used (option, rows->pdata[i], fresh))
      return LADLE_COLUMN_SHOWN;
  return option->flags & LADLE_OPTION_UNSUPPORTED ? LADLE_COLUMN_HIDDEN : LADLE_COLUMN_FOLDED;
}

static const char *
get_help (gpointer data, guint column)
{
  const char *help = ladle_table_get_column (data, column)->help;

  return help != NULL ? _ (help) : NULL;
}

/* Such a text is kept, since a later Kettle may know it, but it is most often a slip. */
static gboolean
is_unknown_choice (gpointer data, guint row, guint column)
{
  const LadleOption *option = ladle_table_get_column (data, column);
  const char *text = ladle_settings_get_string (ladle_table_get_rows (data)->pdata[row],
                                                option->path);

  if (get_kind (data, column) != LADLE_CELL_CHOICE || (option->flags & LADLE_OPTION_VARIABLES))
    return FALSE;
  return text != NULL && ladle_choices_find (ladle_option_get_choices (option), text) == NULL;
}

static char *
dup_tooltip (gpointer data, guint row, guint column)
{
  g_autofree char *text = NULL;

  if (is_unknown_choice (data, row, column))
    return g_strdup (_ ("This is not one of the choices"));
  text = ladle_form_explain (((LadleControl *) data)->form, ladle_table_get_rows (data)->pdata[row],
                             ladle_table_get_column (data, column));
  /* The help alone is on the title, and would only cover the rows. */
  if (g_strcmp0 (text, get_help (data, column)) == 0)
    return NULL;
  return g_steal_pointer (&text);
}

/* By its label or code, the start of its label, or a part of its label that no other has. */
static const LadleChoice *
match_choice (const LadleChoice *choices, const char *text)
{
  g_autofree char *typed = g_utf8_casefold (text, -1);
  const LadleChoice *best = ladle_choices_find (choices, text);
  const LadleChoice *holder = NULL;
  guint n_holders = 0;

  for (const LadleChoice *choice = choices; choice->code != NULL; choice++)
    {
      g_autofree char *label = g_utf8_casefold (_ (choice->label), -1);

      if (g_str_equal (label, typed))
        return choice;
      if (choice->unsupported || strstr (label, typed) == NULL)
        continue;
      if (best == NULL && g_str_has_prefix (label, typed))
        best = choice;
      holder = choice;
      n_holders++;
    }
  return best == NULL && n_holders == 1 ? holder : best;
}

/* What is stored for the @text of a cell. */
static const char *
interpret (const LadleOption *option, const char *text)
{
  const LadleChoice *choices = ladle_option_get_choices (option);
  const LadleChoice *choice = NULL;

  if (*text == '\0')
    return get_blank (option);
  if (choices != NULL)
    choice = match_choice (choices, text);
  return choice != NULL ? choice->code : text;
}

static void
set_text (gpointer data, guint row, guint column, const char *text)
{
  LadleSettings *settings = ladle_table_get_rows (data)->pdata[row];
  const LadleOption *option = ladle_table_get_column (data, column);

  if (option->kind == LADLE_OPTION_TABLE)
    set_list (settings, option, text);
  else if (option->kind == LADLE_OPTION_BOOLEAN)
    ladle_settings_set_boolean (settings, option->path,
                                ladle_value_text_is_true (ladle_value_string (text)));
  else
    ladle_settings_set_string (settings, option->path, interpret (option, text));
  if (option->kind == LADLE_OPTION_DB_COLUMN)
    ladle_table_match_field (data, settings, text);
}

static void
complete (gpointer data, guint row, guint column, LadleCompletion *completion, gboolean variables)
{
  ladle_form_suggest (((LadleControl *) data)->form,
                      row < count_rows (data) ? ladle_table_get_rows (data)->pdata[row] : NULL,
                      ladle_table_get_column (data, column), completion, variables);
}

static void
insert_row (gpointer data, guint row)
{
  LadleControl *self = data;

  ladle_data_insert_column (self, row);
  ladle_settings_insert_row (self->form->settings, self->option->path, (int) row);
}

static void
remove_row (gpointer data, guint row)
{
  ladle_data_remove_column (data, row);
  g_ptr_array_remove_index (ladle_table_get_rows (data), row);
}

static void
move_row (gpointer data, guint row, guint to)
{
  GPtrArray *rows = ladle_table_get_rows (data);

  ladle_data_move_column (data, row, to);
  g_ptr_array_insert (rows, (int) to, g_ptr_array_steal_index (rows, row));
}

static void
duplicate_row (gpointer data, guint row, guint to)
{
  GPtrArray *rows = ladle_table_get_rows (data);

  ladle_data_insert_column (data, to);
  g_ptr_array_insert (rows, (int) to, ladle_settings_copy (rows->pdata[row]));
}

void
ladle_table_changed (LadleControl *self)
{
  self->load (self);
  ladle_form_changed (self->form);
}

static void
on_cursor_moved (LadleControl *self)
{
  LadleCell cursor = ladle_grid_get_cursor (LADLE_GRID (self->input));
  const LadleOption *column = ladle_table_get_column (self, cursor.column);

  if (gtk_widget_get_focus_child (self->input) != NULL)
    ladle_form_show_help (self->form, column->help != NULL ? column : self->option);
}

/* Chinese gives the key in brackets after the label. */
static char *
remove_mnemonic (const char *label)
{
  g_autoptr (GRegex) mnemonic = g_regex_new ("\\(_.\\)|_", 0, 0, NULL);

  return g_regex_replace_literal (mnemonic, label, -1, 0, "", 0, NULL);
}

static void
set_placeholder (LadleControl *self, gboolean browses)
{
  g_autofree char *button = NULL;
  g_autofree char *text = NULL;

  if (browses)
    button = g_strdup (_ ("Browse"));
  else if (self->option->suggest != NULL)
    button = remove_mnemonic (ladle_table_get_suggest_label (self));
  if (button == NULL)
    text = g_strdup (_ ("Type in the first row, or paste rows from a spreadsheet"));
  else /* Translators: %s is the label of a button, such as Get Fields. */
    text = g_strdup_printf (_ ("Press %s, or type in the first row"), button);
  ladle_grid_set_placeholder (LADLE_GRID (self->input), text);
}

void
ladle_control_make_table (LadleControl *self)
{
  static const LadleGridModel model = {
    .count_rows = count_rows,
    .count_columns = count_columns,
    .get_title = get_title,
    .dup_text = dup_text,
    .get_kind = get_kind,
    .dup_tooltip = dup_tooltip,
    .set_text = set_text,
    .complete = complete,
    .insert_row = insert_row,
    .remove_row = remove_row,
    .move_row = move_row,
    .duplicate_row = duplicate_row,
    .browse = ladle_table_browse_cell,
    .is_marked = is_unknown_choice,
    .get_presence = get_presence,
    .get_help = get_help,
  };
  GtkWidget *bar;

  self->input = ladle_grid_new (_ (self->option->label), &model, self, NULL);
  g_signal_connect_swapped (self->input, "cursor-moved", G_CALLBACK (on_cursor_moved), self);
  ladle_table_accept_fields (self);
  bar = ladle_control_frame_grid (self);
  set_placeholder (self, ladle_table_add_browsing (self, bar));
  ladle_table_add_mapping (self, bar);
  if (self->option->outliner != NULL)
    ladle_control_add_outline (self, bar);
  ladle_table_add_suggesting (self, bar);
}

/* Pairs the columns of a table with the incoming fields. */

#include "ui/forms/dialog.h"
#include "ui/forms/form-private.h"

enum
{
  SOURCE,
  SOURCE_TYPE,
  TARGET,
  TYPE,
  N_COLUMNS
};

typedef struct
{
  LadleControl *control;
  LadleSchema *sources;
  LadleSchema *targets;
  const char **chosen; /* for each target, an interned name or NULL */
  GString *strays;     /* the columns that the step lists and the table does not have */
  GtkWidget *grid;
  GtkLabel *summary;
} Mapping;

static void
free_mapping (gpointer data)
{
  Mapping *self = data;

  ladle_schema_unref (self->sources);
  ladle_schema_unref (self->targets);
  g_string_free (self->strays, TRUE);
  g_free (self->chosen);
  g_free (self);
}

static guint
count_rows (gpointer data)
{
  return ((Mapping *) data)->targets->n_fields;
}

static guint
count_columns (gpointer data)
{
  return N_COLUMNS;
}

static const char *
get_title (gpointer data, guint column)
{
  static const char *const titles[] = {
    [SOURCE] = N_ ("Source field"),
    [SOURCE_TYPE] = N_ ("Type"),
    [TARGET] = N_ ("Target column"),
    [TYPE] = N_ ("Type"),
  };

  return _ (titles[column]);
}

/* The incoming field that is chosen for a target, or NULL. */
static const LadleField *
get_source (const Mapping *self, guint row)
{
  int index = self->chosen[row] != NULL ? ladle_schema_find (self->sources, self->chosen[row]) : -1;

  return index >= 0 ? &self->sources->fields[index] : NULL;
}

static gboolean
is_unknown (gpointer data, guint row, guint column)
{
  Mapping *self = data;

  return column == SOURCE && self->chosen[row] != NULL && get_source (self, row) == NULL;
}

static char *
dup_text (gpointer data, guint row, guint column)
{
  Mapping *self = data;

  if (column == SOURCE)
    return g_strdup (self->chosen[row]);
  if (column == SOURCE_TYPE && get_source (self, row) == NULL)
    return NULL;
  if (column == SOURCE_TYPE)
    return g_strdup (_ (ladle_value_type_to_name (get_source (self, row)->type)));
  if (column == TARGET)
    return g_strdup (self->targets->fields[row].name);
  return g_strdup (_ (ladle_value_type_to_name (self->targets->fields[row].type)));
}

static LadleCellKind
get_kind (gpointer data, guint column)
{
  return column == SOURCE ? LADLE_CELL_LIST : LADLE_CELL_FIXED;
}

static void
set_text (gpointer data, guint row, guint column, const char *text)
{
  ((Mapping *) data)->chosen[row] = *text != '\0' ? g_intern_string (text) : NULL;
}

static void
complete (gpointer data, guint row, guint column, LadleCompletion *completion, gboolean variables)
{
  if (!variables)
    ladle_completion_add_fields (completion, ((Mapping *) data)->sources);
}

/* So that Order_ID and orderId are one name. */
static char *
simplify (const char *name)
{
  GString *letters = g_string_new (NULL);

  for (const char *c = name; c != NULL && *c != '\0'; c = g_utf8_next_char (c))
    if (g_unichar_isalnum (g_utf8_get_char (c)))
      g_string_append_unichar (letters, g_unichar_tolower (g_utf8_get_char (c)));
  return g_string_free (letters, FALSE);
}

static gboolean
is_chosen (const Mapping *self, const char *source)
{
  for (guint i = 0; i < self->targets->n_fields; i++)
    if (ladle_names_equal (self->chosen[i], source))
      return TRUE;
  return FALSE;
}

/* The only free source whose name is that of @target, or with @partly holds it or is in it. */
static const char *
find_source (const Mapping *self, const char *target, gboolean partly)
{
  g_autofree char *wanted = simplify (target);
  const char *found = NULL;

  for (guint i = 0; i < self->sources->n_fields; i++)
    {
      g_autofree char *name = simplify (self->sources->fields[i].name);
      gboolean matches = partly ? strstr (name, wanted) != NULL || strstr (wanted, name) != NULL
                                : strcmp (name, wanted) == 0;

      if (!matches || *name == '\0' || is_chosen (self, self->sources->fields[i].name))
        continue;
      if (found != NULL)
        return NULL;
      found = self->sources->fields[i].name;
    }
  return found;
}

static void
append_item (GString *list, const char *item)
{
  g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", item);
}

static void
update_summary (Mapping *self)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) unused = g_string_new (NULL);
  guint n_mapped = 0;

  for (guint i = 0; i < self->targets->n_fields; i++)
    n_mapped += self->chosen[i] != NULL;
  for (guint i = 0; i < self->sources->n_fields; i++)
    if (self->sources->fields[i].name != NULL && !is_chosen (self, self->sources->fields[i].name))
      append_item (unused, self->sources->fields[i].name);
  g_string_printf (text, _ ("Columns with a field: %u of %u"), n_mapped, self->targets->n_fields);
  if (unused->len > 0)
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Unused fields: %s"), unused->str);
  if (self->strays->len > 0)
    g_string_append_printf (g_string_append_c (text, '\n'),
                            _ ("Not in the table, and so left out: %s"), self->strays->str);
  gtk_label_set_text (self->summary, text->str);
}

static void
guess (Mapping *self)
{
  ladle_grid_commit (LADLE_GRID (self->grid));
  for (guint partly = 0; partly < 2; partly++)
    for (guint i = 0; i < self->targets->n_fields; i++)
      if (self->chosen[i] == NULL)
        self->chosen[i] = find_source (self, self->targets->fields[i].name, partly == 1);
  ladle_grid_refresh (LADLE_GRID (self->grid));
  update_summary (self);
}

static void
clear (Mapping *self)
{
  ladle_grid_commit (LADLE_GRID (self->grid));
  for (guint i = 0; i < self->targets->n_fields; i++)
    self->chosen[i] = NULL;
  ladle_grid_refresh (LADLE_GRID (self->grid));
  update_summary (self);
}

static const char *
get_key (const Mapping *self, LadleOptionKind kind)
{
  return ladle_options_find_kind (self->control->option->columns, kind)->path;
}

/* The place among the targets of the column that a @row of the step names, or -1. */
static int
find_target (const Mapping *self, const LadleSettings *row)
{
  const char *name = ladle_settings_get_string (row, get_key (self, LADLE_OPTION_DB_COLUMN));
  g_autofree char *bare = g_strdup (name);

  if (name == NULL)
    return -1;
  if (ladle_schema_find (self->targets, name) >= 0)
    return ladle_schema_find (self->targets, name);
  return ladle_schema_find (self->targets, g_strstrip (g_strdelimit (bare, "\"`[]", ' ')));
}

/* A row that stays keeps its place and its other cells, such as whether it is updated. */
static gboolean
confirm (GtkWidget *content, gpointer user_data)
{
  Mapping *self = user_data;
  LadleForm *form = self->control->form;
  const char *key = self->control->option->path;
  GPtrArray *rows = ladle_settings_get_rows (form->settings, key);
  g_autofree gboolean *is_listed = g_new0 (gboolean, self->targets->n_fields + 1);

  ladle_grid_commit (LADLE_GRID (self->grid));
  for (guint i = 0; i < rows->len;)
    {
      int target = find_target (self, rows->pdata[i]);

      if (target < 0 || self->chosen[target] == NULL)
        {
          g_ptr_array_remove_index (rows, i);
          continue;
        }
      /* Keys may name a column again, with another comparison. Only the first was shown. */
      if (!is_listed[target])
        ladle_settings_set_string (rows->pdata[i], get_key (self, LADLE_OPTION_FIELD),
                                   self->chosen[target]);
      is_listed[target] = TRUE;
      i++;
    }
  for (guint i = 0; i < self->targets->n_fields; i++)
    {
      LadleSettings *row;

      if (self->chosen[i] == NULL || is_listed[i])
        continue;
      row = ladle_settings_insert_row (form->settings, key, -1);
      ladle_settings_set_string (row, get_key (self, LADLE_OPTION_DB_COLUMN),
                                 self->targets->fields[i].name);
      ladle_settings_set_string (row, get_key (self, LADLE_OPTION_FIELD), self->chosen[i]);
    }
  ladle_form_reload (form);
  ladle_form_changed (form);
  return TRUE;
}

static void
read_rows (Mapping *self)
{
  const GPtrArray *rows = ladle_settings_get_rows (self->control->form->settings,
                                                   self->control->option->path);

  for (guint i = 0; i < rows->len; i++)
    {
      int target = find_target (self, rows->pdata[i]);
      const char *column = ladle_settings_get_string (rows->pdata[i],
                                                      get_key (self, LADLE_OPTION_DB_COLUMN));

      if (target < 0 && column != NULL)
        append_item (self->strays, column);
      else if (target >= 0 && self->chosen[target] == NULL)
        self->chosen[target] = g_intern_string (
            ladle_settings_get_string (rows->pdata[i], get_key (self, LADLE_OPTION_FIELD)));
    }
}

static void
add_button (Mapping *self, GtkWidget *bar, const char *label, void (*func) (Mapping *self))
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", label, "use-underline", TRUE,
                                    "valign", GTK_ALIGN_CENTER, NULL);

  g_signal_connect_swapped (button, "clicked", G_CALLBACK (func), self);
  gtk_box_append (GTK_BOX (bar), button);
}

static GtkWidget *
make_content (Mapping *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  self->summary = GTK_LABEL (ladle_label_new (NULL, NULL));
  gtk_widget_set_hexpand (GTK_WIDGET (self->summary), TRUE);
  ladle_widget_set_margin (bar, 12);
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->summary));
  add_button (self, bar, _ ("C_lear"), clear);
  add_button (self, bar, _ ("_Guess"), guess);
  gtk_box_append (GTK_BOX (box), ladle_scrolled_new (self->grid));
  gtk_box_append (GTK_BOX (box), gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  gtk_box_append (GTK_BOX (box), bar);
  g_signal_connect_swapped (self->grid, "edited", G_CALLBACK (update_summary), self);
  update_summary (self);
  return box;
}

void
ladle_control_present_mapping (LadleControl *control, const LadleSchema *sources,
                               const LadleSchema *targets)
{
  static const LadleGridModel model = {
    .count_rows = count_rows,
    .count_columns = count_columns,
    .get_title = get_title,
    .dup_text = dup_text,
    .get_kind = get_kind,
    .set_text = set_text,
    .complete = complete,
    .is_marked = is_unknown,
  };
  Mapping *self = g_memdup2 (&(Mapping){ .control = control,
                                         .sources = ladle_schema_ref (sources),
                                         .targets = ladle_schema_ref (targets),
                                         .chosen = g_new0 (const char *, targets->n_fields + 1),
                                         .strays = g_string_new (NULL) },
                             sizeof *self);
  GtkWidget *dialog;

  read_rows (self);
  self->grid = ladle_grid_new (_ ("Mapping"), &model, self, free_mapping);
  dialog = ladle_dialog_new (control->input, _ ("Map Fields"), make_content (self), _ ("_OK"),
                             confirm, self);
  ladle_connect (control->form, "destroy", gtk_window_destroy, dialog);
  gtk_window_set_default_size (GTK_WINDOW (dialog), 680, 520);
  gtk_widget_grab_focus (self->grid);
  gtk_window_present (GTK_WINDOW (dialog));
}

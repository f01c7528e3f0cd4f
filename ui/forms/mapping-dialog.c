/* Pairs the columns of a table with the incoming fields. */

#include "ui/forms/dialog.h"
#include "ui/forms/form-private.h"

enum
{
  SOURCE,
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
  GtkWidget *grid;
} Mapping;

static void
free_mapping (gpointer data)
{
  Mapping *self = data;

  ladle_schema_unref (self->sources);
  ladle_schema_unref (self->targets);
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
    [TARGET] = N_ ("Target column"),
    [TYPE] = N_ ("Type"),
  };

  return _ (titles[column]);
}

static char *
dup_text (gpointer data, guint row, guint column)
{
  Mapping *self = data;

  if (column == SOURCE)
    return g_strdup (self->chosen[row]);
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
guess (Mapping *self)
{
  for (guint partly = 0; partly < 2; partly++)
    for (guint i = 0; i < self->targets->n_fields; i++)
      if (self->chosen[i] == NULL)
        self->chosen[i] = find_source (self, self->targets->fields[i].name, partly == 1);
  ladle_grid_refresh (LADLE_GRID (self->grid));
}

static const char *
get_key (const Mapping *self, LadleOptionKind kind)
{
  return ladle_options_find_kind (self->control->option->columns, kind)->path;
}

static gboolean
confirm (GtkWidget *content, gpointer user_data)
{
  Mapping *self = user_data;
  LadleForm *form = self->control->form;

  ladle_grid_commit (LADLE_GRID (self->grid));
  g_ptr_array_set_size (ladle_settings_get_rows (form->settings, self->control->option->path), 0);
  for (guint i = 0; i < self->targets->n_fields; i++)
    {
      LadleSettings *row;

      if (self->chosen[i] == NULL)
        continue;
      row = ladle_settings_insert_row (form->settings, self->control->option->path, -1);
      ladle_settings_set_string (row, get_key (self, LADLE_OPTION_DB_COLUMN),
                                 self->targets->fields[i].name);
      ladle_settings_set_string (row, get_key (self, LADLE_OPTION_FIELD), self->chosen[i]);
    }
  ladle_form_reload (form);
  ladle_form_changed (form);
  return TRUE;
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
  };
  Mapping *self = g_memdup2 (&(Mapping){ .control = control,
                                         .sources = ladle_schema_ref (sources),
                                         .targets = ladle_schema_ref (targets),
                                         .chosen = g_new0 (const char *, targets->n_fields + 1) },
                             sizeof *self);
  const GPtrArray *rows = ladle_settings_get_rows (control->form->settings, control->option->path);
  GtkWidget *dialog;

  for (guint i = 0; i < rows->len; i++)
    {
      int target = ladle_schema_find (
          targets,
          ladle_settings_get_string (rows->pdata[i], get_key (self, LADLE_OPTION_DB_COLUMN)));

      if (target >= 0)
        self->chosen[target] = g_intern_string (
            ladle_settings_get_string (rows->pdata[i], get_key (self, LADLE_OPTION_FIELD)));
    }
  self->grid = ladle_grid_new (_ ("Mapping"), &model, self, free_mapping);
  dialog = ladle_dialog_new (control->input, _ ("Map Fields"), ladle_scrolled_new (self->grid),
                             _ ("_OK"), confirm, self);
  g_signal_connect_swapped (ladle_dialog_add_button (dialog, _ ("_Guess")), "clicked",
                            G_CALLBACK (guess), self);
  ladle_connect (control->form, "destroy", gtk_window_destroy, dialog);
  gtk_window_set_default_size (GTK_WINDOW (dialog), 520, 440);
  gtk_window_present (GTK_WINDOW (dialog));
}

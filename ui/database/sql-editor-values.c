/* Asks for what a statement lacks: a value for each "?", and for each variable that is not set. */

#include "db/sql/sql-text.h"
#include "ui/database/sql-editor-private.h"
#include "ui/model/editor-project.h"

#define CONTEXT_CHARACTERS 22

static GtkWidget *
get_entry (GtkWidget *grid, guint row)
{
  return gtk_grid_get_child_at (GTK_GRID (grid), 1, (int) row);
}

static GtkLabel *
get_label (GtkWidget *grid, guint row)
{
  return GTK_LABEL (gtk_grid_get_child_at (GTK_GRID (grid), 0, (int) row));
}

static const char *
get_text (GtkWidget *grid, guint row)
{
  return gtk_editable_get_text (GTK_EDITABLE (get_entry (grid, row)));
}

static GtkWidget *
add_prompt (LadleSqlEditor *self, GtkWidget *grid, guint row, const char *name, const char *hint)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "placeholder-text", hint, NULL);

  ladle_widget_set_label (entry, name);
  gtk_grid_attach (GTK_GRID (grid), ladle_label_new (name, "monospace"), 0, (int) row, 1, 1);
  gtk_grid_attach (GTK_GRID (grid), entry, 1, (int) row, 1, 1);
  ladle_connect (entry, "activate", ladle_sql_editor_send_again, self);
  return entry;
}

/* The file's variables, and those that the user has given here. */
static LadleVariables *
dup_variables (LadleSqlEditor *self)
{
  LadleVariables *variables = ladle_variables_copy (ladle_editor_get_variables (self->editor));

  for (guint i = 0; i < self->n_variables; i++)
    if (*get_text (self->variables, i) != '\0'
        && gtk_widget_get_visible (get_entry (self->variables, i)))
      ladle_variables_set (variables, gtk_label_get_text (get_label (self->variables, i)),
                           get_text (self->variables, i));
  return variables;
}

char *
ladle_sql_editor_expand (LadleSqlEditor *self, const char *text, gboolean is_for_show)
{
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self->editor);
  g_autoptr (LadleVariables) variables = NULL;

  if (!self->expands)
    return g_strdup (text);
  variables = dup_variables (self);
  if (is_for_show)
    return ladle_variables_expand_for_show (variables, text);
  return ladle_variables_expand (variables, text);
}

static gboolean
has_variable (LadleSqlEditor *self, const char *name)
{
  for (guint i = 0; i < self->n_variables; i++)
    if (g_str_equal (gtk_label_get_text (get_label (self->variables, i)), name))
      return TRUE;
  return FALSE;
}

/* An entry that the statement does not need is hidden, and keeps its value. */
gboolean
ladle_sql_editor_ask_variables (LadleSqlEditor *self)
{
  g_auto (GStrv) names = ladle_variables_find_undefined (ladle_editor_get_variables (self->editor),
                                                         self->expands ? self->statement : "");
  guint n_known = self->n_variables;

  for (guint i = 0; names[i] != NULL; i++)
    {
      GtkWidget *entry;

      if (has_variable (self, names[i]))
        continue;
      entry = add_prompt (self, self->variables, self->n_variables++, names[i],
                          _ ("Without a value, it is sent as it is written"));
      gtk_entry_set_visibility (GTK_ENTRY (entry), !ladle_variable_is_secret (names[i]));
    }
  for (guint i = 0; i < self->n_variables; i++)
    {
      GtkLabel *label = get_label (self->variables, i);
      gboolean is_needed = g_strv_contains ((const char *const *) names,
                                            gtk_label_get_text (label));

      gtk_widget_set_visible (GTK_WIDGET (label), is_needed);
      gtk_widget_set_visible (get_entry (self->variables, i), is_needed);
    }
  gtk_widget_set_visible (self->variables, names[0] != NULL);
  if (self->n_variables > n_known)
    gtk_widget_grab_focus (get_entry (self->variables, n_known));
  return self->n_variables > n_known;
}

/* Each entry stands beside the SQL before its "?". */
gboolean
ladle_sql_editor_ask_values (LadleSqlEditor *self)
{
  g_autofree char *sql = ladle_sql_editor_expand (self, self->statement, TRUE);
  guint n_known = self->n_values;
  guint n_marks = 0;

  for (const char *mark = sql;
       (mark = ladle_sql_find_mark (ladle_sql_editor_get_dialect (self), sql, mark)) != NULL;
       mark++, n_marks++)
    {
      glong end = g_utf8_pointer_to_offset (sql, mark) + 1;
      g_autofree char *context = g_utf8_substring (sql, MAX (end - CONTEXT_CHARACTERS, 0), end);
      g_autofree char *name = g_strdup_printf (_ ("Value %u"), n_marks + 1);

      if (n_marks == self->n_values)
        add_prompt (self, self->values, self->n_values++, name, "12, 2025-01-31, '007', NULL");
      gtk_label_set_text (get_label (self->values, n_marks), g_strdelimit (context, "\r\n\t", ' '));
    }
  while (self->n_values > n_marks)
    gtk_grid_remove_row (GTK_GRID (self->values), (int) --self->n_values);
  gtk_widget_set_visible (self->values, n_marks > 0);
  if (n_marks > n_known)
    gtk_widget_grab_focus (get_entry (self->values, n_known));
  return n_marks > n_known;
}

const char **
ladle_sql_editor_list_values (LadleSqlEditor *self)
{
  const char **values = g_new0 (const char *, self->n_values + 1);

  for (guint i = 0; i < self->n_values; i++)
    values[i] = get_text (self->values, i);
  return values;
}

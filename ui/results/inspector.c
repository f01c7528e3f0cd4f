#include "ui/results/inspector.h"
#include "rows/display.h"
#include "ui/grid/row-grid.h"

/* NULL where @visit, which may be NULL, has no such field. */
static char *
dup_value (const LadleVisit *visit, const char *name)
{
  int index = visit != NULL ? ladle_schema_find (visit->row->schema, name) : -1;
  g_autoptr (LadleDisplay) display = NULL;
  LadleValue value;

  if (index < 0)
    return NULL;
  display = ladle_display_new (visit->row->schema, ladle_context_get ());
  value = ladle_batch_get (visit->row, index, 0);
  return ladle_dup_visible_text (ladle_display_format (display, index, value));
}

/* Adds the fields of @visit that are not in @fields yet. */
static void
add_fields (LadleSchema *fields, const LadleVisit *visit)
{
  for (guint i = 0; visit != NULL && i < visit->row->schema->n_fields; i++)
    if (ladle_schema_find (fields, visit->row->schema->fields[i].name) < 0)
      ladle_schema_add (fields, visit->row->schema->fields[i]);
}

static LadleValueType
get_type (const LadleVisit *visit, const char *name)
{
  const LadleSchema *schema = visit->row->schema;

  return schema->fields[ladle_schema_find (schema, name)].type;
}

static void
add_comparison (GtkWidget *grid, const LadleField *field, const LadleVisit *input,
                const LadleVisit *output)
{
  g_autofree char *before = dup_value (input, field->name);
  g_autofree char *after = dup_value (output, field->name);
  const char *change = NULL;
  const char *color = NULL;

  if (input != NULL && output != NULL)
    {
      if (before == NULL)
        {
          change = _ ("Added");
          color = "success_color";
        }
      else if (after == NULL)
        {
          change = _ ("Removed");
          color = "error_color";
        }
      else if (!g_str_equal (before, after) || get_type (input, field->name) != field->type)
        {
          change = _ ("Changed");
          color = "warning_color";
        }
    }
  ladle_text_grid_add_row (grid,
                           (const char *[]){ field->name,
                                             _ (ladle_value_type_to_name (field->type)), before,
                                             after, change },
                           color);
}

void
ladle_inspect_row (GtkWidget *grid, const LadleStop *stop)
{
  g_return_if_fail (LADLE_IS_GRID (grid));
  g_return_if_fail (stop != NULL);

  static const char *const titles[] = { N_ ("Field"), N_ ("Type"), N_ ("In"), N_ ("Out"),
                                        N_ ("Change") };
  g_autoptr (LadleSchema) fields = ladle_schema_new ();

  for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
    ladle_text_grid_add_column (grid, _ (titles[i]));
  add_fields (fields, ladle_stop_get_output (stop));
  add_fields (fields, ladle_stop_get_input (stop));
  for (guint i = 0; i < fields->n_fields; i++)
    add_comparison (grid, &fields->fields[i], ladle_stop_get_input (stop),
                    ladle_stop_get_output (stop));
}

void
ladle_inspect_trail (GtkWidget *grid, const LadleStop *stop)
{
  g_return_if_fail (LADLE_IS_GRID (grid));
  g_return_if_fail (stop != NULL);

  g_autoptr (LadleSchema) fields = ladle_schema_new ();

  ladle_text_grid_add_column (grid, _ ("Field"));
  for (guint i = 0; i < stop->trail->len; i++)
    {
      const LadleVisit *visit = &g_array_index (stop->trail, LadleVisit, i);
      g_autofree char *title = g_strdup_printf ("%s #%" G_GINT64_FORMAT, visit->step,
                                                visit->number);

      ladle_text_grid_add_column (grid, title);
      add_fields (fields, visit);
    }
  for (guint i = 0; i < fields->n_fields; i++)
    {
      g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);

      g_ptr_array_add (texts, g_strdup (fields->fields[i].name));
      for (guint j = 0; j < stop->trail->len; j++)
        g_ptr_array_add (
            texts, dup_value (&g_array_index (stop->trail, LadleVisit, j), fields->fields[i].name));
      ladle_text_grid_add_row (grid, (const char *const *) texts->pdata, NULL);
    }
}

void
ladle_inspect_variables (GtkWidget *grid, const LadleStop *stop)
{
  g_return_if_fail (LADLE_IS_GRID (grid));
  g_return_if_fail (stop != NULL);

  ladle_inspect_variable_set (grid, stop->variables);
}

void
ladle_inspect_variable_set (GtkWidget *grid, LadleVariables *variables)
{
  g_return_if_fail (LADLE_IS_GRID (grid));
  g_return_if_fail (variables != NULL);

  g_auto (GStrv) names = ladle_variables_list (variables);

  ladle_text_grid_add_column (grid, _ ("Variable"));
  ladle_text_grid_add_column (grid, _ ("Value"));
  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *value = ladle_variables_dup (variables, names[i]);

      ladle_text_grid_add_row (
          grid,
          (const char *[]){ names[i], ladle_variable_is_secret (names[i]) ? "••••••" : value },
          NULL);
    }
}

char *
ladle_stop_describe (const LadleStop *stop)
{
  g_return_val_if_fail (stop != NULL, NULL);

  const LadleVisit *output = ladle_stop_get_output (stop);
  g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT,
                                             output != NULL ? output->number : 0);
  g_autofree char *subject = stop->copy > 0 ? g_strdup_printf ("%s.%u", stop->site.step, stop->copy)
                                            : g_strdup (stop->site.step);
  g_autofree char *where = NULL;

  if (stop->reason == LADLE_STOP_FAILED)
    where = g_strdup_printf (_ ("“%s” has failed"), subject);
  else if (stop->reason == LADLE_STOP_REJECTED)
    where = g_strdup_printf (_ ("“%s” rejects this row"), subject);
  else if (stop->reason == LADLE_STOP_NOT_PASSED_ON && stop->is_at_writer)
    where = g_strdup_printf (_ ("“%s” has taken this row to write it"), subject);
  else if (stop->reason == LADLE_STOP_NOT_PASSED_ON)
    where = g_strdup_printf (_ ("“%s” has dropped this row or holds it, so the trail ends here"),
                             subject);
  else if (stop->site.to != NULL)
    where = g_strdup_printf (_ ("Row %s of “%s”, on its way to “%s”"), number, subject,
                             stop->site.to);
  else
    where = g_strdup_printf (_ ("Row %s of “%s”"), number, subject);
  return g_strjoin (": ", where, stop->message, NULL);
}

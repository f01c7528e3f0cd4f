#include "ui/grid/row-grid.h"
#include "value/convert.h"

static const LadleSchema *
get_fields (GPtrArray *batches)
{
  return ((LadleBatch *) batches->pdata[0])->schema;
}

static guint
count_rows (gpointer data)
{
  GPtrArray *batches = data;
  guint n_rows = 0;

  for (guint i = 0; i < batches->len; i++)
    n_rows += ((LadleBatch *) batches->pdata[i])->n_rows;
  return n_rows;
}

static guint
count_columns (gpointer data)
{
  return get_fields (data)->n_fields;
}

static const char *
get_title (gpointer data, guint column)
{
  const char *name = get_fields (data)->fields[column].name;

  return name != NULL ? name : "";
}

static char *
dup_value (gpointer data, guint row, guint column)
{
  LadleBatch **batch = (LadleBatch **) ((GPtrArray *) data)->pdata;
  LadleField field = (*batch)->schema->fields[column];
  char *text;

  for (; row >= (*batch)->n_rows; batch++)
    row -= (*batch)->n_rows;
  text = ladle_value_describe (&field, ladle_batch_get (*batch, column, row));
  return text != NULL ? text : g_strdup ("<null>");
}

static LadleCellKind
get_kind (gpointer data, guint column)
{
  return ladle_value_type_is_numeric (get_fields (data)->fields[column].type) ? LADLE_CELL_NUMBER
                                                                              : LADLE_CELL_TEXT;
}

GtkWidget *
ladle_row_grid_new (const char *label, GPtrArray *batches)
{
  static const LadleGridModel model = { count_rows, count_columns, get_title, dup_value, get_kind };

  return ladle_grid_new (label, &model, g_ptr_array_ref (batches),
                         (GDestroyNotify) g_ptr_array_unref);
}

static const char *const properties[] = { N_ ("Field"),         N_ ("Type"),   N_ ("Length"),
                                          N_ ("Precision"),     N_ ("Format"), N_ ("Storage"),
                                          N_ ("Step of origin") };

static guint
count_fields (gpointer data)
{
  return ((LadleSchema *) data)->n_fields;
}

static guint
count_properties (gpointer data)
{
  return G_N_ELEMENTS (properties);
}

static const char *
get_property_title (gpointer data, guint column)
{
  return _ (properties[column]);
}

static char *
dup_property (gpointer data, guint row, guint column)
{
  const LadleField *field = &((LadleSchema *) data)->fields[row];
  g_autofree char *length = field->length >= 0 ? g_strdup_printf ("%d", field->length) : NULL;
  g_autofree char *precision = field->precision >= 0 ? g_strdup_printf ("%d", field->precision)
                                                     : NULL;
  const char *texts[G_N_ELEMENTS (properties)] = { field->name,
                                                   _ (ladle_value_type_to_name (field->type)),
                                                   length,
                                                   precision,
                                                   field->format.mask,
                                                   field->lazy ? _ ("Lazy") : NULL,
                                                   field->origin };

  return g_strdup (texts[column]);
}

GtkWidget *
ladle_field_grid_new (const char *label, const LadleSchema *fields)
{
  static const LadleGridModel model = { count_fields, count_properties, get_property_title,
                                        dup_property };

  return ladle_grid_new (label, &model, ladle_schema_ref (fields),
                         (GDestroyNotify) ladle_schema_unref);
}

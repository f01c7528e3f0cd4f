/* Times a frame while the data grid scrolls, at a small size and a large one. */

#include "support.h"
#include "ui/grid/data-view.h"

#define N_FRAMES 120
#define BATCH_ROWS 2000

static LadleRowList *
make_rows (guint n_columns, guint n_rows)
{
  static const LadleValueType types[] = { LADLE_VALUE_INTEGER, LADLE_VALUE_STRING,
                                          LADLE_VALUE_NUMBER, LADLE_VALUE_DATE };
  g_autoptr (LadleSchema) fields = ladle_schema_new ();
  LadleRowList *rows;

  for (guint i = 0; i < n_columns; i++)
    ladle_schema_add (fields, ladle_field_make ("field", types[i % G_N_ELEMENTS (types)]));
  rows = ladle_row_list_new (fields);
  while (rows->n_rows < n_rows)
    {
      g_autoptr (LadleBatch) batch = ladle_batch_new (fields, BATCH_ROWS);

      for (guint i = 0; i < n_columns; i++)
        {
          batch->columns[i] = ladle_column_new (BATCH_ROWS, NULL);
          for (guint row = 0; row < BATCH_ROWS; row++)
            batch->columns[i]->values[row] = (LadleValue[]){
              ladle_value_integer (rows->n_rows + row),
              ladle_value_string (row % 2 ? "上海市浦东新区" : "Shanghai"),
              ladle_value_number (row / 8.0), ladle_value_date (row * G_GINT64_CONSTANT (987654321))
            }[i % G_N_ELEMENTS (types)];
        }
      ladle_row_list_append (rows, batch);
    }
  return rows;
}

static void
scroll (gpointer grid, guint frame)
{
  gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (grid),
                            gtk_adjustment_get_upper (gtk_scrollable_get_vadjustment (grid)) * frame
                                / N_FRAMES);
  gtk_adjustment_set_value (gtk_scrollable_get_hadjustment (grid),
                            gtk_adjustment_get_upper (gtk_scrollable_get_hadjustment (grid)) * frame
                                / N_FRAMES / 2);
}

int
main (int argc, char **argv)
{
  static const guint sizes[][2] = { { 20, 2000 }, { 200, 100000 } };
  LadleDataView *view;

  if (!test_init_widgets (&argc, &argv))
    g_error ("Run this through build-aux/with-servers");
  view = ladle_data_view_new ("Rows");
  gtk_window_present (g_object_new (GTK_TYPE_WINDOW, "child", view, "default-width", 1000,
                                    "default-height", 400, NULL));
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      ladle_data_view_set_rows (view, make_rows (sizes[i][0], sizes[i][1]));
      g_print ("%u columns, %u rows: %.1f ms a frame\n", sizes[i][0], sizes[i][1],
               test_time_frames (test_find (view, NULL, LADLE_TYPE_GRID), N_FRAMES, scroll));
    }
  return EXIT_SUCCESS;
}

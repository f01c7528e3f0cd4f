/* Times opening a file, routing its hops, and drawing a frame while one of its steps is dragged. */

#include "support.h"
#include "ui/canvas/canvas-private.h"

#define N_FRAMES 120
#define STEPS_IN_A_ROW 20

static GBytes *
make_file (guint n_steps)
{
  GString *xml = g_string_new ("<transformation><order>");

  for (guint i = 1; i < n_steps; i++)
    g_string_append_printf (xml, "<hop><from>Step %u</from><to>Step %u</to></hop>",
                            i % STEPS_IN_A_ROW > 0 ? i - 1 : i - STEPS_IN_A_ROW, i);
  g_string_append (xml, "</order>");
  for (guint i = 0; i < n_steps; i++)
    g_string_append_printf (
        xml,
        "<step><name>Step %u</name><type>Dummy</type><GUI><xloc>%u</xloc><yloc>%u</yloc><draw>Y</draw></GUI></step>",
        i, 40 + i % STEPS_IN_A_ROW * 128, 40 + i / STEPS_IN_A_ROW * 112);
  return g_string_free_to_bytes (g_string_append (xml, "</transformation>"));
}

static void
drag (gpointer canvas, guint frame)
{
  LADLE_CANVAS (canvas)->shift = GRAPHENE_POINT_INIT (frame, frame);
}

static double
time_drag (LadleCanvas *canvas, guint step)
{
  double milliseconds;

  canvas->steps[step].selected = canvas->has_dragged = TRUE;
  canvas->drag = LADLE_DRAG_MOVE;
  milliseconds = test_time_frames (canvas, N_FRAMES, drag);
  canvas->steps[step].selected = canvas->has_dragged = FALSE;
  return milliseconds;
}

static double
time_routing (LadleCanvas *canvas)
{
  gint64 began = g_get_monotonic_time ();

  ladle_canvas_update_layout (canvas);
  return (double) (g_get_monotonic_time () - began) / 1000;
}

int
main (int argc, char **argv)
{
  g_autoptr (LadleDocument) first = test_document_new ();

  if (!test_init_widgets (&argc, &argv))
    g_error ("Run this through build-aux/with-servers");
  test_add_step (&first, "Dummy", "Loads the fonts and icons", "");
  test_show (first);
  g_print ("steps  open (ms)  routing (ms)  frame, zoomed out (ms)  frame at normal size (ms)\n");
  for (guint n_steps = 30; n_steps <= 3000; n_steps *= 10)
    {
      g_autoptr (GBytes) bytes = make_file (n_steps);
      gint64 began = g_get_monotonic_time ();
      g_autoptr (LadleDocument) document = ladle_document_parse (bytes, NULL, NULL);
      LadleCanvas *canvas = ladle_page_get_canvas (test_show (document));
      double opening = (double) (g_get_monotonic_time () - began) / 1000;
      double routing = time_routing (canvas);
      double fitted;

      ladle_canvas_fit (canvas);
      fitted = time_drag (canvas, n_steps / 2);
      ladle_canvas_set_view (canvas, GRAPHENE_POINT_INIT (0, 0), 1);
      g_print ("%5u  %9.1f  %12.1f  %22.1f  %25.1f\n", n_steps, opening, routing, fitted,
               time_drag (canvas, 1));
    }
  return EXIT_SUCCESS;
}

/* What a new hop asks and sets, and how a file is first shown. */

#include "support.h"
#include "ui/canvas/canvas-private.h"
#include "ui/results/results.h"

static LadleCanvas *
show (LadleDocument *document)
{
  return ladle_page_get_canvas (test_show (document));
}

static const LadleNode *
get_node (LadleCanvas *canvas, const char *name)
{
  return ladle_graph_find_node (canvas->graph, name);
}

static void
add_at (LadleDocument **document, const char *name, int x, int y)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (*document);
  g_autoptr (LadleElement)
      step = ladle_step_element_new (ladle_descriptor_find_step ("Dummy"), name, x, y);

  test_edit (document, ladle_edit_add_step (graph, step));
}

/* NULL if no question is open. */
static GtkListBox *
find_answers (LadleCanvas *canvas)
{
  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (canvas)); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_POPOVER (child) && gtk_widget_get_visible (child))
      return test_find (child, NULL, GTK_TYPE_LIST_BOX);
  return NULL;
}

/* Draws a hop, gives the answer at @index to its one question, or for -1 expects none. */
static LadleHopRoles
join (LadleCanvas *canvas, const char *from, const char *to, int index)
{
  ladle_canvas_connect (canvas, ladle_document_ref (canvas->graph->document), from, to);
  if (index >= 0)
    {
      g_assert_nonnull (find_answers (canvas));
      g_signal_emit_by_name (find_answers (canvas), "row-activated",
                             gtk_list_box_get_row_at_index (find_answers (canvas), index));
    }
  g_assert_null (find_answers (canvas));
  return ladle_canvas_find_hop_between (canvas, from, to)->roles;
}

static void
test_questions (gconstpointer data)
{
  static const struct
  {
    const char *id;
    const char *xml;
    int answer;
    LadleHopRoles roles;
  } cases[] = {
    { "TableInput", "", 0, 0 },
    { "TableInput", "", 1, LADLE_HOP_INFO },
    { "TableInput", "<sql>SELECT ?</sql>", 0, LADLE_HOP_INFO },
    { "TableInput", "<lookup>First</lookup>", -1, LADLE_HOP_INFO },
    { "Mapping", "", 0, 0 },
    { "Validator", "", -1, 0 },
    { "StreamLookup", "", 0, 0 },
    { "MergeJoin", "<step1>Other</step1>", -1, LADLE_HOP_INFO },
    { "MergeJoin", "<step1>First</step1>", -1, LADLE_HOP_INFO },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (LadleDocument) document = test_document_new ();
      LadleCanvas *canvas;
      g_autoptr (LadleElement) before = NULL;
      gboolean was_named = strstr (cases[i].xml, "First") != NULL;

      test_add_step (&document, "Dummy", "First", "");
      test_add_step (&document, "Dummy", "Other", "");
      test_add_step (&document, cases[i].id, "Target", cases[i].xml);
      canvas = show (document);
      before = ladle_element_ref (get_node (canvas, "Target")->element);
      g_assert_cmpint (join (canvas, "First", "Target", cases[i].answer), ==, cases[i].roles);
      if (cases[i].roles == 0 || was_named)
        g_assert_true (get_node (canvas, "Target")->element == before);
    }
}

static gboolean
is_in_view (LadleCanvas *canvas, const char *name)
{
  graphene_rect_t view = ladle_canvas_get_view (canvas);
  graphene_rect_t bounds = ladle_canvas_get_step_bounds (canvas, get_node (canvas, name));

  return graphene_rect_contains_rect (&view, &bounds);
}

static void
test_large_file (gconstpointer data)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  LadleCanvas *canvas;
  graphene_rect_t minimap;
  graphene_point_t step;

  add_at (&document, "Top left", 0, 0);
  add_at (&document, "Source", 3000, 2000);
  add_at (&document, "Bottom right", 6000, 4000);
  test_add_hop (&document, "Source", "Top left");
  canvas = show (document);
  g_assert_cmpfloat (canvas->zoom, >=, 0.8F);
  g_assert_true (is_in_view (canvas, "Source"));

  ladle_canvas_reveal_step (canvas, "Bottom right");
  minimap = ladle_canvas_get_minimap (canvas);
  step = ladle_canvas_to_widget (canvas, ladle_canvas_get_centre (canvas, canvas->current));
  g_assert_cmpfloat (minimap.size.width, >, 0);
  g_assert_false (graphene_rect_contains_point (
      graphene_rect_inset (&minimap, -CARD_SIZE / 2.0F, -CARD_SIZE / 2.0F), &step));
}

static void
test_names (gconstpointer data)
{
  static const char *const names[][2] = {
    { "load_customer_address_history", "load_customer_\naddress_history" },
    { "Read the orders of last month", "Read the orders\nof last month" },
    { "Donaudampfschifffahrtsgesellschaftskapitänsmützenabzeichen",
      "Donaudampfschifffahrtsgesellschaftskapitänsmützenabzeichen" },
  };
  g_autoptr (LadleDocument) document = test_document_new ();
  const char *chinese = "读取上个月所有已经付款的订单明细";
  LadleCanvas *canvas;
  PangoLayout *label = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    add_at (&document, names[i][0], 100, 120 * (int) i);
  add_at (&document, chinese, 400, 0);
  canvas = show (document);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      label = ladle_canvas_get_label (canvas, get_node (canvas, names[i][0]));
      g_assert_cmpstr (pango_layout_get_text (label), ==, names[i][1]);
    }
  g_assert_true (pango_layout_is_ellipsized (label));
  g_assert_cmpint (pango_layout_get_line_count (label), ==, 1);
  g_assert_false (
      pango_layout_is_ellipsized (ladle_canvas_get_label (canvas, get_node (canvas, chinese))));
}

static void
test_detour_is_hit_and_dragged (gconstpointer data)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  graphene_point_t shift = GRAPHENE_POINT_INIT (96, 0);
  LadleCanvas *canvas;
  LadleRoute dragged;
  const LadleRoute *dropped;

  add_at (&document, "From", 100, 100);
  add_at (&document, "Between", 200, 100);
  add_at (&document, "To", 300, 100);
  test_add_hop (&document, "From", "To");
  canvas = show (document);
  ladle_canvas_reveal_step (canvas, "To");
  canvas->shift = shift;
  dragged = *ladle_canvas_get_route (canvas, canvas->graph->hops->pdata[0]);
  ladle_canvas_move_selection (canvas, shift, NULL);
  dropped = ladle_canvas_get_route (canvas, canvas->graph->hops->pdata[0]);
  g_assert_cmpuint (dropped->n_points, >, 2);
  g_assert_cmpmem (dragged.points, dragged.n_points * sizeof (graphene_point_t), dropped->points,
                   dropped->n_points * sizeof (graphene_point_t));
  g_assert_nonnull (ladle_canvas_hit (canvas, dropped->points[1]).hop);
}

static void
test_errors_come_first (gconstpointer data)
{
  g_autoptr (LadleDocument) document = test_document_new ();
  g_autoptr (LadleEditor) editor = NULL;
  g_autoptr (GtkWidget) view = NULL;
  const LadleProblem *first;

  test_add_step (&document, "SortRows", "Has no input", "");
  test_add_step (&document, "TableInput", "Has no connection", "");
  editor = test_editor_new (document);
  while (ladle_editor_get_problems (editor)->len == 0)
    g_main_context_iteration (NULL, TRUE);
  first = ladle_editor_get_problems (editor)->pdata[0];
  g_assert_cmpint (first->severity, ==, LADLE_PROBLEM_WARNING);
  view = g_object_ref_sink (ladle_problems_view_new (editor));
  g_assert_true (gtk_widget_has_css_class (test_find (view, NULL, GTK_TYPE_IMAGE), "error"));
}

int
main (int argc, char **argv)
{
  test_init_widgets (&argc, &argv);
  test_add_with_display ("/canvas/questions", NULL, test_questions);
  test_add_with_display ("/canvas/large-file", NULL, test_large_file);
  test_add_with_display ("/canvas/names", NULL, test_names);
  test_add_with_display ("/canvas/detour", NULL, test_detour_is_hit_and_dragged);
  test_add_with_display ("/problems/errors-first", NULL, test_errors_come_first);
  return g_test_run ();
}

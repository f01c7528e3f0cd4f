#include "drawing.h"
#include "model/connection.h"

#define STEPS_IN_A_ROW 20
#define SPACING 144

void
test_edit (LadleDocument **document, LadleDocument *edited)
{
  g_assert_nonnull (edited);
  ladle_document_unref (*document);
  *document = edited;
}

static void
fill (LadleSettings *settings, const LadleElement *source)
{
  for (const LadleOption *option = ladle_settings_get_options (settings);
       option->kind != LADLE_OPTION_END; option++)
    {
      g_autoptr (GPtrArray) found = NULL;

      if (option->kind == LADLE_OPTION_PAGE || ladle_element_find (source, option->path) == NULL)
        continue;
      if (option->kind == LADLE_OPTION_CONDITION)
        ladle_settings_set_element (settings, option->path,
                                    ladle_element_find (source, option->path));
      else if (!ladle_option_has_rows (option))
        ladle_settings_set_string (settings, option->path,
                                   ladle_element_get_text (source, option->path));
      else
        {
          found = ladle_element_find_all (source, option->path);
          g_ptr_array_set_size (ladle_settings_get_rows (settings, option->path), 0);
          for (guint i = 0; i < found->len; i++)
            fill (ladle_settings_insert_row (settings, option->path, -1), found->pdata[i]);
        }
    }
}

static void
overlay (LadleElement **element, const LadleOption *options, gboolean is_blank, const char *xml)
{
  g_autofree char *wrapped = g_strdup_printf ("<tags>%s</tags>", xml);
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleElement) source = ladle_element_parse (wrapped, &error);
  g_autoptr (LadleSettings)
      settings = ladle_settings_new (options, is_blank ? NULL : *element, NULL);

  g_assert_no_error (error);
  fill (settings, source);
  ladle_element_update (element, ladle_settings_store (settings, *element));
}

void
test_add_step (LadleDocument **document, const char *id, const char *name, const char *xml)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (*document);
  const LadleDescriptor *descriptor = ladle_descriptor_find (ladle_document_get_kind (*document),
                                                             id);
  int place = (int) graph->nodes->len;
  g_autoptr (LadleElement) step = NULL;

  g_assert_nonnull (descriptor);
  step = ladle_step_element_new (descriptor, name, 80 + place % STEPS_IN_A_ROW * SPACING,
                                 80 + place / STEPS_IN_A_ROW * SPACING);
  overlay (&step, descriptor->options, FALSE, xml);
  if (g_str_has_prefix (xml, "<distribute>") || g_str_has_prefix (xml, "<copies>"))
    overlay (&step, ladle_step_common_options, FALSE, xml);
  test_edit (document, ladle_edit_add_step (graph, step));
}

void
test_add_hop (LadleDocument **document, const char *from, const char *to)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (*document);

  test_edit (document, ladle_edit_add_hop (graph, ladle_graph_find_node (graph, from),
                                           ladle_graph_find_node (graph, to), NULL));
}

void
test_add_connection (LadleDocument **document, const char *name, const char *xml)
{
  g_autoptr (LadleGraph) graph = ladle_graph_new (*document);
  g_autoptr (LadleElement) connection = ladle_connection_element_new (name);

  overlay (&connection, ladle_connection_get_options (), FALSE, xml);
  ladle_element_set_text (&connection, LADLE_CONNECTION_ATTRIBUTE ("PORT_NUMBER"),
                          ladle_element_get_text (connection, "port"));
  test_edit (document, ladle_edit_set_connection (graph, NULL, connection));
}

void
test_add_error_hop (LadleDocument **document, const char *from, const char *to, const char *xml)
{
  g_autoptr (LadleElement) handling = ladle_element_new ("error", NULL);
  g_autoptr (LadleGraph) graph = NULL;

  overlay (&handling, ladle_error_handling_options, TRUE, xml);
  ladle_element_set_text (&handling, "source_step", from);
  ladle_element_set_text (&handling, "target_step", to);
  test_add_hop (document, from, to);
  graph = ladle_graph_new (*document);
  test_edit (document,
             ladle_edit_set_error_handling (graph, ladle_graph_find_node (graph, from), handling));
}

static void
append_cell (GString *xml, const char *cell, gboolean is_heading)
{
  g_autofree char *escaped = g_markup_escape_text (cell, -1);
  g_auto (GStrv) parts = g_strsplit (escaped, ":", 3);

  if (is_heading)
    g_string_append_printf (xml, "<field><name>%s</name><type>%s</type><format>%s</format></field>",
                            parts[0], parts[1], parts[2] != NULL ? parts[2] : "");
  else
    g_string_append_printf (xml, "<item>%s</item>", g_str_equal (cell, "null") ? "" : escaped);
}

void
test_add_rows (LadleDocument **document, const char *name, const char *table)
{
  g_auto (GStrv) lines = g_strsplit (table, "\n", -1);
  g_autoptr (GString) xml = g_string_new ("<fields>");

  for (guint i = 0; lines[i] != NULL && *lines[i] != '\0'; i++)
    {
      g_auto (GStrv) cells = g_strsplit (lines[i], " | ", -1);

      g_string_append (xml, i > 0 ? "<line>" : "");
      for (guint j = 0; cells[j] != NULL; j++)
        append_cell (xml, cells[j], i == 0);
      g_string_append (xml, i > 0 ? "</line>" : "</fields><data>");
    }
  test_add_step (document, "DataGrid", name, g_string_append (xml, "</data>")->str);
}

LadleDocument *
test_document_new (void)
{
  return ladle_document_new (LADLE_DOCUMENT_TRANSFORMATION, "test");
}

char *
test_document_dup_text (const LadleDocument *document)
{
  g_autoptr (GBytes) bytes = ladle_document_serialize (document);

  return g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

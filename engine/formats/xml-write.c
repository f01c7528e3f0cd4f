#include "config.h"

#include "formats/xml-write.h"

#include <glib/gi18n-lib.h>

#include "value/encoding.h"
#include "value/text.h"

gboolean
ladle_xml_require_name (const char *name, GError **error)
{
  return (name != NULL && xmlValidateName ((const xmlChar *) name, FALSE) == 0)
         || ladle_fail (error, LADLE_ERROR_SETTINGS, _ ("“%s” cannot be a name in XML"),
                        name != NULL ? name : "");
}

gboolean
ladle_xml_require_text (LadleValue text, const char *field, GError **error)
{
  for (guint i = 0; i < text.length; i++)
    if ((guchar) text.bytes[i] < ' ' && text.bytes[i] != '\t' && text.bytes[i] != '\n'
        && text.bytes[i] != '\r')
      return ladle_fail (error, LADLE_ERROR_VALUE,
                         _ ("Field “%s”: XML cannot hold the character U+%04X"), field,
                         (guint) text.bytes[i]);
  return TRUE;
}

static gboolean
fits (LadleValue text, const char *encoding)
{
  return ladle_text_is_ascii (text.bytes, text.length) || ladle_encoding_can_write (encoding, text);
}

void
ladle_xml_append_text (GString *out, LadleValue text, gboolean in_attribute, const char *encoding)
{
  gboolean all_fit = fits (text, encoding);

  for (const char *c = text.bytes, *next; c < text.bytes + text.length; c = next)
    {
      next = all_fit ? c + 1 : g_utf8_next_char (c);
      if (*c == '&')
        g_string_append (out, "&amp;");
      else if (*c == '<')
        g_string_append (out, "&lt;");
      else if (*c == '>' && !in_attribute && (c == text.bytes || c[-1] == ']'))
        g_string_append (out, "&gt;");
      else if (*c == '"' && in_attribute)
        g_string_append (out, "&quot;");
      else if (*c == '\r' || (in_attribute && (guchar) *c < ' ')
               || (!all_fit && !fits (ladle_value_text (c, next - c), encoding)))
        g_string_append_printf (out, "&#x%x;", g_utf8_get_char (c));
      else if (all_fit)
        g_string_append_c (out, *c);
      else
        g_string_append_len (out, c, next - c);
    }
}

LadleValue
ladle_xml_node_to_text (xmlNode *node, LadleArena *arena)
{
  xmlOutputBuffer *buffer = xmlAllocOutputBuffer (NULL);
  const xmlChar *declared = node->doc->encoding;
  LadleValue text;

  /* Without an encoding, attributes would get references for all but ASCII. */
  node->doc->encoding = (const xmlChar *) "UTF-8";
  xmlNodeDumpOutput (buffer, node->doc, node, 0, FALSE, "UTF-8");
  node->doc->encoding = declared;
  text = ladle_value_copy (ladle_value_text ((const char *) xmlOutputBufferGetContent (buffer),
                                             xmlOutputBufferGetSize (buffer)),
                           arena);
  xmlOutputBufferClose (buffer);
  return text;
}

static int
compare_attributes (gconstpointer a, gconstpointer b)
{
  return xmlStrcmp (((const xmlAttr *) a)->name, ((const xmlAttr *) b)->name);
}

static void
sort_attributes (xmlNode *element)
{
  g_autoptr (GSList) sorted = NULL;
  xmlAttr **place = &element->properties;
  xmlAttr *before = NULL;

  for (xmlAttr *attribute = element->properties; attribute != NULL; attribute = attribute->next)
    sorted = g_slist_prepend (sorted, attribute);
  sorted = g_slist_sort (sorted, compare_attributes);
  for (GSList *item = sorted; item != NULL; item = item->next)
    {
      *place = item->data;
      (*place)->prev = before;
      before = *place;
      place = &before->next;
    }
  *place = NULL;
  for (xmlNode *child = xmlFirstElementChild (element); child != NULL;
       child = xmlNextElementSibling (child))
    sort_attributes (child);
}

LadleValue
ladle_xml_document_to_text (xmlDoc *document, const char *encoding, LadleArena *arena)
{
  g_autoptr (GString) text = g_string_new (NULL);

  sort_attributes (xmlDocGetRootElement (document));
  if (encoding != NULL)
    g_string_printf (text, "<?xml version=\"1.0\" encoding=\"%s\"?>", encoding);
  for (xmlNode *node = document->children; node != NULL; node = node->next)
    if (node->type != XML_DTD_NODE)
      ladle_text_append (text, ladle_xml_node_to_text (node, arena));
  return ladle_text_from_buffer (text, arena);
}

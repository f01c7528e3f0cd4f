#include "formats/xml/xml.h"
#include "value/text.h"

typedef struct
{
  LadleOutline *open[LADLE_MAX_XML_DEPTH + 1];
  guint depth;
} Survey;

static LadleOutline *
enter (LadleOutline *parent, const char *sign, const char *prefix, const char *name)
{
  g_autofree char *step = g_strconcat ("/", sign, prefix != NULL ? prefix : "",
                                       prefix != NULL ? ":" : "", name, NULL);

  return ladle_outline_enter (parent, step + 1, step);
}

static gboolean
start (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  Survey *self = data;
  LadleOutline *node = enter (self->open[self->depth], "", tag->prefix, tag->name);

  ladle_outline_add_container (self->open[self->depth]);
  self->open[++self->depth] = node;
  for (int i = 0; i < 2 * tag->n_namespaces; i += 2)
    self->open[0]->declares_default_namespace |= tag->namespaces[i] == NULL;
  for (int i = 0; i < 5 * tag->n_attributes; i += 5)
    ladle_outline_add_sample (enter (node, "@", tag->attributes[i + 1], tag->attributes[i]),
                              ladle_xml_tag_get (tag, tag->attributes[i]));
  return TRUE;
}

static gboolean
end (gpointer data, LadleValue text, const LadleXmlTag *tag, GError **error)
{
  Survey *self = data;

  if (!ladle_text_is_empty (ladle_text_trim (text, LADLE_TRIM_BOTH)))
    ladle_outline_add_sample (self->open[self->depth], text);
  self->depth--;
  return TRUE;
}

LadleOutline *
ladle_xml_outline (LadleXmlSource *source, GError **error)
{
  g_autoptr (LadleOutline) root = ladle_outline_new ("");
  Survey survey = { { root } };

  if (!ladle_xml_scan (source, &(LadleXmlEvents){ start, end }, &survey, error))
    return NULL;
  return g_steal_pointer (&root);
}

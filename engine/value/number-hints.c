#include "config.h"

#include "value/number-hints.h"

#include <glib/gi18n-lib.h>

typedef enum
{
  ODD_EXPONENT,
  GROUPED_BY_COMMAS,
  GROUPED_BY_POINTS,
  DECIMAL_COMMA,
  PADDED,
  N_SHAPES
} Shape;

static gpointer
compile_shapes (gpointer unused)
{
  static const char *const patterns[N_SHAPES] = {
    [ODD_EXPONENT] = "^[-+]?[\\d.,]*\\d(E\\+|e[-+]?)\\d+$",
    [GROUPED_BY_COMMAS] = "^-?[1-9]\\d{0,2}(,\\d{3})+(\\.\\d+)?$",
    [GROUPED_BY_POINTS] = "^-?[1-9]\\d{0,2}(\\.\\d{3})+(,\\d+)?$",
    [DECIMAL_COMMA] = "\\d,\\d+$",
    [PADDED] = "^ +([-\\d]|$)|\\d +$",
  };
  static GRegex *shapes[N_SHAPES];

  for (guint i = 0; i < N_SHAPES; i++)
    shapes[i] = g_regex_new (patterns[i], G_REGEX_RAW, 0, NULL);
  return shapes;
}

static gboolean
looks_like (const char *text, Shape shape)
{
  static GOnce once = G_ONCE_INIT;
  GRegex **shapes = g_once (&once, compile_shapes, NULL);

  return g_regex_match (shapes[shape], text, 0, NULL);
}

const char *
ladle_number_explain_mismatch (const char *text, const LadleFormat *format)
{
  gboolean reads_comma = g_strcmp0 (format->decimal, ",") == 0;

  if (looks_like (text, ODD_EXPONENT))
    return _ ("A mask reads an exponent only as E3 or E-3. Make the field a BigNumber, which reads "
              "them all");
  if (!reads_comma && looks_like (text, GROUPED_BY_COMMAS))
    return _ ("If its comma groups thousands, give the field a mask that does, such as #,##0.##");
  if (reads_comma && looks_like (text, GROUPED_BY_POINTS))
    return _ ("If its point groups thousands, make that the field’s grouping sign, with a mask "
              "such as #,##0.##");
  if (!reads_comma && looks_like (text, DECIMAL_COMMA))
    return _ ("If its comma is the decimal sign, set that for the field");
  if (looks_like (text, PADDED) && format->trim != LADLE_TRIM_BOTH)
    return _ ("It has spaces around it, so set the field to trim both sides");
  return NULL;
}

#include "ui/dialogs/streams.h"

static void
clear_stream (gpointer stream)
{
  g_free (((LadleStream *) stream)->label);
}

static GArray *
make_array (void)
{
  GArray *streams = g_array_new (FALSE, FALSE, sizeof (LadleStream));

  g_array_set_clear_func (streams, clear_stream);
  return streams;
}

static gboolean
has_own_fields (const LadleHop *hop)
{
  return hop->target_option != NULL && hop->from->descriptor->derive_target_fields != NULL;
}

/* Takes over @label. */
static LadleStream
make_stream (const LadleHop *hop, char *label)
{
  return (LadleStream){
    .label = label,
    .step = g_intern_string (hop->from->name),
    .port = (hop->roles & LADLE_HOP_ERROR) ? LADLE_PORT_REJECTED : LADLE_PORT_OUTPUT,
    .target = g_intern_string (hop->to->name),
    .has_own_fields = has_own_fields (hop),
  };
}

GArray *
ladle_node_list_inputs (const LadleNode *node)
{
  GArray *streams = make_array ();
  guint n_main = 0;

  for (guint i = 0; i < node->hops_in->len; i++)
    {
      const LadleHop *hop = node->hops_in->pdata[i];
      LadleStream stream;

      if (!hop->enabled)
        continue;
      stream = make_stream (hop, g_strdup_printf (_ ("from %s"), hop->from->name));
      g_array_insert_val (streams, (hop->roles & LADLE_HOP_INFO) ? streams->len : n_main, stream);
      n_main += !(hop->roles & LADLE_HOP_INFO);
    }
  if (n_main == 1)
    g_array_index (streams, LadleStream, 0).is_only_main_input = TRUE;
  return streams;
}

/* In the order of the options, so that true rows come before false ones. */
static void
add_targets (GArray *streams, const LadleNode *node, const LadleOption *options)
{
  for (const LadleOption *option = options; option->kind != LADLE_OPTION_END; option++)
    {
      if (option->columns != NULL)
        add_targets (streams, node, option->columns);
      for (guint i = 0; i < node->hops_out->len; i++)
        {
          const LadleHop *hop = node->hops_out->pdata[i];
          LadleStream stream;

          if (!hop->enabled || hop->target_option != option || has_own_fields (hop))
            continue;
          stream = make_stream (hop, g_strdup_printf (_ ("to %s"), hop->to->name));
          g_array_append_val (streams, stream);
        }
    }
}

GArray *
ladle_node_list_outputs (const LadleNode *node)
{
  GArray *streams = make_array ();
  LadleStream stream = { .step = g_intern_string (node->name) };
  gboolean rejects = ladle_node_get_error_target (node) != NULL;

  add_targets (streams, node, node->descriptor->options);
  if (streams->len != 1)
    {
      if (streams->len > 1)
        stream.label = g_strdup (_ ("to all targets"));
      else
        stream.label = g_strdup (rejects ? _ ("rows that pass") : "");
      g_array_append_val (streams, stream);
    }
  if (rejects)
    {
      stream.label = g_strdup (_ ("rejected rows"));
      stream.port = LADLE_PORT_REJECTED;
      g_array_append_val (streams, stream);
    }
  return streams;
}

gboolean
ladle_streams_equal (const LadleStream *a, const LadleStream *b)
{
  return a->step == b->step && a->port == b->port && a->target == b->target;
}

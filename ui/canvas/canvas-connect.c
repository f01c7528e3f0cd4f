/* Makes a hop. Up to three questions follow one another, and the answers are one edit.
 *
 * An option is set only by an answer. The exception is the last free input of a step that reads
 * nothing but the steps that it names, as a join does: there the hop can mean nothing else. */

#include "ui/canvas/canvas-private.h"

#define ANSWER_KEY "ladle-answer"

typedef enum
{
  ASK_OUTPUT,
  ASK_INPUT,
  ASK_SPREAD,
  DONE
} Stage;

typedef enum
{
  PLAIN,
  OPTION,
  REJECTS,
  DISTRIBUTE,
  COPY,
} AnswerKind;

typedef struct
{
  const char *label;
  AnswerKind kind;
  const LadleOption *option;
} Answer;

typedef struct
{
  LadleCanvas *canvas;
  LadleGraph *base; /* the canvas's, when this began */
  LadleGraph *graph;
  guint from;
  guint to;
  Stage stage;
  GArray *answers;
} Connecting;

static void
clear_connecting (gpointer data)
{
  Connecting *self = data;

  ladle_graph_unref (self->base);
  ladle_graph_unref (self->graph);
  g_array_unref (self->answers);
}

static void
release (gpointer self)
{
  g_rc_box_release_full (self, clear_connecting);
}

static void
offer (Connecting *self, Answer answer)
{
  g_array_append_val (self->answers, answer);
}

static gboolean
is_free (Connecting *self, const LadleSettings *settings, const LadleOption *option)
{
  const char *step = ladle_settings_get_string (settings, option->path);

  return ladle_settings_applies (settings, option)
         && ladle_graph_find_node (self->graph, step) == NULL;
}

/* A column that always applies has room in a new row. */
static gboolean
has_room (const LadleSettings *settings, const LadleOption *table, const LadleOption *column)
{
  const GPtrArray *rows = ladle_settings_get_rows (settings, table->path);

  for (guint i = 0; i < rows->len; i++)
    if (ladle_settings_applies (rows->pdata[i], column)
        && ladle_settings_get_string (rows->pdata[i], column->path) == NULL)
      return TRUE;
  return column->when == NULL;
}

/* Offers each option of @kind that is free. */
static void
offer_options (Connecting *self, const LadleNode *node, LadleOptionKind kind)
{
  g_autoptr (LadleSettings) settings = NULL;

  if (node->descriptor == NULL)
    return;
  settings = ladle_settings_new (node->descriptor->options, node->element, NULL);
  for (const LadleOption *option = node->descriptor->options; option->kind != LADLE_OPTION_END;
       option++)
    {
      const LadleOption *column = NULL;

      if (option->columns != NULL)
        column = ladle_options_find_kind (option->columns, kind);

      if (column != NULL && has_room (settings, option, column))
        offer (self, (Answer){ .label = column->label, .kind = OPTION, .option = column });
      else if (option->kind == kind && is_free (self, settings, option))
        offer (self, (Answer){ .label = option->label, .kind = OPTION, .option = option });
    }
}

static guint
count_plain_hops (const LadleNode *node)
{
  guint count = 0;

  for (guint i = 0; i < node->hops_out->len; i++)
    count += !(((LadleHop *) node->hops_out->pdata[i])->roles
               & (LADLE_HOP_TARGET | LADLE_HOP_ERROR));
  return count;
}

static gboolean
has_marks (const LadleNode *node)
{
  const LadleOption *option = ladle_options_find_kind (node->descriptor->options, LADLE_OPTION_SQL);
  const char *sql = option != NULL ? ladle_element_get_text (node->element, option->path) : NULL;

  return sql != NULL && strchr (sql, '?') != NULL;
}

static gboolean
has_other_main_input (const LadleHop *hop)
{
  for (guint i = 0; i < hop->to->hops_in->len; i++)
    {
      const LadleHop *other = hop->to->hops_in->pdata[i];

      if (other != hop && other->enabled && !(other->roles & LADLE_HOP_INFO))
        return TRUE;
    }
  return FALSE;
}

/* The likely answer comes first, so that Enter takes it. */
static void
offer_inputs (Connecting *self, const LadleHop *hop)
{
  const LadleDescriptor *descriptor = hop->to->descriptor;
  Answer plain = { .label = N_ ("Main input") };
  gboolean is_option_likely;

  offer_options (self, hop->to, LADLE_OPTION_INFO_STEP);
  if (self->answers->len == 0 || (descriptor->flags & LADLE_STEP_MIXES_LAYOUTS))
    return;
  if (descriptor->category == LADLE_CATEGORY_INPUT)
    {
      plain.label = N_ ("Take no values from the step");
      is_option_likely = has_marks (hop->to);
    }
  else
    is_option_likely = has_other_main_input (hop);
  g_array_insert_val (self->answers, is_option_likely ? self->answers->len : 0, plain);
}

/* A source is there for its main output, so its first hop is that. */
static gboolean
may_carry_rejects (const LadleHop *hop)
{
  const LadleDescriptor *descriptor = hop->from->descriptor;

  if (descriptor == NULL || !(descriptor->flags & LADLE_STEP_REJECTS))
    return FALSE;
  if (descriptor->category == LADLE_CATEGORY_INPUT && hop->from->hops_out->len == 1)
    return FALSE;
  return ladle_node_get_error_target (hop->from) == NULL;
}

static void
collect_answers (Connecting *self)
{
  const LadleNode *from = self->graph->nodes->pdata[self->from];
  const LadleNode *to = self->graph->nodes->pdata[self->to];
  const LadleHop *hop = ladle_node_find_hop_to (from, to);
  gboolean is_plain = !(hop->roles & (LADLE_HOP_TARGET | LADLE_HOP_ERROR));

  /* Where an option names the other step already, there is nothing to ask. */
  g_array_set_size (self->answers, 0);
  if (self->stage == ASK_OUTPUT && is_plain)
    {
      offer (self, (Answer){ .label = N_ ("Main output") });
      offer_options (self, from, LADLE_OPTION_TARGET_STEP);
      if (may_carry_rejects (hop))
        offer (self, (Answer){ .label = N_ ("Rejected rows"), .kind = REJECTS });
    }
  else if (self->stage == ASK_INPUT && !(hop->roles & LADLE_HOP_INFO))
    offer_inputs (self, hop);
  else if (self->stage == ASK_SPREAD && is_plain && count_plain_hops (from) == 2)
    {
      offer (self, (Answer){ .label = N_ ("Distribute the rows in turn"), .kind = DISTRIBUTE });
      offer (self, (Answer){ .label = N_ ("Copy each row to both"), .kind = COPY });
    }
}

static LadleDocument *
send_rejects (const LadleGraph *graph, const LadleNode *from, const LadleNode *to)
{
  g_autoptr (LadleSettings)
      settings = ladle_settings_new (ladle_error_handling_options, from->error_handling, NULL);
  g_autoptr (LadleElement) blank = ladle_element_new ("error", NULL);
  g_autoptr (LadleElement) element = NULL;

  ladle_settings_set_string (settings, "source_step", from->name);
  ladle_settings_set_string (settings, "target_step", to->name);
  ladle_settings_set_boolean (settings, "is_enabled", TRUE);
  element = ladle_settings_store (settings,
                                  from->error_handling != NULL ? from->error_handling : blank);
  return ladle_edit_set_error_handling (graph, from, element);
}

static void
take_answer (Connecting *self, const Answer *answer)
{
  const LadleNode *from = self->graph->nodes->pdata[self->from];
  const LadleNode *to = self->graph->nodes->pdata[self->to];
  g_autoptr (LadleDocument) document = NULL;

  if (answer->kind == PLAIN)
    return;
  if (answer->kind == REJECTS)
    document = send_rejects (self->graph, from, to);
  else if (answer->kind != OPTION)
    document = ladle_edit_set_step_text (self->graph, from, "distribute",
                                         answer->kind == COPY ? "N" : "Y");
  else if (self->stage == ASK_OUTPUT)
    document = ladle_edit_assign_step (self->graph, from, answer->option, to->name);
  else
    document = ladle_edit_assign_step (self->graph, to, answer->option, from->name);
  ladle_graph_unref (self->graph);
  self->graph = ladle_graph_new (document);
}

static void proceed (Connecting *self);

static void
on_answered (GtkListBox *list, GtkListBoxRow *row)
{
  Connecting *self = g_rc_box_acquire (g_object_get_data (G_OBJECT (list), ANSWER_KEY));

  gtk_popover_popdown (GTK_POPOVER (gtk_widget_get_ancestor (GTK_WIDGET (list), GTK_TYPE_POPOVER)));
  take_answer (self, &g_array_index (self->answers, Answer, gtk_list_box_row_get_index (row)));
  self->stage++;
  proceed (self);
  release (self);
}

static GtkWidget *
make_text (const char *text, const char *style)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "max-width-chars", 40, "css-classes",
                       (const char *[]){ style, NULL }, NULL);
}

static char *
dup_question (const Connecting *self)
{
  const char *from = ((LadleNode *) self->graph->nodes->pdata[self->from])->name;
  const char *to = ((LadleNode *) self->graph->nodes->pdata[self->to])->name;

  if (self->stage == ASK_OUTPUT)
    return g_strdup_printf (_ ("Which rows of “%s” go to “%s”?"), from, to);
  if (self->stage == ASK_INPUT)
    return g_strdup_printf (_ ("Which input of “%s” is “%s”?"), to, from);
  return g_strdup_printf (_ ("How does “%s” send rows to two steps?"), from);
}

static GtkWidget *
make_row (const Answer *answer)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_box_append (GTK_BOX (box), make_text (_ (answer->label), NULL));
  if (answer->option != NULL && answer->option->help != NULL)
    gtk_box_append (GTK_BOX (box), make_text (_ (answer->option->help), "dim-label"));
  ladle_widget_set_label (row, _ (answer->label));
  return row;
}

static void
hide_new_hop (LadleCanvas *canvas)
{
  canvas->is_asking = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (canvas));
}

static void
show_new_hop (const Connecting *self, GtkWidget *popover)
{
  const LadleNode *from = self->graph->nodes->pdata[self->from];
  const LadleNode *to = self->graph->nodes->pdata[self->to];
  LadleCanvas *canvas = self->canvas;

  canvas->is_asking = TRUE;
  canvas->asked_from = GRAPHENE_POINT_INIT (from->x + ICON_CENTRE, from->y + ICON_CENTRE);
  canvas->asked_to = GRAPHENE_POINT_INIT (to->x + ICON_CENTRE, to->y + ICON_CENTRE);
  ladle_connect (popover, "closed", hide_new_hop, canvas);
  gtk_widget_queue_draw (GTK_WIDGET (canvas));
}

static void
ask (Connecting *self)
{
  const LadleNode *to = self->graph->nodes->pdata[self->to];
  graphene_point_t at = ladle_canvas_to_widget (
      self->canvas,
      GRAPHENE_POINT_INIT (to->x + ICON_CENTRE, to->y + ICON_CENTRE + CARD_SIZE / 2.0));
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *popover = g_object_new (GTK_TYPE_POPOVER, "child", box, NULL);
  g_autofree char *question = dup_question (self);
  GtkWidget *heading = make_text (question, "heading");

  ladle_widget_set_margin (heading, 8);
  ladle_widget_set_label (list, question);
  gtk_box_append (GTK_BOX (box), heading);
  gtk_box_append (GTK_BOX (box), list);
  for (guint i = 0; i < self->answers->len; i++)
    gtk_list_box_append (GTK_LIST_BOX (list), make_row (&g_array_index (self->answers, Answer, i)));
  g_object_set_data_full (G_OBJECT (list), ANSWER_KEY, g_rc_box_acquire (self), release);
  g_signal_connect (list, "row-activated", G_CALLBACK (on_answered), NULL);
  gtk_widget_add_css_class (popover, "completion");
  show_new_hop (self, popover);
  ladle_popover_present (popover, GTK_WIDGET (self->canvas), at.x, at.y);
  gtk_list_box_select_row (GTK_LIST_BOX (list),
                           gtk_list_box_get_row_at_index (GTK_LIST_BOX (list), 0));
  gtk_widget_grab_focus (gtk_widget_get_first_child (list));
}

static void
proceed (Connecting *self)
{
  for (; self->stage < DONE; self->stage++)
    {
      collect_answers (self);
      if (self->answers->len > 1)
        {
          ask (self);
          return;
        }
      if (self->answers->len == 1)
        take_answer (self, &g_array_index (self->answers, Answer, 0));
    }
  /* An edit that came while a question was open would be lost. */
  if (self->canvas->graph != self->base)
    return;
  ladle_editor_apply (self->canvas->editor, ladle_document_ref (self->graph->document));
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
  ladle_canvas_reveal_step (self->canvas,
                            ((LadleNode *) self->graph->nodes->pdata[self->to])->name);
}

void
ladle_canvas_connect (LadleCanvas *canvas, LadleDocument *document, const char *from,
                      const char *to)
{
  g_autoptr (LadleDocument) owned = document;
  g_autoptr (LadleGraph) graph = ladle_graph_new (owned);
  g_autoptr (GError) error = NULL;
  const LadleNode *source = ladle_graph_find_node (graph, from);
  const LadleNode *target = ladle_graph_find_node (graph, to);
  g_autoptr (LadleDocument) joined = ladle_edit_add_hop (graph, source, target, &error);
  Connecting *self;

  if (joined == NULL)
    {
      ladle_editor_tell (canvas->editor, error->message);
      return;
    }
  self = g_rc_box_new (Connecting);
  *self = (Connecting){
    .canvas = canvas,
    .base = ladle_graph_ref (canvas->graph),
    .graph = ladle_graph_new (joined),
    .from = source->index,
    .to = target->index,
    .stage = ladle_graph_is_job (graph) ? DONE : ASK_OUTPUT,
    .answers = g_array_new (FALSE, FALSE, sizeof (Answer)),
  };
  proceed (self);
  release (self);
}

#include "ui/canvas/labels.h"

#define USUAL_WIDTH 104
#define LEAST_WIDTH 40
#define MOST_WIDTH 184
#define WIDTH_STEP 16
#define GAP_UNDER_CARD 3
/* These leave room for the badges at its corners. */
#define GAP_ABOVE_CARD 6
#define GAP_BESIDE_CARD 8
#define GAP_BETWEEN_LABELS 8
#define REACH (CARD_SIZE / 2.0F + GAP_BESIDE_CARD + MOST_WIDTH + GAP_BETWEEN_LABELS)
#define N_PASSES 2
/* Where steps are heaped up nothing helps, and looking at them all would take long. */
#define MOST_NEIGHBOURS 64

/* The label that costs least is taken. */
#define COST_OF_OVERLAP 1000
#define COST_OF_HIDDEN_HOP 120
#define COST_OF_NOTE 45
#define COST_OF_CUT 50
#define COST_OF_CUTTING_ALL 150
#define COST_OF_DETOUR 24
#define COST_OF_LINE 3
#define COST_OF_EXTRA_PIXEL 0.1F

static const float side_costs[LADLE_N_SIDES] = {
  [LADLE_SIDE_RIGHT] = 32,
  [LADLE_SIDE_TOP] = 30,
  [LADLE_SIDE_LEFT] = 34,
};

typedef struct
{
  LadleShape *shapes;
  LadleWrapping *wrappings;
  const LadleName *names;
  const LadleBackdrop *backdrop;
  LadleBoxIndex *shape_index;
  LadleBoxIndex *note_index;
  LadleBoxIndex *link_index;
} Placing;

/* The shapes, links and notes that the label of one step could touch. */
typedef struct
{
  guint step;
  const GArray *shapes;
  const GArray *links;
  const GArray *notes;
} Surroundings;

LadleWrapping
ladle_name_wrap (const LadleName *self, float width, guint most_lines)
{
  LadleWrapping wrapping = { .n_lines = 1 };
  float widths[LADLE_MOST_LABEL_LINES] = { 0 };
  float space = 0;

  g_return_val_if_fail (most_lines <= LADLE_MOST_LABEL_LINES, wrapping);

  for (guint i = 0; i < self->n_words; i++)
    {
      const LadleWord *word = &self->words[i];

      if (i > 0 && wrapping.n_lines < most_lines
          && widths[wrapping.n_lines - 1] + space + word->width > width)
        {
          wrapping.first_words[wrapping.n_lines++] = i;
          space = 0;
        }
      widths[wrapping.n_lines - 1] += space + word->width;
      space = word->space;
    }
  for (guint i = 0; i < wrapping.n_lines; i++)
    {
      wrapping.width = MAX (wrapping.width, MIN (widths[i], width));
      wrapping.hidden_width += MAX (widths[i] - width, 0);
    }
  wrapping.width = ceilf (wrapping.width);
  return wrapping;
}

/* Makes the lines as even as they can be, so that no word or character is left alone. */
static LadleWrapping
balance (const LadleName *name, LadleWrapping wrapping)
{
  while (wrapping.n_lines > 1 && wrapping.hidden_width == 0)
    {
      LadleWrapping narrower = ladle_name_wrap (name, wrapping.width - 1, wrapping.n_lines);

      if (narrower.hidden_width > 0 || narrower.width <= 0)
        break;
      wrapping = narrower;
    }
  return wrapping;
}

static LadleBox
get_box (const Placing *self, guint step, const LadleWrapping *wrapping, LadleSide side)
{
  const LadleShape *shape = &self->shapes[step];
  LadleBox card = ladle_shape_get_card (shape);
  float height = (float) wrapping->n_lines * self->names[step].line_height;
  float left = shape->centre.x - floorf (wrapping->width / 2);
  float top = shape->centre.y - floorf (height / 2);

  if (side == LADLE_SIDE_BOTTOM)
    top = card.bottom + GAP_UNDER_CARD;
  else if (side == LADLE_SIDE_TOP)
    top = card.top - GAP_ABOVE_CARD - height;
  else if (side == LADLE_SIDE_RIGHT)
    left = card.right + GAP_BESIDE_CARD;
  else
    left = card.left - GAP_BESIDE_CARD - wrapping->width;
  return (LadleBox){ left, top, left + wrapping->width, top + height };
}

static void
set_label (Placing *self, guint step, LadleWrapping wrapping, LadleSide side)
{
  self->wrappings[step] = wrapping;
  self->shapes[step].label = get_box (self, step, &wrapping, side);
  self->shapes[step].label_side = side;
}

static Surroundings
look_around (Placing *self, guint step)
{
  LadleBox area = ladle_box_around (self->shapes[step].centre, REACH);

  return (Surroundings){
    .step = step,
    .shapes = ladle_box_index_find (self->shape_index, ladle_box_grow (area, REACH)),
    .links = ladle_box_index_find (self->link_index, area),
    .notes = ladle_box_index_find (self->note_index, area),
  };
}

/* Under the card, and no wider than its half of the room between it and the steps beside it. */
static void
place_fairly (Placing *self, guint step)
{
  graphene_point_t centre = self->shapes[step].centre;
  const GArray *near = ladle_box_index_find (
      self->shape_index, ladle_box_around (centre, USUAL_WIDTH + GAP_BETWEEN_LABELS));
  float width = USUAL_WIDTH;

  for (guint i = 0; i < MIN (near->len, MOST_NEIGHBOURS); i++)
    {
      graphene_point_t other = self->shapes[g_array_index (near, guint, i)].centre;
      float across = fabsf (other.x - centre.x);

      if (across >= CARD_SIZE && fabsf (other.y - centre.y) < CARD_SIZE)
        width = MIN (width, across - GAP_BETWEEN_LABELS);
    }
  set_label (self, step,
             balance (&self->names[step], ladle_name_wrap (&self->names[step], width, 2)),
             LADLE_SIDE_BOTTOM);
}

static float
rate_overlap (LadleBox a, LadleBox b)
{
  if (!ladle_boxes_overlap (a, b))
    return 0;
  return COST_OF_OVERLAP
         + (MIN (a.right, b.right) - MAX (a.left, b.left))
               * (MIN (a.bottom, b.bottom) - MAX (a.top, b.top));
}

/* What the label of @step would do to the straight line of @link. */
static float
rate_link (const Placing *self, const LadleLink *link, guint step, LadleBox label, LadleSide side)
{
  const LadleShape *near = &self->shapes[link->to == step ? link->to : link->from];
  const LadleShape *far = &self->shapes[link->to == step ? link->from : link->to];
  float length = ladle_distance (near->centre, far->centre);
  float across = far->centre.x - near->centre.x;
  graphene_point_t port = GRAPHENE_POINT_INIT (
      near->centre.x + copysignf (CARD_SIZE / 2.0F, across), near->centre.y);
  float past_label;
  float past_card = 1;
  float past_far_label = 0;
  gboolean is_own = link->from == step || link->to == step;
  /* Its own hops may start beside the line between the centres, and so need more room. */
  float room = is_own && side == LADLE_SIDE_BOTTOM ? 7 : 3;
  float seen;

  if (!ladle_box_is_crossed (ladle_box_grow (label, room), near->centre, far->centre, &past_label))
    return 0;
  if (!is_own)
    return COST_OF_DETOUR;
  if (side != LADLE_SIDE_BOTTOM)
    return COST_OF_HIDDEN_HOP;

  /* A hop of its own may start under the label, or at the side if it slopes enough. */
  if (fabsf (across) > 1.5F * CARD_SIZE
      && !ladle_box_is_crossed (ladle_box_grow (label, 3), port, far->centre, NULL))
    return 0;
  ladle_box_is_crossed (ladle_shape_get_card (far), far->centre, near->centre, &past_card);
  ladle_box_is_crossed (far->label, far->centre, near->centre, &past_far_label);
  seen = length * (1 - past_label - MAX (past_card, past_far_label)) + room - 3;
  return seen < ladle_link_get_least_length (link) ? COST_OF_HIDDEN_HOP : 0;
}

static float
rate_text (const LadleWrapping *wrapping)
{
  float shown = wrapping->width * (float) wrapping->n_lines;
  float cost = COST_OF_LINE * (float) ((wrapping->n_lines - 1) * (wrapping->n_lines - 1))
               + COST_OF_EXTRA_PIXEL * MAX (wrapping->width - USUAL_WIDTH, 0);

  if (wrapping->hidden_width > 0)
    cost += COST_OF_CUT
            + COST_OF_CUTTING_ALL * wrapping->hidden_width / (shown + wrapping->hidden_width);
  return cost;
}

/* It stops counting at @enough. */
static float
rate (const Placing *self, const Surroundings *around, const LadleWrapping *wrapping,
      LadleSide side, float enough)
{
  LadleBox label = get_box (self, around->step, wrapping, side);
  LadleBox spaced = { label.left - GAP_BETWEEN_LABELS, label.top - 1,
                      label.right + GAP_BETWEEN_LABELS, label.bottom + 1 };
  float cost = side_costs[side] + rate_text (wrapping);

  for (guint i = 0; i < MIN (around->shapes->len, 2 * MOST_NEIGHBOURS) && cost < enough; i++)
    {
      guint other = g_array_index (around->shapes, guint, i);

      if (other != around->step)
        cost += rate_overlap (ladle_box_grow (label, 2),
                              ladle_shape_get_card (&self->shapes[other]))
                + rate_overlap (spaced, self->shapes[other].label);
    }
  for (guint i = 0; i < MIN (around->links->len, MOST_NEIGHBOURS) && cost < enough; i++)
    cost += rate_link (self, &self->backdrop->links[g_array_index (around->links, guint, i)],
                       around->step, label, side);
  for (guint i = 0; i < MIN (around->notes->len, MOST_NEIGHBOURS); i++)
    if (ladle_boxes_overlap (ladle_box_grow (label, -3),
                             self->backdrop->notes[g_array_index (around->notes, guint, i)]))
      cost += COST_OF_NOTE;
  return cost;
}

static void
improve (Placing *self, guint step)
{
  const LadleName *name = &self->names[step];
  Surroundings around = look_around (self, step);
  float least = rate (self, &around, &self->wrappings[step], self->shapes[step].label_side,
                      INFINITY);

  if (least <= COST_OF_LINE || around.shapes->len > 2 * MOST_NEIGHBOURS)
    return;
  for (guint n_lines = 1; n_lines <= LADLE_MOST_LABEL_LINES; n_lines++)
    for (int width = MOST_WIDTH; width >= LEAST_WIDTH; width -= WIDTH_STEP)
      {
        LadleWrapping wrapping = ladle_name_wrap (name, (float) width, n_lines);

        /* It has been tried with fewer lines, or is tried at the next width. */
        if (wrapping.n_lines < n_lines
            || (width > LEAST_WIDTH && wrapping.width <= (float) (width - WIDTH_STEP)))
          continue;
        wrapping = balance (name, wrapping);
        for (LadleSide side = 0; side < LADLE_N_SIDES; side++)
          {
            float cost = rate (self, &around, &wrapping, side, least);

            if (cost >= least || (side == LADLE_SIDE_TOP && name->is_top_taken))
              continue;
            least = cost;
            set_label (self, step, wrapping, side);
          }
      }
}

void
ladle_place_labels (LadleShape *shapes, LadleWrapping *wrappings, const LadleName *names,
                    guint n_shapes, const LadleBackdrop *backdrop, const gboolean *wanted)
{
  const LadleLink *links = backdrop->links;
  g_autoptr (LadleBoxIndex) note_index = ladle_box_index_new ();
  g_autoptr (LadleBoxIndex) shape_index = ladle_box_index_new ();
  g_autoptr (LadleBoxIndex) link_index = ladle_box_index_new ();
  Placing self = {
    .shapes = shapes,
    .wrappings = wrappings,
    .names = names,
    .backdrop = backdrop,
    .note_index = note_index,
    .shape_index = shape_index,
    .link_index = link_index,
  };

  for (guint i = 0; i < n_shapes; i++)
    ladle_box_index_add (shape_index, ladle_box_around (shapes[i].centre, 1), i);
  /* A note that a step stands on is its background, which no label can leave. */
  for (guint i = 0; i < backdrop->n_notes; i++)
    if (ladle_box_index_find (shape_index, ladle_box_grow (backdrop->notes[i], -CARD_SIZE / 4.0F))
            ->len
        == 0)
      ladle_box_index_add (note_index, backdrop->notes[i], i);
  for (guint i = 0; i < backdrop->n_links; i++)
    ladle_box_index_add (
        link_index, ladle_box_between (shapes[links[i].from].centre, shapes[links[i].to].centre),
        i);
  for (guint i = 0; i < n_shapes; i++)
    if (wanted == NULL || wanted[i])
      place_fairly (&self, i);
  for (guint pass = 0; pass < N_PASSES; pass++)
    for (guint i = 0; i < n_shapes; i++)
      if (wanted == NULL || wanted[i])
        improve (&self, i);
}

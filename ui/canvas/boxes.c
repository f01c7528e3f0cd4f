#include "ui/canvas/boxes.h"

#define CELL_SIZE 128
/* Cells share buckets as if the plane were tiled with squares of this many cells a side. */
#define TILE_SIZE 64
#define MOST_CELLS_OF_A_BOX 64

typedef struct
{
  LadleBox box;
  guint id;
  guint last_search;
} Item;

/* One link of a bucket's chain. Links count from 1, so that 0 ends it. */
typedef struct
{
  guint item;
  guint next;
} Entry;

struct _LadleBoxIndex
{
  GArray *items;
  GArray *entries;
  GArray *found;
  guint buckets[TILE_SIZE][TILE_SIZE];
  guint large; /* the chain of boxes that cover too many cells */
  guint n_searches;
};

typedef struct
{
  gint64 left;
  gint64 top;
  gint64 right;
  gint64 bottom;
  gint64 count;
} Cells;

/* Narrows the range of shares to where one coordinate is between @low and @high. */
static gboolean
clip (float start, float way, float low, float high, float *entry, float *exit)
{
  if (way == 0)
    return start > low && start < high;
  *entry = MAX (*entry, ((way > 0 ? low : high) - start) / way);
  *exit = MIN (*exit, ((way > 0 ? high : low) - start) / way);
  return *entry < *exit;
}

gboolean
ladle_box_is_crossed (LadleBox box, graphene_point_t a, graphene_point_t b, float *exit)
{
  float first = 0;
  float last = 1;

  if (!clip (a.x, b.x - a.x, box.left, box.right, &first, &last)
      || !clip (a.y, b.y - a.y, box.top, box.bottom, &first, &last))
    return FALSE;
  if (exit != NULL)
    *exit = last;
  return TRUE;
}

/* Its sign says on which side of the line from @a to @b the point is. */
static float
get_turn (graphene_point_t a, graphene_point_t b, graphene_point_t point)
{
  return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

gboolean
ladle_segments_cross (graphene_point_t a, graphene_point_t b, graphene_point_t c,
                      graphene_point_t d)
{
  return get_turn (a, b, c) * get_turn (a, b, d) < 0 && get_turn (c, d, a) * get_turn (c, d, b) < 0;
}

float
ladle_distance_to_segment (graphene_point_t point, graphene_point_t a, graphene_point_t b)
{
  float dx = b.x - a.x;
  float dy = b.y - a.y;
  float share = ((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy + 1e-6F);

  return ladle_distance (point, ladle_point_between (a, b, CLAMP (share, 0, 1)));
}

LadleBoxIndex *
ladle_box_index_new (void)
{
  LadleBoxIndex *self = g_new0 (LadleBoxIndex, 1);

  self->items = g_array_new (FALSE, FALSE, sizeof (Item));
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  self->found = g_array_new (FALSE, FALSE, sizeof (guint));
  return self;
}

void
ladle_box_index_free (LadleBoxIndex *self)
{
  g_array_unref (self->items);
  g_array_unref (self->entries);
  g_array_unref (self->found);
  g_free (self);
}

static Cells
get_cells (LadleBox box)
{
  Cells cells = {
    .left = (gint64) (box.left / CELL_SIZE),
    .top = (gint64) (box.top / CELL_SIZE),
    .right = (gint64) (box.right / CELL_SIZE),
    .bottom = (gint64) (box.bottom / CELL_SIZE),
  };

  cells.count = (cells.right - cells.left + 1) * (cells.bottom - cells.top + 1);
  return cells;
}

static guint *
get_bucket (LadleBoxIndex *self, gint64 x, gint64 y)
{
  return &self->buckets[(guint64) y % TILE_SIZE][(guint64) x % TILE_SIZE];
}

static void
chain_last_item (LadleBoxIndex *self, guint *chain)
{
  Entry entry = { .item = self->items->len - 1, .next = *chain };

  g_array_append_val (self->entries, entry);
  *chain = self->entries->len;
}

void
ladle_box_index_add (LadleBoxIndex *self, LadleBox box, guint id)
{
  Item item = { .box = box, .id = id };
  Cells cells = get_cells (box);

  g_array_append_val (self->items, item);
  if (cells.count > MOST_CELLS_OF_A_BOX)
    {
      chain_last_item (self, &self->large);
      return;
    }
  for (gint64 y = cells.top; y <= cells.bottom; y++)
    for (gint64 x = cells.left; x <= cells.right; x++)
      chain_last_item (self, get_bucket (self, x, y));
}

static void
try_item (LadleBoxIndex *self, guint index, LadleBox area)
{
  Item *item = &g_array_index (self->items, Item, index);

  if (item->last_search != self->n_searches && ladle_boxes_overlap (item->box, area))
    g_array_append_val (self->found, item->id);
  item->last_search = self->n_searches;
}

static void
try_chain (LadleBoxIndex *self, guint chain, LadleBox area)
{
  while (chain != 0)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, chain - 1);

      try_item (self, entry->item, area);
      chain = entry->next;
    }
}

const GArray *
ladle_box_index_find (LadleBoxIndex *self, LadleBox area)
{
  Cells cells = get_cells (area);

  self->n_searches++;
  g_array_set_size (self->found, 0);
  if (cells.count > self->items->len)
    {
      for (guint i = 0; i < self->items->len; i++)
        try_item (self, i, area);
      return self->found;
    }
  try_chain (self, self->large, area);
  for (gint64 y = cells.top; y <= cells.bottom; y++)
    for (gint64 x = cells.left; x <= cells.right; x++)
      try_chain (self, *get_bucket (self, x, y), area);
  return self->found;
}

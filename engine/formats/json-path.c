#include "formats/json-path-private.h"
#include "value/regex.h"
#include "value/text.h"

typedef struct
{
  const LadleJson *root;
  LadleArena *arena;
  GPtrArray *found;
  gboolean keeps_missing;
} Search;

static void walk (const Search *search, const Step *step, const LadleJson *node);

/* NULL if it is not there. */
static const LadleJson *
evaluate (const Search *search, const Operand *operand, const LadleJson *node)
{
  g_autoptr (GPtrArray) found = NULL;

  if (operand->literal != NULL)
    return operand->literal;
  found = g_ptr_array_new ();
  walk (&(Search){ search->root, search->arena, found }, operand->steps,
        operand->is_from_root ? search->root : node);
  return found->len > 0 ? found->pdata[0] : NULL;
}

static gboolean
are_equal (const LadleJson *left, const LadleJson *right, LadleArena *arena)
{
  if (left->kind == LADLE_JSON_NUMBER && right->kind == LADLE_JSON_NUMBER
      && !(ladle_json_is_integer (left) && ladle_json_is_integer (right)))
    return ladle_json_get_double (left) == ladle_json_get_double (right);
  return (left->kind == right->kind
          || (MIN (left->kind, right->kind) == LADLE_JSON_NUMBER
              && MAX (left->kind, right->kind) == LADLE_JSON_STRING))
         && ladle_text_equal (ladle_json_to_text (left, arena), ladle_json_to_text (right, arena));
}

static gboolean
are_ordered (TestKind kind, const LadleJson *left, const LadleJson *right)
{
  double difference;

  if (left->kind != right->kind
      || (left->kind != LADLE_JSON_NUMBER && left->kind != LADLE_JSON_STRING))
    return FALSE;
  difference = left->kind == LADLE_JSON_NUMBER
                   ? ladle_json_get_double (left) - ladle_json_get_double (right)
                   : ladle_text_compare (left->text, right->text);
  return kind == LESS      ? difference < 0
         : kind == AT_MOST ? difference <= 0
         : kind == GREATER ? difference > 0
                           : difference >= 0;
}

static gboolean
compare (TestKind kind, const LadleJson *left, const LadleJson *right, LadleArena *arena)
{
  gsize size = left->kind == LADLE_JSON_STRING ? ladle_text_length (left->text) : left->n_children;
  gboolean has_size = left->kind == LADLE_JSON_STRING || left->kind == LADLE_JSON_ARRAY;
  const LadleJson *item = right->first;

  switch (kind)
    {
    case EQUAL:
    case UNEQUAL:
      return are_equal (left, right, arena) == (kind == EQUAL);
    case IN:
    case NOT_IN:
      while (item != NULL && !are_equal (left, item, arena))
        item = item->next;
      return (item != NULL) == (kind == IN);
    case SIZE:
      return has_size && right->kind == LADLE_JSON_NUMBER
             && ladle_json_get_double (right) == (double) size;
    case EMPTY:
      return has_size && (size == 0) == ladle_value_text_is_true (right->text);
    default:
      return are_ordered (kind, left, right);
    }
}

static gboolean
passes (const Search *search, const Test *test, const LadleJson *node)
{
  const LadleJson *left;
  const LadleJson *right;
  gboolean matches;

  if (test->kind == NOT)
    return !passes (search, test->first, node);
  for (const Test *part = test->first; part != NULL; part = part->next)
    if (passes (search, part, node) == (test->kind == ANY))
      return test->kind == ANY;
  if (test->kind > NOT)
    return test->kind == ALL;
  left = evaluate (search, &test->left, node);
  if (test->kind == EXISTS)
    return left != NULL;
  if (test->kind == MATCHES)
    return left != NULL && left->kind < LADLE_JSON_ARRAY
           && ladle_regex_match (test->pattern, left->text, 0, &matches, NULL, NULL) && matches;
  right = evaluate (search, &test->right, node);
  return left != NULL && right != NULL ? compare (test->kind, left, right, search->arena)
                                       : test->kind == UNEQUAL || test->kind == NOT_IN;
}

/* Several names at the end of a path make one object. */
static LadleJson *
gather (const Search *search, const LadleJson *names, const LadleJson *node)
{
  LadleJson *object = ladle_arena_alloc_aligned (search->arena, sizeof *object);
  LadleJson **end = &object->first;

  *object = (LadleJson){ LADLE_JSON_OBJECT };
  for (const LadleJson *name = names; name != NULL; name = name->next)
    {
      const LadleJson *member = ladle_json_get_member (node, name->text);

      if (member == NULL && !search->keeps_missing)
        continue;
      *end = ladle_arena_alloc_aligned (search->arena, sizeof **end);
      **end = member != NULL
                  ? *member
                  : (LadleJson){ .key = name->text, .text = ladle_value_string ("null") };
      end = &(*end)->next;
      *end = NULL;
    }
  return object;
}

static void
walk_members (const Search *search, const Step *step, const LadleJson *node)
{
  if (step->items->next != NULL && step->next == NULL)
    {
      g_ptr_array_add (search->found, gather (search, step->items, node));
      return;
    }
  for (const LadleJson *name = step->items; name != NULL; name = name->next)
    {
      const LadleJson *member = ladle_json_get_member (node, name->text);

      if (member != NULL || (step->next == NULL && search->keeps_missing))
        walk (search, step->next, member);
    }
}

/* A negative place counts from the end. */
static void
walk_range (const Search *search, const Step *next, const LadleJson *node, gint64 from, gint64 to)
{
  gint64 index = 0;

  from += from < 0 ? node->n_children : 0;
  to += to < 0 ? node->n_children : 0;
  for (const LadleJson *child = node->first; child != NULL && index < to; child = child->next)
    if (index++ >= from)
      walk (search, next, child);
}

static void
walk (const Search *search, const Step *step, const LadleJson *node)
{
  if (step == NULL)
    g_ptr_array_add (search->found, (gpointer) node);
  else if (step->kind == MEMBERS && node->kind == LADLE_JSON_OBJECT)
    walk_members (search, step, node);
  else if (step->kind == WILDCARD)
    walk_range (search, step->next, node, 0, G_MAXINT);
  else if (step->kind == SLICE && node->kind == LADLE_JSON_ARRAY)
    walk_range (search, step->next, node, step->from, step->to);
  else if (step->kind == INDEXES && node->kind == LADLE_JSON_ARRAY)
    for (const LadleJson *item = step->items; item != NULL; item = item->next)
      {
        gint64 index = (gint64) CLAMP (ladle_json_get_double (item), G_MININT, G_MAXINT);

        walk_range (search, step->next, node, index, index == -1 ? G_MAXINT : index + 1);
      }
  else if (step->kind == SCAN && node->kind >= LADLE_JSON_ARRAY)
    {
      /* A scan comes to the members of an array by itself. */
      if ((step->next->kind != FILTER || node->kind == LADLE_JSON_OBJECT)
          && (step->next->kind != MEMBERS
              || ladle_json_get_member (node, step->next->items->text) != NULL))
        walk (search, step->next, node);
      walk_range (search, step, node, 0, G_MAXINT);
    }
  else if (step->kind == FILTER && node->kind >= LADLE_JSON_ARRAY)
    for (const LadleJson *item = node->kind == LADLE_JSON_ARRAY ? node->first : node; item != NULL;
         item = item != node ? item->next : NULL)
      if (passes (search, step->test, item))
        walk (search, step->next, item);
}

void
ladle_json_path_find (const LadleJsonPath *self, const LadleJson *root, LadleArena *arena,
                      GPtrArray *found)
{
  walk (&(Search){ root, arena, found, self->keeps_missing }, self->steps, root);
}

/* The wildcard after the plain names that it adds to @keys, or NULL. */
static Step *
find_wildcard (const LadleJsonPath *self, GPtrArray *keys)
{
  Step *step = self->steps;

  for (; step != NULL && step->kind == MEMBERS && step->items->next == NULL; step = step->next)
    g_ptr_array_add (keys, ladle_value_dup_string (step->items->text));
  return step != NULL && step->kind == WILDCARD && !self->needs_root ? step : NULL;
}

GPtrArray *
ladle_json_paths_split (LadleJsonPath *const *paths, guint n_paths)
{
  g_autoptr (GPtrArray) common = NULL;
  g_autofree Step **wildcards = g_new0 (Step *, n_paths);

  for (guint i = 0; i < n_paths; i++)
    {
      g_autoptr (GPtrArray) keys = g_ptr_array_new_null_terminated (1, g_free, TRUE);

      if ((wildcards[i] = find_wildcard (paths[i], keys)) == NULL
          || (i > 0
              && !g_strv_equal ((const char *const *) keys->pdata,
                                (const char *const *) common->pdata)))
        return NULL;
      if (i == 0)
        common = g_steal_pointer (&keys);
    }
  for (guint i = 0; i < n_paths; i++)
    paths[i]->steps = wildcards[i]->next;
  return g_steal_pointer (&common);
}

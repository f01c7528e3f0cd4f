#include "config.h"

#include <glib/gi18n-lib.h>

#include "formats/json-path-private.h"
#include "value/regex.h"
#include "value/text.h"

#define MOST_PARTS 1000

typedef struct
{
  LadleJsonPath *path;
  const char *next;
  guint n_parts; /* bounds the depth of parsing and of finding */
} Parser;

#define NEW(self, Type) \
  ((Type *) memset (ladle_arena_alloc_aligned ((self)->path->arena, sizeof (Type)), 0, \
                    sizeof (Type)))

static gboolean parse_steps (Parser *self, Step **steps, const char *stops);
static Test *parse_junction (Parser *self, TestKind kind);

static gboolean
take (Parser *self, const char *sign)
{
  const char *start = self->next + strspn (self->next, " ");

  if (g_ascii_strncasecmp (start, sign, strlen (sign)) != 0)
    return FALSE;
  self->next = start + strlen (sign);
  return TRUE;
}

static LadleJson *
make_value (Parser *self, LadleJsonKind kind, const char *text, gsize length)
{
  LadleJson *value = NEW (self, LadleJson);

  value->kind = kind;
  value->text = ladle_value_copy (ladle_value_text (text, length), self->path->arena);
  return value;
}

/* What follows an opening sign, up to the closing one. */
static LadleJson *
parse_quoted (Parser *self)
{
  g_autoptr (GString) text = g_string_new (NULL);
  char quote = self->next[-1];

  for (; *self->next != quote; g_string_append_c (text, *self->next++))
    if (*self->next == '\0')
      return NULL;
    else if (*self->next == '\\' && self->next[1] != '\0' && (quote != '/' || self->next[1] == '/'))
      self->next++;
  self->next++;
  return make_value (self, LADLE_JSON_STRING, text->str, text->len);
}

static LadleJson *
parse_plain (Parser *self)
{
  const char *start = self->next + strspn (self->next, " ");
  gsize length = strspn (start, "+-.eE" G_CSET_DIGITS);

  if (take (self, "'") || take (self, "\""))
    return parse_quoted (self);
  if (take (self, "true") || take (self, "false") || take (self, "null"))
    return make_value (self, g_ascii_tolower (*start) == 'n' ? LADLE_JSON_NULL : LADLE_JSON_BOOLEAN,
                       start, self->next - start);
  self->next = start + length;
  return length > 0 ? make_value (self, LADLE_JSON_NUMBER, start, length) : NULL;
}

/* Values of one @kind, or of any for LADLE_JSON_NULL, and the closing bracket. */
static gboolean
parse_list (Parser *self, LadleJsonKind kind, LadleJson **end)
{
  for (; (*end = parse_plain (self)) != NULL && (kind == LADLE_JSON_NULL || (*end)->kind == kind);
       end = &(*end)->next)
    if (!take (self, ","))
      return take (self, "]");
  return FALSE;
}

static gboolean
parse_operand (Parser *self, Operand *operand)
{
  if (take (self, "["))
    return parse_list (self, LADLE_JSON_NULL,
                       &(operand->literal = make_value (self, LADLE_JSON_ARRAY, "", 0))->first);
  if (!take (self, "@") && !take (self, "$"))
    return (operand->literal = parse_plain (self)) != NULL;
  operand->is_from_root = self->next[-1] == '$';
  self->path->needs_root |= operand->is_from_root;
  return parse_steps (self, &operand->steps, ".[ ()=!<>&|");
}

static gboolean
parse_pattern (Parser *self, Test *test)
{
  const LadleJson *source = take (self, "/") ? parse_quoted (self) : NULL;
  g_autofree char *pattern = source != NULL
                                 ? g_strdup_printf ("%s%.*s", take (self, "i") ? "(?i)" : "",
                                                    (int) source->text.length, source->text.bytes)
                                 : NULL;

  if (pattern == NULL || (test->pattern = ladle_regex_new (pattern, TRUE, NULL)) == NULL)
    return FALSE;
  g_ptr_array_add (self->path->patterns, test->pattern);
  return TRUE;
}

static Test *
parse_test (Parser *self)
{
  static const char *const signs[] = { "==", "!=",  "<=", ">=",   "<",    ">",
                                       "=~", "nin", "in", "size", "empty" };
  Test *test = NEW (self, Test);

  if (++self->n_parts > MOST_PARTS)
    return NULL;
  if (take (self, "("))
    return (test = parse_junction (self, ANY)) != NULL && take (self, ")") ? test : NULL;
  test->kind = NOT;
  if (take (self, "!"))
    return (test->first = parse_test (self)) != NULL ? test : NULL;
  if (!parse_operand (self, &test->left))
    return NULL;
  for (test->kind = EQUAL; test->kind < EXISTS && !take (self, signs[test->kind]); test->kind++)
    ;
  return test->kind == EXISTS
                 || (test->kind == MATCHES ? parse_pattern (self, test)
                                           : parse_operand (self, &test->right))
             ? test
             : NULL;
}

static Test *
parse_junction (Parser *self, TestKind kind)
{
  Test *junction = NEW (self, Test);

  junction->kind = kind;
  for (Test **end = &junction->first;
       (*end = kind == ANY ? parse_junction (self, ALL) : parse_test (self)) != NULL;
       end = &(*end)->next)
    if (!take (self, kind == ANY ? "||" : "&&"))
      return junction;
  return NULL;
}

static gint64
parse_bound (Parser *self, gint64 fallback)
{
  char *end;
  gint64 bound = g_ascii_strtoll (self->next, &end, 10);

  if (end == self->next)
    return fallback;
  self->next = end;
  return CLAMP (bound, G_MININT, G_MAXINT);
}

static gboolean
parse_bracket (Parser *self, Step *step)
{
  const char *start = self->next;

  step->kind = WILDCARD;
  if (take (self, "*"))
    return take (self, "]");
  step->kind = FILTER;
  if (take (self, "?"))
    return (step->test = parse_test (self)) != NULL && take (self, "]");
  step->kind = SLICE;
  step->from = parse_bound (self, 0);
  if (take (self, ":"))
    {
      step->to = parse_bound (self, G_MAXINT);
      return take (self, "]");
    }
  step->kind = self->next == start ? MEMBERS : INDEXES;
  self->next = start;
  return parse_list (self, step->kind == MEMBERS ? LADLE_JSON_STRING : LADLE_JSON_NUMBER,
                     &step->items);
}

/* @stops end a name. */
static gboolean
parse_steps (Parser *self, Step **steps, const char *stops)
{
  gboolean follows_scan = FALSE;

  for (; *self->next == '.' || *self->next == '[' || follows_scan; steps = &(*steps)->next)
    {
      Step *step = *steps = NEW (self, Step);
      gsize length;

      if (++self->n_parts > MOST_PARTS)
        return FALSE;
      step->kind = SCAN;
      if (!follows_scan && (follows_scan = take (self, "..")))
        continue;
      self->next += !follows_scan && *self->next == '.';
      follows_scan = FALSE;
      if (*self->next == '[')
        {
          self->next++;
          if (!parse_bracket (self, step))
            return FALSE;
          continue;
        }
      if ((length = strcspn (self->next, stops)) == 0)
        return FALSE;
      step->kind = length == 1 && *self->next == '*' ? WILDCARD : MEMBERS;
      step->items = make_value (self, LADLE_JSON_STRING, self->next, length);
      self->next += length;
    }
  return TRUE;
}

LadleJsonPath *
ladle_json_path_new (const char *text, gboolean keeps_missing, GError **error)
{
  g_autoptr (LadleJsonPath) self = g_new0 (LadleJsonPath, 1);
  g_autofree char *bare = g_strstrip (g_strdup (text != NULL ? text : ""));
  gboolean has_root = *bare == '$' || *bare == '@';
  g_autofree char *steps = has_root ? g_strdup (bare + 1) : g_strconcat (".", bare, NULL);
  Parser parser = { self, steps };

  *self = (LadleJsonPath){ ladle_arena_new (),
                           g_ptr_array_new_with_free_func ((GDestroyNotify) g_regex_unref),
                           .keeps_missing = keeps_missing };
  if (parse_steps (&parser, &self->steps, ".[(") && *parser.next == '\0')
    return g_steal_pointer (&self);
  if (*parser.next == '\0')
    g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS, _ ("The path “%s” ends too early"),
                 bare);
  else
    g_set_error (error, LADLE_ERROR, LADLE_ERROR_SETTINGS,
                 _ ("The path “%s” cannot be read from “%s” on"), bare, parser.next);
  return NULL;
}

void
ladle_json_path_free (LadleJsonPath *self)
{
  ladle_arena_unref (self->arena);
  g_ptr_array_unref (self->patterns);
  g_free (self);
}

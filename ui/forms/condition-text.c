#include "ui/forms/condition-text.h"

static const char *
or_gap (const char *text)
{
  return text != NULL ? text : "…";
}

static void
append_test (GString *text, const LadleCondition *self)
{
  const char *test = _ (ladle_choices_find_value (ladle_condition_tests, self->test)->label);

  if (self->test != LADLE_TEST_TRUE)
    g_string_append_printf (text, "%s ", or_gap (self->left_field));
  g_string_append (text, test);
  if (!ladle_condition_test_has_operand (self->test))
    return;
  if (self->right_field != NULL)
    g_string_append_printf (text, " %s", self->right_field);
  else if (self->constant != NULL && self->constant_type == LADLE_VALUE_STRING)
    g_string_append_printf (text, " “%s”", self->constant);
  else
    g_string_append_printf (text, " %s", or_gap (self->constant));
}

static void
append (GString *text, const LadleCondition *self, gboolean is_inner)
{
  gboolean has_brackets = self->negated || (is_inner && self->children->len > 1);
  LadleConditionJoin last_join = LADLE_JOIN_NONE;
  gssize start;

  if (self->negated)
    g_string_append_printf (text, "%s ", _ ("NOT"));
  if (has_brackets)
    g_string_append_c (text, '(');
  start = (gssize) text->len;
  if (self->children->len == 0)
    append_test (text, self);
  for (guint i = 0; i < self->children->len; i++)
    {
      const LadleCondition *child = self->children->pdata[i];

      if (i > 1 && child->join != last_join)
        {
          g_string_insert_c (text, start, '(');
          g_string_append_c (text, ')');
        }
      if (i > 0)
        g_string_append_printf (
            text, " %s ", _ (ladle_choices_find_value (ladle_condition_joins, child->join)->label));
      last_join = child->join;
      append (text, child, TRUE);
    }
  if (has_brackets)
    g_string_append_c (text, ')');
}

char *
ladle_condition_describe (const LadleCondition *self)
{
  GString *text = g_string_new (NULL);

  append (text, self, FALSE);
  return g_string_free (text, FALSE);
}

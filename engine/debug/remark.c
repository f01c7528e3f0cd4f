#include "debug/remark.h"
#include "run/step.h"
#include "value/convert.h"

#define MOST_CHARACTERS 60

static void
append_field (GString *text, const LadleVisit *visit, guint index)
{
  const LadleField *field = &visit->row->schema->fields[index];
  LadleValue value = ladle_batch_get (visit->row, index, 0);
  g_autofree char *described = NULL;
  g_autofree char *valid = NULL;

  g_string_append_printf (text, "%s%s = ", text->len > 0 ? ", " : "",
                          field->name != NULL ? field->name : "");
  if (ladle_value_is_null (value))
    {
      g_string_append (text, "<null>");
      return;
    }
  described = ladle_value_describe (field, value);
  valid = g_utf8_make_valid (described, -1);
  if (g_utf8_strlen (valid, -1) <= MOST_CHARACTERS)
    g_string_append (text, valid);
  else
    g_string_append_printf (
        text, "%.*s…", (int) (g_utf8_offset_to_pointer (valid, MOST_CHARACTERS) - valid), valid);
}

/* What a step's options name. */
typedef struct
{
  GHashTable *fields; /* of its main input */
  const char *target; /* the first table, file or lookup step, or NULL */
} Mentions;

static void
add_mention (LadleSettings *owner, const LadleOption *option, gpointer data)
{
  Mentions *mentions = data;
  gboolean is_field = option->kind == LADLE_OPTION_FIELD && option->related == NULL;
  gboolean is_target = option->kind == LADLE_OPTION_DB_TABLE
                       || option->kind == LADLE_OPTION_OUTPUT_FILE
                       || option->kind == LADLE_OPTION_INFO_STEP;
  const char *name;

  if (!(is_field || is_target) || !ladle_settings_applies (owner, option))
    return;
  name = ladle_settings_get_string (owner, option->path);
  if (is_field && name != NULL)
    g_hash_table_add (mentions->fields, (gpointer) name);
  else if (mentions->target == NULL)
    mentions->target = name;
}

static char *
describe_write (const LadleStop *stop, LadleStep *step, const char *target, const char *values)
{
  if (ladle_run_is_dry (ladle_step_get_run (step)))
    return g_strdup_printf (_ ("A real run would send to “%s”: %s"), target, values);
  if (stop->reason == LADLE_STOP_NOT_PASSED_ON)
    return g_strdup_printf (_ ("Taken for “%s”, which may get it with later rows: %s"), target,
                            values);
  return g_strdup_printf (_ ("Sent to “%s”: %s"), target, values);
}

static char *
describe_lookup (const LadleVisit *input, const LadleVisit *output, const char *target,
                 const char *key)
{
  g_autoptr (GString) found = g_string_new (NULL);

  if (output == NULL)
    return g_strdup_printf (_ ("Looked up %s in “%s”"), key, target);
  for (guint i = input->row->schema->n_fields; i < output->row->schema->n_fields; i++)
    append_field (found, output, i);
  return g_strdup_printf (_ ("Looked up %s in “%s”, and got %s"), key, target, found->str);
}

char *
ladle_stop_make_remark (const LadleStop *stop, LadleStep *step)
{
  const LadleNode *node = ladle_step_get_node (step);
  const LadleVisit *input = ladle_stop_get_input (stop);
  g_autoptr (GHashTable) fields = g_hash_table_new (ladle_name_hash, ladle_names_equal);
  g_autoptr (GString) values = g_string_new (NULL);
  Mentions mentions = { .fields = fields };
  gboolean writes = stop->is_at_writer;
  gboolean takes_all;

  if (input == NULL || stop->reason == LADLE_STOP_FAILED || stop->reason == LADLE_STOP_REJECTED
      || (!writes && node->descriptor->category != LADLE_CATEGORY_LOOKUP))
    return NULL;
  ladle_settings_foreach ((LadleSettings *) ladle_step_get_settings (step), add_mention, &mentions);
  takes_all = writes && g_hash_table_size (fields) == 0;
  for (guint i = 0; i < input->row->schema->n_fields; i++)
    {
      const char *name = input->row->schema->fields[i].name;

      if (takes_all || (name != NULL && g_hash_table_contains (fields, name)))
        append_field (values, input, i);
    }
  if (mentions.target == NULL || values->len == 0)
    return NULL;
  if (writes)
    return describe_write (stop, step, mentions.target, values->str);
  return describe_lookup (input, ladle_stop_get_output (stop), mentions.target, values->str);
}

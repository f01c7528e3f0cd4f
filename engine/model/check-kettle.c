/* Warnings of what Ladle opens and runs, but Kettle does not. */

#include "model/check-private.h"
#include "model/edit.h"
#include "model/repository.h"
#include "model/strict.h"

static void
report_flaws (LadleCheck *self, const LadleElement *element, const LadleOption *options)
{
  g_autoptr (GPtrArray) flaws = ladle_element_find_flaws (element, options);

  for (guint i = 0; i < flaws->len; i++)
    {
      const LadleFlaw *flaw = flaws->pdata[i];

      ladle_check_report (self, LADLE_PROBLEM_WARNING, self->node != NULL ? flaw->key : NULL,
                          self->node != NULL ? flaw->row : -1, "%s", flaw->message);
    }
}

void
ladle_check_file_for_kettle (LadleCheck *self)
{
  report_flaws (self, ladle_document_get_root (self->graph->document),
                ladle_graph_is_job (self->graph) ? ladle_job_options
                                                 : ladle_transformation_options);
}

static void
check_literals (LadleCheck *self, const LadleSettings *settings)
{
  for (const LadleOption *option = ladle_settings_get_options (settings);
       option->kind != LADLE_OPTION_END; option++)
    {
      const char *text;

      if (!(option->flags & LADLE_OPTION_LITERAL_IN_KETTLE))
        continue;
      text = ladle_settings_get_raw (settings, option->path);
      if (text != NULL && strpbrk (text, "$%") != NULL)
        ladle_check_report (self, LADLE_PROBLEM_WARNING, option->path, -1,
                            _ ("Kettle takes no variable in “%s”"), _ (option->label));
    }
}

/* Whether the step under check fails in Ladle too. Its problems are the latest. */
static gboolean
has_error (const LadleCheck *self)
{
  for (guint i = self->problems->len; i > 0; i--)
    {
      const LadleProblem *problem = self->problems->pdata[i - 1];

      if (g_strcmp0 (problem->step, self->node->name) != 0)
        break;
      if (problem->severity != LADLE_PROBLEM_WARNING)
        return TRUE;
    }
  return FALSE;
}

/* Kettle tests each row that a step sends for these. */
static void
check_new_fields (LadleCheck *self, const LadleFieldsContext *context, const LadleSchema *output)
{
  g_autofree char *allowed = ladle_variables_dup (context->variables,
                                                  "KETTLE_ALLOW_EMPTY_FIELD_NAMES_AND_TYPES");

  if (ladle_names_equal (allowed, "true") || output->open || context->input->open)
    return;
  for (guint i = 0; i < output->n_fields; i++)
    {
      const LadleField *field = &output->fields[i];

      if (!ladle_names_equal (field->origin, self->node->name))
        continue;
      if (field->name == NULL || field->name[strspn (field->name, " \t")] == '\0')
        ladle_check_report (self, LADLE_PROBLEM_WARNING, NULL, -1, "%s",
                            _ ("Kettle fails on a field that has no name"));
      else if (field->type == LADLE_VALUE_NONE)
        ladle_check_report (self, LADLE_PROBLEM_WARNING, NULL, -1,
                            _ ("Kettle fails on the field “%s”, which has no type"), field->name);
    }
}

void
ladle_check_node_for_kettle (LadleCheck *self, LadleFieldResolver *resolver)
{
  const LadleFieldsContext *context = ladle_field_resolver_get_context (resolver, self->node);

  report_flaws (self, self->node->element, self->node->descriptor->options);
  if (ladle_check_get_reach (self) == LADLE_REACH_NEVER)
    return;
  check_literals (self, context->settings);
  if (ladle_graph_is_job (self->graph) || ladle_check_get_reach (self) == LADLE_REACH_NO_ROWS)
    return;
  ladle_check_step_for_kettle (self, context);
  if (!has_error (self))
    check_new_fields (self, context, ladle_field_resolver_get_output (resolver, self->node));
}

/* A file of shared objects that the document names goes with it, and so does a repository. */
static gboolean
comes_along (const LadleCheck *self, const char *name)
{
  LadleRepository *repository = ladle_context_get ()->repository;
  const char *path = ladle_graph_is_job (self->graph) ? "shared_objects_file"
                                                      : "info/shared_objects_file";

  if (repository != NULL && ladle_repository_has_connection (repository, name))
    return TRUE;
  return ladle_element_get_text (ladle_document_get_root (self->graph->document), path) != NULL;
}

void
ladle_check_connection_for_kettle (LadleCheck *self, const char *option, const char *name)
{
  if (ladle_graph_find_connection (self->graph, name) != NULL
      || ladle_check_get_reach (self) == LADLE_REACH_NEVER || comes_along (self, name))
    return;
  /* One that has just been chosen is copied when that choice is saved. */
  if (self->node != NULL && option != NULL
      && ladle_element_get_line (ladle_element_find (self->node->element, option)) == 0)
    return;
  if (g_hash_table_add (self->reported, g_strconcat ("shared ", name, NULL)))
    ladle_check_report (
        self, LADLE_PROBLEM_WARNING, option, -1,
        _ ("The connection “%s” is only in shared.xml, which other computers may lack. Saving any change copies it into this file"),
        name);
}

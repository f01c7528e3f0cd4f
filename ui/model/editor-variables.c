/* The variables that are worth offering in a file, though only another file sets them. */

#include "job/provided.h"
#include "ui/model/editor-private.h"

static GList *editors;

static void
forget (gpointer unused, GObject *editor)
{
  editors = g_list_remove (editors, editor);
}

void
ladle_editor_join_others (LadleEditor *self)
{
  editors = g_list_prepend (editors, self);
  g_object_weak_ref (G_OBJECT (self), forget, NULL);
}

static void
add_missing (LadleVariables *target, LadleVariables *source)
{
  g_auto (GStrv) names = ladle_variables_list (source);

  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *present = ladle_variables_dup (target, names[i]);

      if (present == NULL)
        ladle_variables_set (target, names[i], _ ("Set in a run"));
    }
}

LadleVariables *
ladle_editor_dup_offered_variables (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  LadleVariables *offered = ladle_variables_copy (self->variables);
  LadleVariables *of_project = ladle_checker_peek_provided (self->checker);

  if (of_project != NULL)
    add_missing (offered, of_project);
  for (const GList *item = editors; item != NULL; item = item->next)
    {
      const LadleEditor *other = item->data;
      g_autoptr (LadleVariables) provided = NULL;

      if (other->window_environment != self->window_environment)
        continue;
      provided = ladle_graph_find_provided (other->graph);
      add_missing (offered, provided);
    }
  return offered;
}

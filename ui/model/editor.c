/* An editor as an object: its history, its file, its problems and its selection. */

#include "ui/model/editor-private.h"
#include "ui/widgets/properties.h"
#include "ui/widgets/task.h"

#define MOST_UNDO_STEPS 1000

G_DEFINE_FINAL_TYPE (LadleEditor, ladle_editor, G_TYPE_OBJECT)

enum
{
  PROP_0,
  PROP_GRAPH,
  PROP_FILE,
  PROP_TITLE,
  PROP_MODIFIED,
  PROP_CAN_UNDO,
  PROP_CAN_REDO,
  PROP_PROBLEMS,
  PROP_SELECTION,
  PROP_LINEAGE,
  N_PROPS
};

enum
{
  STEP_RENAMED,
  PROJECT_CHANGED,
  CATALOG_CHANGED,
  RELEASE_LOCKS,
  MESSAGE,
  N_SIGNALS
};

static GParamSpec *properties[N_PROPS];
static guint signals[N_SIGNALS];

typedef struct
{
  LadleGraph *graph;
  LadleVariables *variables;
  LadleChecker *checker;
  gboolean is_for_dialog;
} CheckRequest;

static void
free_check_request (gpointer data)
{
  CheckRequest *request = data;

  ladle_graph_unref (request->graph);
  ladle_variables_unref (request->variables);
  ladle_checker_unref (request->checker);
  g_free (request);
}

static void
check_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  CheckRequest *request = data;
  GPtrArray *problems;

  /* The dialog will offer the project's variables. */
  if (request->is_for_dialog)
    ladle_checker_read_project (request->checker);
  problems = ladle_checker_check (request->checker, request->graph, request->variables,
                                  cancellable);
  g_task_return_pointer (task, problems, (GDestroyNotify) g_ptr_array_unref);
}

static void
on_checked (GObject *source, GAsyncResult *result, gpointer user_data)
{
  LadleEditor *self = LADLE_EDITOR (source);
  GPtrArray *problems = g_task_propagate_pointer (G_TASK (result), NULL);

  if (problems == NULL)
    return;
  g_ptr_array_unref (self->problems);
  self->problems = problems;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PROBLEMS]);
}

/* @edited may be NULL. */
static void
start_check (LadleEditor *self, LadleGraph *edited)
{
  CheckRequest request = {
    .graph = ladle_graph_ref (edited != NULL ? edited : self->graph),
    .variables = ladle_variables_ref (self->variables),
    .checker = ladle_checker_ref (self->checker),
    .is_for_dialog = edited != NULL,
  };
  g_autoptr (GTask) task = NULL;

  self->checks_edit = request.graph != self->graph;
  g_cancellable_cancel (self->checking);
  g_clear_object (&self->checking);
  self->checking = g_cancellable_new ();
  task = g_task_new (self, self->checking, on_checked, NULL);
  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), free_check_request);
  ladle_task_run (task, check_in_thread);
}

void
ladle_editor_check_edit (LadleEditor *self, LadleGraph *edited)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self);

  if (edited != NULL || self->checks_edit)
    start_check (self, edited);
}

/* An edit that renames a step leaves it, and the number of steps, where they were. */
static void
announce_renames (LadleEditor *self, const LadleGraph *old)
{
  if (old->nodes->len != self->graph->nodes->len)
    return;
  for (guint i = 0; i < old->nodes->len; i++)
    {
      const LadleNode *before = old->nodes->pdata[i];
      const LadleNode *after = self->graph->nodes->pdata[i];

      if (strcmp (before->name, after->name) != 0 && strcmp (before->type_id, after->type_id) == 0)
        g_signal_emit (self, signals[STEP_RENAMED], 0, before->name, after->name);
    }
}

static void
publish (LadleEditor *self)
{
  g_autofree char *old_title = self->published.title;

  self->published.title = ladle_editor_dup_title (self);
  if (g_strcmp0 (old_title, self->published.title) != 0)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_TITLE]);
  ladle_publish_flag (self, properties[PROP_MODIFIED], &self->published.is_modified,
                      ladle_editor_is_modified (self));
  ladle_publish_flag (self, properties[PROP_CAN_UNDO], &self->published.can_undo,
                      ladle_editor_can_undo (self));
  ladle_publish_flag (self, properties[PROP_CAN_REDO], &self->published.can_redo,
                      ladle_editor_can_redo (self));
}

void
ladle_editor_set_lineage (LadleEditor *self, GArray *lineage)
{
  /* What is on the screen points into it until it has been told. */
  g_autoptr (GArray) old = self->lineage;

  g_cancellable_cancel (self->tracing);
  g_clear_object (&self->tracing);
  self->lineage = lineage;
  if (lineage != old)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_LINEAGE]);
}

void
ladle_editor_show_version (LadleEditor *self, guint position)
{
  g_autoptr (LadleDocument)
      document = ladle_document_with_file (self->history->pdata[position], self->file);
  g_autoptr (LadleGraph) old = self->graph;
  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (self);

  ladle_editor_set_lineage (self, NULL);
  self->position = position;
  self->graph = ladle_graph_new (document);
  g_clear_pointer (&self->variables, ladle_variables_unref);
  self->variables = ladle_variables_new_for_document (self->environment, document, NULL);
  start_check (self, NULL);
  if (old != NULL)
    announce_renames (self, old);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_GRAPH]);
  publish (self);
}

static void
ladle_editor_finalize (GObject *object)
{
  LadleEditor *self = LADLE_EDITOR (object);

  g_clear_pointer (&self->listings, g_hash_table_unref);
  g_ptr_array_unref (self->shared_connections);
  g_free (self->published.title);
  g_clear_object (&self->tracing);
  g_clear_pointer (&self->lineage, g_array_unref);
  g_clear_object (&self->checking);
  g_ptr_array_unref (self->problems);
  g_clear_pointer (&self->saved_root, ladle_element_unref);
  g_free (self->etag);
  g_clear_object (&self->file);
  g_ptr_array_unref (self->history);
  ladle_graph_unref (self->graph);
  ladle_variables_unref (self->variables);
  ladle_checker_unref (self->checker);
  ladle_variables_unref (self->environment);
  g_clear_error (&self->settings_error);
  g_clear_pointer (&self->settings, ladle_project_settings_unref);
  ladle_variables_unref (self->window_environment);
  ladle_context_unref (self->context);
  ladle_context_unref (self->window_context);
  G_OBJECT_CLASS (ladle_editor_parent_class)->finalize (object);
}

static void
ladle_editor_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  LadleEditor *self = LADLE_EDITOR (object);

  switch (id)
    {
    case PROP_GRAPH:
      g_value_set_pointer (value, self->graph);
      break;
    case PROP_FILE:
      g_value_set_object (value, self->file);
      break;
    case PROP_TITLE:
      g_value_take_string (value, ladle_editor_dup_title (self));
      break;
    case PROP_MODIFIED:
      g_value_set_boolean (value, ladle_editor_is_modified (self));
      break;
    case PROP_CAN_UNDO:
      g_value_set_boolean (value, ladle_editor_can_undo (self));
      break;
    case PROP_CAN_REDO:
      g_value_set_boolean (value, ladle_editor_can_redo (self));
      break;
    case PROP_PROBLEMS:
      g_value_set_boxed (value, self->problems);
      break;
    case PROP_SELECTION:
      g_value_set_pointer (value, &self->selection);
      break;
    case PROP_LINEAGE:
      g_value_set_boxed (value, self->lineage);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
ladle_editor_class_init (LadleEditorClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  object_class->finalize = ladle_editor_finalize;
  object_class->get_property = ladle_editor_get_property;

  properties[PROP_GRAPH] = g_param_spec_pointer ("graph", NULL, NULL, LADLE_PARAM_STATE);
  properties[PROP_FILE] = g_param_spec_object ("file", NULL, NULL, G_TYPE_FILE, LADLE_PARAM_STATE);
  properties[PROP_TITLE] = g_param_spec_string ("title", NULL, NULL, NULL, LADLE_PARAM_STATE);
  properties[PROP_MODIFIED] = ladle_param_spec_flag ("modified");
  properties[PROP_CAN_UNDO] = ladle_param_spec_flag ("can-undo");
  properties[PROP_CAN_REDO] = ladle_param_spec_flag ("can-redo");
  properties[PROP_PROBLEMS] = g_param_spec_boxed ("problems", NULL, NULL, G_TYPE_PTR_ARRAY,
                                                  LADLE_PARAM_STATE);
  properties[PROP_SELECTION] = g_param_spec_pointer ("selection", NULL, NULL, LADLE_PARAM_STATE);
  properties[PROP_LINEAGE] = g_param_spec_boxed ("lineage", NULL, NULL, G_TYPE_ARRAY,
                                                 LADLE_PARAM_STATE);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  signals[STEP_RENAMED] = g_signal_new ("step-renamed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                        NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  signals[PROJECT_CHANGED] = g_signal_new ("project-changed", type, G_SIGNAL_RUN_LAST, 0, NULL,
                                           NULL, NULL, G_TYPE_NONE, 0);
  signals[CATALOG_CHANGED] = g_signal_new ("catalog-changed", type, G_SIGNAL_RUN_LAST, 0, NULL,
                                           NULL, NULL, G_TYPE_NONE, 0);
  signals[RELEASE_LOCKS] = g_signal_new ("release-locks", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                         NULL, G_TYPE_NONE, 0);
  signals[MESSAGE] = g_signal_new ("message", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ladle_editor_init (LadleEditor *self)
{
  self->history = g_ptr_array_new_with_free_func ((GDestroyNotify) ladle_document_unref);
  self->problems = g_ptr_array_new ();
  self->shared_connections = g_ptr_array_new ();
}

LadleEditor *
ladle_editor_new (LadleDocument *document, LadleVariables *environment)
{
  g_return_val_if_fail (document != NULL, NULL);
  g_return_val_if_fail (environment != NULL, NULL);

  LadleEditor *self = g_object_new (LADLE_TYPE_EDITOR, NULL);

  self->window_environment = ladle_variables_ref (environment);
  self->window_context = ladle_context_ref (ladle_context_get ());
  g_ptr_array_add (self->history, ladle_document_ref (document));
  ladle_editor_set_saved (self, document, ladle_document_get_file (document),
                          ladle_document_get_etag (document));
  ladle_editor_load_shared_connections (self);
  ladle_editor_join_others (self);
  return self;
}

LadleGraph *
ladle_editor_get_graph (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  return self->graph;
}

LadleDocument *
ladle_editor_get_document (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  return self->graph->document;
}

gboolean
ladle_editor_is_job (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), FALSE);

  return ladle_graph_is_job (self->graph);
}

LadleVariables *
ladle_editor_get_environment (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  return self->environment;
}

LadleVariables *
ladle_editor_get_variables (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  return self->variables;
}

GPtrArray *
ladle_editor_get_problems (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  return self->problems;
}

LadlePlace
ladle_editor_get_selection (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), (LadlePlace){ 0 });

  return self->selection;
}

void
ladle_editor_select (LadleEditor *self, LadlePlace place)
{
  LadlePlace interned = { .step = g_intern_string (place.step), .to = g_intern_string (place.to) };

  g_return_if_fail (LADLE_IS_EDITOR (self));

  if (interned.step == self->selection.step && interned.to == self->selection.to)
    return;
  self->selection = interned;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SELECTION]);
}

GFile *
ladle_editor_get_file (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  return self->file;
}

const char *
ladle_editor_get_etag (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  return self->etag;
}

char *
ladle_editor_dup_title (LadleEditor *self)
{
  const char *name;

  g_return_val_if_fail (LADLE_IS_EDITOR (self), NULL);

  if (self->file != NULL)
    {
      const char *path = g_file_peek_path (self->file);

      return g_filename_display_basename (path != NULL ? path : "");
    }
  name = ladle_document_get_name (self->graph->document);
  return g_strdup (name != NULL ? name : _ ("Untitled"));
}

gboolean
ladle_editor_is_modified (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), FALSE);

  return ladle_document_get_root (self->graph->document) != self->saved_root;
}

void
ladle_editor_tell (LadleEditor *self, const char *message)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  g_signal_emit (self, signals[MESSAGE], 0, message);
}

void
ladle_editor_release_locks (LadleEditor *self)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  g_signal_emit (self, signals[RELEASE_LOCKS], 0);
}

void
ladle_editor_emit_project_changed (LadleEditor *self)
{
  g_signal_emit (self, signals[PROJECT_CHANGED], 0);
}

void
ladle_editor_emit_catalog_changed (LadleEditor *self)
{
  g_signal_emit (self, signals[CATALOG_CHANGED], 0);
}

void
ladle_editor_apply (LadleEditor *self, LadleDocument *document)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));
  g_return_if_fail (document != NULL);

  g_autoptr (LadleDocument) owned = document;

  if (ladle_document_get_root (document) == ladle_document_get_root (self->graph->document))
    return;

  g_ptr_array_set_size (self->history, (int) self->position + 1);
  g_ptr_array_add (self->history, g_steal_pointer (&owned));
  if (self->history->len > MOST_UNDO_STEPS)
    g_ptr_array_remove_index (self->history, 0);
  ladle_editor_show_version (self, self->history->len - 1);
}

void
ladle_editor_try (LadleEditor *self, LadleDocument *document, const GError *error)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  if (document != NULL)
    ladle_editor_apply (self, document);
  else
    ladle_editor_tell (self, error->message);
}

gboolean
ladle_editor_can_undo (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), FALSE);

  return self->position > 0;
}

gboolean
ladle_editor_can_redo (LadleEditor *self)
{
  g_return_val_if_fail (LADLE_IS_EDITOR (self), FALSE);

  return self->position + 1 < self->history->len;
}

void
ladle_editor_undo (LadleEditor *self)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  if (ladle_editor_can_undo (self))
    ladle_editor_show_version (self, self->position - 1);
}

void
ladle_editor_redo (LadleEditor *self)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  if (ladle_editor_can_redo (self))
    ladle_editor_show_version (self, self->position + 1);
}

static gboolean
files_equal (GFile *a, GFile *b)
{
  if (a == NULL || b == NULL)
    return a == b;
  return g_file_equal (a, b);
}

void
ladle_editor_set_saved (LadleEditor *self, LadleDocument *document, GFile *file, const char *etag)
{
  g_return_if_fail (LADLE_IS_EDITOR (self));

  /* The arguments may be its own. */
  g_autoptr (GFile) old_file = g_steal_pointer (&self->file);
  g_autofree char *old_etag G_GNUC_UNUSED = self->etag;
  LadleElement *root = NULL;

  if (document != NULL)
    root = ladle_element_ref (ladle_document_get_root (document));
  ladle_element_update (&self->saved_root, root);
  g_set_object (&self->file, file);
  self->etag = g_strdup (etag);
  ladle_editor_enter_project (self);
  ladle_editor_show_version (self, self->position);
  if (!files_equal (old_file, file))
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_FILE]);
}

#include "ui/model/preview-session.h"
#include "model/variable-use.h"
#include "ui/model/editor-project.h"
#include "ui/widgets/properties.h"
#include "ui/widgets/task.h"

/* A step that stands still may hold a file open, or a lock on a table. */
#define IDLE_SECONDS 30

struct _LadlePreviewSession
{
  GObject parent_instance;

  LadleRunSession *run;
  LadlePreviewer *previewer; /* NULL until there is something to record */
  GCancellable *fetching;    /* that of the latest fetch, until it ends */
  guint idle_source;
  gboolean is_busy;
  gboolean mutes_effects;
  gboolean was_asked; /* for some of the recordings */
};

G_DEFINE_FINAL_TYPE (LadlePreviewSession, ladle_preview_session, G_TYPE_OBJECT)

enum
{
  PROP_0,
  PROP_BUSY,
  PROP_MUTES_EFFECTS,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

typedef struct
{
  LadlePreviewSession *session;
  LadlePreviewer *previewer;
  LadlePreviewRequest request;
  GAsyncReadyCallback callback;
  GError *refusal;
} Fetch;

static LadleEditor *
get_editor (LadlePreviewSession *self)
{
  return ladle_run_session_get_editor (self->run);
}

static void
set_busy (LadlePreviewSession *self, gboolean is_busy)
{
  ladle_publish_flag (self, properties[PROP_BUSY], &self->is_busy, is_busy);
}

static void
set_mutes_effects (LadlePreviewSession *self, gboolean mutes_effects)
{
  ladle_publish_flag (self, properties[PROP_MUTES_EFFECTS], &self->mutes_effects, mutes_effects);
}

/* The last reference waits for the steps to stop, so it too is dropped here. */
static void
close_in_thread (GTask *task, gpointer source, gpointer previewer, GCancellable *cancellable)
{
  ladle_previewer_close (previewer, FALSE);
  ladle_previewer_unref (previewer);
  g_task_return_boolean (task, TRUE);
}

/* Takes over @previewer, which may be NULL. */
static void
close_later (LadlePreviewSession *self, LadlePreviewer *previewer)
{
  g_autoptr (GTask) task = NULL;

  g_clear_handle_id (&self->idle_source, g_source_remove);
  g_cancellable_cancel (self->fetching);
  if (previewer == NULL)
    return;
  task = g_task_new (NULL, NULL, NULL, NULL);
  g_task_set_task_data (task, previewer, NULL);
  ladle_task_run_to_end (task, close_in_thread);
}

static void
forget_recordings (LadlePreviewSession *self)
{
  self->was_asked = FALSE;
  close_later (self, g_steal_pointer (&self->previewer));
}

void
ladle_preview_session_forget_unasked (LadlePreviewSession *self)
{
  g_return_if_fail (LADLE_IS_PREVIEW_SESSION (self));

  if (!self->was_asked)
    forget_recordings (self);
}

void
ladle_preview_session_cancel (LadlePreviewSession *self)
{
  g_return_if_fail (LADLE_IS_PREVIEW_SESSION (self));

  g_cancellable_cancel (self->fetching);
}

void
ladle_preview_session_stop (LadlePreviewSession *self)
{
  g_return_if_fail (LADLE_IS_PREVIEW_SESSION (self));

  close_later (self, self->previewer != NULL ? ladle_previewer_ref (self->previewer) : NULL);
}

static void
on_idle (gpointer user_data)
{
  LadlePreviewSession *self = user_data;

  self->idle_source = 0;
  ladle_preview_session_stop (self);
}

/* A preview may hold locks, and a real run may change what it has read. */
static void
on_run_starting (LadlePreviewSession *self, gboolean is_dry)
{
  if (is_dry)
    ladle_preview_session_stop (self);
  else
    forget_recordings (self);
}

void
ladle_preview_session_put_away (LadlePreviewSession *self)
{
  g_return_if_fail (LADLE_IS_PREVIEW_SESSION (self));

  set_mutes_effects (self, ladle_run_session_is_running (self->run)
                               && ladle_run_session_is_dry (self->run));
}

static void
fetch_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Fetch *fetch = data;
  LadlePreview *preview;

  if (fetch->refusal == NULL)
    preview = ladle_previewer_fetch (fetch->previewer, &fetch->request, cancellable);
  else
    {
      preview = g_new0 (LadlePreview, 1);
      preview->problem = g_strdup (fetch->refusal->message);
      preview->was_refused = TRUE;
      g_clear_error (&fetch->refusal);
    }
  ladle_previewer_unref (fetch->previewer);
  g_task_return_pointer (task, preview, (GDestroyNotify) ladle_preview_free);
}

static void
on_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Fetch *fetch = user_data;
  g_autoptr (LadlePreviewSession) self = fetch->session;
  gboolean is_latest = g_task_get_cancellable (G_TASK (result)) == self->fetching;

  if (is_latest)
    {
      g_clear_object (&self->fetching);
      if (self->idle_source == 0 && self->previewer != NULL)
        self->idle_source = g_timeout_add_once (IDLE_SECONDS * 1000, on_idle, self);
      set_busy (self, FALSE);
    }
  fetch->callback (source, result, NULL);
  ladle_graph_unref (fetch->request.graph);
  ladle_variables_unref (fetch->request.variables);
}

static LadlePreviewer *
ref_previewer (LadlePreviewSession *self, LadlePreviewMode mode)
{
  if (mode == LADLE_PREVIEW_APART)
    return ladle_previewer_new ();
  if (mode == LADLE_PREVIEW_REFRESH)
    forget_recordings (self);
  if (self->previewer == NULL)
    self->previewer = ladle_previewer_new ();
  return ladle_previewer_ref (self->previewer);
}

static void
tell_of_undefined (LadlePreviewSession *self, const LadlePreviewRequest *request)
{
  const LadleNode *node = ladle_graph_find_node (request->graph, request->step);
  g_auto (GStrv) names = NULL;
  g_autofree char *list = NULL;
  g_autofree char *message = NULL;

  if (node == NULL)
    return;
  names = ladle_node_find_undefined (request->graph, node, request->variables);
  if (names[0] == NULL)
    return;
  list = g_strjoinv (", ", names);
  message = g_strdup_printf (_ ("There is no value for %s. Open the step to give one."), list);
  ladle_editor_tell (get_editor (self), message);
}

void
ladle_preview_session_fetch_async (LadlePreviewSession *self, const LadlePreviewOrder *order,
                                   gpointer source, GAsyncReadyCallback callback)
{
  g_return_if_fail (LADLE_IS_PREVIEW_SESSION (self));
  g_return_if_fail (order != NULL);

  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (get_editor (self));
  g_autoptr (GTask) task = NULL;
  gboolean works = order->mode == LADLE_PREVIEW_CONTINUE || order->mode == LADLE_PREVIEW_REFRESH;
  Fetch *fetch = g_new0 (Fetch, 1);

  fetch->session = g_object_ref (self);
  fetch->previewer = ref_previewer (self, order->mode);
  fetch->callback = callback;
  fetch->request = (LadlePreviewRequest){
    .graph = ladle_graph_ref (order->graph),
    .variables = ladle_run_session_dup_variables (self->run),
    .step = g_intern_string (order->step),
    .n_rows = order->n_rows,
    .only_recorded = order->mode == LADLE_PREVIEW_RECORDED,
    .port = order->port,
    .target = g_intern_string (order->target),
    .compares = order->is_for_dialog,
    .is_unasked = order->is_unasked,
  };

  if (works && !order->is_for_dialog && !order->is_unasked)
    tell_of_undefined (self, &fetch->request);
  g_clear_handle_id (&self->idle_source, g_source_remove);
  g_cancellable_cancel (self->fetching);
  g_clear_object (&self->fetching);
  self->fetching = g_cancellable_new ();
  task = g_task_new (source, self->fetching, on_fetched, fetch);
  g_task_set_task_data (task, fetch, NULL);
  if (!fetch->request.only_recorded)
    ladle_editor_check_project (get_editor (self), &fetch->refusal);
  ladle_task_run_to_end (task, fetch_in_thread);

  /* While a run goes on, the canvas shows that run. */
  if (works && !order->is_for_dialog && !ladle_run_session_is_running (self->run))
    set_mutes_effects (self, TRUE);
  self->was_asked |= works && !order->is_unasked;
  set_busy (self, TRUE);
}

LadlePreview *
ladle_preview_session_fetch_finish (GAsyncResult *result)
{
  g_return_val_if_fail (G_IS_TASK (result), NULL);

  return g_task_propagate_pointer (G_TASK (result), NULL);
}

gboolean
ladle_preview_session_is_busy (LadlePreviewSession *self)
{
  g_return_val_if_fail (LADLE_IS_PREVIEW_SESSION (self), FALSE);

  return self->is_busy;
}

gboolean
ladle_preview_session_mutes_effects (LadlePreviewSession *self)
{
  g_return_val_if_fail (LADLE_IS_PREVIEW_SESSION (self), FALSE);

  return self->mutes_effects;
}

gboolean
ladle_preview_session_is_stale (LadlePreviewSession *self, const LadlePreview *preview,
                                const char *step)
{
  g_return_val_if_fail (LADLE_IS_PREVIEW_SESSION (self), FALSE);
  g_return_val_if_fail (preview != NULL, FALSE);

  g_auto (LadleContextScope) scope G_GNUC_UNUSED = ladle_editor_enter_context (get_editor (self));
  g_autoptr (LadleVariables) variables = ladle_run_session_dup_variables (self->run);
  g_autofree char *signature = ladle_preview_sign (ladle_editor_get_graph (get_editor (self)),
                                                   variables, step);

  return g_strcmp0 (signature, preview->signature) != 0;
}

static void
ladle_preview_session_finalize (GObject *object)
{
  LadlePreviewSession *self = LADLE_PREVIEW_SESSION (object);

  forget_recordings (self);
  g_object_unref (self->run);
  G_OBJECT_CLASS (ladle_preview_session_parent_class)->finalize (object);
}

static void
ladle_preview_session_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  LadlePreviewSession *self = LADLE_PREVIEW_SESSION (object);

  switch (id)
    {
    case PROP_BUSY:
      g_value_set_boolean (value, self->is_busy);
      break;
    case PROP_MUTES_EFFECTS:
      g_value_set_boolean (value, self->mutes_effects);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
ladle_preview_session_class_init (LadlePreviewSessionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = ladle_preview_session_finalize;
  object_class->get_property = ladle_preview_session_get_property;

  properties[PROP_BUSY] = ladle_param_spec_flag ("busy");
  properties[PROP_MUTES_EFFECTS] = ladle_param_spec_flag ("mutes-effects");
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
ladle_preview_session_init (LadlePreviewSession *self)
{
}

LadlePreviewSession *
ladle_preview_session_new (LadleRunSession *run)
{
  g_return_val_if_fail (LADLE_IS_RUN_SESSION (run), NULL);

  LadlePreviewSession *self = g_object_new (LADLE_TYPE_PREVIEW_SESSION, NULL);

  self->run = g_object_ref (run);
  g_signal_connect_object (run, "starting", G_CALLBACK (on_run_starting), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (run, "started", G_CALLBACK (ladle_preview_session_put_away), self,
                           G_CONNECT_SWAPPED);
  ladle_watch (run, ladle_preview_session_put_away, self, "running");
  ladle_watch (get_editor (self), ladle_preview_session_put_away, self, "graph");
  g_signal_connect_object (get_editor (self), "project-changed", G_CALLBACK (forget_recordings),
                           self, G_CONNECT_SWAPPED);
  return self;
}

LadleRunSession *
ladle_preview_session_get_run (LadlePreviewSession *self)
{
  g_return_val_if_fail (LADLE_IS_PREVIEW_SESSION (self), NULL);

  return self->run;
}

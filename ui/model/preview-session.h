/* Previews the steps of an open file, on other threads, with the variables that a run would have.
 * Its previews share their recordings, and give way when the file is run. Main thread only.
 *
 * Properties: "busy" and "mutes-effects", as their getters describe them. */

#pragma once

#include "debug/previewer.h"
#include "ui/model/run-session.h"

#define LADLE_TYPE_PREVIEW_SESSION (ladle_preview_session_get_type ())
G_DECLARE_FINAL_TYPE (LadlePreviewSession, ladle_preview_session, LADLE, PREVIEW_SESSION, GObject)

typedef enum
{
  LADLE_PREVIEW_CONTINUE,
  LADLE_PREVIEW_RECORDED, /* gives only the rows that earlier ones recorded, so no step works */
  LADLE_PREVIEW_REFRESH,  /* forgets all recordings first */
  LADLE_PREVIEW_APART,    /* uses and leaves none */
} LadlePreviewMode;

typedef struct
{
  LadleGraph *graph; /* the editor's, or one with changes that are not yet applied */
  const char *step;
  guint n_rows;
  LadlePreviewMode mode;

  /* As in a LadlePreviewRequest. */
  LadlePort port;
  const char *target;
  gboolean is_unasked;
  gboolean is_for_dialog; /* it has the changes, and leaves the canvas as it is */
} LadlePreviewOrder;

LadlePreviewSession *ladle_preview_session_new (LadleRunSession *run);
LadleRunSession *ladle_preview_session_get_run (LadlePreviewSession *self);

/* It cancels the one before. @source is kept alive, and is given to @callback. */
void ladle_preview_session_fetch_async (LadlePreviewSession *self, const LadlePreviewOrder *order,
                                        gpointer source, GAsyncReadyCallback callback);
/* NULL if it was cancelled. */
LadlePreview *ladle_preview_session_fetch_finish (GAsyncResult *result);
/* Cancels the fetch. The steps stand still, and a later fetch goes on from there. */
void ladle_preview_session_cancel (LadlePreviewSession *self);
/* Cancels the fetch and stops the steps, but keeps the recordings. It does not wait. */
void ladle_preview_session_stop (LadlePreviewSession *self);
/* Says that the preview is no longer shown. */
void ladle_preview_session_put_away (LadlePreviewSession *self);
/* Forgets the recordings if nobody has asked for any, since their files may change unnoticed. */
void ladle_preview_session_forget_unasked (LadlePreviewSession *self);

/* Whether a fetch is under way. */
gboolean ladle_preview_session_is_busy (LadlePreviewSession *self);
/* Whether steps with effects do not act in the preview that is shown, or in the run under way. */
gboolean ladle_preview_session_mutes_effects (LadlePreviewSession *self);
/* Whether an edit or other variables could have changed the rows that @preview has of @step. */
gboolean ladle_preview_session_is_stale (LadlePreviewSession *self, const LadlePreview *preview,
                                         const char *step);

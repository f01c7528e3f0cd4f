#pragma once

#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/step-panel.h"
#include "ui/widgets/split.h"
#include "ui/window/page.h"

struct _LadlePage
{
  GtkBox parent_instance;

  LadleEditor *editor;
  LadleRunSession *run;
  LadlePreviewSession *preview;

  LadleCanvas *canvas;
  GtkWidget *drawing; /* the canvas and the results */
  LadleSplit *split;  /* those, and the dock */
  GtkBox *dock;
  LadleStepPanel *panel; /* or NULL */
  /* The dialog that was last cancelled with changes. */
  struct
  {
    LadleStepPanel *panel; /* or NULL */
    GtkWidget *focus;      /* weak */
    LadleElement *root;    /* of the document at that time */
  } discarded;
  GtkWidget *results;
  LadlePlace goal; /* of the preview or session that is being started */
  /* What a preview leaves null, as the user was last told and as they agreed. Interned. */
  const char *asked_nulls;
  const char *agreed_nulls;

  GtkInfoBar *outside_change;
  GFile *watched;
  GFileMonitor *monitor;
  GCancellable *cancellable;
  GFile *destination; /* while it saves */
  gboolean closing;   /* so that the end of saving decides that */
};

/* page-dialog.c */
void ladle_page_init_dialog (LadlePage *self);
/* @key and @row are as in a LadleProblem. */
void ladle_page_edit_step (LadlePage *self, const char *name, const char *key, int row);
/* Confirms the open dialog. Returns FALSE if that needs the user first. */
gboolean ladle_page_settle (LadlePage *self);
void ladle_page_forget_discarded (LadlePage *self);
void ladle_page_undo (LadlePage *self);
void ladle_page_redo (LadlePage *self);

/* page-run.c */
void ladle_page_class_install_running (GtkWidgetClass *klass);
/* page-file.c */
gboolean ladle_page_has_changes (LadlePage *self);
/* The same for the mark on its tab, which must not end the typing in a cell. */
gboolean ladle_page_peek_changes (LadlePage *self);
void ladle_page_save (LadlePage *self);
void ladle_page_save_as (LadlePage *self);
void ladle_page_export (LadlePage *self);
/* page-monitor.c */
void ladle_page_init_monitor (LadlePage *self);

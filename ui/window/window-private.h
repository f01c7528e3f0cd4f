#pragma once

#include "base/context.h"
#include "ui/window/explorer.h"
#include "ui/window/folder-view.h"
#include "ui/window/outline.h"
#include "ui/window/window.h"

struct _LadleWindow
{
  AdwApplicationWindow parent_instance;

  LadleVariables *environment;
  LadleContext *context; /* with the repository that is chosen */
  GCancellable *cancellable;
  LadleEditor *shared_editor; /* see ladle_window_get_explored_editor() */
  GtkWindow *properties_dialog;
  AdwToast *toast;
  gboolean closing; /* its tabs are closing one by one */
  /* While either is set, the tabs are not those that the user wants remembered. */
  gboolean is_quitting;
  gboolean is_reopening;
  gboolean sidebar_makes_way; /* for a step's dialog */

  AdwWindowTitle *title;
  AdwToastOverlay *toasts;
  GtkButton *pause_button;
  GtkToggleButton *sidebar_button;
  GtkWidget *split;
  GtkStack *sidebar;
  GtkWidget *palette;
  LadleOutline *outline;
  LadleExplorer *explorer;
  LadleFolderView *folder;
  GtkStack *content;
  AdwTabView *tabs;
};

/* window.c. That of the tab in front, or NULL. */
LadleEditor *ladle_window_get_editor (LadleWindow *self);
LadleEditor *ladle_tab_get_editor (AdwTabPage *tab);
/* In the context of the window, and so with its repository. */
LadleEditor *ladle_window_make_editor (LadleWindow *self, LadleDocument *document);
void ladle_window_add_tab (LadleWindow *self, GtkWidget *child, const char *title);
/* Returns FALSE if it is not open. */
gboolean ladle_window_select_file (LadleWindow *self, GFile *file);
/* Returns FALSE if @file was open already. */
gboolean ladle_window_show_document (LadleWindow *self, LadleDocument *document, GFile *file);

/* window-memory.c */
void ladle_window_init_memory (LadleWindow *self);
void ladle_window_remember_files (LadleWindow *self);
/* Hides the sidebar while the dialog in front needs its room, and brings it back afterwards. */
void ladle_window_place_sidebar (LadleWindow *self);

/* window-actions.c */
void ladle_window_class_install_actions (GtkWidgetClass *klass);
void ladle_window_show_in_sidebar (LadleWindow *self, const char *name);
/* Enables the actions that apply to the tab in front. */
void ladle_window_update_actions (LadleWindow *self);
/* Does that whenever the state of @page changes. */
void ladle_window_watch_for_actions (LadleWindow *self, LadlePage *page);

/* window-project.c */
void ladle_window_class_install_project (GtkWidgetClass *klass);
/* If kettle.properties has changes that are not saved, it asks about them and returns FALSE. */
gboolean ladle_window_settle_properties (LadleWindow *self);

/* Questions and file choosers. Each belongs to the window of the widget that asks. */

#pragma once

#include "ui/widgets/widgets.h"

typedef struct
{
  const char *id;
  const char *label;
  AdwResponseAppearance appearance;
} LadleAnswer;

/* Shows an AdwMessageDialog with "cancel" and @answers, which end with an empty one. With NULL for
 * those, it only tells. */
GtkWidget *ladle_ask (GtkWidget *parent, const char *heading, const char *body,
                      const LadleAnswer *answers);

/* Keeps the window behind a modal @dialog from showing tooltips. */
void ladle_dialog_silence_parent (GtkWindow *dialog);

/* Where the choosers of @window and of its dialogs start, unless their hints say otherwise. */
void ladle_choosers_start_in (GtkWindow *window, GFile *folder);

/* For files with one of @suffixes, a list that ends with NULL. */
GtkFileFilter *ladle_kettle_filter_new (const char *const *suffixes);

/* Any of these may be NULL. */
typedef struct
{
  GFile *neighbour; /* its folder is shown first */
  GFile *present;   /* is selected, or else as much of the way to it as exists is shown */
  const char *name; /* proposed for saving */
  GtkFileFilter *filter;
  void (*cancelled) (gpointer user_data);
} LadleFileHints;

typedef void (*LadleFileFunc) (GFile *file, gpointer user_data);

/* Nothing is called once @parent is gone. */
void ladle_choose_file (GtkWidget *parent, const char *title, GtkFileChooserAction action,
                        const LadleFileHints *hints, LadleFileFunc chosen, gpointer user_data);

typedef void (*LadleFilesFunc) (GListModel *files, gpointer user_data);

/* The same, but several files can be chosen at once. */
void ladle_choose_files (GtkWidget *parent, const char *title, GtkFileChooserAction action,
                         const LadleFileHints *hints, LadleFilesFunc chosen, gpointer user_data);

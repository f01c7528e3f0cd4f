#pragma once

#include "ui/grid/data-view.h"
#include "ui/grid/export-bar.h"
#include "ui/grid/record-view.h"

struct _LadleDataView
{
  GtkBox parent_instance;

  char *label;
  char *note;
  gboolean is_error;
  LadleRowsSource source; /* it owns the table's name */
  GtkWidget *controls;
  GtkLabel *status;
  GtkWidget *fetch_button;
  GtkWidget *tools;
  GtkEditable *search;
  GtkToggleButton *profiles;
  GtkToggleButton *inspects;
  LadleExportBar *export_bar;
  GtkStack *stack;
  GtkScrolledWindow *scroller;
  GtkScrolledWindow *profile_scroller;
  LadleRecordView *record;

  GtkWidget *grid; /* or NULL */
  GCancellable *working;
  LadleExportFormat export_format;
};

/* data-view-export.c */
void ladle_data_view_class_install_export (GtkWidgetClass *klass);
GtkWidget *ladle_data_view_make_export_button (LadleDataView *self);

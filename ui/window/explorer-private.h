#pragma once

#include "ui/model/catalog.h"
#include "ui/window/explorer.h"

/* What a row stands for. Its strings are interned, and those that it lacks are NULL. */
typedef struct
{
  const char *connection;
  const char *schema;
  const char *table;
  const char *path; /* tells it from the other rows */
  gboolean can_open;
} LadleExplored;

struct _LadleExplorer
{
  GtkBox parent_instance;

  LadleEditor *editor;
  GtkEditable *entry;
  GtkListBox *list;
  GHashTable *opened;   /* the paths of rows */
  char *query;          /* folded */
  LadleExplored chosen; /* what the menu is for */
  LadleExplored clicked;
  GCancellable *cancellable;
};

/* explorer-actions.c */
void ladle_explorer_class_install_actions (GtkWidgetClass *klass);
void ladle_explorer_show_menu (LadleExplorer *self, const LadleExplored *item, double x, double y);
/* A floating LADLE_TABLE_FORMAT, or NULL if the server's answer has been forgotten. */
GVariant *ladle_explorer_describe_table (LadleExplorer *self, const LadleExplored *item);

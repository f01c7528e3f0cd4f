#include "ui/window/welcome.h"
#include "ui/model/preferences.h"
#include "ui/window/samples.h"

static GtkWidget *
make_row (const char *title, const char *subtitle, const char *action, const char *target)
{
  g_autofree char *escaped = g_markup_escape_text (subtitle, -1);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", title,
                                 "subtitle", escaped, "title-lines", 1, "subtitle-lines", 1,
                                 "activatable", TRUE, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), action);

  return row;
}

static void
list_recent_files (GtkListBox *list)
{
  g_auto (GStrv) uris = g_settings_get_strv (ladle_get_preferences (), "recent-files");

  ladle_widget_remove_children (GTK_WIDGET (list));
  for (guint i = 0; uris[i] != NULL; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_uri (uris[i]);
      g_autofree char *path = g_file_get_parse_name (file);
      g_autofree char *name = g_path_get_basename (path);
      g_autofree char *folder = g_path_get_dirname (path);

      gtk_list_box_append (list, make_row (name, folder, "win.open-uri", uris[i]));
    }
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (list)), uris[0] != NULL);
}

GtkWidget *
ladle_welcome_new (void)
{
  g_autoptr (GtkBuilder)
      builder = gtk_builder_new_from_resource (LADLE_RESOURCES "/window/welcome.ui");
  GtkListBox *recent = GTK_LIST_BOX (gtk_builder_get_object (builder, "recent"));

  for (const LadleSample *sample = ladle_samples; sample->file != NULL; sample++)
    gtk_list_box_append (
        GTK_LIST_BOX (gtk_builder_get_object (builder, "samples")),
        make_row (_ (sample->title), _ (sample->summary), "win.open-sample", sample->file));
  ladle_connect (ladle_get_preferences (), "changed::recent-files", list_recent_files, recent);
  list_recent_files (recent);
  return g_object_new (ADW_TYPE_BIN, "child", gtk_builder_get_object (builder, "welcome"), NULL);
}

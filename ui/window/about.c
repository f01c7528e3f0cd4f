#include "ui/window/about.h"
#include "ui/model/preferences.h"

void
ladle_present_about (GtkWindow *parent)
{
  g_return_if_fail (GTK_IS_WINDOW (parent));

  adw_show_about_window (
      parent, "application-name", _ ("Ladle"), "application-icon", APPLICATION_ID, "version",
      PACKAGE_VERSION, "developer-name", _ ("The Ladle project"), "comments",
      _ ("Draw and run Pentaho Kettle transformations"), "license-type", GTK_LICENSE_APACHE_2_0,
      "translator-credits", _ ("translator-credits"), NULL);
}

static void
present (GtkBuilder *builder, GtkWindow *parent)
{
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));

  gtk_window_set_transient_for (window, parent);
  gtk_window_present (window);
}

static void
on_choice_selected (AdwComboRow *row)
{
  g_settings_set_enum (ladle_get_preferences (),
                       gtk_buildable_get_buildable_id (GTK_BUILDABLE (row)),
                       (int) adw_combo_row_get_selected (row));
}

void
ladle_present_preferences (GtkWindow *parent)
{
  static const char *const switches[] = { "show-grid", "snap-to-grid", "show-minimap" };
  static const char *const choices[] = { "color-scheme", "language" };
  g_autoptr (GtkBuilder)
      builder = gtk_builder_new_from_resource (LADLE_RESOURCES "/window/preferences.ui");

  g_return_if_fail (GTK_IS_WINDOW (parent));

  for (guint i = 0; i < G_N_ELEMENTS (switches); i++)
    g_settings_bind (ladle_get_preferences (), switches[i],
                     gtk_builder_get_object (builder, switches[i]), "active",
                     G_SETTINGS_BIND_DEFAULT);
  for (guint i = 0; i < G_N_ELEMENTS (choices); i++)
    {
      AdwComboRow *row = ADW_COMBO_ROW (gtk_builder_get_object (builder, choices[i]));

      adw_combo_row_set_selected (row, g_settings_get_enum (ladle_get_preferences (), choices[i]));
      g_signal_connect (row, "notify::selected", G_CALLBACK (on_choice_selected), NULL);
    }
  present (builder, parent);
}

void
ladle_present_shortcuts (GtkWindow *parent)
{
  g_autoptr (GtkBuilder)
      builder = gtk_builder_new_from_resource (LADLE_RESOURCES "/window/shortcuts.ui");

  g_return_if_fail (GTK_IS_WINDOW (parent));

  present (builder, parent);
}

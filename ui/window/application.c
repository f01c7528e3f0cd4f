#include <glib-unix.h>
#include <gtksourceview/gtksource.h>

#include "model/project-settings.h"
#include "ui/model/drafts.h"
#include "ui/model/preferences.h"
#include "ui/model/state-files.h"
#include "ui/widgets/composing.h"
#include "ui/widgets/popups.h"
#include "ui/widgets/prompts.h"
#include "ui/window/application.h"
#include "ui/window/samples.h"
#include "ui/window/window.h"

struct _LadleApplication
{
  AdwApplication parent_instance;

  LadleContextScope scope; /* the main thread's, with the user's own settings */
};

G_DEFINE_FINAL_TYPE (LadleApplication, ladle_application, ADW_TYPE_APPLICATION)

/* Returns the user's variables. If they cannot be loaded, it sets @error and returns none. */
static LadleVariables *
take_up_environment (LadleApplication *self, GError **error)
{
  g_autoptr (LadleVariables) environment = NULL;
  g_autoptr (LadleProjectSettings) settings = NULL;
  g_autoptr (LadleContext) context = NULL;

  ladle_context_leave (&self->scope);
  if ((environment = ladle_variables_load_environment (error)) != NULL)
    settings = ladle_project_settings_load (NULL, environment, error);
  if (settings == NULL)
    return ladle_variables_new ();
  context = ladle_project_settings_make_context (settings, ladle_context_get ());
  self->scope = ladle_context_enter (context);
  return g_steal_pointer (&environment);
}

static LadleWindow *
make_window (GtkApplication *application)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LadleVariables)
      environment = take_up_environment (LADLE_APPLICATION (application), &error);
  g_autoptr (GPtrArray) recovered = ladle_drafts_recover (environment);
  LadleWindow *window = ladle_window_new (application, environment);

  for (guint i = 0; i < recovered->len; i++)
    ladle_window_add (window, recovered->pdata[i]);
  gtk_window_present (GTK_WINDOW (window));
  if (recovered->len > 0)
    ladle_window_tell (window, _ ("Work that was not saved has been restored"));
  if (error != NULL)
    ladle_ask (GTK_WIDGET (window), _ ("Kettle’s Variables Were Not Loaded"), error->message, NULL);
  return window;
}

static LadleWindow *
present_window (GApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (application));

  if (window == NULL)
    return make_window (GTK_APPLICATION (application));
  gtk_window_present (window);
  return LADLE_WINDOW (window);
}

static void
ladle_application_activate (GApplication *application)
{
  gboolean is_starting = gtk_application_get_windows (GTK_APPLICATION (application)) == NULL;
  LadleWindow *window = present_window (application);

  if (is_starting)
    ladle_window_reopen_files (window);
}

static void
ladle_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  LadleWindow *window = present_window (application);

  for (int i = 0; i < n_files; i++)
    ladle_window_open (window, files[i]);
}

static int
ladle_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) sample = NULL;

  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("Ladle %s\n", PACKAGE_VERSION);
      return EXIT_SUCCESS;
    }
  if (!g_variant_dict_contains (options, "sample"))
    return -1;
  sample = ladle_samples_unpack (ladle_samples[0].file, &error);
  if (sample == NULL || !g_application_register (application, NULL, &error))
    {
      g_printerr ("%s\n", error->message);
      return EXIT_FAILURE;
    }
  g_application_open (application, &sample, 1, "");
  return -1;
}

static void
apply_color_scheme (GSettings *preferences)
{
  static const AdwColorScheme schemes[] = { ADW_COLOR_SCHEME_DEFAULT, ADW_COLOR_SCHEME_FORCE_LIGHT,
                                            ADW_COLOR_SCHEME_FORCE_DARK };

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      schemes[g_settings_get_enum (preferences, "color-scheme")]);
}

/* Runs are stopped and rolled back, and what is not saved comes back at the next start. */
static gboolean
on_signal (gpointer application)
{
  ladle_state_files_flush ();
  while (gtk_application_get_windows (application) != NULL)
    gtk_window_destroy (gtk_application_get_windows (application)->data);
  return G_SOURCE_REMOVE;
}

static void
ladle_application_startup (GApplication *application)
{
  g_unix_signal_add (SIGINT, on_signal, application);
  g_unix_signal_add (SIGTERM, on_signal, application);
  G_APPLICATION_CLASS (ladle_application_parent_class)->startup (application);
  gtk_source_init ();
  ladle_popups_init ();
  ladle_composing_init ();
  gtk_window_set_default_icon_name (APPLICATION_ID);
  g_signal_connect (ladle_get_preferences (), "changed::color-scheme",
                    G_CALLBACK (apply_color_scheme), NULL);
  apply_color_scheme (ladle_get_preferences ());
}

static void
ladle_application_shutdown (GApplication *application)
{
  ladle_state_files_flush ();
  G_APPLICATION_CLASS (ladle_application_parent_class)->shutdown (application);
}

static void
ladle_application_class_init (LadleApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = ladle_application_startup;
  application_class->shutdown = ladle_application_shutdown;
  application_class->activate = ladle_application_activate;
  application_class->open = ladle_application_open;
  application_class->handle_local_options = ladle_application_handle_local_options;
}

static void
ladle_application_init (LadleApplication *self)
{
  g_application_set_option_context_parameter_string (G_APPLICATION (self), _ ("[FILE…]"));
  g_application_add_main_option (G_APPLICATION (self), "sample", 0, 0, G_OPTION_ARG_NONE,
                                 _ ("Open a sample that needs no server"), NULL);
  g_application_add_main_option (G_APPLICATION (self), "version", 0, 0, G_OPTION_ARG_NONE,
                                 _ ("Print the version"), NULL);
}

GApplication *
ladle_application_new (void)
{
  return g_object_new (LADLE_TYPE_APPLICATION, "application-id", APPLICATION_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN, "resource-base-path", LADLE_RESOURCES, NULL);
}

#include "run/process.h"
#include "ui/window/application.h"

int
main (int argc, char **argv)
{
  g_autoptr (GApplication) application = NULL;

  ladle_process_init ();
  g_set_application_name (_ ("Ladle"));
  application = ladle_application_new ();
  return g_application_run (application, argc, argv);
}

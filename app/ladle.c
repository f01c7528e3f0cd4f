#include "base/process.h"
#include "builtins/builtins.h"
#include "ui/model/language.h"
#include "ui/window/application.h"

int
main (int argc, char **argv)
{
  int status;

  ladle_process_init ();
  ladle_language_init ();
  ladle_register_builtins ();
  g_set_application_name (_ ("Ladle"));
  status = g_application_run (ladle_application_new (), argc, argv);

  /* A thread may still be checking a file, or waiting for a server that does not answer. */
  ladle_process_exit (status, TRUE);
}

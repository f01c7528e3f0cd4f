/* Compiled once for the engine. Reading it takes most of the time of a build without optimising. */

#include <gio/gio.h>

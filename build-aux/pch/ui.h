/* The same as engine.h, for the designer. */

#include <adwaita.h>

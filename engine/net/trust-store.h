#pragma once

#include <gio/gio.h>

/* The certificates of a Java key store, or of a PEM file, as PEM. */
GString *ladle_trust_store_load (const char *path, GError **error);

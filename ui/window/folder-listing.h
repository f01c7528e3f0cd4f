/* The folders and Kettle files in one folder, as a sorted list of GFileInfo that follows the disk.
 * An item stays the same object for as long as its file is there.
 *
 * Signals: "moved" (the old GFile and the new one; before the list changes). */

#pragma once

#include <gio/gio.h>

#define LADLE_TYPE_FOLDER_LISTING (ladle_folder_listing_get_type ())
G_DECLARE_FINAL_TYPE (LadleFolderListing, ladle_folder_listing, LADLE, FOLDER_LISTING, GObject)

LadleFolderListing *ladle_folder_listing_new (GFile *folder);

/* For its items. */
GFile *ladle_listed_get_file (GFileInfo *info);
gboolean ladle_listed_is_folder (GFileInfo *info);

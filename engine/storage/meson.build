engine_sources += files(
  'archive.c',
  'files.c',
  'finder.c',
  'folder-map.c',
  'local-files.c',
  'location.c',
  'properties-file.c',
  'properties-sheet.c',
  'spelling.c',
  'stream.c',
)

engine_libraries += [dependency('gio-unix-2.0'), dependency('libarchive'), dependency('zlib')]

engine_sources += files(
  'aggregate.c',
  'connect.c',
  'csv-guess.c',
  'csv.c',
  'faults.c',
  'key-table.c',
  'keys.c',
  'line-format.c',
  'options.c',
  'predicate.c',
  'sort-order.c',
  'sorter.c',
  'text-sink.c',
  'text-source.c',
)
engine_libraries += [dependency('gio-unix-2.0'), dependency('libarchive'), dependency('zlib')]

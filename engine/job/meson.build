engine_sources += files(
  'call.c',
  'entry.c',
  'monitor.c',
  'reference.c',
  'walk.c',
)

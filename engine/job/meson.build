engine_sources += files(
  'call.c',
  'entry.c',
  'walk.c',
)

engine_sources += files(
  'call.c',
  'entry.c',
  'monitor.c',
  'notes.c',
  'project.c',
  'reference.c',
  'walk.c',
)

engine_sources += files(
  'call.c',
  'checker.c',
  'entry.c',
  'monitor.c',
  'notes.c',
  'project.c',
  'provided.c',
  'reference.c',
  'walk.c',
)

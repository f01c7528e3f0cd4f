engine_sources += files(
  'call.c',
  'called-files.c',
  'checker.c',
  'entry.c',
  'monitor.c',
  'notes.c',
  'project-files.c',
  'project.c',
  'provided.c',
  'reference.c',
  'walk.c',
)

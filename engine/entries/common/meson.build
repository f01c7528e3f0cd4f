entry_sources += files(
  'calling.c',
  'chores.c',
  'files.c',
  'own-log.c',
  'tables.c',
  'waiting.c',
)

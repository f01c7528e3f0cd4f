entry_sources += files(
  'archives.c',
  'calling.c',
  'chores.c',
  'files.c',
  'own-log.c',
  'tables.c',
  'transfers.c',
  'waiting.c',
)

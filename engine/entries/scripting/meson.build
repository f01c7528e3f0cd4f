entry_sources += files(
  'shell.c',
  'sql.c',
)

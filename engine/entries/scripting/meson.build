entry_sources += files(
  'javascript.c',
  'shell.c',
  'sql.c',
)

entry_sources += files(
  'javascript.c',
  'script-result.c',
  'shell.c',
  'sql.c',
)

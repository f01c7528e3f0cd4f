entry_sources += files(
  'abort.c',
  'message-box.c',
  'truncate-tables.c',
  'write-to-log.c',
)

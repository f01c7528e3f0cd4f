step_sources += files(
  'change-file-encoding.c',
  'clone-row.c',
  'delay.c',
  'exec-process.c',
  'if-null.c',
  'mail.c',
  'null-if.c',
  'process-files.c',
  'step-metastructure.c',
  'table-compare.c',
  'write-to-log.c',
  'zip-file.c',
)

step_sources += files(
  'clone-row.c',
  'delay.c',
  'exec-process.c',
  'if-null.c',
  'null-if.c',
  'step-metastructure.c',
  'table-compare.c',
  'write-to-log.c',
)

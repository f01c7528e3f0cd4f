step_sources += files(
  'group-by.c',
  'memory-group-by.c',
)

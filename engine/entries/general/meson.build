entry_sources += files(
  'job.c',
  'set-variables.c',
  'special.c',
  'success.c',
  'transformation.c',
)

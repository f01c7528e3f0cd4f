step_sources += files(
  'files-from-result.c',
  'files-to-result.c',
  'rows-from-result.c',
  'rows-to-result.c',
  'set-variable.c',
)

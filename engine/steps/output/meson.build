step_sources += files(
  'table-output.c',
  'text-file-output.c',
)

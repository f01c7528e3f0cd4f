step_sources += files(
  'mapping-input.c',
  'mapping-output.c',
  'mapping.c',
  'simple-mapping.c',
)

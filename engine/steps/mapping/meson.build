step_sources += files(
  'mapping-call.c',
  'mapping-fields.c',
  'mapping-input.c',
  'mapping-lineage.c',
  'mapping-output.c',
  'mapping-ports.c',
  'mapping.c',
  'simple-mapping.c',
)

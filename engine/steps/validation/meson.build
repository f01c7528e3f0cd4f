step_sources += files(
  'mail-validator.c',
  'validator.c',
  'xsd-validator.c',
)

step_sources += files(
  'validator.c',
)

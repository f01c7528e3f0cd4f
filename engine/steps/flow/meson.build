step_sources += files(
  'dummy.c',
)

engine_sources += files(
  'log.c',
)

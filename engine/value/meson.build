engine_sources += files(
  'arena.c',
  'error.c',
  'field.c',
  'value.c',
)

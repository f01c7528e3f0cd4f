step_sources += files(
  'combination-lookup.c',
  'dimension-lookup.c',
)

step_sources += files(
  'dummy.c',
  'filter-rows.c',
)

step_sources += files(
  'calculator.c',
  'select-values.c',
  'sequence.c',
  'sort-rows.c',
)

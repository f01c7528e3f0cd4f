step_sources += files(
  'csv-input.c',
  'data-grid.c',
  'get-table-names.c',
  'get-variable.c',
  'random-value.c',
  'row-generator.c',
  'system-info.c',
  'table-input.c',
)

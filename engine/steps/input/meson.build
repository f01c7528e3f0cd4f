step_sources += files(
  'csv-input.c',
  'data-grid.c',
  'row-generator.c',
  'table-input.c',
)

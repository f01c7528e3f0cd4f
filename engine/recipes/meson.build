engine_sources += files(
  'copy-table.c',
  'copy-tables.c',
  'draft.c',
  'schedule.c',
)

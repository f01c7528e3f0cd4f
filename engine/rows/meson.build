engine_sources += files(
  'bars.c',
  'batch.c',
  'budget.c',
  'builder.c',
  'column.c',
  'conform.c',
  'display.c',
  'headroom.c',
  'profile.c',
  'row-list.c',
  'schema.c',
  'spool.c',
)

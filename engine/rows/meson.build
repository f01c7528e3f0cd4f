engine_sources += files(
  'batch.c',
  'builder.c',
  'column.c',
  'conform.c',
  'display.c',
  'profile.c',
  'row-list.c',
  'schema.c',
  'spool.c',
)

engine_sources += files(
  'batch.c',
  'builder.c',
  'column.c',
  'schema.c',
  'spool.c',
)

engine_sources += files(
  'batch.c',
  'builder.c',
  'column.c',
  'conform.c',
  'schema.c',
  'spool.c',
)

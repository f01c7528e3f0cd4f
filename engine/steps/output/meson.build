step_sources += files(
  'delete.c',
  'insert-update.c',
  'pg-bulk-loader.c',
  'sql-file-output.c',
  'synchronize-after-merge.c',
  'table-output.c',
  'text-file-output.c',
  'update.c',
)

step_sources += files(
  'delete.c',
  'insert-update.c',
  'synchronize-after-merge.c',
  'table-output.c',
  'text-file-output.c',
  'update.c',
)

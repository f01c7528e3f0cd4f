entry_sources += files(
  'check-connections.c',
  'columns-exist.c',
  'delay.c',
  'file-exists.c',
  'file-metrics.c',
  'files-exist.c',
  'folder-is-empty.c',
  'simple-evaluation.c',
  'table-content.c',
  'table-exists.c',
  'wait-for-sql.c',
)

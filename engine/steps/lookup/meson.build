step_sources += files(
  'column-exists.c',
  'db-join.c',
  'db-lookup.c',
  'db-proc.c',
  'dynamic-sql-row.c',
  'fuzzy-match.c',
  'stream-lookup.c',
  'table-exists.c',
)

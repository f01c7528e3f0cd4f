step_sources += files(
  'exec-sql-row.c',
  'exec-sql.c',
  'javascript.c',
  'regex-eval.c',
)

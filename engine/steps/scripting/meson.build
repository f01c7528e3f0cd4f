step_sources += files(
  'exec-sql-row.c',
  'exec-sql.c',
  'regex-eval.c',
)

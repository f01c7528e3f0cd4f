ui_sources += files(
  'sql-completion.c',
  'sql-editor-query.c',
  'sql-editor-select.c',
  'sql-editor-transaction.c',
  'sql-editor-values.c',
  'sql-editor.c',
  'sql-history.c',
)

ui_sources += files(
  'sql-completion.c',
  'sql-editor-query.c',
  'sql-editor-select.c',
  'sql-editor.c',
)

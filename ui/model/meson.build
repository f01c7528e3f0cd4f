ui_sources += files(
  'catalog.c',
  'database-task.c',
  'drafts.c',
  'editor-connections.c',
  'editor-file.c',
  'editor-run.c',
  'editor.c',
  'inspection.c',
  'preferences.c',
  'query.c',
)

ui_sources += files(
  'drafts.c',
  'editor-file.c',
  'editor-run.c',
  'editor.c',
  'inspection.c',
  'preferences.c',
)

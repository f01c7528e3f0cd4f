ui_sources += files(
  'debug-view.c',
  'inspector.c',
  'log-view.c',
  'metrics-view.c',
  'problems-view.c',
  'results.c',
  'rows-view.c',
)

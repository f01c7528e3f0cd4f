ui_sources += files(
  'debug-view.c',
  'inspector.c',
  'job-debug-view.c',
  'job-view.c',
  'log-view.c',
  'metrics-view.c',
  'problems-view.c',
  'report-window.c',
  'results.c',
  'rows-view.c',
)

ui_sources += files(
  'log-view.c',
  'metrics-view.c',
  'problems-view.c',
  'results.c',
)

ui_sources += files(
  'about.c',
  'application.c',
  'folder-view.c',
  'outline.c',
  'page-file.c',
  'page-monitor.c',
  'page.c',
  'samples.c',
  'welcome.c',
  'window-actions.c',
  'window.c',
)

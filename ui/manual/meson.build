ui_sources += files(
  'manual.c',
  'markdown.c',
  'pages.c',
  'search.c',
)
ui_libraries += dependency('md4c')

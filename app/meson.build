pan = executable(
  'ladle-pan',
  ['command-line.c', 'console.c', 'pan.c', 'report.c'],
  dependencies: engine_dep,
  install: true,
)

if get_option('designer')
  designer = executable('ladle', 'ladle.c', dependencies: ui_dep, install: true)
endif

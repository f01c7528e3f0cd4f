program_sources = files('checking.c', 'command-line.c', 'console.c', 'program.c', 'repository.c')

pan = executable(
  'ladle-pan',
  [program_sources, 'pan.c', 'report.c'],
  dependencies: engine_dep,
  install: true,
  install_tag: 'cli',
)

kitchen = executable(
  'ladle-kitchen',
  [program_sources, 'kitchen.c'],
  dependencies: engine_dep,
  install: true,
  install_tag: 'cli',
)

if get_option('designer')
  designer = executable('ladle', 'ladle.c', dependencies: ui_dep, install: true, install_tag: 'designer')
endif

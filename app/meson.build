pan = executable(
  'ladle-pan',
  ['command-line.c', 'console.c', 'pan.c'],
  dependencies: engine_dep,
  install: true,
)

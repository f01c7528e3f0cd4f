step_sources = []
subdir('common')
subdir('flow')
subdir('input')
subdir('joins')
subdir('lookup')
subdir('output')
subdir('scripting')
subdir('statistics')
subdir('transform')
subdir('utility')
subdir('validation')
subdir('warehouse')

engine_sources += step_sources
engine_sources += custom_target(
  input: step_sources,
  output: 'registry.c',
  command: [python, meson.project_source_root() / 'build-aux/list-steps.py', '@INPUT@'],
  capture: true,
)

ui_libraries = [
  dependency('gtk4', version: '>= 4.8'),
  dependency('libadwaita-1', version: '>= 1.2'),
  dependency('gtksourceview-5'),
  cc.find_library('m', required: false),
]

# Each folder adds its own sources, and includes only the folders before it.
ui_sources = []
subdir('widgets')
subdir('grid')
subdir('model')
subdir('manual')
subdir('database')
subdir('forms')
subdir('canvas')
subdir('dialogs')
subdir('results')
subdir('window')

ui_includes = include_directories('..')

libladle_ui = static_library(
  'ladle-ui',
  ui_sources,
  c_pch: precompiles_headers ? '../build-aux/pch/ui.h' : [],
  include_directories: ui_includes,
  dependencies: [engine_dep, ui_libraries],
)

# Nothing refers to the resources, which register themselves, so they are linked whole.
libladle_resources = static_library('ladle-resources', resources, dependencies: ui_libraries)

ui_dep = declare_dependency(
  link_with: libladle_ui,
  link_whole: libladle_resources,
  include_directories: ui_includes,
  dependencies: [engine_dep, ui_libraries],
)

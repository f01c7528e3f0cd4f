gio_dep = dependency('gio-2.0', version: '>= 2.74')

# Each layer adds its own sources and libraries, and includes only the layers before it.
engine_sources = []
engine_libraries = [cc.find_library('m', required: false)]
subdir('value')
subdir('rows')
subdir('document')
subdir('functions')
subdir('db')
subdir('run')
subdir('debug')
subdir('steps')

engine_includes = [include_directories('.'), config_include]

libladle = static_library(
  'ladle',
  engine_sources,
  include_directories: engine_includes,
  dependencies: [gio_dep, engine_libraries],
)

engine_dep = declare_dependency(
  link_with: libladle,
  include_directories: engine_includes,
  dependencies: gio_dep,
)

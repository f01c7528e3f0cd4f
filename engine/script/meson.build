engine_sources += files(
  'host-fields.c',
  'host-files.c',
  'host-frames.c',
  'host-masks.c',
  'host-text.c',
  'host.c',
  'inspection.c',
  'javascriptcore.c',
  'rhino-gaps.c',
  'scope.c',
  'sheet.c',
  'transformer.c',
)

engine_sources += import('gnome').compile_resources(
  'script-resources',
  'library.gresource.xml',
  c_name: 'ladle_script',
)

# The library itself is loaded when the first script runs.
engine_libraries += [
  dependency('gmodule-2.0'),
  dependency('javascriptcoregtk-4.1').partial_dependency(compile_args: true),
]

engine_sources += files(
  'javascript.c',
)

# The library itself is loaded when the first script runs.
engine_libraries += [
  dependency('gmodule-2.0'),
  dependency('javascriptcoregtk-4.1').partial_dependency(compile_args: true),
]

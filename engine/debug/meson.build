engine_sources += files(
  'breakpoint.c',
  'debugger.c',
  'outside.c',
  'ports.c',
  'previewer.c',
  'sampler.c',
  'signature.c',
  'stage.c',
  'stop.c',
  'watch.c',
)

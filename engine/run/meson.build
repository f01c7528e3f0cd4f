engine_sources += files(
  'channel.c',
  'input.c',
  'log.c',
  'output.c',
  'process.c',
  'reject.c',
  'row.c',
  'run.c',
  'shared.c',
  'step.c',
  'wiring.c',
  'worker.c',
)

step_sources += files(
  'regex-eval.c',
)

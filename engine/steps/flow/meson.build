step_sources += files(
  'abort.c',
  'append.c',
  'block-until-steps-finish.c',
  'blocking-step.c',
  'detect-empty-stream.c',
  'detect-last-row.c',
  'dummy.c',
  'filter-rows.c',
  'job-executor.c',
  'prioritize-streams.c',
  'switch-case.c',
  'trans-executor.c',
)

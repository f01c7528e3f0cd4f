conformance = [files('run'), '--pan', pan.full_path(), '--kitchen', kitchen.full_path(), '--jobs', '2']

# It has no rows, and takes a minute or more.
long_case = 'beyond/jobs-long-loop'

# The size of a batch never changes a result.
test(
  'conformance',
  python,
  args: [conformance, '--batch-rows', '3,2048', '--except', long_case],
  depends: [kitchen, pan],
  priority: 10,
  suite: 'kettle',
  timeout: 1200,
)

# CI has no time for these two.
test(
  'conformance-1',
  python,
  args: [conformance, '--batch-rows', '1', '--except', long_case],
  depends: [kitchen, pan],
  suite: 'long',
  timeout: 1200,
)

test(
  'conformance-long',
  python,
  args: [conformance, '--timeout', '900', long_case],
  depends: [kitchen, pan],
  suite: 'long',
  timeout: 1200,
)

if is_sanitized
  # It has hung under ThreadSanitizer, for a cause that is not known. The other runs keep it.
  left_out = get_option('b_sanitize') == 'thread' ? ['--except', 'jobs/eval-javascript'] : []
  test(
    'conformance-jobs',
    python,
    args: [conformance, left_out, 'jobs', 'safety'],
    depends: [kitchen, pan],
    priority: 10,
    suite: ['address', 'thread'],
    timeout: 1200,
  )
endif

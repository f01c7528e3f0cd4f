conformance = [files('run'), '--pan', pan.full_path(), '--kitchen', kitchen.full_path(), '--jobs', '2']

# The size of a batch never changes a result.
test(
  'conformance',
  python,
  args: [conformance, '--batch-rows', '1,3,2048'],
  depends: [kitchen, pan],
  priority: 10,
  suite: 'kettle',
  timeout: 1200,
)

if get_option('b_sanitize') != 'none'
  test(
    'conformance-jobs',
    python,
    args: [conformance, 'jobs', 'safety'],
    depends: [kitchen, pan],
    priority: 10,
    suite: ['address', 'thread'],
    timeout: 1200,
  )
endif

test(
  'generated',
  python,
  args: [files('check'), '--pan', pan.full_path(), '--jobs', '1'],
  depends: [pan, kitchen],
  priority: 10,
  suite: 'kettle',
  timeout: 1200,
)

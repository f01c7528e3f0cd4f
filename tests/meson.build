test_environment = {
  'G_DEBUG': 'fatal-warnings',
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'LC_ALL': 'C.UTF-8',
  'TZ': 'UTC',
}

# Debian's own, which has the accessibility modules.
system_python = find_program('/usr/bin/python3', 'python3')

subdir('support')
subdir('engine')
subdir('fuzz')
subdir('conformance')
subdir('generated')
foreach name : [
  'column_values',
  'databases',
  'expressions',
  'formats',
  'keyed_steps',
  'kitchen',
  'mysql',
  'pan',
  'pooler',
  'postgresql',
  'postgresql_sessions',
  'previews',
  'projects',
  'rejects',
  'samples',
  'scripts',
  'services',
]
  test(
    name,
    system_python,
    args: ['-B', files('test_' + name + '.py')],
    depends: [kitchen, pan],
    env: {'LADLE_PAN': pan.full_path(), 'LADLE_KITCHEN': kitchen.full_path()},
    protocol: 'tap',
    timeout: 120,
  )
endforeach
test(
  'faults',
  find_program('../build-aux/with-servers'),
  args: ['--only', 'postgresql,mariadb,services', system_python.full_path(), '-B', files('test_faults.py')],
  depends: pan,
  env: {'LADLE_PAN': pan.full_path()},
  protocol: 'tap',
  timeout: 300,
)
foreach name : ['formats', 'jobs', 'workloads']
  benchmark(
    name,
    system_python,
    args: ['-B', files('benchmark_' + name + '.py')],
    depends: [kitchen, pan],
    env: {'LADLE_PAN': pan.full_path(), 'LADLE_KITCHEN': kitchen.full_path()},
    timeout: 1200,
    verbose: true,
  )
endforeach
if get_option('designer')
  subdir('widgets')
  subdir('window')
endif

test_environment = {
  'G_DEBUG': 'fatal-warnings',
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'LC_ALL': 'C.UTF-8',
  'TZ': 'UTC',
}

# Debian's own, which has the accessibility modules.
system_python = find_program('/usr/bin/python3', 'python3')

with_servers = find_program('../build-aux/with-servers')

subdir('support')
subdir('engine')
subdir('fuzz')
subdir('conformance')
subdir('generated')
subdir('copying')

# CI has time to run only these under the sanitizers too.
address_tests = ['kitchen', 'oracle', 'pooler', 'rejects', 'workbooks']
thread_tests = ['kitchen']
foreach name : [
  'checks',
  'column_values',
  'database_flows',
  'databases',
  'encodings',
  'expressions',
  'formats',
  'json',
  'kettle_warnings',
  'keyed_round_trips',
  'keyed_steps',
  'kitchen',
  'layouts',
  'lookup_flows',
  'lookup_round_trips',
  'lookup_steps',
  'mysql',
  'odbc',
  'oracle',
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
  'sql_server',
  'table_input',
  'table_output',
  'transactions',
  'variables',
  'workbooks',
  'xml',
  'windows',
]
  test(
    name,
    system_python,
    args: ['-B', files('test_' + name + '.py')],
    depends: [kitchen, mock_oracle, pan],
    env: {
      'LADLE_MOCK_ORACLE': mock_oracle.full_path(),
      'LADLE_PAN': pan.full_path(),
      'LADLE_KITCHEN': kitchen.full_path(),
      # Freed memory that the sanitizer holds back would count as growth.
      'ASAN_OPTIONS': 'quarantine_size_mb=2',
    },
    # These mostly wait for locks and signals, so they start first.
    priority: name in ['rejects', 'transactions'] ? 8 : 0,
    protocol: 'tap',
    suite: ['programs'] + (name in address_tests ? ['address'] : []) + (name in thread_tests ? ['thread'] : []),
    timeout: 600,
  )
endforeach
test('option-keys', find_program('../build-aux/check-options'), suite: 'sources', timeout: 300)
test(
  'option-check',
  system_python,
  args: ['-B', files('test_option_check.py')],
  protocol: 'tap',
  suite: 'sources',
  timeout: 300,
)
test(
  'faults',
  with_servers,
  args: ['--only', 'postgresql,mariadb,services', system_python.full_path(), '-B', files('test_faults.py')],
  depends: pan,
  env: {'LADLE_PAN': pan.full_path()},
  protocol: 'tap',
  suite: 'programs',
  timeout: 600,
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

widget_support = static_library('widget-support', 'support.c', dependencies: [support_dep, ui_dep])
widget_environment = test_environment + {
  'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data',
  'GTK_A11Y': 'none',
}

# The libraries of the toolkit keep much until the end, so leaks are left to the test of endurance.
widget_environment += {'ASAN_OPTIONS': 'detect_leaks=0'}

foreach name : ['canvas', 'dialogs', 'editor', 'endurance', 'forms', 'grids', 'manual', 'opening', 'problems', 'project', 'saving', 'room', 'selection', 'sessions', 'tasks']
  program = executable(
    'test-' + name,
    'test-' + name + '.c',
    dependencies: [support_dep, ui_dep],
    link_with: widget_support,
  )
  test(
    name,
    with_servers,
    args: ['--only', 'display', program],
    depends: compiled_schema,
    env: widget_environment,
    priority: 5,
    protocol: name == 'opening' ? 'exitcode' : 'tap',
    suite: name in ['editor', 'sessions', 'tasks'] ? ['widgets', 'address'] : 'widgets',
    timeout: 900,
  )
endforeach

test(
  'routes',
  executable('test-routes', 'test-routes.c', dependencies: ui_dep),
  env: test_environment,
  protocol: 'tap',
  suite: ['widgets', 'address'],
)

foreach name : ['canvas', 'grid', 'run']
  benchmark(
    name,
    executable(
      'benchmark-' + name,
      'benchmark-' + name + '.c',
      dependencies: [support_dep, ui_dep],
      link_with: widget_support,
    ),
    args: name == 'run' ? [pan] : [],
    env: widget_environment,
    timeout: 300,
    verbose: true,
  )
endforeach

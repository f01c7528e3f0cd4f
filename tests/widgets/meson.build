widget_support = static_library('widget-support', 'support.c', dependencies: [support_dep, ui_dep])
widget_environment = test_environment + {
  'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data',
  'GTK_A11Y': 'none',
}

foreach name : ['dialogs', 'editor', 'endurance', 'manual', 'opening']
  test(
    name,
    executable(
      'test-' + name,
      'test-' + name + '.c',
      dependencies: [support_dep, ui_dep],
      link_with: widget_support,
    ),
    depends: compiled_schema,
    env: widget_environment,
    is_parallel: false,
    protocol: name == 'opening' ? 'exitcode' : 'tap',
    suite: 'widgets',
    timeout: 400,
  )
endforeach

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

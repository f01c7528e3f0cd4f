# Each file has a display and databases of its own, so they run side by side.
window_servers = {
  'databases': 'display,postgresql',
  'endings': 'display,postgresql',
  'sql': 'display,postgresql',
  'tables': 'display,postgresql,mariadb',
}
# This frees the most while threads work.
sanitized_windows = ['endings']

foreach name : ['tables', 'jobs', 'dialogs', 'databases', 'sql', 'debugger', 'story', 'room', 'canvas', 'endings', 'files', 'flow', 'saving', 'stored', 'formats', 'forms', 'filling', 'grids', 'popups', 'projects', 'project_files', 'tutorial', 'manual', 'chinese', 'wayland']
  test(
    'window-' + name,
    with_servers,
    args: ['--only', window_servers.get(name, 'display'), system_python.full_path(), '-B', files('test_' + name + '.py')],
    depends: [designer, kitchen, pan, compiled_schema],
    env: {'LADLE_PROGRAM': designer.full_path(), 'PYTHONPATH': meson.current_source_dir() / '..'},
    priority: 5,
    protocol: 'tap',
    suite: name in sanitized_windows ? ['window', 'address'] : 'window',
    timeout: 900,
  )
endforeach

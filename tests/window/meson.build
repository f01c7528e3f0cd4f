foreach name : ['canvas', 'databases', 'debugger', 'dialogs', 'endings', 'files', 'formats', 'jobs', 'manual', 'story', 'wayland']
  test(
    'window-' + name,
    system_python,
    args: ['-B', files('test_' + name + '.py')],
    depends: [designer, compiled_schema],
    env: {'LADLE_PROGRAM': designer.full_path(), 'PYTHONPATH': meson.current_source_dir() / '..'},
    is_parallel: false,
    protocol: 'tap',
    suite: 'window',
    timeout: 400,
  )
endforeach

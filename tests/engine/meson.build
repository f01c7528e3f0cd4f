foreach name : ['compare-tables', 'contexts', 'dialects', 'document', 'expressions', 'function-tables', 'get-fields', 'headroom', 'json-fields', 'listed-files', 'locations', 'memory', 'option-layout', 'portable', 'properties-sheet', 'reordering', 'search', 'settings-history', 'step-search', 'suggestions', 'step-preview', 'values']
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    env: test_environment,
    protocol: 'tap',
    suite: name == 'compare-tables' ? ['engine', 'slow'] : 'engine',
    timeout: 300,
  )
endforeach

# A test that runs alone goes first. Later, it would leave processors idle while the others end.
alone_priority = 20

# The size of a batch never changes a result.
foreach name : ['debugger', 'examples', 'flow', 'postgresql', 'preview', 'stepping', 'worker']
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep)
  foreach rows : name in ['debugger', 'flow', 'preview', 'stepping'] ? ['37', '2048'] : ['1', '3', '2048']
    test(
      name + '-' + rows,
      program,
      env: test_environment + {'LADLE_BATCH_ROWS': rows},
      is_parallel: name in ['debugger', 'flow', 'stepping'],
      priority: name in ['debugger', 'flow', 'stepping'] ? 0 : alone_priority,
      protocol: 'tap',
      suite: rows in ['1', '2048'] ? ['engine', 'sizes'] : 'engine',
      timeout: 300,
    )
  endforeach
endforeach

foreach name : ['catalog', 'console', 'drivers']
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    env: test_environment,
    is_parallel: false,
    priority: alone_priority,
    protocol: 'tap',
    # ThreadSanitizer leaves these out: the ODBC drivers have races of their own.
    suite: ['engine', 'odbc-drivers'],
    timeout: 300,
  )
endforeach

test(
  'table-mapping',
  executable('test-table-mapping', 'test-table-mapping.c', 'copying.c', dependencies: support_dep),
  env: test_environment,
  protocol: 'tap',
  # The sanitizers leave out what is slow.
  suite: ['engine', 'slow'],
  timeout: 600,
)

test(
  'model',
  executable(
    'test-model',
    'test-model.c',
    objects: libladle.extract_objects(model_sources),
    dependencies: [engine_dep.partial_dependency(includes: true, sources: true), gio_dep, model_libraries],
  ),
  env: test_environment,
  protocol: 'tap',
  suite: 'engine',
)

test(
  'corpus',
  executable('test-corpus', 'test-corpus.c', dependencies: support_dep),
  env: test_environment,
  suite: 'engine',
  timeout: 300,
)

describe_steps = executable('describe-steps', '../../build-aux/describe-steps.c', dependencies: engine_dep)
test(
  'step-reference',
  find_program('diff'),
  args: [
    files('../../docs/steps.md'),
    custom_target(output: 'steps.md', command: describe_steps, capture: true),
  ],
  suite: 'engine',
)

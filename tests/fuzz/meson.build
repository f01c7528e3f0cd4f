fuzz_targets = static_library('fuzz-targets', 'target.c', dependencies: [engine_dep, engine_libraries])

test(
  'fuzz-inputs',
  executable('test-inputs', 'test-inputs.c', link_with: fuzz_targets, dependencies: engine_dep),
  env: test_environment,
  protocol: 'tap',
  suite: 'engine',
  timeout: 120,
)

executable(
  'fuzzer',
  'fuzzer.c',
  link_with: fuzz_targets,
  link_args: '-fsanitize=fuzzer',
  dependencies: engine_dep,
  build_by_default: false,
)

engine_tests = [
]

foreach name : engine_tests
  test(
    name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: engine_dep),
    env: test_environment,
    protocol: 'tap',
    suite: 'engine',
  )
endforeach

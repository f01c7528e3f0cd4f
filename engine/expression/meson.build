engine_sources += files(
  'expression.c',
  'formula-dates.c',
  'formula-operators.c',
  'formula-parse.c',
  'formula-text.c',
  'formula-values.c',
  'java-calls.c',
  'java-operators.c',
  'java-parse.c',
  'java-text.c',
  'text-tools.c',
)

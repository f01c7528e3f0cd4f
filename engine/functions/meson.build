engine_sources += files(
  'dates.c',
  'files.c',
  'function.c',
  'numbers.c',
  'phonetic.c',
  'predicate.c',
  'similarity.c',
  'strings.c',
  'text-edit.c',
)

step_sources += files(
  'fuzzy-match.c',
  'stream-lookup.c',
)

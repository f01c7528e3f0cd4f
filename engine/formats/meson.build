engine_sources += files(
  'csv-guess.c',
  'csv.c',
  'cube.c',
  'delimited.c',
  'json-outline.c',
  'json-path-parse.c',
  'json-path.c',
  'json-write.c',
  'json.c',
  'outline.c',
  'stream.c',
  'stylesheet.c',
  'text-sink.c',
  'text-source.c',
  'xml-outline.c',
  'xml-write.c',
  'xml.c',
  'xpath.c',
  'zip-writer.c',
)

engine_libraries += [
  dependency('gio-unix-2.0'),
  dependency('libarchive'),
  dependency('libexslt'),
  dependency('yajl'),
  dependency('zlib'),
]

engine_sources += files(
  'cursor.c',
  'database.c',
  'postgresql-link.c',
  'postgresql-types.c',
  'postgresql.c',
  'sqlite.c',
  'table-writer.c',
)
engine_libraries += [dependency('libpq'), dependency('sqlite3')]

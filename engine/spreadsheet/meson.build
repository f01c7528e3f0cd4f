engine_sources += files(
  'biff.c',
  'ods-read.c',
  'sheet-writer.c',
  'workbook.c',
  'xls-globals.c',
  'xls-read.c',
  'xls-write.c',
  'xlsx-package.c',
  'xlsx-read.c',
  'xlsx-write.c',
)

engine_libraries += dependency('libgsf-1')

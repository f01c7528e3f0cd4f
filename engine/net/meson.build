engine_sources += files(
  'http.c',
  'mail-address.c',
  'mail.c',
  'remote.c',
  'transfer.c',
  'trust-store.c',
)

engine_libraries += dependency('libcurl', version: '>= 7.85')

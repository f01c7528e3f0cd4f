engine_sources += files(
  'http.c',
  'listing.c',
  'mail-address.c',
  'mail.c',
  'remote-list.c',
  'remote.c',
  'transfer.c',
  'trust-store.c',
)

engine_libraries += dependency('libcurl', version: '>= 7.85')

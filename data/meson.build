datadir = get_option('datadir')
mandir = get_option('mandir') / 'man1'

# The tags sort the files into the packages ladle-cli and ladle.
install_subdir('samples', install_dir: datadir / 'ladle', install_tag: 'cli')
install_data(
  'kettle/kitchen.sh',
  'kettle/pan.sh',
  install_dir: datadir / 'ladle/kettle',
  install_tag: 'cli',
)
install_data('man/ladle-kitchen.1', 'man/ladle-pan.1', install_dir: mandir, install_tag: 'cli')
install_data(
  'completion.bash',
  'completion.bash',
  rename: ['ladle-kitchen', 'ladle-pan'],
  install_dir: datadir / 'bash-completion/completions',
  install_tag: 'cli',
)

if not get_option('designer')
  subdir_done()
endif

gnome = import('gnome')
schema = application_id + '.gschema.xml'

foreach file, folder : {
  schema: datadir / 'glib-2.0/schemas',
  f'icons/scalable/apps/@application_id@.svg': datadir / 'icons/hicolor/scalable/apps',
  f'@application_id@.mime.xml': datadir / 'mime/packages',
  'man/ladle.1': mandir,
}
  install_data(file, install_dir: folder, install_tag: 'designer')
endforeach
install_data(
  'completion.bash',
  rename: 'ladle',
  install_dir: datadir / 'bash-completion/completions',
  install_tag: 'designer',
)

foreach suffix, place : {'desktop': ['desktop', 'applications'], 'metainfo.xml': ['xml', 'metainfo']}
  i18n.merge_file(
    input: f'@application_id@.@suffix@.in',
    output: f'@application_id@.@suffix@',
    type: place[0],
    po_dir: '../po',
    install: true,
    install_dir: datadir / place[1],
    install_tag: 'designer',
  )
endforeach

compiled_schema = gnome.compile_schemas(build_by_default: true, depend_files: schema)
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)

resources = gnome.compile_resources(
  'resources',
  'ladle.gresource.xml',
  source_dir: ['../ui', '..'],
  c_name: 'ladle',
)

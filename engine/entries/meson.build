entry_sources = []
subdir('common')
subdir('conditions')
subdir('files')
subdir('general')
subdir('scripting')
subdir('services')
subdir('utility')

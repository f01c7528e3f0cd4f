ui_sources += files(
  'completion.c',
  'grid-draw.c',
  'grid-edit.c',
  'grid-input.c',
  'grid.c',
  'prompts.c',
  'row-grid.c',
  'widgets.c',
)

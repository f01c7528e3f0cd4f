ui_sources += files(
  'completion.c',
  'data-view.c',
  'field-grid.c',
  'grid-draw.c',
  'grid-edit.c',
  'grid-input.c',
  'grid.c',
  'prompts.c',
  'row-grid.c',
  'source-completion.c',
  'source-view.c',
  'widgets.c',
)

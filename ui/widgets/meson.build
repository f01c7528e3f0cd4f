ui_sources += files(
  'clicks.c',
  'completion.c',
  'field-drag.c',
  'prompts.c',
  'properties.c',
  'searched-drop-down.c',
  'source-completion.c',
  'source-view.c',
  'step-icon.c',
  'task.c',
  'widgets.c',
)

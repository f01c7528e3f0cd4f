step_sources += files(
)

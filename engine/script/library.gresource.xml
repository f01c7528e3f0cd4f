<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/ladle_etl/Ladle/script">
    <file>library/dialect.js</file>
    <file>library/entry.js</file>
    <file>library/functions.js</file>
    <file>library/java-text.js</file>
    <file>library/java-time.js</file>
    <file>library/java.js</file>
    <file>library/sheet.js</file>
    <file>library/step.js</file>
    <file>library/value.js</file>
  </gresource>
</gresources>

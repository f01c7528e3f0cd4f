<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="ladle">
  <enum id="io.github.ladle_etl.Ladle.ColorScheme">
    <value nick="system" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="2"/>
  </enum>
  <enum id="io.github.ladle_etl.Ladle.Language">
    <value nick="system" value="0"/>
    <value nick="en" value="1"/>
    <value nick="zh_CN" value="2"/>
    <value nick="zh_TW" value="3"/>
  </enum>
  <schema id="io.github.ladle_etl.Ladle" path="/io/github/ladle_etl/Ladle/">
    <key name="color-scheme" enum="io.github.ladle_etl.Ladle.ColorScheme">
      <default>"system"</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="language" enum="io.github.ladle_etl.Ladle.Language">
      <default>"system"</default>
      <summary>Language of the window, from its next start</summary>
    </key>
    <key name="recent-steps" type="as">
      <default>[]</default>
      <summary>Ids of the steps and job entries added last, newest first</summary>
    </key>
    <key name="show-grid" type="b">
      <default>true</default>
      <summary>Show a grid on the canvas</summary>
    </key>
    <key name="snap-to-grid" type="b">
      <default>true</default>
      <summary>Snap steps to the grid</summary>
    </key>
    <key name="show-minimap" type="b">
      <default>true</default>
      <summary>Show a minimap when the drawing does not fit</summary>
    </key>
    <key name="default-width" type="i">
      <default>1280</default>
      <summary>Width of the window</summary>
    </key>
    <key name="default-height" type="i">
      <default>720</default>
      <summary>Height of the window</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="recent-files" type="as">
      <default>[]</default>
      <summary>URIs of the files opened last, newest first</summary>
    </key>
    <key name="run-values" type="a{ss}">
      <default>{}</default>
      <summary>The values of the run dialog as XML, by the URI of each file</summary>
    </key>
  </schema>
</schemalist>

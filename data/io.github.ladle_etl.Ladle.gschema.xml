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
    <key name="show-sidebar" type="b">
      <default>true</default>
      <summary>Show the sidebar</summary>
    </key>
    <key name="sidebar-page" type="s">
      <default>"steps"</default>
      <summary>The page that the sidebar shows</summary>
    </key>
    <key name="sidebar-width" type="i">
      <range min="0" max="32767"/>
      <default>280</default>
      <summary>Width of the sidebar</summary>
    </key>
    <key name="results-height" type="i">
      <range min="0" max="32767"/>
      <default>240</default>
      <summary>Height of the results under the canvas</summary>
    </key>
    <key name="panel-width" type="i">
      <range min="0" max="32767"/>
      <default>500</default>
      <summary>Width of a step’s dialog beside the canvas</summary>
    </key>
    <key name="input-width" type="i">
      <range min="0" max="32767"/>
      <default>0</default>
      <summary>Width of the input beside a step’s options, or 0 for a share of the page</summary>
    </key>
    <key name="output-width" type="i">
      <range min="0" max="32767"/>
      <default>0</default>
      <summary>Width of the output beside a step’s options, or 0 for a share of the page</summary>
    </key>
    <key name="rows-height" type="i">
      <range min="0" max="32767"/>
      <default>0</default>
      <summary>Height of the rows under a step’s options, or 0 for a share of the page</summary>
    </key>
    <key name="page-shows-input" type="b">
      <default>true</default>
      <summary>Show a step’s input on the whole page</summary>
    </key>
    <key name="page-shows-output" type="b">
      <default>true</default>
      <summary>Show a step’s output on the whole page</summary>
    </key>
    <key name="panel-shows-input" type="b">
      <default>false</default>
      <summary>Show a step’s input beside the canvas</summary>
    </key>
    <key name="panel-shows-output" type="b">
      <default>false</default>
      <summary>Show a step’s output beside the canvas</summary>
    </key>
    <key name="whole-page-dialogs" type="a{sv}">
      <default>{}</default>
      <summary>Whether a dialog takes the whole page, by “step/ID” or “entry/ID”</summary>
    </key>
    <key name="dialog-tabs" type="a{sv}">
      <default>{}</default>
      <summary>The tab that a dialog showed last, by “step/ID” or “entry/ID”</summary>
    </key>
    <key name="open-files" type="as">
      <default>[]</default>
      <summary>URIs of the files that are open, in the order of their tabs</summary>
    </key>
    <key name="front-file" type="s">
      <default>""</default>
      <summary>URI of the file in front</summary>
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

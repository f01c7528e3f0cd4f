<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kettle-transformation">
    <comment>Kettle transformation</comment>
    <comment xml:lang="zh_CN">Kettle 转换</comment>
    <comment xml:lang="zh_TW">Kettle 轉換</comment>
    <sub-class-of type="application/xml"/>
    <icon name="io.github.ladle_etl.Ladle"/>
    <glob pattern="*.ktr"/>
  </mime-type>
  <mime-type type="application/x-kettle-job">
    <comment>Kettle job</comment>
    <comment xml:lang="zh_CN">Kettle 作业</comment>
    <comment xml:lang="zh_TW">Kettle 作業</comment>
    <sub-class-of type="application/xml"/>
    <icon name="io.github.ladle_etl.Ladle"/>
    <glob pattern="*.kjb"/>
  </mime-type>
</mime-info>

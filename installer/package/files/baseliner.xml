<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-baseliner-kit">
    <comment>Baseliner kit</comment>
    <comment xml:lang="zh_CN">Baseliner 任务包</comment>
    <icon name="baseliner"/>
    <glob pattern="*.blkit"/>
    <!-- For a kit that a chat program has renamed. -->
    <magic>
      <match type="string" offset="0" value="BASELINER-KIT"/>
      <match type="string" offset="0" value="BASELINER-PRT"/>
    </magic>
  </mime-type>
</mime-info>

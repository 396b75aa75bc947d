<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lexiscope-bundle">
    <comment>Lexiscope bundle</comment>
    <sub-class-of type="application/zip"/>
    <icon name="app.lexiscope.Lexiscope"/>
    <glob pattern="*.lexiscope"/>
  </mime-type>
</mime-info>

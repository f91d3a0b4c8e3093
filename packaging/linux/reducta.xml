<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-reducta">
    <comment>Reducta project</comment>
    <icon name="reducta"/>
    <glob pattern="*.reducta"/>
  </mime-type>
</mime-info>

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-xplane">
    <comment>ML accelerator profile</comment>
    <icon name="ridgeline"/>
    <glob pattern="*.xplane.pb" weight="80"/>
  </mime-type>
  <mime-type type="application/x-xplane-gzip">
    <comment>ML accelerator profile (gzip)</comment>
    <sub-class-of type="application/gzip"/>
    <icon name="ridgeline"/>
    <glob pattern="*.xplane.pb.gz" weight="80"/>
  </mime-type>
  <mime-type type="application/x-xplane-zstd">
    <comment>ML accelerator profile (zstd)</comment>
    <sub-class-of type="application/zstd"/>
    <icon name="ridgeline"/>
    <glob pattern="*.xplane.pb.zst" weight="80"/>
  </mime-type>
  <mime-type type="application/x-ridgeline-session">
    <comment>Ridgeline session</comment>
    <sub-class-of type="application/json"/>
    <icon name="ridgeline"/>
    <glob pattern="*.ridgeline" weight="80"/>
  </mime-type>
</mime-info>

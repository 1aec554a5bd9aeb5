<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.ridgeline.viewer</id>
  <name>Ridgeline</name>
  <summary>See where the time goes in a TPU, GPU or CPU profile</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Ridgeline opens the captures of JAX, TensorFlow and PyTorch jobs. It shows where a step's time goes, which layer and source
      line it belongs to, and how far each op is from the hardware's limit.
    </p>
    <p>Drop a second run on it to see what changed, and export pictures, tables or a whole report.</p>
  </description>
  <launchable type="desktop-id">ridgeline.desktop</launchable>
  <provides>
    <binary>ridgeline</binary>
    <mediatype>application/x-xplane</mediatype>
    <mediatype>application/x-xplane-gzip</mediatype>
    <mediatype>application/x-xplane-zstd</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.0" date="2026-12-31"/>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>

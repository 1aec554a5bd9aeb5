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
  <mime-type type="application/x-xplane-riegeli">
    <comment>ML accelerator profile (Riegeli)</comment>
    <icon name="ridgeline"/>
    <glob pattern="*.xplane.riegeli" weight="80"/>
  </mime-type>
  <mime-type type="application/x-nsight-report">
    <comment>Nsight report</comment>
    <icon name="ridgeline"/>
    <glob pattern="*.nsys-rep" weight="80"/>
    <glob pattern="*.ncu-rep" weight="80"/>
  </mime-type>
  <mime-type type="application/x-perfetto-trace">
    <comment>Perfetto trace</comment>
    <icon name="ridgeline"/>
    <glob pattern="*.pftrace" weight="80"/>
    <glob pattern="*.perfetto-trace" weight="80"/>
  </mime-type>
  <mime-type type="application/x-profiler-database">
    <comment>Profiler database</comment>
    <icon name="ridgeline"/>
    <glob pattern="*_results.db" weight="80"/>
    <glob pattern="ascend_pytorch_profiler*.db" weight="80"/>
    <glob pattern="msprof_*.db" weight="80"/>
  </mime-type>
  <mime-type type="application/x-nsight-systems-export">
    <comment>Nsight Systems export</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="ridgeline"/>
    <glob pattern="report*.sqlite" weight="80"/>
    <glob pattern="*nsys*.sqlite" weight="80"/>
    <magic priority="80">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="100:40000" value="TABLE TARGET_INFO_"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-pytorch-memory-snapshot">
    <comment>PyTorch memory snapshot</comment>
    <icon name="ridgeline"/>
    <glob pattern="*snapshot*.pickle" weight="80"/>
    <magic priority="80">
      <match type="byte" offset="0" value="0x80">
        <match type="string" offset="4:20" value="segments"/>
        <match type="string" offset="4:20" value="device_traces"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-ridgeline-summary">
    <comment>Ridgeline summary</comment>
    <icon name="ridgeline"/>
    <glob pattern="*.ridgesum" weight="80"/>
  </mime-type>
  <mime-type type="application/x-ridgeline-session">
    <comment>Ridgeline session</comment>
    <sub-class-of type="application/json"/>
    <icon name="ridgeline"/>
    <glob pattern="*.ridgeline" weight="80"/>
  </mime-type>
</mime-info>

#!/usr/bin/env python3
"""Stands in for `msprof --output=DIR APP...`, with the folders and columns that Huawei documents.

It exports the tasks that the stand-in torch_npu logged or, without running APP, the files in STAND_IN_EXPORT.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

flag, *application = sys.argv[1:]
if not flag.startswith("--output=") or application[0].startswith("-"):
    sys.exit("msprof: unrecognized option")
session = Path(flag.removeprefix("--output=")) / f"PROF_000001_{time.time_ns()}_ABCDEF"
export = session / "mindstudio_profiler_output"
(session / "device_0").mkdir(parents=True)
if "STAND_IN_EXPORT" in os.environ:
    shutil.copytree(os.environ["STAND_IN_EXPORT"], export, copy_function=shutil.copyfile)
    export.chmod(0o755)
    sys.exit()

log = session / "device_0" / "tasks"
log.touch()
subprocess.run(application, env={**os.environ, "STAND_IN_TASKS": str(log)}, check=False)
rows = ["Device_id,Task ID,Stream ID,Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us)"]
for number, line in enumerate(log.read_text().splitlines()):
    op_type, core, start, duration = line.split()
    rows.append(
        f"0,{number},2,aclnn{op_type}_{op_type},{op_type},{core},{start[:-3]}.{start[-3:]}\t,{duration}"
    )
export.mkdir()
(export / "op_summary_20260101000000.csv").write_text("\n".join(rows) + "\n")

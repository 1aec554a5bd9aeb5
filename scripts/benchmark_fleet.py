#!/usr/bin/env python3
"""Times `summarize` on made-up hosts of 100,000 events, and the opening of their summaries.

Usage: scripts/benchmark_fleet.py [HOSTS], after scripts/test. 4,096 hosts need 27 GB under $TMPDIR.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BUILD = Path(__file__).resolve().parents[1] / "build" / "release"
CLI = BUILD / "bin" / "ridgeline-cli"
EVENTS = 100_000
VIEWS = ("budget", "ops", "scopes", "roofline", "overview", "steps", "collectives", "stragglers", "hosts")


def measure(*command: object) -> tuple[float, float]:
    """Its seconds, and its peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())


def main() -> None:
    most = int(sys.argv[1]) if len(sys.argv) > 1 else 4096
    with tempfile.TemporaryDirectory() as work:
        captures, summaries = Path(work, "captures"), Path(work, "summaries")
        for hosts in (round(most / 10), most):
            measure(BUILD / "tests/ridgeline-generate", "pod", hosts * EVENTS, captures, "--hosts", hosts)
            seconds, memory = measure(CLI, "summarize", captures, "-o", summaries)
            sizes = " to ".join(f"{size_of(each) / hosts / 1e3:,.0f} KB" for each in (captures, summaries))
            print(f"{hosts} hosts, each from {sizes}\n  summarize    {seconds:6.2f} s {memory:6.0f} MB")
            shutil.rmtree(captures)
            for view in VIEWS:
                seconds, memory = sorted(measure(CLI, view, summaries) for _ in range(3))[1]
                print(f"  {view:12} {seconds:6.2f} s {memory:6.0f} MB", flush=True)
            shutil.rmtree(summaries)


if __name__ == "__main__":
    main()

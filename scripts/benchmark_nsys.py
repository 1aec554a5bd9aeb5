#!/usr/bin/env python3
"""scripts/benchmark_nsys.py CLI [KERNELS]: times loading a generated Nsight Systems export."""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

PROCESS = (1 << 48) + (100 << 24)
KERNELS_A_STEP = 2000

# The columns that every version exports, as SQL over the row's number i.
TABLES = {
    "CUPTI_ACTIVITY_KIND_KERNEL": {
        "start": "60000000000 + 10000 * i + 5000",
        "end": "60000000000 + 10000 * i + 8000 + 100 * (i % 50)",
        "deviceId": "0",
        "contextId": "1",
        "streamId": "7 + (i % 20 = 0)",
        "correlationId": "i + 1",
        "globalPid": str(PROCESS),
        "demangledName": "10 + i % 200",
        "shortName": "10 + i % 200",
        "mangledName": "10 + i % 200",
        "launchType": "1",
        "cacheConfig": "1",
        "registersPerThread": "32",
        "gridX": "1 + i % 1000",
        "gridY": "1",
        "gridZ": "1",
        "blockX": "256",
        "blockY": "1",
        "blockZ": "1",
        "staticSharedMemory": "0",
        "dynamicSharedMemory": "4096",
        "localMemoryPerThread": "0",
        "localMemoryTotal": "250871808",
        "gridId": "i",
        "sharedMemoryExecuted": "32768",
        "graphNodeId": "NULL",
        "sharedMemoryLimitConfig": "0",
    },
    "CUPTI_ACTIVITY_KIND_RUNTIME": {
        "start": "60000000000 + 10000 * i",
        "end": "60000000000 + 10000 * i + 4000",
        "eventClass": "0",
        "globalTid": str(PROCESS + 100),
        "correlationId": "i + 1",
        "nameId": "1",
        "returnValue": "0",
        "callchainId": "NULL",
    },
}


def generate(path: Path, kernels: int) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT)")
        names = [(1, "cudaLaunchKernel_v7000"), *((10 + number, f"kernel_{number}") for number in range(200))]
        database.executemany("INSERT INTO StringIds VALUES (?, ?)", names)
        for table, columns in TABLES.items():
            values = ", ".join(f'{value} AS "{name}"' for name, value in columns.items())
            database.execute(
                f"CREATE TABLE {table} AS WITH RECURSIVE n(i) AS"
                f" (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {kernels}) SELECT {values} FROM n"
            )
        database.execute('CREATE TABLE NVTX_EVENTS (start, "end", eventType, text, globalTid)')
        length = 10_000 * KERNELS_A_STEP
        starts = range(60_000_000_000, 60_000_000_000 + 10_000 * kernels, length)
        database.executemany(
            "INSERT INTO NVTX_EVENTS VALUES (?, ?, 59, ?, ?)",
            ((start, start + length - 1, f"step {step}", PROCESS + 100) for step, start in enumerate(starts)),
        )


def scan(path: Path) -> None:
    """Every column is decoded within SQLite, and no row reaches Python."""
    with closing(sqlite3.connect(path)) as database:
        for table, columns in TABLES.items():
            counts = ", ".join(f'count("{name}")' for name in columns)
            database.execute(f"SELECT {counts} FROM {table}").fetchall()


def best_seconds(run: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    kernels = int(sys.argv[2]) if len(sys.argv) > 2 else 5_000_000
    peaks = []

    def load(path: Path) -> None:
        with subprocess.Popen([sys.argv[1], "info", path], stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit("the export did not load")
        peaks.append(1024 * usage.ru_maxrss)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report1.sqlite"
        generate(path, kernels)
        scanned, loaded = best_seconds(lambda: scan(path)), best_seconds(lambda: load(path))
    print(f"scan {scanned:.2f} s, load {loaded:.2f} s ({loaded / scanned:.2f} times)")
    print(f"peak {max(peaks) / (2 * kernels):.0f} bytes an event")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""benchmark_growth.py BIN [DIMENSION...]: what every view and export costs at ten times the size.

It lists the slowest, and those that take over twelve times as long.
The XSpace and Nsight Compute dimensions need ../shared.
"""

import csv
import importlib
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

SHARED = Path(__file__).resolve().parents[2] / "shared"
LONGEST_SECONDS = 30


def write_pytorch(
    folder: Path, steps: int = 10, ranks: int = 1, lanes: int = 1, depth: int = 2, ops: int = 20
) -> None:
    """Each op is launched under `depth` Python calls, and each step ends with an all-reduce."""
    for rank in range(ranks):
        events: list[dict[str, Any]] = []

        def add(category: str, name: str, lane: int, start: float, length: float, **args: Any) -> None:
            pid = 0 if category == "kernel" else 100
            span = {"ph": "X", "cat": category, "name": name, "pid": pid, "tid": lane}
            events.append(span | {"ts": start, "dur": length, "args": args})  # noqa: B023

        count = ops * lanes
        for step in range(steps):
            add("user_annotation", f"ProfilerStep#{step}", 1, step * count * 100, count * 100 - 1)
            for op in range(count):
                number, lane = step * count + op + 1, op % lanes + 1
                start = (number - 1) * 100 + 1
                for level in range(depth):
                    inset = level * 10 / depth
                    call = f"model.py({level}): f{level}" if level % 2 else f"nn.Module: Block_{level}"
                    add("python_function", call, lane, round(start + inset, 3), round(50 - 2 * inset, 3))
                shapes = {"Input Dims": [[op + 1, 64], [64, 64]], "Input type": ["float", "float"]}
                add("cpu_op", "aten::mm", lane, start + 11, 20, **shapes)
                add("cuda_runtime", "cudaLaunchKernel", lane, start + 12, 5, correlation=number)
                kernel = "ncclKernel_AllReduce_RING_LL_Sum_float" if op == count - 1 else f"gemm_{op}"
                add(
                    "kernel", kernel, lane, start + 20 + rank % 7, 60 - rank % 7, correlation=number, device=0
                )
        job = {"distributedInfo": {"rank": rank, "world_size": ranks}, "schemaVersion": 1}
        (folder / f"rank{rank}.json").write_text(json.dumps(job | {"traceEvents": events}))


def write_tpu(folder: Path, hosts: int = 1, **sizes: int) -> None:
    space, _ = importlib.import_module("synthetic").training(**sizes)
    for host in range(hosts):
        (folder / f"host{host}.xplane.pb").write_bytes(space)


def write_programs(folder: Path, count: int) -> None:
    hlo, synthetic = importlib.import_module("hlo"), importlib.import_module("synthetic")
    module, vector = hlo.Module(), hlo.array("f32", 1024)
    value = module.add("p", "parameter", vector)
    for op in range(10):
        value = module.add(f"add.{op}", "add", vector, [value, value])
    proto = {"Hlo Proto": module.encode()}
    device, programs = synthetic.tpu(), synthetic.Plane("/host:metadata")
    runs, ops = [], []
    for program in range(1, count + 1):
        name, start = f"jit_f{program}({program})", program * 200_000_000
        programs.op(name, program_id=program, **proto)
        runs.append(device.event(device.op(name), start, 100_000_000))
        for op in range(10):
            added = device.op(f"add.{op}", hlo_category="loop fusion", program_id=program, flops=1000)
            ops.append(device.event(added, start + op * 10_000_000, 9_000_000))
    device.line("XLA Modules", runs)
    device.line("XLA Ops", ops)
    (folder / "host.xplane.pb").write_bytes(device.encode() + programs.encode())


def write_launches(folder: Path, count: int) -> None:
    with (SHARED / "captures/ncu/raw-page.csv").open() as source:
        rows = list(csv.reader(source))
    with (folder / "ncu.csv").open("w") as target:
        launches = ([str(number), *rows[2 + number % (len(rows) - 2)][1:]] for number in range(count))
        csv.writer(target, quoting=csv.QUOTE_ALL).writerows([*rows[:2], *launches])


def write_events(folder: Path, count: int) -> None:
    generator = Path(sys.argv[1]).parent / "tests/ridgeline-generate"
    subprocess.run([generator, "gpu", str(count), folder], check=True, stdout=subprocess.DEVNULL)


# The usual size, and what writes a capture of a size.
DIMENSIONS: dict[str, tuple[int, Callable[[Path, int], None]]] = {
    "events": (1_000_000, write_events),
    "steps": (500, lambda folder, size: write_pytorch(folder, steps=size)),
    "ranks": (50, lambda folder, size: write_pytorch(folder, ranks=size)),
    "lanes": (100, lambda folder, size: write_pytorch(folder, lanes=size, ops=4)),
    "depth": (90, lambda folder, size: write_pytorch(folder, depth=size)),
    "ops": (1000, lambda folder, size: write_pytorch(folder, steps=5, ops=size)),
    "tpu-steps": (500, lambda folder, size: write_tpu(folder, steps=size)),
    "tpu-hosts": (100, lambda folder, size: write_tpu(folder, hosts=size)),
    "tpu-layers": (300, lambda folder, size: write_tpu(folder, layers=size)),
    "tpu-programs": (2000, write_programs),
    "ncu-launches": (500, write_launches),
}


def commands(programs: Path) -> list[str]:
    usage = subprocess.run([programs / "ridgeline-cli", "--help"], capture_output=True, text=True, check=True)
    views = re.findall(r"^  ([a-z-]+) ", usage.stdout.split("Views:")[1].split("Other")[0], re.MULTILINE)
    own = {"sql": "sql {0} SELECT(count(*))FROM(events)", "what-if": "what-if {0} --scale kind:compute=0.5"}
    tables = [own.get(view, view + " {0}") + " --format csv" for view in views]
    exports = [
        "compare {0} {0}",
        "excerpt {0} -o {1}.xplane.pb",
        "convert {0} -o {1}.pftrace",
        "summarize {0} -o {1}",
    ]
    return [f"ridgeline-cli {each}" for each in tables + exports] + [
        "ridgeline {0} --view timeline --png {1}.png",
        "ridgeline {0} --report {1}",
    ]


def seconds_of(programs: Path, command: str, capture: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        program, *arguments = (word.format(capture, Path(folder) / "out") for word in command.split())
        start = time.perf_counter()
        try:
            quiet = subprocess.DEVNULL
            subprocess.run(
                [programs / program, *arguments],
                stdout=quiet,
                stderr=quiet,
                timeout=LONGEST_SECONDS,
                check=True,
            )
        except subprocess.CalledProcessError:
            return math.nan
        except subprocess.TimeoutExpired:
            return LONGEST_SECONDS
        return time.perf_counter() - start


def main() -> None:
    programs = Path(sys.argv[1])
    sys.path.insert(0, str(SHARED / "checks"))
    sys.dont_write_bytecode = True
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    for name in sys.argv[2:] or DIMENSIONS:
        if "-" in name and not SHARED.exists():
            print(f"{name}: skipped, since {SHARED} is absent")
            continue
        usual, write = DIMENSIONS[name]
        times = []
        for size in (usual, 10 * usual):
            with tempfile.TemporaryDirectory() as folder:
                write(Path(folder), size)
                times.append({each: seconds_of(programs, each, Path(folder)) for each in commands(programs)})
        refused = [command for command, seconds in times[1].items() if math.isnan(seconds)]
        small, large = (sum(each[command] for command in each if command not in refused) for each in times)
        print(f"{name}: {usual} take {small:.1f} s in all, and {10 * usual} take {large:.1f} s", flush=True)
        if refused:
            print("  refused:", ", ".join(command.split()[1] for command in refused))
        slowest = max((command for command in times[1] if command not in refused), key=times[1].__getitem__)
        for command, seconds in times[1].items():
            if seconds > 12 * times[0][command] or seconds == LONGEST_SECONDS or command == slowest:
                print(f"  {command}: {times[0][command]:.2f} s, then {seconds:.2f} s", flush=True)


if __name__ == "__main__":
    main()

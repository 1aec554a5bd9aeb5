#!/usr/bin/env python3
"""Holds `what-if --no-straggler` against the results of ByteDance-Seed/StragglerAnalysis.

Usage: scripts/check_stragglers.py RIDGELINE_CLI DATA, in a Python that has pandas and pyarrow. DATA is that
repository's data folder. Its tables of ops become PyTorch traces, one a rank, with no recorded waits.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import pandas

COLLECTIVES = {"all-reduce": "AllReduce", "all-gather": "AllGather", "reduce-scatter": "ReduceScatter"}


def kernel_of(op: Any) -> tuple[str, int, str | None]:
    """Its name, stream and process group."""
    if op.optype.endswith(("send", "recv")):
        return "ncclDevKernel_SendRecv", 20, f"pipeline {op.dp_rank}"
    if op.optype == "optimizer-clip-main-grad":  # sums the gradients' norm over all ranks
        return "ncclDevKernel_AllReduce", 21, "norm"
    for ending, name in COLLECTIVES.items():
        if op.optype.endswith(ending):
            return (
                f"ncclDevKernel_{name}",
                21,
                f"{op.optype} {op.dp_rank if 'embedding' in op.optype else op.stage}",
            )
    return op.optype, 7, None


def events_of(ops: Any, lengths: Any) -> list[dict[str, Any]]:
    """The steps follow one another. The host launches each at once, and waits for it."""
    events: list[dict[str, Any]] = []

    def add(category: str, name: str, start: float, length: float, stream: int = 0, **args: Any) -> None:
        place = {
            "pid": 0 if stream else 1,
            "tid": stream or 1,
            "ts": round(start, 3),
            "dur": round(length, 3),
        }
        events.append({"ph": "X", "cat": category, "name": name, **place, "args": args})

    origin = 0.0
    for number, length in lengths.items():
        # A send and a receive at the same time are one kernel.
        own = ops[(ops.step == number) & (ops.duration > 0)].drop_duplicates(["start_ts", "duration"])
        for place, op in enumerate(own.sort_values("start_ts").itertuples()):
            name, stream, group = kernel_of(op)
            facts = {"Process Group Name": group, "Collective name": name.split("_")[-1]} if group else {}
            link = {"correlation": len(events) + 1}
            add("cuda_runtime", "cudaLaunchKernel", origin + place / 100, 0.005, **link)
            start = origin + 100 + 1e6 * op.start_ts
            add("kernel", name, start, 1e6 * op.duration, stream, **link, **facts, device=0)
        add("cuda_runtime", "cudaDeviceSynchronize", origin + 50, 1e6 * length + 60)
        add("user_annotation", f"ProfilerStep#{number}", origin, 1e6 * length + 120)
        origin += 1e6 * length + 120
    return events


def main(cli: str, data: str) -> None:
    print("| Trace | Ranks | Their slowdown | Ridgeline's |\n|---|---|---|---|")
    for name in "AR", "ST", "SE":
        ops = pandas.read_parquet(f"{data}/trace-{name}.parquet")
        ops["start_ts"] -= ops.groupby("step").start_ts.transform("min")
        lengths = (ops.start_ts + ops.duration).groupby(ops.step).max()
        with tempfile.TemporaryDirectory() as folder:
            for rank, own in ops.groupby("rank"):
                trace = {"distributedInfo": {"rank": rank}, "traceEvents": events_of(own, lengths)}
                Path(folder, f"rank{rank}.pt.trace.json").write_text(json.dumps(trace))
            command = [cli, "what-if", folder, "--no-straggler", "--no-align", "--format", "json"]
            rows = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["rows"]
        ours = sum(row["step_ps"] for row in rows) / sum(row["predicted_step_ps"] for row in rows)
        theirs = json.loads(Path(f"{data}/result-{name}.json").read_text())["blocking_slowdown"]
        print(f"| {name} | {ops['rank'].nunique()} | {theirs:.2f} | {ours:.2f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

#!/usr/bin/env python3
"""Records real jobs before and after a known change, and holds `what-if` on the first against the second.

Usage: scripts/check_forecasts.py RIDGELINE_CLI [ROUNDS [WORD]], in a Python that has JAX and PyTorch.
It prints the table of docs/what-if.md. WORD picks the pairs whose name has it. Keep the machine idle.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

WARM_UP, STEPS = 4, 12


@dataclass(frozen=True)
class Job:
    framework: str
    load_ms: float = 10
    late_ms: float = 0  # more on rank 1
    width: int = 1024
    blocks: int = 2
    ranks: int = 1
    waits: bool = True  # for each step's result, in JAX


TORCH, GLOO, JAX = Job("PyTorch"), Job("PyTorch", ranks=2), Job("JAX")
AHEAD, LATE = replace(JAX, waits=False), replace(GLOO, late_ms=60)
PAIRS: list[tuple[str, Job, dict[str, Any], str]] = [
    ("slower loader", TORCH, {"load_ms": 40}, "--scale host:load=4"),
    ("wider layer", TORCH, {"width": 2048}, "--scale scope:block0=2"),
    ("one layer fewer", TORCH, {"blocks": 1}, "--scale scope:block1=0"),
    ("late rank mended", LATE, {"late_ms": 0}, "--no-straggler"),
    ("late rank later still", LATE, {"load_ms": 20, "late_ms": 120}, "--scale host:load=2"),
    ("wider layer, with a late rank", LATE, {"width": 2048}, "--scale scope:block0=2"),
    ("slower loader", JAX, {"load_ms": 40}, "--scale host:load=4"),
    ("wider layer", JAX, {"width": 2048}, "--scale scope:block0=2"),
    ("sync removed", replace(JAX, load_ms=25), {"waits": False}, "--no-syncs"),
    ("slower loader, still hidden", AHEAD, {"load_ms": 20}, "--scale host:load=2"),
    ("slower loader, no longer hidden", AHEAD, {"load_ms": 150}, "--scale host:load=15"),
    (
        "wider layer, behind a slow loader",
        replace(AHEAD, load_ms=150),
        {"width": 2048},
        "--scale scope:block0=2",
    ),
]


def timed(step: Callable[[int], None]) -> float:
    """The median step by the clock, in milliseconds."""
    starts = []
    for number in range(STEPS + 1):
        starts.append(time.perf_counter())
        if number < STEPS:
            step(number)
    return 1e3 * statistics.median(after - before for before, after in zip(starts, starts[1:], strict=False))


def run_torch(rank: int, job: Job, folder: Path) -> None:
    import torch
    from torch.profiler import profile, record_function, schedule

    torch.set_num_threads(1)

    class Model(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.blocks = torch.nn.ModuleList(
                torch.nn.Sequential(torch.nn.Linear(512, width), torch.nn.ReLU(), torch.nn.Linear(width, 512))
                for width in [job.width, 1024][: job.blocks]
            )

        def forward(self, x: Any) -> Any:
            for number, block in enumerate(self.blocks):
                with record_function(f"block{number}"):
                    x = block(x)
            return x

    model: Any = Model()
    if job.ranks > 1:
        os.environ["GLOO_SOCKET_IFNAME"] = "lo"
        os.dup2(2, 1)  # gloo greets on standard output
        torch.distributed.init_process_group(
            "gloo", f"file://{folder}/ranks", rank=rank, world_size=job.ranks
        )
        model = torch.nn.parallel.DistributedDataParallel(model)
    optimizer, batch = torch.optim.SGD(model.parameters(), 1e-6), torch.randn(512, 512, requires_grad=True)
    with profile(schedule=schedule(wait=0, warmup=WARM_UP, active=STEPS + 1)) as profiler:

        def step(_: int) -> None:
            with record_function("load"):
                time.sleep((job.load_ms + job.late_ms * (rank == 1)) / 1e3)
            model(batch).sum().backward()
            optimizer.step()
            optimizer.zero_grad()
            profiler.step()

        for number in range(WARM_UP):
            step(number)
        (folder / f"step{rank}").write_text(str(timed(step)))
    profiler.export_chrome_trace(str(folder / "capture" / f"rank{rank}.pt.trace.json"))


def run_jax(job: Job, folder: Path) -> None:
    import jax
    import jax.numpy as jnp

    def loss_of(weights: Any, x: Any) -> Any:
        for number, (up, down) in enumerate(weights):
            with jax.named_scope(f"block{number}"):
                x = jax.nn.relu(x @ up) @ down
        return x.sum()

    gradient = jax.jit(jax.grad(loss_of, argnums=(0, 1)))
    weights = [(jnp.ones((512, width)), jnp.ones((width, 512))) for width in [job.width, 1024][: job.blocks]]
    batch = jnp.ones((1024, 512))
    results = []

    def step(number: int) -> None:
        with jax.profiler.StepTraceAnnotation("train", step_num=number):
            with jax.profiler.TraceAnnotation("load"):
                time.sleep(job.load_ms / 1e3)
            results.append(gradient(weights, batch))
            # Without a wait for this step, a job still waits for an earlier one, as one that logs does.
            if len(results) > (0 if job.waits else 1):
                jax.block_until_ready(results.pop(0))

    for number in range(WARM_UP):
        step(number)
    jax.block_until_ready(results)
    with jax.profiler.trace(str(folder / "capture")):
        (folder / "step0").write_text(str(timed(step)))
        jax.block_until_ready(results)


def record(job: Job, folder: Path) -> float:
    (folder / "capture").mkdir(parents=True)
    if job.framework == "JAX":
        run_jax(job, folder)
    elif job.ranks == 1:
        run_torch(0, job, folder)
    else:
        import torch.multiprocessing

        torch.multiprocessing.spawn(run_torch, (job, folder), job.ranks)
    return float((folder / "step0").read_text())


def measure(cli: str, job: Job, changed: Job, flags: str) -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as root:
        before, after = record(job, Path(root, "before")), record(changed, Path(root, "after"))
        command = [cli, "what-if", f"{root}/before/capture", "--format", "json", *flags.split()]
        summary = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["summary"]
        return before, summary["predicted_step_ps"] / 1e9, after


def main(cli: str, rounds: str = "5", word: str = "") -> None:
    print("| Job | Change | Before, ms | Predicted | After | Error |\n|---|---|---|---|---|---|")
    errors = []
    for name, job, change, flags in PAIRS:
        title = job.framework + (", 2 ranks" if job.ranks > 1 else "")
        if word not in f"{title} {name}":
            continue
        runs = [measure(cli, job, replace(job, **change), flags) for _ in range(int(rounds))]
        before, predicted, after = (statistics.median(column) for column in zip(*runs, strict=True))
        errors.append(100 * (predicted - after) / after)
        print(
            f"| {title} | {name} | {before:.1f} | {predicted:.1f} | {after:.1f} | {errors[-1]:+.1f}% |",
            flush=True,
        )
    print(f"\nMedian error: {statistics.median(abs(error) for error in errors):.1f}%")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Holds the measuring commands against plain timings. Run it with JAX and PyTorch, on a quiet machine."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import jax
import torch

OPERATORS = Path(__file__).parents[1] / "data" / "operators"
SIDE = 2048


def cli(*words):
    command = [sys.argv[1], *map(str, words), "--python", sys.executable]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def plain_ms(call):
    times = []
    for _ in range(30):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[10:]) * 1e3


x = torch.randn(SIDE, SIDE)
y = jax.numpy.asarray(x.numpy())
product = jax.jit(jax.numpy.matmul)
with tempfile.TemporaryDirectory() as folder:
    for backend, call in (("jax", lambda: product(y, y).block_until_ready()), ("torch", lambda: x @ x)):
        hardware = Path(folder) / "hardware.json"
        cli("calibrate", "--backend", backend, "--dtypes", "fp32", "-o", hardware, "--format", "json")
        inputs = [word for name in "xy" for word in ("-i", [SIDE, SIDE], name, "float32")]
        flags = ["-p", OPERATORS, "-D", folder, "-I", 20, "-f", "json", "--hardware", hardware]
        found = cli("profile-op", "-a", f"from {backend}_ops import matmul", *inputs, *flags)["summary"]
        print(
            f"{backend} matmul: {found['median_ps'] / 1e9:.1f} ms, plainly timed {plain_ms(call):.1f} ms;"
            f" {found['roof_pct']:.0f}% of the calibrated roof"
        )
for _ in range(5):
    rows = cli("profile-hlo", "--ops", "add,tanh", "--format", "json")["rows"]
    print(", ".join(f"{row['op']} {row['latency_ps']} ps" for row in rows))

"""Runs matmuls and copies of growing size for `ridgeline-cli calibrate`."""

from __future__ import annotations

from pathlib import Path

from ridgeline_driver import Call, Json, describe, record, serve, show_progress, time_call
from ridgeline_frameworks import Framework, first_installed, framework_named

TYPES = {
    "fp32": "float32",
    "tf32": "float32",
    "bf16": "bfloat16",
    "fp16": "float16",
    "fp64": "float64",
    "int8": "int8",
}
MATMUL_SIZES = (128, 256, 512, 1024, 2048, 4096, 8192, 16384)
LONG_ENOUGH_NS = 60_000_000
TRIAL_NS = 400_000_000


class Trials:
    """Each trial gets a capture of its own, so that its arrays can go before the next one's are made."""

    def __init__(self, framework: Framework, folder: Path) -> None:
        self.framework = framework
        self.folder = folder
        self.done: list[Json] = []
        self.failed: list[Json] = []

    def run(self, call: Call, facts: Json) -> int:
        time_call(self.framework, call)
        warm_ns = time_call(self.framework, call)
        capture = str(self.folder / str(len(self.done)))
        times = record(self.framework, capture, [call] * min(max(TRIAL_NS // warm_ns, 5), 50))
        self.done.append({**facts, "capture": capture, "call_ns": times})
        return min(times)

    def sweep_matmuls(self, precision: str) -> None:
        for size in MATMUL_SIZES:
            show_progress(f"{precision} matmul, {size} x {size}")
            try:
                call = self.framework.matmul(size, TYPES[precision], allows_tf32=precision == "tf32")
                if self.run(call, {"precision": precision, "size": size}) > LONG_ENOUGH_NS:
                    return
            except Exception as error:  # a type that the device lacks, or no memory
                self.failed.append({"what": f"{precision} matmul of {size}", "reason": describe(error)})
                return

    def sweep_copies(self, sizes: list[int]) -> None:
        for size in sizes:
            show_progress(f"copy of {size / 2**20:.3g} MiB")
            try:
                self.run(self.framework.copy(size), {"size": size})
            except Exception as error:
                self.failed.append({"what": f"copy of {size:,} bytes", "reason": describe(error)})
                return


def calibrate(request: Json) -> Json:
    framework = framework_named(request.get("backend") or first_installed("jax", "torch"))
    trials = Trials(framework, Path(request["capture"]))
    trials.sweep_copies(request["copy_bytes"])
    usual = [name for name in TYPES if name != "tf32" or framework.platform == "GPU"]
    for precision in request["precisions"] or usual:
        trials.sweep_matmuls(precision)
    return {**framework.facts(), "trials": trials.done, "failed": trials.failed}


if __name__ == "__main__":
    serve(calibrate)

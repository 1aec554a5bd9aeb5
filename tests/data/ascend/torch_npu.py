"""Stands in for Ascend's plug-in: tensors stay on the CPU, and tasks are logged for the stand-in msprof."""

import itertools
import os
import time
import types

import torch

torch.npu = types.SimpleNamespace(
    is_available=lambda: True, get_device_name=lambda: "Ascend910B3", synchronize=lambda: None
)
plain_to = torch.Tensor.to
calls = itertools.count()


def run_task(op_type, core, microseconds):
    if "STAND_IN_TASKS" in os.environ:
        with open(os.environ["STAND_IN_TASKS"], "a") as log:
            print(op_type, core, time.time_ns(), microseconds, file=log)
    time.sleep(0.001)


def to(tensor, place):
    if place != "npu":
        return plain_to(tensor, place)
    run_task("Cast", "AI_VECTOR_CORE", 4)
    return tensor


torch.Tensor.to = to


def add(x, y):
    """The first two calls take 90 us, and later ones 5, 6 and 10 in turn."""
    number = next(calls) - 2
    run_task("Add", "AI_VECTOR_CORE", 90 if number < 0 else (5, 6, 10)[number % 3])
    return x + y

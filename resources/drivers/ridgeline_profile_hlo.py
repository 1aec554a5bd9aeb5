"""Runs chains of HLO ops, and single ops of given shapes, for `ridgeline-cli profile-hlo`."""

from __future__ import annotations

import functools
from typing import Any

from ridgeline_chains import BINARY, UNARY, Chains, Program, Size, Unfit, opcodes_in
from ridgeline_driver import Call, Json, WrongUsage, describe, record, serve, show_progress, time_call
from ridgeline_frameworks import Jax

LATENCY = Size(elements=1, links=32, rounds=256)
CLOCK = Size(elements=1, links=32, rounds=2048)
ARRAY_LINKS = 8
NO_CHAIN = {
    **dict.fromkeys(("bitcast", "bitcast-convert", "copy"), "it computes nothing"),
    **dict.fromkeys(
        ("compare", "convert", "imag", "is-finite", "real"),
        "its result has another type than its operand, so it cannot be chained",
    ),
    "dot": "it needs shapes: use --dot",
    "convolution": "it needs shapes: use --conv",
    "reduce": "it needs shapes: use --reduce",
}


class Schedule:
    """The calls to time. They take turns, so that a change in the machine's speed reaches all alike."""

    def __init__(self) -> None:
        self.calls: list[Call] = []

    def add(self, call: Call) -> int:
        if call not in self.calls:
            self.calls.append(call)
        return self.calls.index(call)

    def add_pair(self, programs: tuple[Program, Program], size: Size) -> Json:
        longer, shorter = (self.add(program.call) for program in programs)
        return {"program": longer, "baseline": shorter, "ops": size.elements * size.links * size.rounds}


def shaped_op(framework: Jax, spec: Json) -> Any:
    lax = framework.jax.lax
    if spec["op"] == "dot":
        return framework.jax.numpy.matmul
    if spec["op"] == "reduce":
        return lambda x: x.sum(axis=spec["axes"] or None, dtype=x.dtype)
    axes = "DHW"[5 - len(spec["shapes"][0]) :]
    layout = (f"N{axes}C", f"{axes}IO", f"N{axes}C")
    return lambda x, k: lax.conv_general_dilated(
        x, k, [spec["stride"]] * len(axes), "SAME", None, None, layout
    )


def add_shaped(framework: Jax, schedule: Schedule, spec: Json, dtype: str) -> Json:
    function = shaped_op(framework, spec)
    layouts = [framework.jax.ShapeDtypeStruct(shape, "float32") for shape in spec["shapes"]]
    try:
        framework.jax.eval_shape(function, *layouts)
    except (TypeError, ValueError, IndexError) as error:
        raise WrongUsage(f"{spec['op']} of {spec['text']}: the shapes do not fit: {error}") from error
    arrays = [framework.random(shape, dtype) for shape in spec["shapes"]]
    hlo = framework.jax.jit(function).lower(*arrays).compile().as_text()
    if not {spec["op"], "custom-call", "fusion"} & set(opcodes_in(hlo)):
        raise Unfit("the compiler removed it")
    call = framework.into_one_buffer(function, *arrays)
    time_call(framework, call)
    return {"whole": schedule.add(call)}


def profile(request: Json) -> Json:
    known = {*UNARY, *BINARY, *NO_CHAIN}
    ops = sorted({*UNARY, *BINARY}) if request["ops"] == ["all"] else list(dict.fromkeys(request["ops"]))
    for op in set(ops) - known:
        raise WrongUsage(f'--ops: no op "{op}"; there are {", ".join(sorted(known))}')
    framework = Jax("profile-hlo")
    is_cpu = framework.platform == "CPU"
    elements = request.get("elements") or (4096 if is_cpu else 1 << 22)
    throughput = Size(elements, ARRAY_LINKS, rounds=max(1, (1 << 17 if is_cpu else 1 << 24) // elements))
    chains = functools.cache(lambda dtype, size: Chains(framework, dtype, size))
    schedule = Schedule()

    def add_chains(op: str, dtype: str) -> Json:
        if op in NO_CHAIN:
            raise Unfit(NO_CHAIN[op])
        programs = chains(dtype, LATENCY).pair(op)
        row: Json = {"latency": schedule.add_pair(programs, LATENCY)}
        row["is_expanded"] = programs[0].opcodes.count(op) - programs[1].opcodes.count(op) < LATENCY.links
        try:
            row["throughput"] = schedule.add_pair(chains(dtype, throughput).pair(op), throughput)
        except Unfit as reason:
            row["reason"] = f"on arrays, {reason}"
        return row

    rows = []
    for spec in [*({"op": op} for op in ops), *request["shaped"]]:
        for name, dtype in request["dtypes"]:
            show_progress(f"Compiling {spec['op']} {name}")
            row = {"op": spec["op"], "dtype": name, "shapes": spec.get("text")}
            try:
                is_shaped = "shapes" in spec
                row |= (
                    add_shaped(framework, schedule, spec, dtype)
                    if is_shaped
                    else add_chains(spec["op"], dtype)
                )
            except Unfit as reason:
                row["reason"] = str(reason)
            except (TypeError, NotImplementedError) as error:
                is_of_type = "dtype" in str(error)
                row["reason"] = "it is not defined for this type" if is_of_type else describe(error)
            except (RuntimeError, ValueError, MemoryError) as error:
                row["reason"] = describe(error)
            rows.append(row)

    answer = {**framework.facts(), "rows": rows, "elements": elements}
    if is_cpu:  # each link is an xor and an add, which take a cycle each
        clock = schedule.add(chains("int32", CLOCK).baseline("and").call)
        answer["clock"] = {"program": clock, "cycles": 2 * CLOCK.links * CLOCK.rounds}
    if capability := getattr(framework.device, "compute_capability", None):
        answer["capability"] = str(capability)
    show_progress("Timing")
    answer["programs"] = len(schedule.calls)
    answer["call_ns"] = record(framework, request["capture"], schedule.calls * request["repeats"])
    return answer


if __name__ == "__main__":
    serve(profile)

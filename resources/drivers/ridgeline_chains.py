"""Programs that repeat one HLO op, each time on its own result."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ridgeline_frameworks import Jax

# Each HLO op's function in jax.lax.
UNARY = {
    **{name: name for name in ("abs", "cbrt", "ceil", "erf", "floor", "log", "logistic", "rsqrt", "sign")},
    **{name: name for name in ("sqrt", "tan", "tanh")},
    "cosine": "cos",
    "count-leading-zeros": "clz",
    "exponential": "exp",
    "exponential-minus-one": "expm1",
    "log-plus-one": "log1p",
    "negate": "neg",
    "not": "bitwise_not",
    "popcnt": "population_count",
    "round-nearest-afz": "round",
    "round-nearest-even": "round",
    "sine": "sin",
}
BINARY = {
    **{name: f"bitwise_{name}" for name in ("and", "or", "xor")},
    "add": "add",
    "atan2": "atan2",
    "divide": "div",
    "maximum": "max",
    "minimum": "min",
    "multiply": "mul",
    "power": "pow",
    "remainder": "rem",
    "shift-left": "shift_left",
    "shift-right-arithmetic": "shift_right_arithmetic",
    "shift-right-logical": "shift_right_logical",
    "subtract": "sub",
}
# With this as the other operand, which the compiler cannot see, a float stays in range by itself.
NEUTRAL = {"add": 0, "subtract": 0, "multiply": 1}
ADDITIVE = ("add", "subtract")

Step = Callable[[Any, Any, Any], Any]


class Unfit(Exception):
    """Why a chain would not tell the op's time."""


@dataclass(frozen=True)
class Size:
    elements: int
    links: int
    rounds: int  # of a loop around the chain, which makes it long enough to time and quick to compile


@dataclass
class Program:
    call: Callable[[], Any]
    opcodes: list[str]


def opcodes_in(hlo: str) -> list[str]:
    return re.findall(r"^\s*(?:ROOT )?%?[\w.-]+ = .*? ([a-z][a-z0-9-]*)\(", hlo, re.MULTILINE)


class Chains:
    """The chains of one type and size.

    Most ops would drift to 0, infinity or NaN, or be folded, if fed their own result. So a cheap step that
    brings the value back follows each, and a chain of those steps alone is the baseline.
    """

    def __init__(self, framework: Jax, dtype: str, size: Size) -> None:
        self.framework, self.dtype, self.size = framework, dtype, size
        self.is_integer = "int" in dtype
        self.baselines: dict[str, Program] = {}

    def restore(self, x: Any, anchors: Any, op: str) -> Any:
        """Of integer steps, none may end or begin with an op that LLVM could merge with the measured one."""
        first, second = anchors
        if not self.is_integer or op == "xor":
            return x * first + second
        return (x * first) ^ second if op in ADDITIVE else (x ^ first) + second

    def baseline(self, op: str) -> Program:
        key = op if self.is_integer and op in (*ADDITIVE, "xor") else ""
        if key not in self.baselines:
            links = self.size.links
            self.baselines[key] = self.compile(lambda x, _, anchors: self.restore(x, anchors, op), links, 0)
        return self.baselines[key]

    def filled(self, value: complex) -> Any:
        return self.framework.from_numpy(self.framework.numpy.full(self.size.elements, value), self.dtype)

    def compile(self, step: Step, links: int, operand: float) -> Program:
        jax = self.framework.jax

        def chain(start: Any, other: Any, anchors: Any) -> Any:
            def one_round(_: Any, x: Any) -> Any:
                for _ in range(links):
                    x = step(x, other, anchors)
                return x

            return jax.lax.fori_loop(0, self.size.rounds, one_round, start)

        # Floats settle between 0.6 and 1, where no op here is singular or has a short cut.
        centre = 0.7 + 0.3j if self.dtype.startswith("complex") else 0.7
        anchors = [self.filled(value) for value in ((0x55, 0x11) if self.is_integer else (0.125, centre))]
        arguments = (self.filled(77 if self.is_integer else centre), self.filled(operand), anchors)
        program = jax.jit(chain).lower(*arguments).compile({"xla_disable_hlo_passes": "algsimp"})
        if not jax.numpy.isfinite(program(*arguments)).all():
            raise Unfit("its chain ends in infinity or NaN")
        return Program(lambda: program(*arguments), opcodes_in(program.as_text()))

    def pair(self, op: str) -> tuple[Program, Program]:
        """The op's chain, and one with `links` fewer of the op."""
        lax = self.framework.jax.lax
        function = getattr(lax, BINARY.get(op) or UNARY[op])
        extra = (lax.RoundingMethod.TO_NEAREST_EVEN,) if op == "round-nearest-even" else ()
        links = self.size.links

        def apply(x: Any, other: Any, _: Any) -> Any:
            result = function(x, other) if op in BINARY else function(x, *extra)
            if result.dtype != x.dtype:
                raise Unfit("its result has another type than its operand, so it cannot be chained")
            return result

        def apply_and_restore(x: Any, other: Any, anchors: Any) -> Any:
            return self.restore(apply(x, other, anchors), anchors, op)

        if op in NEUTRAL and not self.is_integer:
            operand = NEUTRAL[op]
            longer, shorter = self.compile(apply, 2 * links, operand), self.compile(apply, links, operand)
        else:
            longer = self.compile(apply_and_restore, links, 3 if self.is_integer else 0.6)
            shorter = self.baseline(op)
        if len(longer.opcodes) - len(shorter.opcodes) < links:
            raise Unfit("the compiler removed its chain")
        if longer.opcodes.count("fusion") - shorter.opcodes.count("fusion") >= links // 2:
            raise Unfit("the compiler split its chain into several kernels")
        return longer, shorter

"""What Ridgeline's drivers share: a request and a result as JSON files, and the timing of calls."""

from __future__ import annotations

import contextlib
import json
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ridgeline_frameworks import Framework

Json = dict[str, Any]
Call = Callable[[], Any]


class Refusal(Exception):
    """A failure that its message explains in full."""


class WrongUsage(Refusal):
    """The command line was at fault."""


def describe(error: BaseException) -> str:
    lines = str(error).strip().splitlines()
    return type(error).__name__ + (f": {lines[0]}" if lines else "")


@contextlib.contextmanager
def blaming(culprit: str) -> Iterator[None]:
    """Turns an exception in the user's code into a refusal, after showing their part of the traceback."""
    try:
        yield
    except Refusal:
        raise
    except (Exception, SystemExit) as error:
        here = Path(__file__).parent
        frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).parent != here]
        frames = [f for f in frames if f.filename != contextlib.__file__ and "importlib" not in f.filename]
        if frames:
            lines = traceback.format_list(frames) + traceback.format_exception_only(type(error), error)
            print("Traceback (most recent call last):\n", *lines, sep="", end="", file=sys.stderr)
        hint = ". Every call gets the same arrays, so none may be donated" if "donated" in str(error) else ""
        raise Refusal(f"{culprit} raised {describe(error).rstrip('.')}{hint}") from error


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)


def time_call(framework: Framework, call: Call) -> int:
    """Nanoseconds until the device has finished."""
    start = time.perf_counter_ns()
    framework.wait(call())
    return time.perf_counter_ns() - start


def record(framework: Framework, capture: str | None, calls: Sequence[Call]) -> list[int]:
    """Makes the calls under the profiler, each as a step, and gives the time of each as the host saw it."""
    times = []
    with framework.profiler(Path(capture)) if capture else contextlib.nullcontext():
        for number, call in enumerate(calls):
            with framework.step(number):
                times.append(time_call(framework, call))
    return times


def serve(work: Callable[[Json], Json]) -> None:
    """Answers the request in the first argument or else, for a run by hand, the one beside the script."""
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(sys.argv[0]).with_suffix(".json")
    request = json.loads(path.read_text(encoding="utf-8"))
    del sys.argv[1:]

    def answer(result: Json) -> None:
        if "result" in request:
            Path(request["result"]).write_text(json.dumps(result, allow_nan=False), encoding="utf-8")
        elif result:
            print(json.dumps(result))

    answer({})  # msprof does not pass on its application's exit status, so this tells a crash from no start
    try:
        answer(work(request))
    except Refusal as refusal:
        message = str(refusal).encode(errors="replace").decode()
        answer({"error": message, "is_usage": isinstance(refusal, WrongUsage)})
        sys.exit(1)
    finally:
        show_progress("")

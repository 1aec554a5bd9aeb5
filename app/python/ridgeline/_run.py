from __future__ import annotations

import json
import os
import shutil
import subprocess
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _core
from ._result import DataLossWarning, Note, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Selection(TypedDict, total=False):
    """The keywords that every view takes, as the command line's flags of those names."""

    host: str | Sequence[str]
    device: str | Sequence[str]
    step: int | Sequence[int]
    stage: Literal["prefill", "decode", "mixed"]
    range: str | tuple[int, int]
    iteration: int
    loop: str
    scope: str
    source: str
    category: str
    module: str
    match: str
    phase: Literal["forward", "backward", "remat"]
    kind: Literal["compute", "communication", "data_movement", "other"]
    hardware: str | os.PathLike[str]
    costs: str | os.PathLike[str]
    top: int


def _plain(value: Any) -> object:
    """Paths, ranges of steps and NumPy's numbers."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value)


def _encode(keywords: Mapping[str, object]) -> str:
    if isinstance(span := keywords.get("range"), (tuple, list)):
        keywords = {**keywords, "range": ":".join(f"{int(time)}ps" for time in span)}
    return json.dumps(keywords, default=_plain, allow_nan=False)


def _place(path: str | os.PathLike[str]) -> bytes:
    place = os.fsencode(path)
    return place if _core.is_remote(place) else os.path.abspath(os.path.expanduser(place))


def _warn_of_losses(notes: Iterable[Note], depth: int) -> None:
    for note in notes:
        if note.loses_data:
            warnings.warn(note.message, DataLossWarning, stacklevel=depth)


class Run:
    """A loaded capture, from `ridgeline.open`. It has a method for each view. Any thread may call them."""

    def __init__(self, core: _core.OpenRun) -> None:
        self._core = core
        self.name: str = core.name()
        self.notes: list[Note] = [Note(*note) for note in core.notes()]

    def __repr__(self) -> str:
        return f"<ridgeline.Run {self.name!r}>"

    def _ask(self, view: str, selection: Selection, /, **options: object) -> Result:
        result = Result(self._core.ask(view, _encode({**selection, **options})))
        _warn_of_losses(result.notes, depth=4)
        return result

    def show(self, view: str = "overview") -> subprocess.Popen[bytes]:
        """Opens the run in Ridgeline's window, which must be on PATH, and returns at once."""
        program = shutil.which("ridgeline")
        if program is None:
            raise FileNotFoundError("the window, `ridgeline`, is not on PATH; pip does not install it")
        if view not in (*_core.views(), "timeline", "sql"):
            raise _core.UsageError(f'no view "{view}"')
        return subprocess.Popen(
            [program, self._core.link(view)], stdin=subprocess.DEVNULL, start_new_session=True
        )

    def sql(self, query: str = "", **selection: Unpack[Selection]) -> Result:
        """One SELECT on `events`, `edges` and every view. Without one, lists their columns."""
        return self._ask("sql", selection, query=query)

    def overview(
        self,
        *,
        model_flops: float | None = None,
        tokens: float | None = None,
        job_devices: float | None = None,
        **selection: Unpack[Selection],
    ) -> Result:
        """Headline figures, where the time goes, top scopes and top ops."""
        return self._ask(
            "overview", selection, model_flops=model_flops, tokens=tokens, job_devices=job_devices
        )

    def scopes(
        self,
        *,
        merge_siblings: bool = False,
        iterations: bool = False,
        raw: bool = False,
        ops: bool = False,
        regions: bool = False,
        path: bool = False,
        **selection: Unpack[Selection],
    ) -> Result:
        """Time by model layer."""
        return self._ask(
            "scopes",
            selection,
            merge_siblings=merge_siblings,
            iterations=iterations,
            raw=raw,
            ops=ops,
            regions=regions,
            path=path,
        )

    def roofline(self, *, by: str | None = None, **selection: Unpack[Selection]) -> Result:
        """How far each op is from the hardware's limit."""
        return self._ask("roofline", selection, by=by)

    def ops(self, *, by: str | None = None, path: bool = False, **selection: Unpack[Selection]) -> Result:
        """Every op, longest self time first."""
        return self._ask("ops", selection, by=by, path=path)

    def findings(self, *, mesh: str | None = None, **selection: Unpack[Selection]) -> Result:
        """What slows the step down, and what to try."""
        return self._ask("findings", selection, mesh=mesh)

    def critical_path(
        self, *, by: str | None = None, own: bool = False, **selection: Unpack[Selection]
    ) -> Result:
        """What a step waits for: the ops, host functions and waits that add up to it."""
        return self._ask("critical-path", selection, by=by, own=own)

    def what_if(
        self,
        *,
        scale: list[str] | None = None,
        chip: str | None = None,
        at_roof: bool = False,
        no_launch_overhead: bool = False,
        no_straggler: bool = False,
        no_syncs: bool = False,
        fast_links: bool = False,
        path: bool = False,
        timeline: bool = False,
        **selection: Unpack[Selection],
    ) -> Result:
        """What each step would take after a change, such as scale=["kind:communication=0.5"]."""
        return self._ask(
            "what-if",
            selection,
            scale=scale,
            chip=chip,
            at_roof=at_roof,
            no_launch_overhead=no_launch_overhead,
            no_straggler=no_straggler,
            no_syncs=no_syncs,
            fast_links=fast_links,
            path=path,
            timeline=timeline,
        )

    def expected(self, *, by: str | None = None, **selection: Unpack[Selection]) -> Result:
        """The time at the roof beside the measured time."""
        return self._ask("expected", selection, by=by)

    def steps(self, **selection: Unpack[Selection]) -> Result:
        """Each step's length and budget on each device."""
        return self._ask("steps", selection)

    def budget(self, **selection: Unpack[Selection]) -> Result:
        """Each device's time as compute, communication, data movement and idle."""
        return self._ask("budget", selection)

    def gaps(self, **selection: Unpack[Selection]) -> Result:
        """The longest idle gaps, and their causes."""
        return self._ask("gaps", selection)

    def host(
        self,
        *,
        top_down: bool = False,
        bottom_up: bool = False,
        own: bool = False,
        **selection: Unpack[Selection],
    ) -> Result:
        """Time by host function, with the devices' idle time meanwhile."""
        return self._ask("host", selection, top_down=top_down, bottom_up=bottom_up, own=own)

    def noncompute(self, *, merge_siblings: bool = False, **selection: Unpack[Selection]) -> Result:
        """Copies, casts, layout changes and waits."""
        return self._ask("noncompute", selection, merge_siblings=merge_siblings)

    def efficiency(
        self,
        *,
        model_flops: float | None = None,
        tokens: float | None = None,
        job_devices: float | None = None,
        **selection: Unpack[Selection],
    ) -> Result:
        """Utilisation, MFU and tokens per second."""
        return self._ask(
            "efficiency", selection, model_flops=model_flops, tokens=tokens, job_devices=job_devices
        )

    def collectives(
        self, *, by: str | None = None, mesh: str | None = None, **selection: Unpack[Selection]
    ) -> Result:
        """Exposed and hidden time, payload and bus rate of each collective."""
        return self._ask("collectives", selection, by=by, mesh=mesh)

    def transfers(self, **selection: Unpack[Selection]) -> Result:
        """Slack, stall and the slowest peer of each transfer between TPU slices."""
        return self._ask("transfers", selection)

    def regions(self, **selection: Unpack[Selection]) -> Result:
        """Time and use of each unit in the named regions of Pallas kernels."""
        return self._ask("regions", selection)

    def counters(
        self, *, name: str | None = None, per_op: bool = False, **selection: Unpack[Selection]
    ) -> Result:
        """Each device's counters: its units' use, power and throttling."""
        return self._ask("counters", selection, name=name, per_op=per_op)

    def sparsecore(self, **selection: Unpack[Selection]) -> Result:
        """The SparseCores' ops, and how long the TensorCore waits for them."""
        return self._ask("sparsecore", selection)

    def stragglers(self, **selection: Unpack[Selection]) -> Result:
        """Which device the others wait for."""
        return self._ask("stragglers", selection)

    def hosts(self, *, over_time: bool = False, **selection: Unpack[Selection]) -> Result:
        """Hosts that behave alike, and outliers with what differs."""
        return self._ask("hosts", selection, over_time=over_time)

    def memory(
        self,
        *,
        by: str | None = None,
        space: str | None = None,
        over_time: bool = False,
        **selection: Unpack[Selection],
    ) -> Result:
        """The buffers alive at a compiled program's peak."""
        return self._ask("memory", selection, by=by, space=space, over_time=over_time)

    def heap(
        self,
        *,
        by: str | None = None,
        allocator: str | None = None,
        over_time: bool = False,
        top_down: bool = False,
        **selection: Unpack[Selection],
    ) -> Result:
        """The blocks alive at an allocator's peak."""
        return self._ask(
            "heap", selection, by=by, allocator=allocator, over_time=over_time, top_down=top_down
        )

    def bottleneck(self, *, op: str | None = None, **selection: Unpack[Selection]) -> Result:
        """One op's rates against the hardware's limits."""
        return self._ask("bottleneck", selection, op=op)

    def executions(
        self,
        *,
        op: str | None = None,
        over_time: bool = False,
        histogram: bool = False,
        **selection: Unpack[Selection],
    ) -> Result:
        """One op's executions, with percentiles in the summary."""
        return self._ask("executions", selection, op=op, over_time=over_time, histogram=histogram)

    def graph(self, *, op: str | None = None, **selection: Unpack[Selection]) -> Result:
        """The HLO instructions around one op."""
        return self._ask("graph", selection, op=op)

    def kernels(self, *, rules: bool = False, **selection: Unpack[Selection]) -> Result:
        """Each kernel's launch shape and use of the hardware."""
        return self._ask("kernels", selection, rules=rules)

    def types(self, **selection: Unpack[Selection]) -> Result:
        """Time by type of op and of core."""
        return self._ask("types", selection)

    def sources(self, *, stacks: bool = False, **selection: Unpack[Selection]) -> Result:
        """Time by source line."""
        return self._ask("sources", selection, stacks=stacks)

    def loops(self, **selection: Unpack[Selection]) -> Result:
        """Time per loop iteration and device."""
        return self._ask("loops", selection)

    def modules(self, **selection: Unpack[Selection]) -> Result:
        """Each compiled program's time, FLOPs, bytes and memory."""
        return self._ask("modules", selection)

    def info(self, **selection: Unpack[Selection]) -> Result:
        """The hosts, devices and lanes."""
        return self._ask("info", selection)

    def events(
        self,
        *,
        lane: str | None = None,
        name: str | None = None,
        longest: bool = False,
        **selection: Unpack[Selection],
    ) -> Result:
        """Single events of devices and host threads."""
        return self._ask("events", selection, lane=lane, name=name, longest=longest)


def open(
    path: str | os.PathLike[str],
    *,
    run: str | Sequence[str] = (),
    host: str | Sequence[str] = (),
    op_rules: str | os.PathLike[str] | None = None,
    no_align: bool = False,
) -> Run:
    """Reads a capture, an archive or a run's folder; under a log root, the newest or those named `run`."""
    keywords = _encode({"run": run, "host": host, "op_rules": op_rules, "no_align": no_align})
    opened = Run(_core.OpenRun(_place(path), keywords))
    _warn_of_losses(opened.notes, depth=3)
    return opened


def compare(
    a: Run | str | os.PathLike[str],
    b: Run | str | os.PathLike[str],
    *,
    by: str | None = None,
    pair: Iterable[tuple[str, str]] = (),
    mesh: str | None = None,
    **selection: Unpack[Selection],
) -> Result:
    """What changed from run A to run B, per step and device."""
    before, after = (each if isinstance(each, Run) else open(each) for each in (a, b))
    keywords: dict[str, object] = {**selection, "by": by, "mesh": mesh}
    keywords["pair"] = [name for both in pair for name in both]
    result = Result(before._core.compare(after._core, _encode(keywords)))
    _warn_of_losses(result.notes, depth=3)
    return result


def runs(
    *paths: str | os.PathLike[str],
    op_rules: str | os.PathLike[str] | None = None,
    **selection: Unpack[Selection],
) -> Result:
    """A row for each run, with the run where a change began. A log root gives its runs, oldest first."""
    if not paths:
        raise _core.UsageError("give at least one path")
    return Result(_core.runs([_place(path) for path in paths], _encode({**selection, "op_rules": op_rules})))

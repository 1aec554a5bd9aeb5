"""Summarizes a run's hosts as Ray tasks, where the data is: `python -m ridgeline.fleet URL -o DIR`."""

from __future__ import annotations

import argparse
import contextlib
import hashlib
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _core

try:
    import fsspec
    import ray
except ImportError as error:
    raise ImportError("ridgeline.fleet needs Ray and fsspec: pip install 'ridgeline[fleet]'") from error

_Summary = tuple[str, bytes, bool]  # a file's name and bytes, and whether it only stands for a lost host

_JOURNAL = ".fleet-done"
_JOURNAL_HEAD = "ridgeline fleet journal 1"
_RETRIES = 3
_MERGED_AT_ONCE = 64


@dataclass
class Outcome:
    """What `summarize` did. Hosts go by the URL of their first file."""

    folder: Path
    summarized: int = 0
    skipped: int = 0  # they were done before
    lost: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Host:
    folder: str
    files: tuple[str, ...]
    stamp: str  # changes with its files or the rules

    @property
    def url(self) -> str:
        return f"{self.folder}/{self.files[0]}"


def _seconds(info: Mapping[str, Any]) -> float:
    """Each file system has its own name for the time of change."""
    stamp = next((info[key] for key in ("LastModified", "mtime", "updated") if info.get(key)), 0)
    if hasattr(stamp, "timestamp"):
        return float(stamp.timestamp())
    return stamp if isinstance(stamp, float) else 0.0


def _list_hosts(url: str, run: str | None, rules: str, options: Mapping[str, Any]) -> list[_Host]:
    system, root = fsspec.core.url_to_fs(url, **options)
    root = root.rstrip("/")
    system.invalidate_cache()
    base = url.rstrip("/") if "://" in url and not url.startswith("file://") else root
    found = {
        path[len(root) + 1 :]: (int(info["size"]), _seconds(info))
        for path, info in system.find(root, detail=True).items()
        if path.startswith(root + "/")
    }
    listed = [(path, size, modified) for path, (size, modified) in found.items()]
    folder, hosts = _core.hosts_among(base, listed, [run] if run else [])

    def stamp_of(files: list[str]) -> str:
        facts = [(name, found[f"{folder}/{name}"[len(base) + 1 :]]) for name in files]
        return hashlib.sha256(json.dumps([folder, facts, rules]).encode()).hexdigest()

    return [_Host(folder, tuple(files), stamp_of(files)) for files in hosts]


def _summarize_host(host: _Host, rules: str, options: Mapping[str, Any]) -> list[_Summary]:
    system, root = fsspec.core.url_to_fs(host.folder, **options)
    with tempfile.TemporaryDirectory(prefix="ridgeline-") as copy:
        for name in host.files:
            target = Path(copy, name)
            if ".." in Path(name).parts or Path(name).is_absolute():
                raise ValueError(f"{name} leads out of the run's folder")
            target.parent.mkdir(parents=True, exist_ok=True)
            system.get_file(f"{root}/{name}", str(target))
        return _core.summarize_copy(copy, list(host.files), host.folder, rules)


def _merge(*summaries: bytes) -> bytes:
    return _core.merge(list(summaries))


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    draft.write_bytes(data)
    draft.replace(path)


def _done_in(folder: Path) -> set[str]:
    """The stamps of the hosts whose summaries are there. A line that a crash cut short names no file."""
    journal = folder / _JOURNAL
    lines = journal.read_text().splitlines() if journal.exists() else []
    if lines[:1] != [_JOURNAL_HEAD]:
        journal.write_text(_JOURNAL_HEAD + "\n")
        return set()
    latest = {tuple(words[1:]): words[0] for words in map(str.split, lines[1:]) if len(words) > 1}
    return {stamp for names, stamp in latest.items() if all((folder / name).exists() for name in names)}


@contextlib.contextmanager
def _cluster(address: str | None) -> Iterator[None]:
    """The caller's connection, the cluster that is named or runs here, or else Ray on this machine."""
    if ray.is_initialized():
        yield
        return
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ray.init(address=address, include_dashboard=False, log_to_driver=False, logging_level="ERROR")
    try:
        yield
    finally:
        ray.shutdown()


def _as_they_end(hosts: list[_Host], start: Callable[[_Host], Any]) -> Iterator[tuple[_Host, Any]]:
    """Only so many are under way that their results do not pile up."""
    waiting = hosts[::-1]
    running: dict[Any, _Host] = {}
    while waiting or running:
        room = 16 + 4 * int(ray.cluster_resources().get("CPU", 1))
        while waiting and len(running) < room:
            host = waiting.pop()
            running[start(host)] = host
        for result in ray.wait(list(running))[0]:
            yield running.pop(result), result


def summarize(
    url: str,
    output: str | os.PathLike[str],
    *,
    run: str | None = None,
    address: str | None = None,
    op_rules: str | os.PathLike[str] | None = None,
    storage_options: Mapping[str, Any] | None = None,
    memory_gb: float | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Outcome:
    """Adds a summary of each host of the run at `url` to the folder `output`, unless it has that one.

    A host whose worker dies or whose download fails is tried three more times. One that still cannot be
    read is listed as lost, in the outcome and in the folder. `progress` gets the hosts done and all.
    """
    options = dict(storage_options or {})
    rules = Path(op_rules).read_text(encoding="utf-8-sig") if op_rules else ""
    if _core.is_remote(os.fsencode(output)):
        raise _core.UsageError("summaries are written on this machine. Give a folder here")
    hosts = _list_hosts(url, run, rules, options)
    outcome = Outcome(Path(output))
    if any(outcome.folder.resolve() == Path(host.url).resolve().parent for host in hosts):
        raise _core.UsageError("the capture lies there. Choose a folder of its own for the summaries")
    outcome.folder.mkdir(parents=True, exist_ok=True)
    done = _done_in(outcome.folder)
    wanted = [host for host in hosts if host.stamp not in done]
    outcome.skipped = len(hosts) - len(wanted)
    if not wanted:
        return outcome
    with _cluster(address), (outcome.folder / _JOURNAL).open("a", buffering=1) as journal:
        journal.write("\n")
        task = ray.remote(_summarize_host).options(
            max_retries=_RETRIES,
            retry_exceptions=[OSError],
            memory=int(memory_gb * 1e9) if memory_gb else None,
            scheduling_strategy="SPREAD",
        )
        ended = _as_they_end(wanted, lambda host: task.remote(host, rules, options))
        for count, (host, result) in enumerate(ended, outcome.skipped + 1):
            try:
                summaries = ray.get(result)
            except ray.exceptions.RayError as error:
                cause = getattr(error, "cause", error)
                if isinstance(cause, _core.UsageError):
                    raise cause from None
                summaries = [_core.summary_of_lost(host.url, f"{host.url}: {cause!r}")]
            for name, data, _ in summaries:
                _replace(outcome.folder / name, data)
            if any(is_lost for _, _, is_lost in summaries):
                outcome.lost.append(host.url)
                print("lost", *(name for name, _, _ in summaries), file=journal)
            else:
                outcome.summarized += 1
                print(host.stamp, *(name for name, _, _ in summaries), file=journal)
            if progress:
                progress(count, len(hosts))
    return outcome


def merge(
    folder: str | os.PathLike[str], output: str | os.PathLike[str], *, address: str | None = None
) -> None:
    """Merges a folder's summaries into one file, which is the same however the tasks were grouped."""
    paths = sorted(Path(folder).glob("*.ridgesum"))
    if not paths or Path(output).suffix != ".ridgesum":
        raise _core.UsageError("give a folder of summaries, and a file whose name ends in .ridgesum")
    if Path(output).exists() or Path(output).resolve().parent == Path(folder).resolve():
        raise _core.UsageError(f"{output} must be a new file, outside the folder")
    with _cluster(address):
        task = ray.remote(_merge)
        parts = [ray.put(path.read_bytes()) for path in paths]
        while True:
            starts = range(0, len(parts), _MERGED_AT_ONCE)
            parts = [task.remote(*parts[first : first + _MERGED_AT_ONCE]) for first in starts]
            if len(parts) == 1:
                break
        _replace(Path(output), ray.get(parts[0]))


def _show_progress() -> Callable[[int, int], None]:
    last = 0.0

    def show(count: int, hosts: int) -> None:
        nonlocal last
        is_terminal = sys.stderr.isatty()
        if count == hosts or time.monotonic() - last > (0.2 if is_terminal else 10):
            last = time.monotonic()
            end = "\r" if is_terminal and count < hosts else "\n"
            print(f"{count:,} of {hosts:,} hosts", end=end, file=sys.stderr, flush=True)

    return show


def main() -> int:
    parser = argparse.ArgumentParser("python -m ridgeline.fleet", description=__doc__.split(":")[0])
    parser.add_argument("url", help="a run's folder or a log root: gs://, s3://, or any path of fsspec's")
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="a folder on this machine")
    parser.add_argument("--run", metavar="NAME", help="under a log root, this run (default: the newest)")
    parser.add_argument("--address", help="a Ray cluster's (default: RAY_ADDRESS, or this machine)")
    parser.add_argument("--op-rules", metavar="FILE", help="your own kinds, operations and scopes")
    parser.add_argument("--memory-gb", type=float, metavar="N", help="what Ray sets aside for each host")
    parser.add_argument("--merge", metavar="FILE", help="also merge the folder into one FILE.ridgesum")
    given = parser.parse_args()
    try:
        outcome = summarize(
            given.url,
            given.output,
            run=given.run,
            address=given.address,
            op_rules=given.op_rules,
            memory_gb=given.memory_gb,
            progress=_show_progress(),
        )
        if given.merge:
            merge(given.output, given.merge, address=given.address)
    except (OSError, ImportError, ValueError) as error:
        print(f"ridgeline.fleet: {error}", file=sys.stderr)
        return 2 if isinstance(error, ValueError) else 1
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        return 130
    for url in outcome.lost:
        print(f"lost: {url}", file=sys.stderr)
    print(
        f"{outcome.summarized:,} hosts summarized, {outcome.skipped:,} done before and "
        f"{len(outcome.lost):,} lost, in {outcome.folder}",
        file=sys.stderr,
    )
    return 1 if outcome.lost else 0


if __name__ == "__main__":
    sys.exit(main())

import inspect
import json
import os
import re
import signal
import subprocess
import threading
from pathlib import Path

import pytest
import ridgeline

ROOT = Path(__file__).parents[2]
US = 1_000_000
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"


def write_job(folder, length=100):
    """Three steps on two ranks, each with a matmul of `length` µs, an all-reduce and a copy."""
    folder.mkdir()
    for rank in (0, 1):
        events = []
        for step in range(3):
            events.append(
                dict(
                    cat="user_annotation", name=f"ProfilerStep#{step}", pid=9, tid=9, ts=1000 * step, dur=900
                )
            )
            work = [
                ("aten::mm", "kernel", "gemm<b>", length),
                ("c10d::allreduce_", "kernel", "ncclKernel_AllReduce", 40),
                ("aten::copy_", "gpu_memcpy", "Memcpy HtoD", 10),
            ]
            for place, (call, category, name, dur) in enumerate(work):
                at, link = 1000 * step + 300 * place, dict(correlation=1 + 3 * step + place)
                events += [
                    dict(cat="cpu_op", name=call, pid=9, tid=9, ts=at + 1, dur=8),
                    dict(
                        cat="cuda_runtime", name="cudaLaunchKernel", pid=9, tid=9, ts=at + 2, dur=3, args=link
                    ),
                    dict(
                        cat=category,
                        name=name,
                        pid=0,
                        tid=7,
                        ts=at + 10,
                        dur=dur,
                        args=dict(link, device=0, stream=7, bytes=4000),
                    ),
                ]
        trace = dict(
            distributedInfo=dict(rank=rank, world_size=2), traceEvents=[dict(e, ph="X") for e in events]
        )
        (folder / f"rank{rank}.pt.trace.json").write_text(json.dumps(trace))
    return folder


@pytest.fixture
def logs(tmp_path):
    return write_job(tmp_path / "logs")


def test_each_view_has_a_method_with_its_options_and_gives_what_the_command_line_does():
    sample = ROOT / "resources/samples/transformer.xplane.pb.zst"
    run = ridgeline.open(sample)
    for view, options in ridgeline._core.views().items():
        method = getattr(run, view.replace("-", "_"))
        assert set(inspect.signature(method).parameters) == {*options, "selection"}
        command = [os.environ["RIDGELINE_CLI"], view, sample, "--format", "json", "--top", "50"]
        expected, result = json.loads(subprocess.check_output(command)), method(top=50)
        assert (
            list(result) == result.to_arrow().to_pylist() == result.to_polars().to_dicts() == expected["rows"]
        ), view
        assert (result.summary, result.omitted_rows) == (expected["summary"], expected["omitted_rows"]), view
        assert [note.message for note in result.notes] == [note["message"] for note in expected["notes"]]


def test_keywords_select_and_pandas_gets_the_types(logs):
    frame = ridgeline.open(logs).events(host="rank1", step=range(1, 3), kind="compute").to_pandas()
    assert frame["duration_ps"].tolist() == [100 * US] * 2 and frame["duration_ps"].dtype == "int64"
    assert frame.attrs["summary"] == {"events": 2}


def test_a_rows_times_select_what_ran_beside_it(logs):
    run = ridgeline.open(logs)
    (first,) = run.events(name="aten::mm", lane="Stream 7")[:1]
    beside = run.events(range=(first["start_ps"], first["end_ps"]), device="GPU:0", lane="Stream 7")
    assert beside["host"] == ["rank0", "rank1"]


def test_a_column_takes_the_widest_type_of_its_values(logs):
    table = ridgeline.open(logs).sql("VALUES (NULL, 1, 1), (2, 2.5, 'é'), (3, NULL, '')").to_arrow()
    table.validate(full=True)
    assert [column.to_pylist() for column in table.columns] == [
        [None, 2, 3],
        [1.0, 2.5, None],
        ["1", "é", ""],
    ]


def test_two_runs_are_compared(logs, tmp_path):
    result = ridgeline.compare(logs, write_job(tmp_path / "slower", 150), by="op")
    assert {row["name"]: row["delta_ps"] for row in result}["aten::mm"] == 50 * US


def test_mistakes_are_named(logs, tmp_path):
    run = ridgeline.open(logs)
    for ask, cause in [
        (lambda: run.ops(stepp=1), "stepp"),
        (lambda: run.ops(by="x"), "one of"),
        (lambda: run.sql("SELEC"), "syntax"),
    ]:
        with pytest.raises(ridgeline.UsageError, match=cause):
            ask()
    with pytest.raises(ridgeline.CaptureError, match="absent"):
        ridgeline.open(tmp_path / "absent")


def test_lost_data_warns(logs):
    file = logs / "rank0.pt.trace.json"
    file.write_text(file.read_text()[:-200])
    with pytest.warns(ridgeline.DataLossWarning):
        run = ridgeline.open(file)
    with pytest.warns(ridgeline.DataLossWarning):
        assert "truncated" in [note.code for note in run.ops().notes]


def test_a_notebook_gets_names_as_text(logs):
    page = ridgeline.open(logs).events(kind="compute")._repr_html_()
    assert "gemm&lt;" in page and "<b>" not in page and "100 µs" in page


def test_another_thread_runs_meanwhile_and_can_interrupt(logs):
    run = ridgeline.open(logs)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        run.sql(ENDLESS)
    assert run.sql("SELECT 1 AS one")[0] == {"one": 1}


def test_show_hands_the_window_a_link(logs, tmp_path, monkeypatch):
    window = tmp_path / "ridgeline"
    window.write_text('#!/bin/sh\necho "$1" > "$0.link"\n')
    window.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    ridgeline.open(logs).show("timeline").wait()
    link = (tmp_path / "ridgeline.link").read_text()
    assert link.startswith("ridgeline:open?path=") and "logs" in link and "view=timeline" in link


def test_the_manual_runs(logs, monkeypatch):
    monkeypatch.chdir(logs.parent)
    first, analyses = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    names = {}
    exec(first, names)
    found = {line.partition("  # ")[2].split()[0]: eval(line, names) for line in analyses.splitlines()}
    assert all(value == 0 or len(value) > 0 for value in found.values())
    assert found["get_memory_bw_summary"][0]["gb_per_s"] == pytest.approx(0.4)
    assert {row["delay_ps"] for row in found["get_cuda_kernel_launch_stats"]} == {5 * US}
    assert {row["queued"] for row in found["get_queue_length_time_series"]} == {0, 1}


def test_what_if_takes_a_list_of_scales():
    run = ridgeline.open(ROOT / "resources/samples/transformer.xplane.pb.zst")
    summary = run.what_if(scale=["kind:compute=2", "kind:communication=2"]).summary
    assert summary["step_ps"] < summary["predicted_step_ps"] <= 2 * summary["step_ps"]


def test_runs_has_a_row_for_each_run_in_the_order_given(tmp_path):
    for name in "abc":
        write_job(tmp_path / name)
    table = ridgeline.runs(*(tmp_path / name for name in "cab"))
    assert [(row["run"], row["compute_ps"]) for row in table] == [(name, 100 * US) for name in "cab"]

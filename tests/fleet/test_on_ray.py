import os
import subprocess
import sys

import pytest
import ridgeline
from ridgeline import fleet

RUN = "plugins/profile/2026_01_02_03_04_05"


def assert_same(summaries, capture):
    summarized, joint = ridgeline.open(summaries), ridgeline.open(capture)
    assert list(summarized.budget()) == list(joint.budget())
    for view, key in (("ops", "self_ps"), ("collectives", "waiting_ps")):
        got, want = ({row["name"]: row[key] for row in getattr(run, view)()} for run in (summarized, joint))
        assert got == want


def test_quick_a_node_that_dies_halfway_costs_no_host(job, cluster, tmp_path):
    folder, url = job
    seen = []

    def progress(count, hosts):
        seen.append((count, hosts))
        if count == 12:
            cluster.remove_node(next(iter(cluster.worker_nodes)), allow_graceful=False)

    outcome = fleet.summarize(url, tmp_path / "summaries", progress=progress)
    assert (outcome.summarized, outcome.lost, seen[-1]) == (24, [], (24, 24))
    assert not cluster.worker_nodes
    assert_same(outcome.folder, folder)


def test_it_goes_on_where_it_stopped_and_redoes_a_changed_host(job, store, cluster, tmp_path):
    folder, url = job

    def stop(count, _):
        if count == 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fleet.summarize(url, tmp_path / "summaries", progress=stop)
    outcome = fleet.summarize(url, tmp_path / "summaries")
    assert (outcome.skipped, outcome.summarized) == (10, 14)
    assert_same(outcome.folder, folder)
    store.pipe(f"{url}/{RUN}/host-3.xplane.pb", (folder / "host-3.xplane.pb").read_bytes())
    assert fleet.summarize(url, tmp_path / "summaries").summarized == 1


def test_an_unreadable_host_is_lost_data(job, store, cluster, tmp_path):
    _, url = job
    store.pipe(f"{url}/{RUN}/host-5.xplane.pb", b"\n\x7f")
    outcome = fleet.summarize(url, tmp_path / "summaries")
    assert (outcome.summarized, outcome.lost) == (23, [f"{url}/{RUN}/host-5.xplane.pb"])
    with pytest.warns(ridgeline.DataLossWarning, match=f"{url}/{RUN}/host-5"):
        assert len(ridgeline.open(outcome.folder).hosts()) == 23


def test_one_command_without_a_cluster_gives_what_the_command_line_does(job, tmp_path):
    folder, url = job
    words = [url, "-o", tmp_path / "summaries", "--merge", tmp_path / "ray.ridgesum"]
    subprocess.run([sys.executable, "-m", "ridgeline.fleet", *words], check=True)
    assert_same(tmp_path / "ray.ridgesum", folder)
    subprocess.run(
        [os.environ["RIDGELINE_CLI"], "summarize", url, "-o", tmp_path / "cli.ridgesum"], check=True
    )
    assert_same(tmp_path / "cli.ridgesum", folder)

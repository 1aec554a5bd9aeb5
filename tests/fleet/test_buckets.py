import json
import os
import subprocess

import pytest


def cli(*words, **environment):
    command = [os.environ["RIDGELINE_CLI"], *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, **environment})


def rows(*words, **environment):
    done = cli(*words, "--format", "json", **environment)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["rows"]


def cached(home):
    return sorted(path.name for path in (home / "ridgeline").rglob("*") if path.is_file())


def test_quick_only_the_chosen_hosts_are_fetched_into_a_private_cache(job, home):
    folder, url = job
    assert rows("budget", url, "--host", "host-7") == rows("budget", folder, "--host", "host-7")
    assert cached(home) == ["host-7.xplane.pb"]
    assert (home / "ridgeline/remote").stat().st_mode & 0o777 == 0o700


def test_the_cache_keeps_to_its_limit(job, home):
    folder, url = job
    limit = dict(RIDGELINE_CACHE_GB=str(2.5 * (folder / "host-0.xplane.pb").stat().st_size / 1e9))
    for host in range(4):
        rows("budget", url, "--host", f"host-{host}", **limit)
    assert len(cached(home)) == 2
    assert "host-3.xplane.pb" in cached(home)
    assert "RIDGELINE_CACHE_GB" in cli("budget", url, **limit).stderr
    assert cli("summarize", url, "-o", home / "summaries", **limit).returncode == 0
    assert rows("budget", home / "summaries") == rows("budget", folder)


@pytest.mark.parametrize(
    ("environment", "path", "advice"),
    [
        (dict(AWS_SECRET_ACCESS_KEY="wrong"), "", "Check that you may read it"),
        (dict(PATH="/nonexistent"), "", "takes rclone"),
        ({}, "/checkpoint", "no file there is named as a profiler's"),
    ],
    ids=["denied", "missing", "empty"],
)
def test_a_failure_says_what_to_do(job, environment, path, advice):
    done = cli("budget", job[1] + path, **environment)
    assert (done.returncode, advice in done.stderr) == (1, True), done.stderr


def test_a_machine_is_read_through_the_users_own_ssh(job, tmp_path):
    folder, _ = job
    ssh = tmp_path / "bin/ssh"
    ssh.parent.mkdir()
    ssh.write_text(f'#!/bin/sh\necho "$@" >>{tmp_path}/asked\nexec rclone serve sftp --stdio /\n')
    ssh.chmod(0o755)
    path = dict(PATH=f"{ssh.parent}:{os.environ['PATH']}")
    assert rows("budget", f"me@box:{folder}/host-2.xplane.pb", **path) == rows(
        "budget", folder / "host-2.xplane.pb"
    )
    assert "BatchMode=yes me@box" in (tmp_path / "asked").read_text()


def test_mcp_downloads_only_from_an_allowed_place(job, home, tmp_path):
    _, url = job
    call = dict(jsonrpc="2.0", id=1, method="tools/call", params=dict(name="hosts", arguments=dict(run=url)))
    (tmp_path / "empty").mkdir()

    def ask(*flags):
        command = [os.environ["RIDGELINE_CLI"], "mcp", tmp_path / "empty", *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
            print(json.dumps(call), file=server.stdin, flush=True)
            return server.stdout.readline()

    assert "--allow-remote" in ask("--allow-remote", url + "-other")
    assert cached(home) == []
    assert "host-23" in ask("--allow-remote", "s3://jobs")

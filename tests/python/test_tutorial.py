import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/tutorial.md").read_text()
SET_UP = re.search(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1]
STEPS = re.findall(r"```console\n\$ (.*?)\n(.*?)```", PAGE, re.DOTALL)


def test_the_page_has_its_six_steps():
    assert len(STEPS) == 6


@pytest.mark.parametrize(("command", "shown"), STEPS, ids=[command.split()[1] for command, _ in STEPS])
def test_each_command_prints_what_the_page_shows(command, shown):
    path = f"{Path(os.environ['RIDGELINE_CLI']).parent}:{os.environ['PATH']}"
    environment = {**os.environ, "SAMPLES": "resources/samples", "PATH": path}
    script = SET_UP + command
    done = subprocess.run(["sh", "-c", script], cwd=ROOT, env=environment, capture_output=True, check=True)
    printed = " ".join(done.stdout.decode().split())
    for line in shown.splitlines():
        assert " ".join(line.split()) in printed

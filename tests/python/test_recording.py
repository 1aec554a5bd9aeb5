import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FRAMEWORKS = ROOT / "build/frameworks/bin/python3"
PAGE = (ROOT / "docs/recording.md").read_text()
SECTIONS = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL))
PRODUCERS = ["JAX", "PyTorch", "vLLM and SGLang", "Nsight Systems", "ROCm", "Ascend", "TensorFlow"]

# Both programs take a batch of 256 through widths of 512, 1024 and 128, in fp32.
FIRST_MATMUL_FLOPS = 2 * 256 * 512 * 1024
SECOND_MATMUL_FLOPS = 2 * 256 * 1024 * 128
FIRST_MATMUL_BYTES = 4 * (256 * 512 + 512 * 1024 + 256 * 1024)


def snippets(section):
    return re.findall(r"```(\w+)\n(.*?)```", SECTIONS[section], re.DOTALL)


class Recording:
    """What a section's program captures when it is saved as train.py and run on the CPU."""

    def __init__(self, section, folder):
        if not FRAMEWORKS.exists():
            pytest.skip(f"{FRAMEWORKS} is absent; scripts/install-test-tools installs JAX and PyTorch there")
        [(_, self.program)] = snippets(section)
        (folder / "train.py").write_text(self.program)
        subprocess.run([FRAMEWORKS, "train.py"], cwd=folder, check=True, timeout=300)
        self.logs = folder / "logs"

    def view(self, name):
        command = [os.environ["RIDGELINE_CLI"], name, self.logs, "--format", "json"]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    def steps(self):
        return [(row["step"], row["origin"]) for row in self.view("steps")["rows"]]

    def matmul(self, scope, phase):
        """The op with most FLOPs, since XLA's CPU backend may name a matmul as a fusion."""
        ops = [op for op in self.view("ops")["rows"] if (op["scope"], op["phase"]) == (scope, phase)]
        return max(ops, key=lambda op: op["flops"] or 0)

    def source_text(self, op):
        file, line = op["source"].rsplit(":", 1)
        assert Path(file).name == "train.py"
        return self.program.splitlines()[int(line) - 1]


@pytest.fixture(scope="module")
def jax(tmp_path_factory):
    return Recording("JAX", tmp_path_factory.mktemp("jax"))


@pytest.fixture(scope="module")
def pytorch(tmp_path_factory):
    return Recording("PyTorch", tmp_path_factory.mktemp("pytorch"))


@pytest.mark.parametrize("section", PRODUCERS)
def test_each_producer_has_snippets_that_parse(section):
    assert snippets(section)
    for language, code in snippets(section):
        if language == "python":
            compile(code, section, "exec")
        else:
            assert language == "sh"
            subprocess.run(["bash", "-n"], input=code, text=True, check=True)


def test_vllms_settings_are_json():
    settings = re.search(r"--profiler-config '(.*?)'", PAGE, re.DOTALL)[1]
    assert json.loads(settings)["profiler"] == "torch"


def test_jax_records_five_marked_steps(jax):
    assert jax.steps() == [(step, "marker") for step in range(5)]


def test_jax_compiles_before_the_capture(jax):
    assert jax.view("gaps")["summary"]["compilation_ps"] == 0


@pytest.mark.parametrize("phase", ["forward", "backward"])
@pytest.mark.parametrize(("scope", "flops"), [("encoder", FIRST_MATMUL_FLOPS), ("head", SECOND_MATMUL_FLOPS)])
def test_jax_matmuls_have_their_layer_line_and_costs(jax, scope, flops, phase):
    op = jax.matmul(scope, phase)
    assert f'@ weights["{scope}"]' in jax.source_text(op)
    assert op["flops"] == pytest.approx(5 * flops, rel=0.01)
    assert op["bytes"] > 0


def test_pytorch_records_the_three_steps_after_the_skipped_ones(pytorch):
    assert pytorch.steps() == [(step, "marker") for step in (2, 3, 4)]


def test_pytorch_modules_are_layers(pytorch):
    scopes = {op["scope"] for op in pytorch.view("ops")["rows"]}
    assert {f"Sequential_0/{layer}" for layer in ("Linear_0", "ReLU_0", "Linear_1")} <= scopes


@pytest.mark.parametrize("phase", ["forward", "backward"])
def test_pytorch_matmuls_have_their_function_and_costs(pytorch, phase):
    op = pytorch.matmul("Sequential_0/Linear_0", phase)
    assert pytorch.source_text(op) == "def train_step(batch):"
    assert op["flops"] == 3 * FIRST_MATMUL_FLOPS
    assert op["bytes"] == pytest.approx(3 * FIRST_MATMUL_BYTES, rel=0.01)  # The bias is the rest.


def test_pytorch_records_allocations(pytorch):
    assert pytorch.view("heap")["rows"]

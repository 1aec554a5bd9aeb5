"""A real S3-compatible server and a real Ray of two nodes. Run these with scripts/test-fleet."""

import os
import socket
import subprocess
import time
from pathlib import Path

import fsspec
import pytest
import ray
from ray.cluster_utils import Cluster

ENDPOINT = "http://127.0.0.1:19000"
KEY, SECRET = "ridgeline-test", "ridgeline-test-secret"

if len(Path("/proc/net/route").read_text().splitlines()) > 1:
    pytest.exit("run these with scripts/test-fleet, which takes the network away")

for name in [
    name for name in os.environ if name.startswith(("AWS_", "RCLONE_", "RAY_")) or "proxy" in name.lower()
]:
    del os.environ[name]
os.environ.update(
    AWS_ACCESS_KEY_ID=KEY,
    AWS_SECRET_ACCESS_KEY=SECRET,
    AWS_REGION="us-east-1",
    AWS_ENDPOINT_URL=ENDPOINT,
    AWS_EC2_METADATA_DISABLED="true",
    RCLONE_S3_ENDPOINT=ENDPOINT,
    RCLONE_S3_PROVIDER="Minio",
    RAY_USAGE_STATS_ENABLED="0",
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("minio")
    quiet = dict(MINIO_UPDATE="off", MINIO_BROWSER="off", MINIO_CI_CD="on", HOME=str(folder))
    server = subprocess.Popen(
        ["minio", "server", "--quiet", "--address", ENDPOINT.removeprefix("http://"), folder / "data"],
        env={**os.environ, **quiet, "MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET},
    )
    try:
        for _ in range(300):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", 19000)) == 0:
                    break
            time.sleep(0.1)
        system = fsspec.filesystem("s3")
        system.mkdir("jobs")
        yield system
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def cluster():
    head = dict(num_cpus=1, include_dashboard=False, object_store_memory=100 << 20)
    nodes = Cluster(initialize_head=True, head_node_args=head)
    nodes.add_node(num_cpus=1, object_store_memory=100 << 20)
    ray.init(address=nodes.address, log_to_driver=False)
    yield nodes
    ray.shutdown()
    nodes.shutdown()


@pytest.fixture
def job(tmp_path, store, request):
    """24 hosts on disk, and at the URL."""
    folder = tmp_path / "job"
    generate = [os.environ["RIDGELINE_GENERATE"], "pod", str(24 * 20_000), folder, "--hosts", "24"]
    subprocess.run(generate, check=True)
    url = f"s3://jobs/{request.node.name}"
    store.put(str(folder), f"{url}/plugins/profile/2026_01_02_03_04_05", recursive=True)
    store.pipe(f"{url}/checkpoint/config.json", b"{}")
    return folder, url

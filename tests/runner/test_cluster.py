"""A real Dask scheduler and two workers on loopback."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the workers' processes."""
    file = tmp_path / "scheduler.json"

    def start(kind, *options):
        loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        call = [sys.executable, "-m", f"distributed.cli.dask_{kind}", "--scheduler-file", file]
        return subprocess.Popen([*call, *loopback, *options], stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        while not (file.exists() and file.read_text().endswith("}")):
            assert processes[0].poll() is None
            time.sleep(0.1)
        yield json.loads(file.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_same_tables_although_a_worker_is_killed(cluster, command, small_study, tmp_path):
    from distributed import Client

    address, workers = cluster
    run = "run", small_study(), "--only", "06", "--out"
    command(*run, "local", cwd=tmp_path)
    with Client(address, set_as_default=False) as client, ThreadPoolExecutor() as pool:
        client.wait_for_workers(2, timeout=120)
        remote = pool.submit(command, *run, "remote", "--scheduler", address, cwd=tmp_path)
        while not all(client.processing().values()):
            assert not remote.done(), remote.result().stderr
            time.sleep(0.05)
        workers[0].kill()
        remote.result()
    tables = list(tmp_path.glob("local/figures/vote/*.csv"))
    assert {"table4_classification", "coherence"} < {path.stem for path in tables}
    for path in tables:
        assert path.read_text() == (tmp_path / "remote/figures/vote" / path.name).read_text()

import copy
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import skelsim
from skelsim.errors import StorageError
from skelsim.jobs import cluster, run
from skelsim.tables import open_table, write_table

ray = pytest.importorskip("ray")
ON_RAY = skelsim.Run(ray="local")
AGENTS = "ray.dashboard.agent, ray._private.runtime_env.agent.runtime_env_agent"
PATIENCE = {
    "RAY_agent_register_timeout_ms": 600_000,
    "RAY_gcs_server_port_wait_time_s": 600,
    "RAY_health_check_failure_threshold": 100,
    "RAY_raylet_start_wait_time_s": 600,
    "RAY_worker_register_timeout_seconds": 600,
}
TEXTS = [f"The {who} paid {n} euros." for who in ("tenant", "baker", "pilot") for n in range(10)]


@pytest.fixture(scope="module")
def proxy():
    """A port of our own, to which Ray's processes would have to send any HTTP request."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


@pytest.fixture(scope="module", autouse=True)
def local_ray(proxy, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("http_proxy", "https_proxy"):
            patch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY", "PYTHONDONTWRITEBYTECODE"):
            patch.delenv(name, raising=False)
        # Ray gives its agents a fixed time to start. Without bytecode, each spends it compiling.
        patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
        subprocess.run([sys.executable, "-c", f"import {AGENTS}"], check=True)
        for name, patience in PATIENCE.items():
            patch.setenv(name, str(patience))
        with cluster.connected("local", cores=2):
            yield


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("skelsim.model.batching._JOB_CHARACTERS", 200)


def test_local_means_loopback_and_no_request_to_anywhere(proxy):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    # Ray logs this once it is past the point where it would ask which cloud it is on.
    log = Path(ray._private.worker._global_node.get_logs_dir_path(), "dashboard.log")
    deadline = time.monotonic() + 600
    while "Usage reporting is disabled" not in log.read_text():
        assert time.monotonic() < deadline
        time.sleep(0.1)
    with pytest.raises(BlockingIOError):
        proxy.accept()
    assert not (Path.home() / "ray_bootstrap_config.yaml").exists()


@pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
def test_a_folder_is_scored_as_without_ray(base, tmp_path):
    pairs = [[f"{n:03}", a, b] for n, (a, b) in enumerate(zip(TEXTS, TEXTS[::-1], strict=True))]
    pairs[7][1], pairs[9][2] = "", "Это предложение написано по-русски."
    (folder := tmp_path / "in").mkdir()
    for name, part in (("1.parquet", pairs[:20]), ("2.csv", pairs[20:])):
        with write_table(folder / name, ["id", "text_a", "text_b"]) as writer:
            writer.write(part)
    skelsim.score_file(folder, tmp_path / "here.csv", base)
    with pytest.warns(skelsim.SkelsimWarning, match="don't look like English"):
        skelsim.score_file(folder, tmp_path / "ray.csv", base, run=ON_RAY)
    assert (tmp_path / "ray.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()
    with open_table(tmp_path / "ray.csv") as scored:
        assert [row.cells[:3] for row in scored] == pairs


def test_vectors_keep_their_order_from_one_dataset_to_the_next(base, monkeypatch):
    monkeypatch.setattr(cluster, "_TASKS_PER_ACTOR", 1)
    vectors = run.encoded(TEXTS[:20], base, ON_RAY)
    np.testing.assert_allclose(vectors, base.encode(TEXTS[:20]), atol=1e-5)


def test_a_killed_workers_task_is_done_by_another(base, tmp_path):
    killed = tmp_path / "killed"

    def work(model, text):
        if text == TEXTS[3] and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return model.encode(text)

    vectors = list(ON_RAY.map(work, base, TEXTS[:8]))
    assert killed.exists()
    np.testing.assert_allclose(vectors, base.encode(TEXTS[:8]), atol=1e-5)


def test_a_worker_with_another_model_is_refused(base):
    older = copy.copy(base)
    older.fingerprint = "older"
    with pytest.raises(StorageError, match="same skelsim and model on every node"):
        skelsim.Index.build(TEXTS[:1], older, run=ON_RAY)


def test_claims_are_checked_as_without_ray(base, monkeypatch):
    monkeypatch.setattr("skelsim.jobs.check.checking._BATCH_ROWS", 2)
    source, claims = " ".join(TEXTS[:3]), TEXTS[:5]
    here = skelsim.check(source, claims, base)
    assert [result.verdict == "supported" for result in here] == [True] * 3 + [False] * 2
    assert skelsim.check(source, claims, base, run=ON_RAY) == here

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

import skelsim

FAQ = ["How do I reset my password?", "Where is my parcel?", "Can I pay by card?"]


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    key: str | None
    temp: Path

    def client(self, keyed=True):
        headers = {"Authorization": f"Bearer {self.key}"} if keyed and self.key else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)


@pytest.fixture(scope="session")
def model():
    return skelsim.load(threads=1)


@pytest.fixture(scope="session")
def start(tmp_path_factory):
    """Runs the real command on a free loopback port."""

    @contextmanager
    def running(*flags, key=None):
        temp = tmp_path_factory.mktemp("temp")
        command = [sys.executable, "-m", "skelsim", "serve", "--port", "0", "--threads", "1"]
        with subprocess.Popen(
            [*command, *map(str, flags)],
            env=os.environ | {"SKELSIM_API_KEY": key or "", "TMPDIR": str(temp)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                line = process.stdout.readline()
                assert line.startswith("Serving on http://127.0.0.1:"), line
                yield Server(process, line.split()[-1], key, temp)
            finally:
                process.kill()

    return running


@pytest.fixture(scope="session")
def index(model):
    return skelsim.Index.build(FAQ, model)


@pytest.fixture(scope="session")
def server(start, index, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored") / "index"
    index.save(folder)
    with start("--index", folder, "--max-upload", 1, "--max-rows", 500, key="sesame") as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    with server.client() as keyed:
        yield keyed

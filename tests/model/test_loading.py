import os

import huggingface_hub
import pytest

import skelsim
from skelsim.errors import StorageError
from skelsim.model.loading import locate


@pytest.mark.parametrize("revision", [None, "v1.2", "refs/pr/3", "0a1b2c3d" * 5])
def test_a_hub_id_asks_for_its_revision(monkeypatch, revision):
    asked = []

    def download(repo_id, *, revision, allow_patterns):
        asked.append((repo_id, revision))
        return str(locate("base"))

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    name = f"owner/name@{revision}" if revision else "owner/name"
    assert skelsim.load(name, threads=1).name == name
    assert asked == [("owner/name", revision)]


def test_a_revision_that_cannot_be_had_is_named(monkeypatch):
    def download(*_, **__):
        raise LookupError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    with pytest.raises(StorageError, match="owner/name@v9"):
        skelsim.load("owner/name@v9")


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="only Linux ties cores")
def test_a_process_that_is_tied_to_one_core_gets_one_thread():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert skelsim.load().threads == 1
    finally:
        os.sched_setaffinity(0, allowed)

import shutil

import huggingface_hub
import numpy as np
import pytest

from skelsim.errors import StorageError
from skelsim.model.loading import locate
from skelsim.runtime import deberta
from skelsim.runtime.folder import JUDGE, read_folder
from skelsim.runtime.hub import hub_folder

LARGE = read_folder(locate("large"))
NAME, VARIABLE = LARGE.config.judge, deberta.FOLDER_VARIABLE


def test_a_copy_is_used_only_if_it_has_the_pinned_bytes(tmp_path, monkeypatch):
    shutil.copy(hub_folder(NAME, ["config.json"], VARIABLE) / "config.json", tmp_path)
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    assert hub_folder(NAME, ["config.json"], VARIABLE) == tmp_path
    (tmp_path / "config.json").write_bytes((tmp_path / "config.json").read_bytes() + b" ")
    with pytest.raises(StorageError, match="SHA-256 differs"):
        hub_folder(NAME, ["config.json"], VARIABLE)


def test_a_failed_download_gives_its_cause_and_what_to_do(monkeypatch):
    def fail(*_, **__):
        raise OSError("look elsewhere") from OSError("certificate verify failed")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(StorageError, match=f"certificate verify failed.*set {VARIABLE}"):
        hub_folder(NAME, ["not-in-the-cache"], VARIABLE)


def test_the_judges_weights_are_rounded_once_and_again_only_if_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(tmp_path))
    made, make = [], deberta.graph_weights
    monkeypatch.setattr(deberta, "graph_weights", lambda *given: made.append(1) or make(*given))

    def answer():
        judge = deberta.open_deberta(NAME, LARGE.graphs[JUDGE], LARGE.section("adapter"))
        return judge.logits(("a dog barks", "an animal barks"), ("an animal barks", "a dog barks"))

    first = answer()
    assert np.array_equal(answer(), first) and len(made) == 1
    (kept,) = tmp_path.rglob("*.safetensors")
    kept.write_bytes(kept.read_bytes()[:-9])
    assert np.array_equal(answer(), first) and len(made) == 2

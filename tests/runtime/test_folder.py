import json
import math
import pickle
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import skelsim
from factory.heads import write_head
from skelsim.config import Head
from skelsim.errors import StorageError
from skelsim.model.loading import head_of, locate
from skelsim.runtime import deberta
from skelsim.runtime.backbone import FOLDER_VARIABLE
from skelsim.runtime.folder import CONFIG, FILES, read_folder, write_folder
from skelsim.text.lexicon import stored_lexicon

TINY = Path(__file__).parent / "format-2" / "subwords"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(locate("base"), tmp_path / "model")


@pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
@pytest.mark.parametrize(
    ("reader", "score", "same"),
    [("subwords", 0.0073, 1 / (1 + math.exp(-1.5317))), ("words", 3.1831, None)],
)
def test_format_1_keeps_its_answers(reader, score, same):
    """Tiny random models, and what torch gave for them when they were stored. Never remake them."""
    model = skelsim.load(Path(__file__).parent / "format-1" / reader)
    a, b = (
        "The landlord didn't pay the tenant €5.",
        "The tenant paid the landlord five euros today.",
    )
    result = model.compare(a, b)
    assert (result.score, result.same) == pytest.approx((score, same), abs=2e-4)


@pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
def test_format_1_keeps_its_rules_and_has_no_relation():
    model = skelsim.load(Path(__file__).parent / "format-1" / "subwords")
    result = model.compare("the x < 5", "the x > 5")
    assert (result.same, result.relation, result.entails) == (0.01, None, None)
    assert model.compare("the 5 mW", "the 5 MW").same == 1


@pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
def test_format_2_keeps_its_answers():
    """A tiny random model, and what torch gave for it when it was stored. Never remake it."""
    result = skelsim.load(Path(__file__).parent / "format-2" / "subwords").compare(
        "The landlord didn't pay the tenant €5 if x > 3 mW in getUserId.",
        "The Tenant unpaid the land lord five euros today, as x is above 4 MW.",
    )
    figures = result.score, result.entails, result.entailed_by, result.contradicts
    assert figures == pytest.approx((0.434, 0.2386, 0.2608, 0.4809), abs=2e-4)


def test_a_missing_or_damaged_judge_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(deberta.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(StorageError, match=r"config\.json does not exist"):
        skelsim.load("large")
    for name in deberta.FILES:
        (tmp_path / name).write_text("junk")
    with pytest.raises(StorageError, match=r"is not the config\.json of cross-encoder"):
        skelsim.load("large")


def test_a_copy_loads_by_its_path_and_keeps_its_fingerprint(folder):
    assert skelsim.load(folder).fingerprint == skelsim.load().fingerprint


@pytest.mark.parametrize("name", [CONFIG, *FILES])
def test_a_cut_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-40])
    with pytest.raises(StorageError, match=f"{name} is damaged"):
        skelsim.load(folder)
    (folder / name).unlink()
    with pytest.raises(StorageError, match=f"{name}: No such file"):
        skelsim.load(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 4}, "format 4.*Upgrade"),
        ({"format": None}, "no format"),
        ({"levels": "x"}, "levels"),
    ],
)
def test_a_config_that_we_cannot_read_says_why(folder, change, message):
    (folder / CONFIG).write_text(json.dumps(json.loads((folder / CONFIG).read_text()) | change))
    with pytest.raises(StorageError, match=message):
        skelsim.load(folder)


def test_a_folder_named_like_a_shipped_model_is_pointed_out(folder, monkeypatch):
    monkeypatch.chdir(folder.rename(folder.with_name("base")).parent)
    with pytest.warns(skelsim.SkelsimWarning, match=r"give \./base"):
        skelsim.load("base")


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(StorageError, match="base, large"):
        skelsim.load("huge")


def test_a_missing_or_damaged_backbone_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(StorageError, match=r"model\.onnx does not exist"):
        skelsim.load("large")
    (tmp_path / "onnx").mkdir()
    (tmp_path / "onnx" / "model.onnx").write_text("junk")
    with pytest.raises(StorageError, match=r"is not the onnx/model\.onnx of Xenova"):
        skelsim.load("large")


@pytest.mark.parametrize("name", ["base", "large"])
def test_a_shipped_model_fits_its_limit(name):
    assert sum(path.stat().st_size for path in locate(name).iterdir()) <= 25_000_000


def test_an_earlier_format_is_written_anew_with_its_lists_and_its_fingerprint(tmp_path):
    earlier = read_folder(TINY)
    write_folder(tmp_path, earlier)
    later = read_folder(tmp_path)
    assert (later.config.format, later.fingerprint) == (3, earlier.fingerprint)
    assert later.lexicon.to_json() == earlier.lexicon.to_json()


def test_a_model_reads_by_the_lists_in_its_folder_and_pickles_them(tmp_path):
    folder = read_folder(TINY)
    lists = json.loads(folder.lexicon.to_json())
    lists["units"]["exact"]["grams"] |= {"stone": 6350}
    write_folder(tmp_path, replace(folder, lexicon=stored_lexicon(json.dumps(lists))))
    plain, taught = skelsim.load(TINY), pickle.loads(pickle.dumps(skelsim.load(tmp_path)))
    pair = "it is 2 stone", "it is 12.7 kg"
    assert taught.fingerprint != plain.fingerprint
    assert taught.compare(*pair).score != plain.compare(*pair).score


def test_a_head_is_the_folders_own_or_else_bases_and_changes_no_fingerprint(tmp_path, monkeypatch):
    own, bases = Head(weights={"x": 2, "y": -1}, bias=-1), Head(thresholds={"sure": 0.9})
    config = SimpleNamespace(heads={"a": bases, "b": bases})
    monkeypatch.setattr("skelsim.model.loading._base_config", lambda: config)
    write_head(shutil.copytree(TINY, tmp_path / "model"), "a", own)
    model = skelsim.load(tmp_path / "model")
    assert (head_of(model, "a"), head_of(model, "b")) == (own, bases)
    assert model.fingerprint == skelsim.load(TINY).fingerprint
    assert own.chance({"x": 1.5, "y": 1}) == pytest.approx(1 / (1 + math.exp(-1)))

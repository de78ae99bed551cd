import shutil
import sys

from factory.search import __main__ as fitting
from factory.search.shops import Labelled
from skelsim.model.loading import locate
from skelsim.runtime.folder import CONFIG, read_config

TOPICS = "parcel password invoice printer holiday pension garden flight kitchen"
VERBS = "check change cancel find explain update"
FRAMES = "Please {} my {}.", "How do I {} the {}?", "I want to {} a {} today."


def test_the_heads_are_fitted_and_written_into_the_models_folder(tmp_path, monkeypatch):
    rows = [
        (frame.format(verb, topic), topic)
        for topic in TOPICS.split()
        for verb in VERBS.split()
        for frame in FRAMES
    ]
    folder = shutil.copytree(locate("base"), tmp_path / "model")
    before = read_config(folder / CONFIG).heads
    monkeypatch.setattr(fitting, "INTENT_SETS", ["topics"])
    monkeypatch.setattr(fitting, "read", lambda data, name: Labelled.of(rows))
    monkeypatch.setattr(sys, "argv", ["search", "--data", str(tmp_path), "--models", str(folder)])
    fitting.main()
    after = read_config(folder / CONFIG).heads
    for name in ("loose", "loose_grouped"):
        assert after[name].weights.keys() == before[name].weights.keys()
        assert after[name].weights != before[name].weights
        assert after[name].weights["contrast"] > 0
    assert after["loose"].weights["vote"] == 0 < after["loose_grouped"].weights["vote"]

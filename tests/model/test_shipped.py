"""What users may expect of both shipped models."""

import csv
from pathlib import Path

import pytest

import skelsim

with (Path(__file__).parent / "reports.tsv").open(encoding="utf-8") as file:
    REPORTS = list(csv.reader(file, delimiter="\t"))[1:]


@pytest.fixture(scope="module", params=["base", "large"])
def model(request):
    return skelsim.load(request.param)


@pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
@pytest.mark.parametrize(("a", "b", "verdict", "kind"), REPORTS)
def test_faults_reported_against_other_tools(model, a, b, verdict, kind):
    result = model.compare(a, b)
    assert result.verdict == verdict
    assert kind in ([reason.kind for reason in result.reasons] or [""])


@pytest.mark.parametrize(
    ("sentence", "passive", "swapped"),
    [
        ("The cat chased the dog.", "The dog was chased by the cat.", "The dog chased the cat."),
        (
            "The young nurse thanked the tired doctor.",
            "The tired doctor was thanked by the young nurse.",
            "The tired doctor thanked the young nurse.",
        ),
        (
            "After a long meeting on Friday, the bank paid the supplier without any delay.",
            "After a long meeting on Friday, the supplier was paid by the bank without any delay.",
            "After a long meeting on Friday, the supplier paid the bank without any delay.",
        ),
    ],
)
def test_the_score_follows_structure(model, sentence, passive, swapped):
    kept, lost = model.score([sentence] * 2, [passive, swapped])
    assert kept == pytest.approx(4.7, abs=0.3)
    assert lost <= 2.5


def test_a_verb_in_common_does_not_make_two_topics_alike(model):
    assert model.compare("How do I turn off notifications?", "How do I cancel my order?").score < 3


def test_a_reason_quotes_the_whole_value(model):
    result = model.compare("Valve B-14 is leaking.", "Valve B-17 is leaking.")
    assert [str(reason) for reason in result.reasons] == ["number: B-14 → B-17"]


def test_clashing_values_are_different_however_the_rest_is_worded(model):
    a, b = "The cake calls for half a cup of milk.", "The cake needs a quarter of a cup of milk."
    assert model.compare(a, b).verdict == "different"


def test_equal_values_are_the_same_however_they_are_spelled(model):
    assert model.compare("The bag weighs 2 kg.", "The bag weighs 2,000 grams.").verdict == "same"
    assert model.compare("The bag weighs 2 kg.", "The bag weighs 2 grams.").verdict == "different"

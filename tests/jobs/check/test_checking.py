import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skelsim
from skelsim.errors import InputError, StorageError
from skelsim.jobs.check import checking
from skelsim.jobs.check.coverage import _cheapest_path
from skelsim.text.words import is_blank, word_keys

pytestmark = pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
SOURCE = (
    "The canteen shuts at two.\n\nMara Okafor joined the firm in 2019. She\nleads the audit team. "
    "The car park is free on Sundays. Visitors must sign in at the desk."
)


def test_each_sentence_gets_its_own_evidence_and_the_weakest_decides(doubtful):
    claim = "Visitors must sign in. The canteen shuts at three. Tomatoes grow on the roof."
    (result,) = skelsim.check([SOURCE], [claim], doubtful)
    signing, canteen, _ = result.sentences
    assert [part.verdict for part in result.sentences] == [
        "supported",
        "contradicted",
        "unsupported",
    ]
    assert result.verdict == "contradicted"
    assert result.support == min(part.support for part in result.sentences)
    assert (signing.text, signing.reasons) == ("Visitors must sign in.", ())
    assert signing.evidence == "Visitors must sign in at the desk."
    assert signing.evidence_start == SOURCE.index("Visitors")
    assert canteen.reasons == (skelsim.Reason("number", "two", "three", (4,), (4,)),)


def test_evidence_spans_neighbouring_sentences(credulous):
    (result,) = skelsim.check(SOURCE, ["Mara Okafor leads the audit team."], credulous)
    assert result.verdict == "supported"
    evidence = "Mara Okafor joined the firm in 2019. She\nleads the audit team."
    assert result.sentences[0].evidence == evidence


def test_a_million_characters_are_searched_with_two_comparisons_at_most(believing):
    model = believing(0.9)
    lines = [f"Crate {n} of the shipment was left at the north gate." for n in range(19_000)]
    lines[17_000] = "The harbour master fined the captain five hundred euros."
    source = " ".join(lines)
    assert len(source) > 1_000_000
    (result,) = skelsim.check(source, "The harbour master fined the captain €500.", model)
    assert (result.verdict, result.sentences[0].evidence) == ("supported", lines[17_000])
    assert len(model.compared) <= 2


def test_a_second_passage_is_tried_when_the_first_fails(credulous):
    source = (
        "The bridge was not opened in May. Work went on. In June the bridge was finally opened."
    )
    (result,) = skelsim.check(source, "The bridge was opened.", credulous)
    assert result.verdict == "supported"
    assert result.sentences[0].evidence.startswith("In June")


def test_results_do_not_depend_on_the_batch(doubtful, monkeypatch):
    sources = [SOURCE, SOURCE, "It is Rome.", SOURCE]
    claims = ["The canteen shuts at 2.", "The car park is free. It is big.", "Rome", "2019"]
    heard = []
    run = skelsim.Run(progress=lambda *step: heard.append(step))
    together = skelsim.check(pd.Series(sources), np.array(claims), doubtful, run=run)
    assert heard[-1] == ("checking", 4, 4)
    monkeypatch.setattr(checking, "_BATCH_ROWS", 1)
    questions = pd.Series([None, "", float("nan"), " "])
    alone = skelsim.check(sources, claims, doubtful, questions=questions)
    for one, other in zip(alone, together, strict=True):
        assert (one.verdict, one.support) == (other.verdict, pytest.approx(other.support, abs=1e-4))
    assert skelsim.check([], [], doubtful) == []


PIECES = "not no Rome 5 1, 000 . ( ) and , yes is ? the 日本 🙂 --- \n\n \u200b $ JFK n't < \x00"
TEXTS = st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=4), max_size=12).map(
    " ".join
)
FILLED = TEXTS.filter(lambda text: not is_blank(text))


@given(FILLED, FILLED, TEXTS)
def test_any_texts_give_a_result_that_quotes_them(doubtful, source, claim, question):
    (result,) = skelsim.check([source], [claim], doubtful, questions=[question])
    for part in result.sentences:
        assert part.text in claim and source.startswith(part.evidence, part.evidence_start)
        assert 0 <= part.support <= 1
        assert (part.support >= 0.5) == (part.verdict == "supported") == (not part.reasons)
        for reason in part.reasons:
            assert all(i < len(word_keys(part.evidence)) for i in reason.words_a)
            assert all(j < len(word_keys(part.text)) for j in reason.words_b)


@pytest.mark.parametrize("seed", range(10))
def test_the_alignment_is_the_cheapest_of_all(seed):
    random = np.random.default_rng(seed)
    weights, jumps = random.random(4), random.random((3, 3))
    alike = random.random((4, 3)) * (random.random((4, 3)) < 0.6)

    def cost(path):
        linked = [(row, column) for row, column in enumerate(path) if column >= 0]
        if not all(alike[cell] for cell in linked):
            return np.inf
        steps = itertools.pairwise(column for _, column in linked)
        saved = sum(weights[row] * alike[row, column] for row, column in linked)
        return weights.sum() - saved + sum(jumps[step] for step in steps)

    least, path = _cheapest_path(weights, alike, jumps)
    best = min(map(cost, itertools.product(range(-1, 3), repeat=4)))
    assert (least, cost(path)) == pytest.approx((best, best))


@pytest.mark.parametrize(
    ("sources", "claims", "message"),
    [
        (["a", "b"], ["a"], "sources has 2 texts and claims has 1"),
        (["a", None], ["a", "b"], r"sources\[1\] is missing"),
        (["a"], [" "], r"claims\[0\] is empty"),
        (["a" * 2_000_001], ["a"], "2,000,001 characters; the limit is 2,000,000"),
        (["a"], ["a" * 20_001], "20,001 characters; the limit is 20,000"),
        (7, ["a"], "sources must be a sequence of strings, not int"),
    ],
    ids=range(6),
)
def test_bad_input_is_refused_before_a_model_is_loaded(sources, claims, message):
    with pytest.raises(InputError, match=message):
        skelsim.check(sources, claims, "nowhere")


def test_a_model_without_a_relation_is_refused():
    old = Path(__file__).parents[2] / "runtime" / "format-1" / "subwords"
    with pytest.raises(InputError, match="gives no relation"):
        skelsim.check(["It is Rome."], ["Rome"], old)


def test_a_large_that_cannot_be_downloaded_points_at_base(monkeypatch):
    def unreachable(*_, **__):
        raise ConnectionError

    monkeypatch.delenv("SKELSIM_BACKBONE", raising=False)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    with pytest.raises(StorageError, match="--model base"):
        skelsim.check(["It is Rome."], ["Rome"])

from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skelsim import Duplicate, SkelsimWarning, dedupe
from skelsim.errors import InputError, StorageError
from skelsim.jobs.dedupe import duplicates
from skelsim.jobs.dedupe.table import dedupe_table

# Each shares 9 of 11 words with the next, and 8 of 12 with the one after.
CHAIN = [" ".join(f"w{n}" for n in range(start, start + 10)) for start in range(3)]
sentences = st.lists(st.sampled_from([*"abcdef", "not"]), min_size=2, unique=True).map(" ".join)


def targets(found):
    return [one.duplicate_of for one in found]


def test_a_duplicate_of_a_duplicate_is_no_duplicate(model):
    found = dedupe(CHAIN, model, threshold=0.7)
    assert list(found) == [Duplicate(), Duplicate(0, 5 * (9 / 11), 9 / 11), Duplicate()]
    assert found.kept == [0, 2]


def test_the_model_decides_and_not_the_cosine(model):
    assert targets(dedupe(["a b c d e", "a b c d e not", "a b c d e f"], model)) == [None, None, 0]


def test_a_copy_points_to_the_kept_text_and_costs_nothing(model):
    found = dedupe([*CHAIN[:2], CHAIN[1].upper(), f" {CHAIN[0]} "], model, threshold=0.7)
    assert [(one.duplicate_of, one.same) for one in found[2:]] == [(0, 9 / 11), (0, 1)]
    assert (len(model.encoded), len(model.compared)) == (2, 1)


@pytest.mark.parametrize("exact_rows", [10**6, 0])
def test_a_group_has_no_size_limit(model, monkeypatch, exact_rows):
    monkeypatch.setattr(duplicates, "_STEP_ROWS", 100)
    monkeypatch.setattr(duplicates, "EXACT_ROWS", exact_rows)
    texts = [CHAIN[0], *(f"{CHAIN[0]} x{n}" for n in range(350))]
    assert targets(dedupe(texts, model)) == [None] + [0] * 350
    assert len(model.compared) == 350


def test_rows_from_one_template_cost_in_proportion(model, monkeypatch):
    monkeypatch.setattr(duplicates, "FEW_TEXTS", 0)
    assert len(dedupe([f"{CHAIN[0]} x{n}" for n in range(300)], model, threshold=0.9).kept) == 300
    assert len(model.compared) <= 4 * 300


@given(st.lists(sentences, max_size=12), st.sampled_from([0.6, 0.8]), st.sampled_from([1, 3, 99]))
def test_it_keeps_what_comparing_every_pair_keeps(make_model, texts, threshold, step):
    model, kept = make_model(), []
    for i, text in enumerate(texts):
        if all(model.compare(text, texts[j]).same < threshold for j in kept):
            kept.append(i)
    with patch.multiple(duplicates, _STEP_ROWS=step, FEW_TEXTS_FLOORS=(0.3,) * 12):
        found = dedupe(texts, model, threshold=threshold)
    assert found.kept == kept
    for i, one in enumerate(found):
        if i not in kept:
            assert one.duplicate_of in kept and one.duplicate_of < i
            assert one.same == model.compare(texts[i], texts[one.duplicate_of]).same >= threshold


def test_another_threshold_repeats_no_work(model):
    found = dedupe(CHAIN, model, threshold=0.7)
    assert targets(found.with_threshold(0.6)) == [None, 0, 0]
    assert targets(found.with_threshold(0.9)) == [None] * 3
    assert targets(found) == [None, 0, None]
    assert model.encoded == CHAIN and len(set(model.compared)) == len(model.compared)


def test_against_looks_only_in_the_other_set(model):
    texts = ["p q", "p q", CHAIN[2], CHAIN[1].upper(), CHAIN[2]]
    found = dedupe(texts, model, against=["x", CHAIN[0], CHAIN[1]], threshold=0.7)
    assert targets(found) == [None, None, 2, 2, 2]
    assert targets(dedupe(texts, model, against=[])) == [None] * 5


def test_refusals(make_model):
    with pytest.raises(InputError, match="dedupe needs a verdict"):
        dedupe(CHAIN, make_model(has_verdict=False))
    with pytest.raises(InputError, match="at most 1, not 4"):
        dedupe(CHAIN, make_model(), threshold=4)
    with pytest.raises(InputError, match=r"texts\[1\] is empty"):
        dedupe(["a", ""], make_model())


def test_empty_rows_stay_and_are_nobodys_duplicate(model, table):
    source = table("text score", ["", 1], ["a", 2], [None, 3], ["A", 4])
    with pytest.warns(SkelsimWarning, match="2 rows have an empty text"):
        found = dedupe_table(source, model)
    assert found.marked().columns == ["text", "input_score", "duplicate_of", "score", "same"]
    assert [row.cells[2:] for row in found.marked()] == [[None] * 3] * 3 + [[2, 5, 1]]
    assert [row.cells for row in found.kept()] == [["", 1], ["a", 2], [None, 3]]


def test_a_cache_carries_the_work_to_the_next_run(make_model, table, tmp_path):
    source, cache, model = table("text", *zip(CHAIN)), tmp_path / "work", make_model()
    dedupe_table(source, make_model(), threshold=0.9, cache=cache)
    found = dedupe_table(source, model, threshold=0.7, cache=cache)
    assert (targets(found.duplicates), model.encoded, model.compared) == ([None, 0, None], [], [])
    with pytest.warns(SkelsimWarning, match="other texts or another model"):
        found = dedupe_table(table("text", ["a"], ["b"], ["c"]), model, cache=cache)
    assert found.duplicates.kept == [0, 1, 2]
    cache.write_text("someone's notes")
    with pytest.raises(StorageError, match="not a cache"):
        dedupe_table(source, model, cache=cache)
    assert cache.read_text() == "someone's notes"


def test_base_keeps_both_valves_and_joins_a_rewording(base):
    texts = ["valve B-14 is leaking", "valve B-17 is leaking"]
    texts += ["How do I reset my password?", "How can I reset my password?"]
    assert targets(dedupe(texts, base)) == [None, None, None, 2]

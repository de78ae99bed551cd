import struct
from itertools import permutations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skelsim import Duplicate, Run, SkelsimWarning, dedupe
from skelsim.errors import InputError, StorageError
from skelsim.jobs import nearest
from skelsim.jobs.dedupe import shortlist, sieve
from skelsim.jobs.dedupe.table import dedupe_table

# Each shares 9 of 11 words with the next, and 8 of 12 with the one after.
CHAIN = [" ".join(f"w{c}" for c in "abcdefghijkl"[start : start + 10]) for start in range(3)]
sentences = st.lists(st.sampled_from([*"abcdef", "not"]), min_size=2, unique=True).map(" ".join)


def word(number):
    """A distinct word for each number, which no rule takes for a value."""
    return "x" + "".join(chr(ord("a") + int(digit)) for digit in str(number))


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
    monkeypatch.setattr(sieve, "_STEP_ROWS", 100)
    monkeypatch.setattr(nearest, "EXACT_ROWS", exact_rows)
    monkeypatch.setattr(nearest, "_CELL_ROWS", 16)
    texts = [CHAIN[0], *(f"{CHAIN[0]} {word(n)}" for n in range(350))]
    assert targets(dedupe(texts, model)) == [None] + [0] * 350
    assert len(model.compared) == 350


def test_rows_from_one_template_cost_in_proportion(model, monkeypatch):
    monkeypatch.setattr(shortlist, "FEW_TEXTS", 0)
    assert (
        len(dedupe([f"{CHAIN[0]} {word(n)}" for n in range(300)], model, threshold=0.9).kept) == 300
    )
    assert len(model.compared) <= 4 * 300


@given(st.lists(sentences, max_size=12), st.sampled_from([0.6, 0.8]), st.sampled_from([1, 3, 99]))
def test_it_keeps_what_comparing_every_pair_keeps(make_model, texts, threshold, step):
    model, kept = make_model(), []
    for i, text in enumerate(texts):
        if all(model.compare(text, texts[j]).same < threshold for j in kept):
            kept.append(i)
    floors = patch.object(shortlist, "FEW_TEXTS_FLOORS", (0.3,) * 12)
    with floors, patch.object(sieve, "_STEP_ROWS", step):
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


def test_a_kept_text_names_the_text_that_came_closest(model):
    found = dedupe([*CHAIN, "other words"], model, threshold=0.9)
    assert found.near_misses == {i + 1: Duplicate(i, 5 * (9 / 11), 9 / 11) for i in (0, 1)}
    assert list(found.with_threshold(0.7).near_misses) == [2]


def crowd(count):
    """Texts that share eight words and have three of their own, so their `same` is 8/14."""
    shared = " ".join(CHAIN[0].split()[:8])
    return [" ".join([shared, *(word(10 * n + i) for i in range(3))]) for n in range(1, count + 1)]


@pytest.fixture
def small_ration(monkeypatch):
    monkeypatch.setattr(shortlist, "FEW_TEXTS", 0)
    monkeypatch.setattr(sieve, "FIRST_REFUSALS", 40)
    monkeypatch.setattr(sieve, "REFUSALS_A_TEXT", 0.1)
    monkeypatch.setattr(sieve, "_SAMPLE_EVERY", 4)
    monkeypatch.setattr(sieve, "_SAMPLE_PAIRS", 8)


def test_a_crowd_gets_a_ration_and_a_text_that_stands_out_needs_none(model, small_ration):
    texts = crowd(600)
    found = dedupe([*texts, f"{texts[300]} please"], model)
    assert targets(found) == [None] * 600 + [300]
    assert len(model.compared) < 200


def test_texts_that_say_much_more_share_the_ration(model, small_ration):
    short = [" ".join(word(10 * n + i) for i in range(4)) for n in range(1, 401)]
    longer = [f"{text} {word(n) * 12}" for n, text in enumerate(short)]
    found = dedupe([*short, *longer, f"{short[7]} x"], model, threshold=0.8 + 1e-9)
    assert len(found.kept) == 801
    assert (f"{short[7]} x", short[7]) in model.compared
    assert len(model.compared) < 200


def test_plain_pairs_take_nothing_from_a_small_files_ration(model, small_ration, monkeypatch):
    monkeypatch.setattr(sieve, "FIRST_REFUSALS", 400)
    apart = [" ".join(word(10 * n + i) for i in range(9)) for n in range(1000, 1250)]
    dedupe([*crowd(600), *apart, *(f"{text} x" for text in apart)], model)
    ration = 400 + 0.1 * 1100
    assert sum(a.startswith("wa ") for a, _ in set(model.compared)) > 0.75 * ration


def test_duplicates_use_up_no_ration(model, small_ration):
    assert targets(dedupe(crowd(600), model, threshold=0.5)) == [None] + [0] * 599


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


def test_a_cache_with_one_changed_byte_is_not_believed(make_model, table, tmp_path):
    source, cache = table("text", *zip(CHAIN)), tmp_path / "work"
    dedupe_table(source, make_model(), cache=cache)
    good, same = cache.read_bytes(), struct.pack("d", 9 / 11)
    assert good.count(same) == 1
    cache.write_bytes(good.replace(same, struct.pack("d", 9 / 22)))
    with pytest.warns(SkelsimWarning, match="fails its checksum"):
        assert targets(dedupe_table(source, make_model(), cache=cache).duplicates) == [
            None,
            0,
            None,
        ]


def test_a_run_that_encodes_nothing_leaves_an_earlier_cache(make_model, table, tmp_path):
    source, cache = table("text", *zip(CHAIN)), tmp_path / "work"
    dedupe_table(source, make_model(), cache=cache)
    good = cache.read_bytes()
    with pytest.warns(SkelsimWarning), pytest.raises(InputError, match="needs a verdict"):
        dedupe_table(source, make_model("other", has_verdict=False), cache=cache)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [good]


def test_a_table_with_no_rows_leaves_a_cache_that_opens(model, table, tmp_path):
    for _ in range(2):
        assert dedupe_table(table("text"), model, cache=tmp_path / "work").duplicates == []


@pytest.mark.parametrize("stage", ["encoding", "comparing"])
def test_ctrl_c_leaves_the_work_so_far_in_the_cache(
    make_model, table, tmp_path, monkeypatch, stage
):
    monkeypatch.setattr("skelsim.model.batching._JOB_CHARACTERS", 40)
    monkeypatch.setattr(sieve, "_STEP_ROWS", 2)
    source, cache = table("text", *zip(CHAIN)), tmp_path / "work"
    first, second = make_model(), make_model()

    def interrupt(now, done, total):
        if now == stage:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        dedupe_table(source, first, cache=cache, run=Run(progress=interrupt))
    assert targets(dedupe_table(source, second, cache=cache).duplicates) == [None, 0, None]
    assert first.encoded and first.encoded + second.encoded == CHAIN
    assert len(first.compared + second.compared) == 2


def test_one_synonym_is_compared_however_low_the_cosine(model, monkeypatch):
    monkeypatch.setattr(shortlist, "FEW_TEXTS", 0)
    texts = ["my parcel", "other words entirely", "my package"]
    assert model.encode(texts)[0] @ model.encode(texts)[2] < min(shortlist.COSINE_FLOORS)
    assert targets(dedupe(texts, model, threshold=0.3)) == [None, None, 0]


@pytest.mark.parametrize("sign", [1, -1])
def test_equally_near_swaps_do_not_go_by_pythons_hash(model, monkeypatch, sign):
    monkeypatch.setattr(shortlist, "hash", lambda gap: sign * hash(gap), raising=False)
    monkeypatch.setattr(shortlist, "FEW_TEXTS_FLOORS", (1,))
    texts = ["x b c d", "a b c x", "a b c d"]
    model.encode = lambda given: np.eye(4, dtype="f4")[list(map(texts.index, given))] / 2 + 0.25
    assert targets(dedupe(texts, model, threshold=0.6)) == [None, None, 1]


@pytest.mark.parametrize(
    "rows",
    [
        [f"{CHAIN[0]} order {n}" for n in range(200)],
        [f"{CHAIN[0]} for {word(n).title()} Smith" for n in range(200)],
        [f"{a} Smith {CHAIN[0]} {b}" for a, b in permutations(["Ann", "Anne", "Bo"], 2)],
        [f"{CHAIN[0]} from {a} to {b}" for a, b in permutations(range(2, 9), 2)],
    ],
)
def test_rows_that_differ_in_a_value_a_name_or_their_order_need_no_model(model, monkeypatch, rows):
    monkeypatch.setattr(sieve, "_STEP_ROWS", 64)
    assert len(dedupe(rows, model).kept) == len(rows)
    assert model.compared == []


def test_a_templates_rows_do_not_crowd_out_a_rewording(model):
    rows = [f"{CHAIN[0]} order {n}" for n in range(100, 160)]
    assert targets(dedupe([*rows, f"so {CHAIN[1]} order 123"], model, threshold=0.6))[-1] == 23


@pytest.mark.parametrize(
    "spellings",
    [("1,500 euros", "1500 euros"), ("5 kg", "5000 g"), ("3 May 2024", "3 May"), ("B-14", "B14")],
)
def test_two_spellings_of_a_value_are_left_to_the_model(model, spellings):
    rows = [f"{CHAIN[0]} {value}" for value in (*spellings, "7 euros", "8 euros")]
    assert targets(dedupe(rows, model, threshold=0.6))[1] == 0


def test_a_swap_that_the_model_keeps_refusing_is_not_asked_again(model, monkeypatch):
    monkeypatch.setattr(sieve, "_STEP_ROWS", 8)
    ends = (" ".join(word(10 * n + i) for i in range(4)) for n in range(1, 41))
    rows = [f"{end} is {denial}here" for end in ends for denial in ("", "not ")]
    assert len(dedupe(rows, model).kept) == 80
    assert sum(a.split()[0] == b.split()[0] for a, b in model.compared) == 4


def test_letter_case_that_matters_makes_no_copy(model):
    dedupe(["The laser gives 5 mW.", "THE LASER GIVES 5 MW.", "The laser gives 5 MW."], model)
    assert model.encoded == ["The laser gives 5 mW.", "The laser gives 5 MW."]


def test_literals_that_differ_make_no_copy(base):
    texts = ['The password is "AbC1x".', 'The password is "abc1X".', 'the password is "AbC1x".']
    assert targets(dedupe(texts, base)) == [None, None, 0]


def test_base_finds_a_synonym_in_a_short_text(base, monkeypatch):
    monkeypatch.setattr(shortlist, "FEW_TEXTS", 0)
    assert targets(dedupe(["Where is my parcel?", "Where is my package?"], base)) == [None, 0]

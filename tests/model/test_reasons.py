"""Reasons as a person would give them, whichever words the network marks."""

import pickle
from copy import copy
from dataclasses import asdict, replace

import pytest

import skelsim
from skelsim.model.outcome import Outcome
from skelsim.text.analysis import Text


@pytest.fixture(scope="module")
def base():
    return skelsim.load()


@pytest.mark.parametrize(
    ("a", "b", "quoted"),
    [
        ("I sent the parcel to Anna.", "I sent the parcel from Anna.", ("to", "from")),
        ("I am happy", "I am not happy.", ("", "not")),
        ("She has a dog.", "She has a parrot.", ("dog", "parrot")),
        ("A sleeping bag in green", "A jacket in green", ("sleeping bag", "jacket")),
        ("Use at least 12 letters.", "Use at most 12 letters.", ("at least", "at most")),
        ("It costs HK$40.", "It costs S$40.", ("HK$40", "S$40")),
        ("Total: ($75)", "Total: $75", ("($75)", "$75")),
    ],
)
def test_one_difference_is_one_reason_with_both_its_sides(base, a, b, quoted):
    assert [(reason.a, reason.b) for reason in base.compare(a, b).reasons] == [quoted]


def test_a_changed_role_names_its_preposition_among_other_changes(base):
    reasons = base.compare(
        "I sent a parcel to Anna today.", "I mailed a box from Anna today."
    ).reasons
    assert any("to" in r.a and "from" in r.b for r in reasons)
    assert all(reason.a != reason.b for reason in reasons)


def test_a_reason_comes_once_with_all_of_its_places(base):
    (reason,) = base.compare("Pay 5 now and pay 5 later.", "Pay 8 now and pay 8 later.").reasons
    assert (str(reason), reason.words_a) == ("number: 5 → 8", (1, 5))


@pytest.mark.parametrize(
    ("a", "b", "is_number"),
    [("Monday", "Tuesday", False), ("March", "April", False), ("3 May", "8 May", True)],
)
def test_a_named_day_or_month_is_no_number(base, a, b, is_number):
    (reason,) = base.compare(f"Rent is due by {a}.", f"Rent is due by {b}.").reasons
    assert (reason.kind == "number") == is_number


@pytest.mark.parametrize(
    ("a", "b", "entails", "relation"),
    [
        ("Enter the title.", "Enter the price.", 0.7, "related"),
        ("Enter the title.", "Enter the price.", 0.9, "entails"),
        ("I fed the dog.", "I fed the animal.", 0.7, "entails"),
        ("I fed the animal.", "I fed the dog.", 0.7, "related"),
        ("Enter the full title.", "Enter the title.", 0.7, "entails"),
    ],
)
def test_a_replaced_word_says_more_only_if_narrower_or_sure(base, a, b, entails, relation):
    outcome = Outcome(4, 0.1, (entails, 0.1, 0))
    assert base._comparer._rules.relation(outcome, Text(a), Text(b)) == relation


@pytest.mark.parametrize(
    "read",
    [
        lambda result: result.alignment,
        lambda result: result.more_reasons,
        lambda result: asdict(result)["reasons"],
        lambda result: replace(result, score=0).reasons,
        lambda result: pickle.loads(pickle.dumps(result)).reasons,
        lambda result: copy(result).reasons,
    ],
)
def test_one_pairs_reasons_are_there_however_they_are_first_read(base, read):
    pair = "The tenant sued the landlord.", "The landlord did not sue the tenant."
    (whole,) = base.compare_many(*pair)
    result = base.compare(*pair)
    assert whole.reasons
    assert read(result) == read(whole)
    assert (result, hash(result), repr(result)) == (whole, hash(whole), repr(whole))
    assert not hasattr(result, "reason")

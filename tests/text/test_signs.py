import pytest
from hypothesis import given
from hypothesis import strategies as st

import skelsim
from skelsim.text.signs import clashing_signs
from skelsim.text.words import word_keys


@pytest.fixture(scope="module")
def model():
    return skelsim.load()


@pytest.mark.parametrize(
    ("frame", "a", "b"),
    [
        ("Alert when pressure {} 5 bar.", "<", ">"),
        ("Age must be {} 18.", ">=", "<="),
        ("Age must be {} 18.", ">", "≥"),
        ("Show the rows where status {} active.", "==", "!="),
        ("Show the rows where status {} active.", "=", "≠"),
        ("What is 7 {} 3?", "+", "*"),
        ("How do I sort a list in C{}?", "++", "#"),
        ("Her blood type is AB{}.", "+", "-"),
        ("Meet at 5 pm {}.", "EST", "PST"),
    ],
)
def test_rival_signs_are_a_difference_and_its_reason(model, frame, a, b):
    result = model.compare(frame.format(a), frame.format(b))
    assert result.verdict == "different" and result.score < 3.5
    assert [(reason.a, reason.b) for reason in result.reasons] == [(a, b)]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("x < 5", "5 > x"),
        ("x <= 5", "x ≤ 5"),
        ("x != 5", "x ≠ 5"),
        ("x > 1 and x < 5", "x < 5 and x > 1"),
        ("It is due on 3/5/2024.", "It is due on 3-5-2024."),
        ("Open Settings > Wi-Fi.", "Open Settings / Wi-Fi."),
        ("See ticket #5.", "See ticket - 5."),
        ("Meet at 5 pm ET.", "Meet at 5 pm EST."),
        ("Meet at 5 pm.", "Meet at 5 pm EST."),
    ],
)
def test_signs_that_may_agree_are_left_to_the_model(a, b):
    assert clashing_signs(word_keys(a), word_keys(b)) is None


KEYS = st.lists(st.sampled_from("x 5 < > = ! + - # est pst".split()), max_size=8)


@given(KEYS, KEYS)
def test_a_clash_is_the_same_in_either_order(a, b):
    clash = clashing_signs(a, b)
    assert clashing_signs(b, a) == (clash and clash[::-1])
    assert clashing_signs(a, a) is None

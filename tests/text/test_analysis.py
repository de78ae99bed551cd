import pytest
from hypothesis import given
from hypothesis import strategies as st

from skelsim.text.analysis import Text


def test_a_text_has_its_words_stems_values_and_signs():
    text = Text("The Cafés can't take over 5 kg. Take vitamin A!")
    assert text.keys[:4] == ("the", "cafés", "can", "not")
    assert text.forms[:4] == ("The", "Cafés", "can", "not")
    assert text.written[:4] == ["The", "Cafés", "ca", "n't"]
    assert [text.stems[i] for i in text.content] == "cafe not take over 5 kg take vitamin a".split()
    assert [text.keys[value.start : value.end] for value in text.values] == [("5", "kg")]
    assert text.signs == {5: "more"}


def test_symbols_are_words_and_punctuation_is_not():
    text = Text("C++, or (x < 5)?")
    assert [text.keys[i] for i in text.words] == "c + + or x < 5".split()


@pytest.mark.parametrize(
    ("sentence", "denied"),
    [
        ("It is open.", []),
        ("It is not open, but the bar is.", ["open"]),
        ("She failed to pay the rent because nobody asked.", ["pay the rent", "asked"]),
        ("Tea rather than coffee", ["coffee"]),
        ("It is not only cheap, and no doubt fast.", []),
        ("No.", [""]),
    ],
)
def test_a_negation_reaches_to_the_end_of_its_clause(sentence, denied):
    text = Text(sentence)
    assert [" ".join(text.at(negation.scope).keys) for negation in text.negations] == denied


@given(st.text("not½ Aa.,'5\n\u200bé猫", max_size=30))
def test_every_field_fits_the_keys(string):
    text = Text(string)
    count = len(text.keys)
    assert len(text.forms) == len(text.spans) == len(text.stems) == count
    assert set(text.content) <= set(text.words) <= set(range(count))
    assert all(n.at in n.clause and n.clause.stop <= count for n in text.negations)
    assert text.at(range(count)).keys == text.keys

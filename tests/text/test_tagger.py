from hypothesis import given
from hypothesis import strategies as st

from skelsim.text.tagger import WEIGHTS, tag
from skelsim.text.words import word_keys


def test_a_plain_sentence_gets_its_penn_tags():
    tags = tag(word_keys("Two young men aren't playing a game in the park."))
    assert " ".join(tags) == "CD JJ NNS VBP RB VBG DT NN IN DT NN ."


def test_context_decides_between_noun_and_verb():
    assert tag(["they", "will", "book", "the", "book"])[2::2] == ["VB", "NN"]


@given(st.text())
def test_every_word_gets_a_tag(text):
    keys = word_keys(text)
    assert len([found for found in tag(keys) if found]) == len(keys)


def test_the_weights_stay_small():
    assert WEIGHTS.stat().st_size < 2_000_000

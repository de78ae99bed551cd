import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skelsim.text.words import is_blank, runs, word_keys, word_spans


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("The tenant sued.", "the tenant sued ."),
        ("I CAN’T, won't and dont", "i can not , will not and do not"),
        ("We cannot; they're Ann's", "we can not ; they are ann 's"),
        ("It's Windows NT", "it 's windows nt"),
        ("I want a pant", "i want a pant"),
        ("2,500.75 at 10:30am, B-14", "2,500.75 at 10:30am , b - 14"),
        ("1½ of 10²", "1 1 / 2 of 10 ^ 2"),
        ("pass\u200bword\u00a0ＯＫ", "password ok"),
        ("cafe\u0301 नमस्ते", "café नमस्ते"),
    ],
)
def test_keys_are_folded_and_contractions_written_out(text, keys):
    assert word_keys(text) == keys.split()


def test_spans_point_into_the_text_as_it_was_given():
    text = "Straße\u200b isn’t  cafe\u0301"
    assert [text[a:b] for a, b in word_spans(text)] == ["Straße", "is", "n’t", "cafe\u0301"]


def test_neighbouring_positions_make_one_run():
    assert runs([0, 1, 2, 5, 7, 8]) == [range(3), range(5, 6), range(7, 9)]
    assert runs([]) == []


@given(st.text())
def test_every_key_has_a_span_and_only_blank_texts_have_none(text):
    assert len(word_keys(text)) == len(word_spans(text))
    assert is_blank(text) == (not word_keys(text))


@given(st.text(st.characters(max_codepoint=0x130)))
def test_case_and_unicode_form_do_not_change_the_keys(text):
    assert word_keys(unicodedata.normalize("NFD", text.upper())) == word_keys(text)

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from skelsim.jobs.pieces import Pieces
from skelsim.text.words import MAX_CHARACTERS

PARTS = st.tuples(st.sampled_from(["x", "word ", "It ends. ", "\n\n", " "]), st.integers(0, 25_000))


@given(st.lists(PARTS, max_size=3))
def test_pieces_fit_the_model_and_lose_nothing_but_spaces(parts):
    text = "".join(part * (length // len(part)) for part, length in parts)
    pieces = Pieces([text]).texts
    assert all(piece.strip() and len(piece) <= MAX_CHARACTERS for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_a_long_text_is_cut_between_sentences():
    assert {piece[-6:] for piece in Pieces(["It rains all day. " * 3000]).texts} == {" day. "}


def test_a_text_gets_its_pieces_mean_vector_by_length_and_their_best_score(monkeypatch):
    monkeypatch.setattr("skelsim.jobs.pieces.MAX_CHARACTERS", 4)
    pieces = Pieces(["aa bbbb", " ", "c"])
    vectors = pieces.joined_vectors(np.array([[1, 0], [0, 1], [0, 1]], np.float32))
    assert vectors == approx(np.array([[0.6, 0.8], [0.5**0.5, -(0.5**0.5)], [0, 1]]), abs=1e-6)
    assert pieces.best_scores([0.2, 0.7, 0.4]) == [0.7, 0, 0.4]

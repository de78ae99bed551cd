"""Calls as they are written for sentence-transformers."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import skelsim
from skelsim.errors import InputError

A = ["The cat sleeps.", "It rains.", "Lock the door."]
B = ["A cat is asleep.", "Buy milk.", "lock the door."]
PAIRS = list(zip(A, B, strict=True))


@pytest.fixture(scope="module")
def model():
    return skelsim.load(threads=1)


def test_the_usual_arguments_change_no_vector(model):
    vectors = model.encode(
        sentences=A,
        batch_size=2,
        normalize_embeddings=True,
        convert_to_numpy=True,
        show_progress_bar=False,
        device="cpu",
        precision="float32",
        prompt=None,
    )
    assert vectors == approx(model.encode(A), abs=1e-4)
    assert np.linalg.norm(vectors, axis=1) == approx(1, abs=1e-5)
    assert vectors.shape == (3, model.get_embedding_dimension())


def test_a_progress_bar_is_shown_only_when_asked_for(model, capsys):
    model.encode(A)
    assert capsys.readouterr() == ("", "")
    model.predict(PAIRS, batch_size=2, show_progress_bar=True)
    shown = capsys.readouterr()
    assert "3/3" in shown.err and not shown.out


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("convert_to_tensor", True),
        ("convert_to_numpy", False),
        ("device", "cuda"),
        ("device", ["cpu", "cpu"]),
        ("prompt", "query: "),
        ("prompt_name", "query"),
        ("precision", "int8"),
        ("truncate_dim", 64),
        ("output_value", "token_embeddings"),
        ("output_value", None),
        ("batch_size", 0),
        ("batch_size", 1.5),
        ("missing", "skip"),
    ],
)
def test_an_argument_that_cannot_be_honoured_is_refused_by_name(model, name, value):
    with pytest.raises(InputError, match=name):
        model.encode(A, **{name: value})


def test_no_method_swallows_an_argument(model):
    with pytest.raises(TypeError, match="batchsize"):
        model.encode(A, batchsize=2)
    with pytest.raises(TypeError, match="normalize_embeddings"):
        model.predict(PAIRS, normalize_embeddings=True)
    with pytest.raises(InputError, match="apply_softmax"):
        model.predict(PAIRS, apply_softmax=True)
    with pytest.raises(InputError, match="activation_fn"):
        model.rank(A[0], B, activation_fn=np.tanh)
    with pytest.raises(InputError, match="one of: texts, documents"):
        model.rank(A[0], B, documents=A)


@pytest.mark.parametrize("shape", [list, iter, np.array, pd.DataFrame])
def test_predict_is_the_score_from_0_to_1(model, shape):
    scores = model.predict(shape(PAIRS))
    assert scores == approx(model.score(A, B) / 5)
    assert scores[2] == 1 and scores.dtype == np.float32


def test_predict_gives_one_number_for_one_pair(model):
    assert model.predict(PAIRS[2]).shape == ()
    assert model.predict(inputs=PAIRS[:2]).shape == (2,)
    assert model.predict([]).shape == (0,)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ("ab", "not str"),
        (["ab", "cd", "ef"], r"pairs\[0\] must be two texts, not 1"),
        ([PAIRS[0], A], r"pairs\[1\] must be two texts, not 3"),
        ([("a", None)], r"pairs\[0\]\[1\] is missing"),
    ],
)
def test_predict_refuses_what_is_not_pairs(model, pairs, message):
    with pytest.raises(InputError, match=message):
        model.predict(pairs)


def test_rank_takes_documents_and_can_leave_them_out(model):
    (best,) = model.rank(A[2], documents=B, top_k=1)
    assert (best["corpus_id"], best["score"], best.pop("text")) == (2, 5, B[2])
    assert model.rank(A[2], documents=B, top_k=1, return_documents=False) == [best]


def test_pairwise_similarity_is_the_cosine_of_each_pair(model):
    assert model.similarity_pairwise([[3, 4], [0, 2]], [[1, 0], [4, 3]]) == approx([0.6, 0.6])
    assert model.similarity_pairwise([3, 4], [[1, 0], [0, 1]]) == approx([0.6, 0.8])
    with pytest.raises(InputError, match="vectors_a has 2 vectors and vectors_b has 3"):
        model.similarity_pairwise(np.ones((2, 4)), np.ones((3, 4)))
    with pytest.raises(InputError, match="one width"):
        model.similarity_pairwise([[1]], [[1, 2]])

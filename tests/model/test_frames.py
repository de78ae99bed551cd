"""Columns of pandas and Polars, with missing values."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import skelsim
from skelsim.errors import InputError

A = ["Rent is due on 3 May.", None, "It rains.", "Lock the door."]
B = ["Rent is due on 8 May.", "Buy milk.", "it rains.", " "]
GAPS = [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT, "", " \u200b"]


@pytest.fixture(scope="module")
def model():
    return skelsim.load(threads=1)


@settings(max_examples=20)
@given(st.lists(st.sampled_from([*GAPS, *B[:3], *B[:3]]), max_size=6), st.integers(1, 4))
def test_a_missing_text_gives_nan_and_changes_no_other_row(model, texts, batch_size):
    there = np.array([isinstance(text, str) and text in B[:3] for text in texts], bool)
    present = [text for text, kept in zip(texts, there, strict=True) if kept]
    vectors = model.encode(texts, missing="nan", batch_size=batch_size)
    assert np.isnan(vectors[~there]).all()
    assert np.allclose(vectors[there], model.encode(present), atol=1e-4)
    scores = model.predict([(A[0], text) for text in texts], missing="nan", batch_size=batch_size)
    assert np.isnan(scores[~there]).all()
    assert scores[there] == approx(model.score(A[:1] * len(present), present) / 5, abs=1e-4)


@pytest.mark.parametrize("dtype", [object, "string", "string[pyarrow]", "category"])
def test_a_pandas_frame_has_the_callers_index(model, dtype):
    index = pd.MultiIndex.from_tuples([("b", 7), ("b", 7), ("a", 3), ("c", 1)], names=["k", "n"])
    rows = pd.DataFrame({"a": A, "b": B}, index, dtype=dtype)
    found = model.compare_frame(rows["a"], rows["b"], missing="nan")
    pd.testing.assert_index_equal(found.index, index)
    assert found["score"].isna().tolist() == [False, True, False, True]
    assert found.iloc[[1, 3]].drop(columns="warnings").isna().all(axis=None)
    assert found["warnings"].tolist() == ["", "text a is missing", "", "text b is missing"]
    assert found.iloc[2][["score", "same", "verdict", "reasons"]].tolist() == [5, 1, "same", ""]
    assert found["reasons"].iloc[0] == "number: 3 May → 8 May"


def test_a_polars_frame_has_nulls_which_pass_no_threshold(model):
    rows = pl.DataFrame({"a": A, "b": B})
    found = rows.hstack(model.compare_frame(rows["a"], rows["b"], missing="nan"))
    assert found["verdict"].to_list() == ["different", None, "same", None]
    assert found.filter(pl.col("score") >= 5)["a"].to_list() == ["It rains."]
    scores = model.score(rows["a"], rows["b"], missing="nan")
    assert np.isnan(scores).tolist() == [False, True, False, True]


@pytest.mark.parametrize("series", [pd.Series, pl.Series])
@pytest.mark.parametrize("texts", [[], [None]])
def test_a_frame_without_results_keeps_its_columns(model, series, texts):
    found = model.compare_frame(series(texts), texts, missing="nan")
    assert found.shape == (len(texts), 9)
    assert found["same"].to_numpy().dtype == np.float64


def test_what_is_unclear_is_refused(model):
    with pytest.raises(InputError, match=r"texts_a\[1\] is missing"):
        model.compare_frame(pd.Series(A), B)
    with pytest.raises(InputError, match=r"texts_a\[0\] is missing or is not text: it is 7"):
        model.score([7], ["a"], missing="nan")
    with pytest.raises(InputError, match="different indexes"):
        model.compare_frame(pd.Series(["a", "b"]), pd.Series(["b", "a"], [1, 0]))
    with pytest.raises(InputError, match="use compare_many"):
        model.compare_frame(["a"], ["b"])

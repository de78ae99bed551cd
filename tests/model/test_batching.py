import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skelsim
from skelsim.model.batching import chunks
from skelsim.model.comparing import Comparer
from skelsim.text.words import MAX_CHARACTERS

# Long, and yet quick to read.
LONGEST = "It" + " " * (MAX_CHARACTERS - 8) + "rains."


@given(st.lists(st.tuples(st.integers(1, 20_000), st.integers(0, 200)), max_size=4))
def test_chunks_hold_each_row_once_and_a_bounded_number_of_characters(runs):
    texts = [text for length, count in runs for text in ["a" * length] * count]
    parts = [texts[rows] for rows in chunks(texts, texts)]
    assert [text for part in parts for text in part] == texts
    assert all(0 < 2 * sum(map(len, part)) <= 1_000_000 + 40_000 for part in parts)


def test_chunks_hold_a_bounded_number_of_rows():
    assert list(chunks(["a"] * 9000, most=10**6)) == [slice(0, 8192), slice(8192, 9000)]


@pytest.fixture
def taken(monkeypatch):
    """How many characters the model was given each time that it took on some work."""
    sizes, analyse = [], Comparer.analyse

    def counted(self, texts):
        sizes.append(sum(map(len, texts)))
        return analyse(self, texts)

    monkeypatch.setattr(Comparer, "analyse", counted)
    return sizes


def test_long_texts_are_taken_on_a_million_characters_at_a_time(taken):
    model, texts = skelsim.load(threads=1), [LONGEST] * 120
    vectors = model.encode(texts)
    assert taken == [1_000_000, 1_000_000, 400_000]
    assert np.allclose(vectors, model.encode("It rains."), atol=1e-4)
    taken.clear()
    results = model.compare_many(texts[:60], texts[:60])
    assert taken == [1_000_000, 1_000_000, 400_000]
    assert [result.score for result in results] == [5] * 60


def test_batch_size_bounds_the_rows(taken):
    model = skelsim.load(threads=1)
    model.encode(["Rain."] * 5, batch_size=2)
    model.rank("Rain.", ["Snow."] * 3, batch_size=2)
    assert taken == [10, 10, 5, 20, 10]

import hashlib
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

import skelsim
from skelsim.tables import Row, Table


@cache
def word_vector(word):
    bits = np.unpackbits(np.frombuffer(hashlib.sha256(word.encode()).digest(), np.uint8))
    return bits.astype(np.float32) - 0.5


class Overlap:
    """A model whose answers can be worked out by hand.

    `same` is the share of all words that both texts have, or 0 if only one says "not", and
    `score` is five times that. Its vectors, like real ones, overlook the "not".
    """

    threads, has_relation = 1, True
    _folder = SimpleNamespace(config=SimpleNamespace(heads={}))

    def __init__(self, fingerprint="overlap-1", has_verdict=True):
        self.name, self.fingerprint, self.has_verdict = "overlap", fingerprint, has_verdict
        self.encoded, self.compared = [], []

    def encode(self, texts):
        self.encoded += texts
        sums = [sum(map(word_vector, set(text.lower().split()) - {"not"})) for text in texts]
        vectors = np.array(sums, np.float32).reshape(-1, 256)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _word_vectors(self, keys):
        return np.array(list(map(word_vector, keys)))

    def compare(self, a, b):
        left, right = set(a.lower().split()), set(b.lower().split())
        same = 0.0 if "not" in left ^ right else len(left & right) / len(left | right)
        if not self.has_verdict:
            return skelsim.Comparison(5 * same, None, None, (), ())
        shares = (len(left & right) / len(side) for side in (right, left))
        details = "entails" if left > right else "related", *shares, 0.0
        if same >= 0.5:
            return skelsim.Comparison(5 * same, same, "same", (), (), *details)
        sides = (" ".join(sorted(words)) for words in (left - right, right - left))
        reason = skelsim.Reason("content", *sides)
        return skelsim.Comparison(5 * same, same, "different", (reason,), (), *details)

    def compare_many(self, texts_a, texts_b, explain=True):
        self.compared += zip(texts_a, texts_b, strict=True)
        return list(map(self.compare, texts_a, texts_b))


@pytest.fixture(scope="session")
def make_model():
    return Overlap


@pytest.fixture
def model():
    return Overlap()


@pytest.fixture(scope="session")
def base():
    return skelsim.load(threads=1)


@pytest.fixture(scope="session")
def table():
    def make(columns, *rows):
        numbered = [Row(number, list(cells)) for number, cells in enumerate(rows, 2)]
        return Table("in.csv", columns.split(), len(rows), lambda: iter(numbered))

    return make

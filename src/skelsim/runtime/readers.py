"""Word input: from the keys of each sentence to the padded arrays that a network reads.

Pair i has its two sides in rows 2i and 2i + 1 of every array.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, count

import numpy as np
from tokenizers import Tokenizer

from skelsim.runtime.arrays import Keys, norms, padded, unit
from skelsim.runtime.backbone import Backbone
from skelsim.runtime.folder import Arrays
from skelsim.text.analysis import Text
from skelsim.text.lexicon import LEXICON, Lexicon
from skelsim.text.tagger import tag
from skelsim.text.values import find_values, same_value

NO_VALUE, MATCHED, UNMATCHED = range(3)
SPELLING_WIDTH = 64
# Beside its direction, a subword vector carries its rarity and whether the word was split.
WORD_FACTS = 2
# A letter is hashed with the one before it, and by itself.
_SPACE, _PAIRING, _MIXING = ord(" "), np.array([[65599], [0]], np.uint32), 2654435761


class WordReader:
    """The paper's input (4.1.3): pretrained vector ⊕ word2vec ⊕ the vector of the POS tag.

    Row 0 of each table is zero, for padding and for unknown words and tags.
    """

    def __init__(self, vocabulary: str, tables: Arrays, lexicon: Lexicon = LEXICON) -> None:
        self.vocabulary, self.tables, self.lexicon = vocabulary, tables, lexicon
        names = json.loads(vocabulary)
        self._words = {word: row for row, word in enumerate(names["words"], 1)}
        self._tags = {name: row for row, name in enumerate(names["tags"], 1)}
        self._tag = lru_cache(maxsize=1 << 15)(tag)
        self.width = tables["codes"].shape[1] + tables["tags"].shape[1]

    def knows(self, key: str) -> bool:
        """Whether the word has a vector of its own."""
        return key in self._words

    def read(self, sentences: Sequence[Keys]) -> Arrays:
        """vectors: (sentences, words, width); prior: each word's λ; lengths."""
        words, lengths = padded([[self._words.get(key, 0) for key in keys] for keys in sentences])
        tags, _ = padded([[self._tags.get(t, 0) for t in self._tag(keys)] for keys in sentences])
        vectors = np.concatenate([_rows(self.tables, words), self.tables["tags"][tags]], axis=-1)
        return {"vectors": vectors, "prior": self.tables["prior"][tags], "lengths": lengths}

    def for_pairs(self, texts: Sequence[Text], arrays: Arrays) -> Arrays:
        """The paper's SCM is told nothing more of a pair."""
        return arrays


class SubwordReader:
    """A word is the sum of its WordPieces' rows in a static table, whose length is its weight.

    With a backbone, the sum of the pieces' token states joins it.
    embedder: the backbone that gives sentences their vectors.
    """

    def __init__(
        self, vocabulary: str, tables: Arrays, lexicon: Lexicon, backbone: Backbone | None = None
    ) -> None:
        self.vocabulary, self.tables, self.lexicon = vocabulary, tables, lexicon
        self.backbone = self.embedder = backbone
        tokenizer = Tokenizer.from_str(vocabulary)
        unknown, *self._edges = tokenizer.encode("[UNK][CLS][SEP]", add_special_tokens=False).ids
        wordpiece = tokenizer.model.tokenize
        self.static_width = tables["codes"].shape[1]
        self.width = self.static_width + WORD_FACTS + (backbone.width if backbone else 0)

        @lru_cache(maxsize=1 << 17)
        def pieces(key: str) -> tuple[int, ...]:
            if key.isascii() and (whole := tokenizer.token_to_id(key)) is not None:
                return (whole,)
            if key.isascii() and key.isalnum():  # Then normalising and splitting change nothing.
                return tuple([token.id for token in wordpiece(key)])
            return tuple(tokenizer.encode(key, add_special_tokens=False).ids) or (unknown,)

        self.pieces = pieces

    def knows(self, key: str) -> bool:
        """Whether the word has a vector of its own."""
        return len(self.pieces(key)) == 1

    def read(self, sentences: Sequence[Keys]) -> Arrays:
        """Arrays of shape (sentences, words, ...), and two of shape (sentences, ...).

        vectors: static direction ⊕ WORD_FACTS ⊕ the backbone's direction.
        pieces: each word's first piece, and its last if it has several.
        spelling: unit vectors that are close for words that share their letters.
        ids: equal where the words are, whatever their letter case.
        lengths, and pooled: the static sentence vector ⊕ the backbone's, each of unit length.
        """
        words, ids = numbered(sentences)
        keys, pieces = tuple(map(str.casefold, words)), self._pieces_of(words)
        static = self._static(pieces)
        weight = norms(static)[:, None]
        lasts = [own[-1] if len(own) > 1 else 0 for own in pieces]
        ends = np.array([[0, *[own[0] for own in pieces]], [0, *lasts]]).T
        facts = np.log1p(weight / self.tables["typical"]), ends[:, 1:] > 0
        vectors = np.concatenate([static / (weight + 1e-12), *facts], 1).take(ids, 0)
        pooled = unit((weight.take(ids)[:, None] @ vectors)[:, 0, :-WORD_FACTS])
        if self.backbone:
            context, whole = self._context(self.backbone, sentences)
            vectors = np.concatenate([vectors, unit(context)], axis=-1)
            pooled = np.concatenate([pooled, whole], axis=-1)
        return {
            "vectors": vectors,
            "pieces": ends.take(ids, 0),
            "spelling": _spelling(keys).take(ids, 0),
            "ids": ids if len(set(keys)) == len(keys) else numbered([("", *keys)])[1].take(ids),
            "lengths": np.array([*map(len, sentences)]),
            "pooled": pooled,
        }

    def for_pairs(self, texts: Sequence[Text], arrays: Arrays) -> Arrays:
        """`arrays`, as `read` made them for the pairs' sides, with what format 1 aligns by.

        values: (sides, words), whether a word is part of a value, and if the other side has that.
        ids: now also equal between equal values, however they are spelled.
        cosines: (pairs, 1), or 2 with a backbone: those of the pooled vectors.
        """
        ids, states = arrays["ids"].copy(), np.full_like(arrays["ids"], NO_VALUE)
        values_of = cache(lambda keys: find_values(keys, False, self.lexicon))
        found = [values_of(text.keys) for text in texts]
        for row, values in enumerate(found):
            for value in values:
                words = slice(value.start, value.end)
                twins = [other for other in found[row ^ 1] if same_value(value, other)]
                states[row, words] = MATCHED if twins else UNMATCHED
                if twins:
                    first = value if row % 2 == 0 else twins[0]
                    is_first = [same_value(first, other) for other in found[row & ~1]]
                    ids[row, words] = -1 - is_first.index(True)
        products = arrays["pooled"][::2] * arrays["pooled"][1::2]
        cosines = np.add.reduceat(products, [0, self.static_width] if self.backbone else [0], 1)
        return arrays | {"ids": ids, "values": states, "cosines": cosines}

    def embed(self, sentences: Sequence[Keys]) -> np.ndarray:
        """Each sentence's vector, the sum over its pieces, which needs no network of ours."""
        if self.embedder:
            return np.stack([states.sum(0) for states in self._states(self.embedder, sentences)])
        return self._static(list(map(self._joined, sentences)))[1:]

    def word_vectors(self, keys: Sequence[str]) -> np.ndarray:
        """Each word's static vector, with or without a backbone."""
        return self._static(list(map(self.pieces, keys)))[1:]

    def _pieces_of(self, words: Sequence[str]) -> list[tuple[int, ...]]:
        return list(map(self.pieces, words))

    def _joined(self, keys: Keys) -> tuple[int, ...]:
        return tuple(chain.from_iterable(map(self.pieces, keys)))

    def _static(self, bags: Sequence[Sequence[int]]) -> np.ndarray:
        """Row 0 is zero, and row i + 1 is the sum of bag i."""
        counts = list(map(len, bags))
        rows = _rows(self.tables, np.fromiter(chain.from_iterable(bags), np.int64))
        sums = np.zeros((len(bags) + 1, self.static_width), np.float32)
        starts = [0, *accumulate(counts)]
        rows.take(starts[:-1], 0, sums[1:], "clip")
        for bag, size in enumerate(counts):
            if size > 1:
                np.add.reduce(rows[starts[bag] : starts[bag + 1]], out=sums[bag + 1])
        return sums

    def _states(self, backbone: Backbone, sentences: Sequence[Keys]) -> list[np.ndarray]:
        first, last = self._edges
        return backbone.states([(first, *self._joined(keys), last) for keys in sentences])

    def _context(
        self, backbone: Backbone, sentences: Sequence[Keys]
    ) -> tuple[np.ndarray, np.ndarray]:
        states = self._states(backbone, sentences)
        words = np.zeros((len(sentences), max(map(len, sentences)), backbone.width), np.float32)
        for row, keys in enumerate(sentences):
            starts = np.cumsum([0, *(len(self.pieces(key)) for key in keys[:-1])])
            words[row, : len(keys)] = np.add.reduceat(states[row][1:-1], starts)
        return words, unit(np.stack([tokens.sum(0, dtype=np.float32) for tokens in states]))


Reader = WordReader | SubwordReader


def _rows(tables: Arrays, index: np.ndarray) -> np.ndarray:
    rows = tables["codes"].take(index, 0).astype(np.float32)
    rows *= tables["scales"].take(index)[..., None]
    return rows


def numbered(sentences: Sequence[Keys]) -> tuple[list[str], np.ndarray]:
    """The distinct words; and each sentence as their numbers, from 1, filled up with zeros."""
    padding = ("",) * max(map(len, sentences))
    cells = chain.from_iterable([(*words, *padding[len(words) :]) for words in sentences])
    number = defaultdict(count(1).__next__, {"": 0})
    ids = np.fromiter(map(number.__getitem__, cells), np.int64, len(sentences) * len(padding))
    return list(number)[1:], ids.reshape(len(sentences), -1)


def _spelling(words: Sequence[str]) -> np.ndarray:
    """Hashed, signed counts of each word's letters and letter pairs, after a row of zeros."""
    letters = np.frombuffer(f" {' '.join(words)} ".encode("utf-32-le"), np.uint32)
    grams = letters[:-1] * _PAIRING + letters[1:]
    # Of a hash's seven bits, the last is its sign.
    cells = (letters[:-1] == _SPACE).cumsum() << 7 | grams * _MIXING >> 25
    counts = np.bincount(cells[grams != _SPACE], minlength=(len(words) + 1) << 7).astype(np.float32)
    return unit((counts[1::2] - counts[::2]).reshape(-1, SPELLING_WIDTH))

"""The word input of format 2, which reads words as they are written.

Its sentences are tuples of *forms*: each word's key, or the word itself where it has a capital.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from skelsim.runtime.arrays import Keys
from skelsim.runtime.clues import CLUES, MATCHED_VALUE, Entry, PairClues
from skelsim.runtime.folder import Arrays
from skelsim.runtime.readers import SubwordReader
from skelsim.runtime.thesaurus import Thesaurus
from skelsim.text.analysis import Text
from skelsim.text.case import name_parts
from skelsim.text.lexicon import LEXICON, Lexicon
from skelsim.text.likeness import unreversed

Opinions = Callable[["FormReader", list[tuple[Keys, Keys]]], np.ndarray]


class FormReader(SubwordReader):
    """A code name is read as its parts. It has no backbone, but may be given an `embedder`.

    second_opinion: for a model that has a judge, as `runtime.opinions` gives it.
    adapter: the weights by which that judge differs from the hub's.
    """

    def __init__(self, vocabulary: str, tables: Arrays, lexicon: Lexicon = LEXICON) -> None:
        super().__init__(vocabulary, tables, lexicon)
        self.adapter: Arrays = {}
        self.second_opinion: Opinions | None = None
        self._thesaurus = Thesaurus(tables)
        self.entry = lru_cache(maxsize=1 << 17)(self._new_entry)

    def _new_entry(self, form: str) -> Entry:
        key = form.casefold()
        pieces = self.pieces(key)
        root, kin, kinships = (-1, "", b"") if pieces[1:] else self._thesaurus.lookup(pieces[0])
        is_cased = root < 0 and form[1:] != key[1:] and not form.isupper()
        if is_code := is_cased and len(name_parts(form)) > 1:
            pieces = self._joined(name_parts(form))
        is_telling = key.isalnum() and key not in self.lexicon.words("english.function_words")
        stems = unreversed(key, self.lexicon)
        is_odd = root < 0 or bool(stems) or form.isupper()
        return Entry(pieces, root, kin, kinships, stems, is_code, is_telling, is_odd)

    def _pieces_of(self, words: Sequence[str]) -> list[tuple[int, ...]]:
        return [entry.pieces for entry in map(self.entry, words)]

    def respelled(self, a: Keys, b: Keys) -> Keys:
        """`b`, with `a`'s spelling of each value, sign and name that the two spell differently."""
        text_a, text_b = Text.of_forms(a, self.lexicon), Text.of_forms(b, self.lexicon)
        twins = PairClues(text_a, text_b, self.entry).respellings
        words: list[Keys] = [(form,) for form in b]
        changed: set[int] = set()
        for in_a, in_b in twins:
            ours, theirs = [text_a.keys[i] for i in in_a], [text_b.keys[j] for j in in_b]
            # "5 kg" is a twin of "5", but says more.
            is_part = set(ours) <= set(theirs) or set(theirs) <= set(ours)
            is_one_stretch = all(own[-1] - own[0] == len(own) - 1 for own in (in_a, in_b))
            if is_one_stretch and not is_part and changed.isdisjoint(in_b):
                changed.update(in_b)
                words[in_b[0] : in_b[-1] + 1] = [tuple(ours), *[()] * (len(in_b) - 1)]
        return tuple(chain.from_iterable(words))

    def for_pairs(self, texts: Sequence[Text], arrays: Arrays) -> Arrays:
        """`arrays`, as `read` made them for the pairs' sides, with what alignment needs.

        clues: (sides, words, CLUES), each 0 or 1. values: as in format 1.
        ids: now also equal between two spellings of one value, sign or name.
        values_clash: (pairs,). cosines: (pairs, 1), those of the pooled vectors.
        """
        ids = arrays["ids"].copy()
        clues, values = np.zeros((*ids.shape, CLUES), np.float32), np.zeros(ids.shape, np.int64)
        clashes = []
        for row in range(0, len(texts), 2):
            found = PairClues(texts[row], texts[row + 1], self.entry)
            for (side, word), bits in found.bits.items():
                clues[row + side, word] = _one_by_one(bits)
                values[row + side, word] = bits // MATCHED_VALUE & 3
            if found.twins:
                _join_twins(ids[row], ids[row + 1], found.twins)
            clashes.append(found.values_clash)
        pooled = arrays["pooled"]
        return arrays | {
            "ids": ids,
            "clues": clues,
            "values": values,
            "values_clash": np.array(clashes),
            "cosines": np.vecdot(pooled[::2], pooled[1::2])[:, None],
        }


@lru_cache(maxsize=1 << 12)
def _one_by_one(bits: int) -> np.ndarray:
    return np.array([bits >> clue & 1 for clue in range(CLUES)], np.float32)


def _join_twins(a: np.ndarray, b: np.ndarray, twins: Sequence[Sequence[Sequence[int]]]) -> None:
    """Give each twin's words one id below zero. Twins that share a word share their id."""
    groups: list[tuple[set[int], set[int]]] = []
    for in_a, in_b in twins:
        group = set(in_a), set(in_b)
        for other in [g for g in groups if g[0] & group[0] or g[1] & group[1]]:
            groups.remove(other)
            group = group[0] | other[0], group[1] | other[1]
        groups.append(group)
    for number, (words_a, words_b) in enumerate(groups, 1):
        a[list(words_a)] = b[list(words_b)] = -number

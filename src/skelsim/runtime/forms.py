"""The word input of format 2, which reads words as they are written.

Its sentences are tuples of *forms*: each word's key, or the word itself where it has a capital.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from skelsim.runtime.arrays import Keys
from skelsim.runtime.clues import CLUES, MATCHED_VALUE, Entry, Kinship, PairClues
from skelsim.runtime.folder import Arrays
from skelsim.runtime.readers import SubwordReader
from skelsim.text.analysis import Text
from skelsim.text.case import name_parts
from skelsim.text.lexicon import LEXICON, Lexicon
from skelsim.text.likeness import unreversed
from skelsim.text.words import connected

Opinions = Callable[["FormReader", list[tuple[Keys, Keys]]], np.ndarray]
_FAMILY = bytes([Kinship.FAMILY])


class FormReader(SubwordReader):
    """A code name is read as its parts. It has no backbone, but may be given an `embedder`.

    second_opinion: for a model that has a judge, as `runtime.opinions` gives it.
    adapter: the weights by which that judge differs from the hub's.
    """

    def __init__(self, vocabulary: str, tables: Arrays, lexicon: Lexicon = LEXICON) -> None:
        super().__init__(vocabulary, tables, lexicon)
        self.adapter: Arrays = {}
        self.second_opinion: Opinions | None = None
        # The thesaurus: root r's related roots, and how they are related, start at _starts[r].
        self._starts, self._kinships = tables["relatives_from"], tables["kinships"].tobytes()
        relatives = tables["relatives"].astype("<u4").tobytes()
        self._relatives = relatives.decode("utf-32-le", "surrogatepass")
        self.entry = lru_cache(maxsize=1 << 17)(self._new_entry)

    def _new_entry(self, form: str) -> Entry:
        key = form.casefold()
        pieces, root, kin, kinships = self.pieces(key), -1, "", b""
        if len(pieces) == 1:
            root = self.tables["roots"].item(pieces[0])
            own = slice(self._starts.item(root), self._starts.item(root + 1))
            kin, kinships = chr(root) + self._relatives[own], _FAMILY + self._kinships[own]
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
            # A twin's words get one id below zero. Twins that share a word share their id.
            links = [(i, in_b[0]) for in_a, in_b in found.twins for i in in_a]
            links += [(in_a[0], j) for in_a, in_b in found.twins for j in in_b]
            for number, group in enumerate(connected(links) if links else (), 1):
                for i, j in group:
                    ids[row, i] = ids[row + 1, j] = -number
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

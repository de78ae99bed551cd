"""How the words of a model's vocabulary are related, from its stored tables."""

from enum import IntFlag
from functools import lru_cache

from skelsim.runtime.folder import Arrays


class Kinship(IntFlag):
    """What another word is to a word. Stored models depend on these bits."""

    FAMILY = 1  # Another form of it, or a word derived from it.
    SYNONYM = 2
    OPPOSITE = 4
    WIDER = 8
    NARROWER = 16
    SISTER = 32


_FAMILY = Kinship.FAMILY.value


class Thesaurus:
    """The tables, by WordPiece id:

    roots: the id of each word's dictionary form.
    relatives, kinships: every root's related roots, and how; root r's start at relatives_from[r].
    """

    def __init__(self, tables: Arrays) -> None:
        self._tables = tables
        self.relatives = lru_cache(maxsize=1 << 14)(self._relatives)

    def root(self, word: int) -> int:
        return int(self._tables["roots"][word])

    def _relatives(self, root: int) -> dict[int, int]:
        """Each related root, the root itself among them, with its Kinship bits."""
        start, end = self._tables["relatives_from"][root : root + 2].tolist()
        others, kinships = self._tables["relatives"][start:end], self._tables["kinships"][start:end]
        relatives = dict(zip(others.tolist(), kinships.tolist(), strict=True))
        relatives[root] = _FAMILY
        return relatives

"""How the words of a model's vocabulary are related, from its stored tables."""

from enum import IntFlag

from skelsim.runtime.folder import Arrays


class Kinship(IntFlag):
    """What another word is to a word. Stored models depend on these bits."""

    FAMILY = 1  # Another form of it, or a word derived from it.
    SYNONYM = 2
    OPPOSITE = 4
    WIDER = 8
    NARROWER = 16
    SISTER = 32


class Thesaurus:
    """The tables, by WordPiece id:

    roots: the id of each word's dictionary form.
    relatives, kinships: every root's related roots, and how; root r's start at relatives_from[r].
    """

    def __init__(self, tables: Arrays) -> None:
        self._tables = tables

    def root(self, word: int) -> int:
        return int(self._tables["roots"][word])

    def relatives(self, root: int) -> dict[int, int]:
        """Each related root, the root itself among them, with its Kinship bits."""
        rows = slice(*self._tables["relatives_from"][root : root + 2].tolist())
        others, kinships = (self._tables[name][rows].tolist() for name in ("relatives", "kinships"))
        return dict(zip(others, kinships, strict=True)) | {root: Kinship.FAMILY.value}

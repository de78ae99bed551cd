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


_FAMILY = bytes([Kinship.FAMILY])


class Thesaurus:
    """The tables, by WordPiece id:

    roots: the id of each word's dictionary form.
    relatives, kinships: every root's related roots, and how; root r's start at relatives_from[r].
    """

    def __init__(self, tables: Arrays) -> None:
        self._roots, self._starts = tables["roots"], tables["relatives_from"]
        self._kinships = tables["kinships"].tobytes()
        relatives = tables["relatives"].astype("<u4").tobytes()
        self._relatives = relatives.decode("utf-32-le", "surrogatepass")

    def lookup(self, word: int) -> tuple[int, str, bytes]:
        """The word's root; that root and its relatives; and the Kinship bits of each of those.

        Each relative is the character of its id, since nothing is searched faster than a string.
        """
        root = self._roots.item(word)
        own = slice(self._starts.item(root), self._starts.item(root + 1))
        return root, chr(root) + self._relatives[own], _FAMILY + self._kinships[own]

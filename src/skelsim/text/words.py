"""Splitting a text into words, and naming them by their positions.

Models read a word's *key*: its folded form, with a contraction written out. Letter case, Unicode
form, spacing and invisible characters therefore never reach a network.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

Span = tuple[int, int]
# Each link is a word or a sentence of text a and one of text b, by their positions.
Links = list[tuple[int, int]]
# The longest text that a model takes.
MAX_CHARACTERS = 20_000

_LOOKALIKES = str.maketrans("‘’‚‛′ʼ`“”„‟‐‑‒–—―−⁄", "'''''''\"\"\"\"-------/")
# By category, what stands for a format character, a control character and half a surrogate pair.
_UNSEEN = {"Cf": "", "Cc": " ", "Cs": "\ufffd"}
# `\w` leaves out combining marks, which would cut accented and Indic words into pieces.
_LETTER = (
    r"(?:[^\W_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff\u0e31-\u0e4e\u3099\u309a])"
)
_AUXILIARY = (
    "do|does|did|is|are|was|were|has|have|had|could|would|should|must|might|need|ca|wo|ai|sha"
)


def _word_pattern(letter: str) -> re.Pattern[str]:
    # The first line only saves time: it passes over spaces, and takes a plain word at once.
    return re.compile(
        rf"""(?=\S) ( [a-z]++(?=[ .,?]|\Z)(?<!nt)(?<!not)
           | (?:{_AUXILIARY})(?=n'?t\b) | can(?=not\b)
           | \d+(?:[.,:]\d+)+{letter}* | (?<=[a-z])(?:n't|'(?:s|re|ve|ll|d|m))\b
           | {letter}+ | \S )""",
        re.VERBOSE,
    )


_WORD = _word_pattern(_LETTER)
_ASCII_WORD = _word_pattern("[a-z0-9]")
_WRITTEN_OUT = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'m": "am"}
_BEFORE_NOT = {"ca": "can", "wo": "will", "ai": "is", "sha": "shall"}


def word_keys(text: str) -> list[str]:
    """The key of each word: `word_keys("I CAN’T")` is `["i", "can", "not"]`."""
    folded = _folded(text)
    if text.isascii():
        keys = _ASCII_WORD.findall(folded)
    else:
        keys = [unicodedata.normalize("NFC", key) for key in _WORD.findall(folded)]
    if "'" in folded or "nt" in keys:
        for i, key in enumerate(keys):
            if i and key in ("n't", "nt") and keys[i - 1] in _AUXILIARY.split("|"):
                keys[i - 1 : i + 1] = _BEFORE_NOT.get(keys[i - 1], keys[i - 1]), "not"
            else:
                keys[i] = _WRITTEN_OUT.get(key, key)
    return keys


def word_spans(text: str) -> list[Span]:
    """Where each word of `word_keys(text)` starts and ends."""
    if text.isascii():
        edges = accumulate(map(len, _ASCII_WORD.split(_folded(text))))
        return list(zip(edges, edges, strict=False))
    origin = [i for i, char in enumerate(text) for _ in _fold(char)]
    return [(origin[m.start()], origin[m.end() - 1] + 1) for m in _WORD.finditer(_folded(text))]


def written_form(word: str, key: str) -> str:
    """The word as it is written if it has a capital, and otherwise its key."""
    if word.islower():
        return key
    if not word.isascii():
        visible = "".join(char for char in word if unicodedata.category(char) != "Cf")
        word = unicodedata.normalize("NFKC", visible)
    # A contraction's key is another word than the one written: "Ca" of "Can't".
    return word if word.casefold() == key else key


def runs(positions: Sequence[int]) -> list[range]:
    """Ascending positions, as stretches of neighbours."""
    held = set(positions)
    stops = [i + 1 for i in positions if i + 1 not in held]
    return list(map(range, [i for i in positions if i - 1 not in held], stops))


def absent(keys: Sequence[str], others: Sequence[str]) -> list[int]:
    """The positions of the words that `others` lacks."""
    present = set(others)
    return [i for i, key in enumerate(keys) if key not in present]


def connected(links: Links) -> list[Links]:
    """The links, grouped so that no two groups share a word or a sentence."""
    parent: dict[int, int] = {}

    def root(node: int) -> int:
        while parent.setdefault(node, node) != node:
            parent[node] = node = parent[parent[node]]
        return node

    for i, j in links:
        parent[root(i)] = root(~j)
    groups: dict[int, Links] = {}
    for link in links:
        groups.setdefault(root(link[0]), []).append(link)
    return list(groups.values())


def is_blank(text: str) -> bool:
    """Whether the text has no word at all: only spaces and invisible characters."""
    return not "!" <= text[:1] <= "~" and not any(_fold(char).strip() for char in text)


def _folded(text: str) -> str:
    if text.isascii() and text.isprintable() and "`" not in text:
        return text.lower()
    return "".join(map(_fold, text))


@lru_cache(maxsize=4096)
def _fold(char: str) -> str:
    if (category := unicodedata.category(char)) in _UNSEEN or "\ufe00" <= char <= "\ufe0f":
        return _UNSEEN.get(category, "")
    if char == "´":
        return "'"
    # Plain NFKD would read 1½ as 11/2 and 10² as 102.
    form = unicodedata.decomposition(char)
    raised = form.startswith("<super>") and char.isdigit()
    prefix = " " if form.startswith("<fraction>") else "^" if raised else ""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
    return prefix + folded.translate(_LOOKALIKES)

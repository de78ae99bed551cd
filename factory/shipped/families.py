"""Model-written families of sentences: paraphrases of one meaning, and near misses.

In the file, a family is a block of lines. Those that start with "= " or "+ " mean the same. Each
other one is `kind: text`, with the words that change the meaning in [brackets].
"""

import re
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from skelsim.results import KINDS
from skelsim.runtime.arrays import Keys
from skelsim.text.analysis import Text
from skelsim.text.case import folded
from skelsim.text.words import word_spans


class Miss(NamedTuple):
    """A sentence that differs from its family at `marks`."""

    kind: str
    keys: Keys
    marks: list[int]


class Family(NamedTuple):
    """Texts that all mean the same, and sentences that nearly do."""

    texts: list[str]
    misses: list[Miss]


def read_families(path: Path) -> list[Family]:
    """Every family of the file."""
    families = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = [line.split(" ", 1) for line in block.strip().splitlines()]
        texts = [text for sign, text in lines if sign in ("=", "+")]
        misses = [_miss(sign[:-1], text) for sign, text in lines if sign[:-1] in KINDS]
        families.append(Family(texts, misses))
    return families


def source_of(miss: Miss, members: list[Keys]) -> tuple[int, list[int]]:
    """Which member the miss was made from, and the words of that member that were changed."""
    words = folded(miss.keys)
    matchers = [SequenceMatcher(None, keys, words, autojunk=False) for keys in members]
    source = max(range(len(members)), key=lambda i: matchers[i].ratio())
    if miss.kind == "roles":
        moved = {words[i] for i in miss.marks}
        return source, [i for i, key in enumerate(members[source]) if key in moved]
    changed = [
        i
        for change, start, end, first, last in matchers[source].get_opcodes()
        if change != "equal" and (not miss.marks or any(first <= j <= last for j in miss.marks))
        for i in range(start, end)
    ]
    return source, changed


def _miss(kind: str, marked: str) -> Miss:
    parts = re.split(r"[\[\]]", marked)
    text = "".join(parts)
    inside = [i % 2 == 1 for i, part in enumerate(parts) for _ in part]
    marks = [i for i, (start, end) in enumerate(word_spans(text)) if any(inside[start:end])]
    return Miss(kind, Text(text).forms, marks)

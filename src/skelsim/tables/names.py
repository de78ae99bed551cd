"""Column names: those that need no flag, and those that clash."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from skelsim.tables.table import Column
from skelsim.text.lexicon import LEXICON

# As `plain` spells them, the likeliest first.
_STEMS, _SIDES, _NAMED_PAIRS, LOOSE_PAIRS, TEXTS, LABELS = (
    LEXICON.entry(f"tables.{name}")
    for name in ("stems", "sides", "pairs", "loose_pairs", "texts", "labels")
)
PAIRS = [(stem + a, stem + b) for stem in _STEMS for a, b in _SIDES] + _NAMED_PAIRS
_KNOWN = {"id", *TEXTS, *LABELS, *chain(*PAIRS, *LOOSE_PAIRS)} - {"a", "b"}
_IDENTIFIER = re.compile(r"(^q?|[\W_])(id|idx|index|no|nr|row|key|year|unnamed)[\W\d]*$", re.I)


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation: "Text A" is "texta"."""
    return re.sub(r"[\W_]", "", name.casefold())


def is_known(name: str) -> bool:
    return plain(name) in _KNOWN and not name.endswith((".", "!", "?"))


def is_explanation(name: str) -> bool:
    """Whether the column holds the words that scoring the file added."""
    return bool(re.fullmatch("(input_)*(verdict|reasons)", name))


def is_identifier(name: str) -> bool:
    """Whether the column, by its name, numbers the rows. pandas leaves its index unnamed."""
    return not name.strip() or name.endswith(("Id", "ID")) or bool(_IDENTIFIER.search(name))


def renamed(column: str, name: str) -> Column:
    """`name`, with whatever type `column` carries."""
    return Column(name, getattr(column, "digits", None), getattr(column, "arrow_type", None))


def numbered(position: int) -> str:
    """The name of a column that has none."""
    return f"column{position + 1}"


def with_added(columns: Sequence[str], added: Sequence[str]) -> list[str]:
    """`columns`, then `added`. An input column that clashes becomes `input_score` and so on."""
    ours = {name.casefold() for name in added}
    taken = ours | {name.strip().casefold() for name in columns}
    kept = []
    copies = Counter[str]()
    for column in columns:
        name = column.strip()
        if name.casefold() in ours:
            copies[name.casefold()] += 1
            # Numbered from the third on: a thousand copies would need a thousand prefixes.
            if copies[name.casefold()] > 2:
                name = f"input_{name}_{copies[name.casefold()]}"
            while name.casefold() in taken:
                name = f"input_{name}"
            taken.add(name.casefold())
            column = renamed(column, name)
        kept.append(column)
    return [*kept, *added]


def distinct(columns: Sequence[str]) -> list[str]:
    """Names for formats that look cells up by name: a second `note` becomes `note_2`."""
    given = set(columns)
    names: dict[str, None] = {}
    last_copy: dict[str, int] = {}
    for position, column in enumerate(columns):
        name = stem = str(column) or numbered(position)
        while name in names or (name != column and name in given):
            last_copy[stem] = last_copy.get(stem, 1) + 1
            name = f"{stem}_{last_copy[stem]}"
        names[name] = None
    return list(names)

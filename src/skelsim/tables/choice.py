"""Choose the columns that hold the texts and the labels, by their names and their cells."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from skelsim.errors import InputError
from skelsim.tables.cells import cell_answer, cell_number, cell_text
from skelsim.tables.table import Table
from skelsim.text.lexicon import LEXICON

# As `plain` spells them, the likeliest first.
_STEMS, _SIDES, _NAMED_PAIRS, _LOOSE_PAIRS, _TEXTS, LABELS = (
    LEXICON.entry(f"tables.{name}")
    for name in ("stems", "sides", "pairs", "loose_pairs", "texts", "labels")
)
_PAIRS = [(stem + a, stem + b) for stem in _STEMS for a, b in _SIDES] + _NAMED_PAIRS
_KNOWN = {"id", *_TEXTS, *LABELS, *chain(*_PAIRS, *_LOOSE_PAIRS)} - {"a", "b"}
_IDENTIFIER = re.compile(r"(^q?|[\W_])(id|idx|index|no|nr|row|key|year|unnamed)[\W\d]*$", re.I)
_TWO_WORDS = re.compile(r"[^\W\d_]\S*\s.*?[^\W\d_]", re.S)
_WORD = re.compile(r"[^\W\d_][^\d@/]*")


def pair_columns(table: Table, a: str | None = None, b: str | None = None) -> tuple[int, int]:
    """The positions, from 0, of a table's two texts. Arguments and errors are `text_column`'s."""
    first = None if a is None else _named(table, a, "-a")
    second = None if b is None else _named(table, b, "-b")
    if first is not None and second is not None:
        if first == second:
            problem = f'would have its column "{table.columns[first]}" compared with itself'
            raise _refusal(table, problem, "two different ones with -a and -b")
        return first, second
    for pair in _likely_pairs(table):
        for left, right in (pair, pair[::-1]):
            if first in (None, left) and second in (None, right):
                return left, right
    raise _refusal(table, "has no obvious pair of text columns", "two with -a and -b")


def text_column(table: Table, name: str | None = None, flag: str = "-c") -> int:
    """The position, from 0, of a table's one text.

    Args:
        table: An open table.
        name: A column's name, or its number from 1. None finds the obvious one.
        flag: The flag that an error tells the user to choose a column with.

    Raises:
        InputError: There is no such column, or no obvious one. It lists the columns.
    """
    if name is not None:
        return _named(table, name, flag)
    if len(table.columns) == 1:
        return 0
    texts = _known(table, _TEXTS) or _text_columns(table, 1)
    if len(texts) != 1:
        raise _refusal(table, "has no obvious text column", f"one with {flag}")
    return texts[0]


def label_column(table: Table, name: str | None = None) -> int:
    """The position, from 0, of a table's labels. Arguments and errors are `text_column`'s."""
    if name is not None:
        return _named(table, name, "--label")
    labels = _known(table, LABELS) or _columns_of(table, _is_label)
    if len(labels) != 1:
        raise _refusal(table, "has no obvious label column", "one with --label")
    return labels[0]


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


def _named(table: Table, name: str, flag: str) -> int:
    name = str(name)
    for spell in (str, lambda text: text.strip().casefold(), plain):
        found = [i for i, column in enumerate(table.columns) if spell(column) == spell(name)]
        if len(found) == 1 and spell(name):
            return found[0]
        if len(found) > 1:
            numbers = " or ".join(f"{flag} {position + 1}" for position in found[:5])
            raise _refusal(table, f'has {len(found)} columns "{name}"', f"one with {numbers}")
    if name.isdecimal() and 1 <= int(name) <= len(table.columns):
        return int(name) - 1
    raise _refusal(table, f'has no column "{name}"', f"one with {flag}")


def _known(table: Table, wanted: Iterable[str]) -> list[int]:
    """The position of the first of `wanted` that the table has, if it has it once."""
    columns = list(map(plain, table.columns))
    present = [name for name in wanted if name in columns]
    return [columns.index(name) for name in present[:1] if columns.count(name) == 1]


def _likely_pairs(table: Table) -> Iterator[tuple[int, int]]:
    columns = list(map(plain, table.columns))

    def present(pairs: Iterable[tuple[str, str]]) -> list[tuple[int, int]]:
        once = ((a, b) for a, b in pairs if columns.count(a) == columns.count(b) == 1)
        return [(columns.index(a), columns.index(b)) for a, b in once]

    yield from present(_PAIRS)
    texts, loose = _text_columns(table, 2), present(_LOOSE_PAIRS)
    yield from (pair for pair in loose if set(pair) <= set(texts) or len(columns) == 2)
    if len(texts) == 2:
        yield texts[0], texts[1]


def _text_columns(table: Table, needed: int) -> list[int]:
    """The columns of phrases; if those are too few, the columns of single words as well."""
    phrases = _columns_of(table, _is_phrase)
    return phrases if len(phrases) >= needed else _columns_of(table, _is_text)


def _is_phrase(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_TWO_WORDS.search(cell[:200]))


def _is_text(cell: Any) -> bool:
    is_word = isinstance(cell, str) and bool(_WORD.fullmatch(cell)) and cell_answer(cell) is None
    return is_word or _is_phrase(cell)


def _is_label(cell: Any) -> bool:
    return cell_number(cell) is not None or cell_answer(cell) is not None


def _columns_of(table: Table, test: Callable[[Any], bool]) -> list[int]:
    """The columns, other than identifiers, in which half of the first filled cells pass."""
    rows = [row.cells for row in islice(table, 200)]
    found = []
    for position, column in enumerate(table.columns):
        if is_identifier(column) or is_explanation(column):
            continue
        cells = [row[position] for row in rows if cell_text(row[position]).strip()]
        if cells and 2 * sum(map(test, cells)) >= len(cells):
            found.append(position)
    return found


def _refusal(table: Table, problem: str, choice: str) -> InputError:
    shown = [column.strip()[:60] or "(no name)" for column in table.columns[:50]]
    listed = ", ".join(shown) + (", ..." if len(table.columns) > len(shown) else "")
    return InputError(f"{table.name} {problem}. Its columns are: {listed}. Choose {choice}.")

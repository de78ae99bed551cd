"""Where a log keeps its sources, claims and questions: in columns, or at dotted paths in them."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Any, NamedTuple

from skelsim.errors import InputError
from skelsim.jobs.check.checking import Task
from skelsim.jobs.check.source import as_json, given_passages
from skelsim.jobs.check.statements import words
from skelsim.model.texts import checked_text
from skelsim.tables import Row, Table, cell_text, label_column, text_column
from skelsim.tables.cells import cell_answer, cell_number, unmarked
from skelsim.tables.choice import plain
from skelsim.tables.texts import warn_of_empty_texts
from skelsim.text.lexicon import LEXICON
from skelsim.text.words import is_blank

_USUAL = {role: listed.split() for role, listed in LEXICON.entry("check.columns").items()}
_SOURCES, _CLAIMS = _USUAL["sources"], _USUAL["claims"] + _USUAL["answers"]
# Contexts come first: an answer that agrees with its reference may still be unfaithful to them.
_CHECKED = [*product(_SOURCES, _CLAIMS), ("evidence", "claim")]
_GRADED = [*product(_USUAL["answers"], _USUAL["references"])]
_PAIRS = [*_CHECKED, *_GRADED, ("premise", "hypothesis"), ("texta", "textb")]
# The objects in which LangSmith and promptfoo keep a run's texts.
_GIVEN, _PRODUCED = ("inputs", "vars"), ("outputs", "response")
_SAMPLE = 200
_LABELS = dict.fromkeys(words("passing"), True) | dict.fromkeys(words("failing"), False)


class Field(NamedTuple):
    """A column, and the keys that lead from its cell to the value."""

    name: str
    column: int
    keys: tuple[str, ...] = ()

    def value(self, row: Row) -> Any:
        value = row.cells[self.column]
        value = unmarked(value) if isinstance(value, str) else value
        for key in self.keys:
            value = _inner(_parsed(value), key)
        return _parsed(value)

    def text(self, row: Row) -> str:
        value = self.value(row)
        is_message = isinstance(value, dict) and not {"role", "type"}.isdisjoint(value)
        value = value.get("content", value) if is_message else value
        text = "\n".join(map(cell_text, value if isinstance(value, list) else [value]))
        return "" if is_blank(text) else text


class Log:
    """A table with its fields: those that are named, and the others by their usual names.

    Every row is tried at once, so that a bad one is refused before any work.
    """

    def __init__(
        self, table: Table, source: str | None, claim: str | None, question: str | None
    ) -> None:
        self.table = table = _runs(table)
        known = dict(_filled_fields(table))
        left = None if source is None else _named(table, source, "--source")
        right = None if claim is None else _named(table, claim, "--claim")
        self.source, self.claim = _source_and_claim(table, known, left, right)
        asked = next((known[name] for name in _USUAL["questions"] if name in known), None)
        asked = _named(table, question, "--question") if question else asked
        self.question = None if asked in (self.source, self.claim) else asked
        fields = {"source": self.source, "claim": self.claim, "question": self.question}
        self.columns = {role: field.name for role, field in fields.items() if field}
        if empty := [row.number for row in table if not all(self.task(row)[:2])]:
            warn_of_empty_texts(table, len(empty), empty[0])

    def task(self, row: Row) -> Task:
        where = f"{self.table.name}, row {row.number}: "
        source = self.source.value(row)
        parts = source if isinstance(source, list) else [source]
        passages = [part if isinstance(part, dict) else cell_text(part) for part in parts]
        claim, question = (
            checked_text(text, where + field.name) if field and (text := field.text(row)) else ""
            for field in (self.claim, self.question)
        )
        return Task(given_passages(passages, where + self.source.name), claim, question)

    def labelled(self, label: str | None) -> tuple[list[int], list[Task], list[bool]]:
        """The number, the texts and the label of each row that has both texts."""
        column, numbers, tasks, labels = label_column(self.table, label), [], [], []
        for row in self.table:
            task, cell = self.task(row), cell_text(row.cells[column])
            if task.source and task.claim:
                given = _LABELS.get(cell.strip().lower(), cell_answer(cell))
                if given is None and cell_number(cell) not in (0, 1):
                    raise InputError(
                        f'{self.table.name}, row {row.number}: the label is "{cell[:60]}". '
                        "Give yes or no, 1 or 0, or supported or unsupported."
                    )
                numbers.append(row.number)
                tasks.append(task)
                labels.append(bool(given or cell_number(cell)))
        return numbers, tasks, labels


def _runs(table: Table) -> Table:
    """The table; or, for promptfoo's JSON, which is one object, the rows at results.results."""
    if table.total == 1 and "results" in table.columns:
        runs = Field("", table.columns.index("results"), ("results",)).value(next(iter(table)))
        if isinstance(runs, list) and all(isinstance(run, dict) for run in runs):
            columns = ["vars", "response"]
            rows = [Row(n, list(map(run.get, columns))) for n, run in enumerate(runs, 1)]
            return replace(table, columns=columns, total=len(rows), rows=rows.__iter__)
    return table


def _source_and_claim(
    table: Table, known: dict[str, Field], left: Field | None, right: Field | None
) -> tuple[Field, Field]:
    """Which text is to support which can't be told from the cells, so only names count."""
    pairs = [(known[a], known[b]) for a, b in _PAIRS if a in known and b in known]
    if len(table.columns) == 2 and (left or right):
        first, second = (Field(name, at) for at, name in enumerate(table.columns))
        pairs += [(first, second), (second, first)]
    pairs = [(a, b) for a, b in pairs if left in (None, a) and right in (None, b)]
    sources = [left, *(a for a, _ in pairs), *map(known.get, _SOURCES)]
    left = next(filter(None, sources), None) or _named(table, "source", "--source")
    claims = [right] if right else [b for a, b in pairs if a == left]
    claims = claims or [known[name] for name in _CLAIMS if known.get(name, left) != left]
    if len(set(claims)) > 1:
        ways = " or ".join(f"--claim {field.name}" for field in dict.fromkeys(claims))
        raise InputError(f"{table.name} can be checked in several ways. Give {ways}.")
    right = claims[0] if claims else _named(table, "claim", "--claim")
    if left == right:
        raise InputError(
            f'{table.name} would have its column "{left.name}" checked against itself. '
            "Choose two different ones with --source and --claim."
        )
    return left, right


def _filled_fields(table: Table) -> Iterator[tuple[str, Field]]:
    """The fields that a usual name may stand for, each after the plain form of its last name."""
    rows, found = list(islice(table, _SAMPLE)), []
    for at, name in enumerate(table.columns):
        cells = [_parsed(row.cells[at]) for row in rows] if name in _GIVEN + _PRODUCED else []
        keys = dict.fromkeys(key for cell in cells if isinstance(cell, dict) for key in cell)
        found += [Field(f"{name}.{key}", at, (key,)) for key in keys] or [Field(name, at)]
    for field in found:
        outer, _, last = field.name.rpartition(".")
        # An answer among a run's inputs is a reference, and not what the run produced.
        is_own = outer in ("", *_PRODUCED) or (outer in _GIVEN and plain(last) not in _CLAIMS)
        # DeepEval writes null for each field that a test case does not use.
        if is_own and not (rows and all(field.value(row) is None for row in rows)):
            yield plain(last), field


def _named(table: Table, path: str, flag: str) -> Field:
    first, *keys = path.split(".")
    if path in table.columns or first not in table.columns or not keys:
        column = text_column(table, path, flag)
        return Field(table.columns[column], column)
    field = Field(path, table.columns.index(first), tuple(keys))
    if all(field.value(row) is None for row in table):
        raise InputError(f'{table.name} has nothing at "{path}". Choose another path with {flag}.')
    return field


def _inner(value: Any, key: str) -> Any:
    """A number picks from a list, and any other key is looked up in each of its items."""
    if not isinstance(value, list):
        return value.get(key) if isinstance(value, dict) else None
    if key.removeprefix("-").isdecimal():
        return value[int(key)] if -len(value) <= int(key) < len(value) else None
    items = [_inner(item, key) for item in value]
    return items if any(item is not None for item in items) else None


def _parsed(cell: Any) -> Any:
    """A CSV holds a list or an object as JSON, or as pandas prints it."""
    if isinstance(cell, str) and cell.startswith(("['", "[{'", "{'", '["', "[]")):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return as_json(cell) or ast.literal_eval(cell)
    return as_json(cell) or cell if isinstance(cell, str) else cell

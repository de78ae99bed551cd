"""Checking every row of a table, in constant memory."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from skelsim.errors import InputError
from skelsim.jobs.check.checking import MAX_SOURCE_CHARACTERS, Task, checked
from skelsim.jobs.check.results import SUPPORTED, Check
from skelsim.jobs.rows import check_texts, row_text
from skelsim.jobs.run import HERE, Run
from skelsim.model import Model
from skelsim.results import describe
from skelsim.tables import Column, Row, Table, names, text_column, with_added
from skelsim.text.limits import MAX_CHARACTERS

RESULT_COLUMNS = (Column("support", ".4f"), "verdict", "evidence", "reasons")
_NO_RESULT = (None,) * len(RESULT_COLUMNS)
# The names of a source and of its claim that need no flag, as `names.plain` spells them.
_SOURCES = ("source", "document", "article", "context", "passage")
_CLAIMS = ("claim", "summary", "answer", "response")
_KNOWN_PAIRS = (
    *((source, claim) for source in _SOURCES for claim in _CLAIMS),
    ("evidence", "claim"),
    ("premise", "hypothesis"),
    ("answer", "reference"),
    ("response", "reference"),
    ("texta", "textb"),
)


class Columns(NamedTuple):
    """Where a table has its texts."""

    source: int
    claim: int
    question: int | None


def claim_columns(
    table: Table, source: str | None = None, claim: str | None = None, question: str | None = None
) -> Columns:
    """The columns that are named, and the others by their usual names; every row is checked."""
    plain = [names.plain(column) for column in table.columns]
    known = {name: plain.index(name) for name in plain if plain.count(name) == 1}
    pair = _source_and_claim(table, known, source, claim)
    asked = text_column(table, question, "--question") if question else known.get("question")
    columns = Columns(*pair, None if asked in pair else asked)
    limits = {columns.source: MAX_SOURCE_CHARACTERS}
    if columns.question is not None:
        limits[columns.question] = MAX_CHARACTERS
    check_texts(table, columns.source, columns.claim, limits=limits)
    return columns


class CheckedTable(NamedTuple):
    """verdicts: how many of the rows that have been read have each."""

    table: Table
    verdicts: Counter[str]


def check_table(table: Table, columns: Columns, model: Model, run: Run = HERE) -> CheckedTable:
    """`table` with the results' columns. Its rows are checked as they are read."""
    verdicts: Counter[str] = Counter()

    def task(row: Row) -> Task:
        return Task(*("" if column is None else row_text(row, column) for column in columns))

    def rows() -> Iterator[Row]:
        verdicts.clear()
        results = checked(map(task, table), model, run)
        for done, (row, result) in enumerate(zip(table, results, strict=True), 1):
            run.report("checking", done, table.total)
            verdicts.update([result.verdict] if result else [])
            yield Row(row.number, [*row.cells, *(result_cells(result) if result else _NO_RESULT)])

    added = with_added(table.columns, RESULT_COLUMNS)
    return CheckedTable(Table(table.name, added, table.total, rows), verdicts)


def result_cells(result: Check) -> tuple[Any, ...]:
    """The cells of RESULT_COLUMNS. The evidence is that of the sentences that fail, if any do."""
    failed = [sentence for sentence in result.sentences if sentence.verdict != SUPPORTED]
    passages = (" ".join(sentence.evidence.split()) for sentence in failed or result.sentences)
    reasons = describe(reason for sentence in failed for reason in sentence.reasons)
    return result.support, result.verdict, " … ".join(dict.fromkeys(passages)), reasons


def _source_and_claim(
    table: Table, known: dict[str, int], source: str | None, claim: str | None
) -> tuple[int, int]:
    """Which text is to support which can't be told from the cells, so only names count."""
    left = None if source is None else text_column(table, source, "--source")
    right = None if claim is None else text_column(table, claim, "--claim")
    pairs = [(known[a], known[b]) for a, b in _KNOWN_PAIRS if a in known and b in known]
    if len(table.columns) == 2 and (source or claim):
        pairs = [(0, 1), (1, 0)]
    pairs = [(a, b) for a, b in pairs if left in (None, a) and right in (None, b)]
    if len(pairs) == 1:
        return pairs[0]
    if pairs:
        ways = (f"--source {table.columns[a]} --claim {table.columns[b]}" for a, b in pairs)
        raise InputError(f"{table.name} can be checked in several ways. Give {' or '.join(ways)}.")
    left = text_column(table, source or "source", "--source")
    right = text_column(table, claim or "claim", "--claim")
    if left == right:
        raise InputError(
            f'{table.name} would have its column "{table.columns[left]}" checked against itself. '
            "Choose two different ones with --source and --claim."
        )
    return left, right

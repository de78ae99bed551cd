"""Checking every row of a log or a table, in constant memory, and reporting on it."""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skelsim.jobs.check.checking import checked, checked_threshold, checking_model
from skelsim.jobs.check.fields import Log
from skelsim.jobs.check.results import BETWEEN_QUOTES, Check, failures
from skelsim.jobs.run import HERE, Run
from skelsim.model import Model, ModelLike
from skelsim.results import describe
from skelsim.saving import whole_file
from skelsim.tables import Column, Row, Table, open_table, with_added
from skelsim.tables.writing import save_table
from skelsim.text.templates import rendered
from skelsim.text.terminal import storable

RESULT_COLUMNS = (Column("support", ".4f"), "verdict", "evidence", "reasons")
MOST_KEPT = 1000


@dataclass(frozen=True, slots=True)
class CheckedRow:
    """A row of a log: its number, its question and claim, and the result, if it has both texts."""

    row: int
    question: str
    claim: str
    result: Check | None

    @property
    def passed(self) -> bool:
        return self.result is not None and self.result.verdict == "supported"


@dataclass
class CheckedLog:
    """How a log's rows fared.

    Attributes:
        name: The file's name.
        columns: The column or the dotted path that was taken as "source", "claim" and "question".
        total: The number of rows.
        passed: How many are supported. A row with an empty text is not.
        refused: How many claim nothing, as a refusal does.
        worst: The 1,000 rows with the least support, the worst first. Refusals and rows with an
            empty text follow those that claim something and fail.
    """

    name: str
    columns: dict[str, str]
    total: int
    passed: int = 0
    refused: int = 0
    worst: list[CheckedRow] = field(default_factory=list, repr=False)

    @property
    def pass_rate(self) -> float:
        """The share of the rows that are supported."""
        return self.passed / max(self.total, 1)

    def __str__(self) -> str:
        refusals = f" Claiming nothing: {self.refused:,}." if self.refused else ""
        return f"Supported: {self.passed:,} of {self.total:,} rows.{refusals}"


def check_file(
    log: str | Path,
    output: str | Path | None = None,
    model: ModelLike | None = None,
    *,
    source: str | None = None,
    claim: str | None = None,
    question: str | None = None,
    threshold: float | None = None,
    run: Run = HERE,
) -> CheckedLog:
    """Check every row of a table, or of a log of ragas, DeepEval, promptfoo or LangSmith.

    Args:
        log: A table in any format, a folder of them, or "-" for standard input.
        output: A table to write, plus support, verdict, evidence and reasons; or a .html page.
        model: A loaded model, or anything that `load` takes; by default, "large".
        source: The sources' column or dotted path, if its name is not a usual one.
        claim: That of the claims.
        question: That of the questions.
        threshold: The least `support` that passes; by default, 0.5.
        run: Where the work runs, and who hears of its progress.

    Raises:
        InputError: The file can't be read, a column is missing, or a text is too long.

    Examples:
        >>> found = skelsim.check_file("examples/answers.csv", model="base")
        >>> found.pass_rate, found.columns["source"]
        (0.5, 'answer')
    """
    with open_table(log) as table:
        given = Log(table, source, claim, question)
        checking = LogCheck(given, checking_model(model), threshold, run)
        if output is not None:
            checking.save(output)
        return checking.finished()


class LogCheck:
    """A check that is done as the rows of `table` are read: the log's, with the results' columns.

    log: how those have fared so far. keep_all: whether to keep each of them, for "junit.xml".
    """

    def __init__(
        self, given: Log, model: Model, threshold: float | None, run: Run, keep_all: bool = False
    ) -> None:
        table, model, least = given.table, checking_model(model), checked_threshold(threshold)
        rows = self._rows(given, checked(map(given.task, table), table.total, model, least, run))
        added = with_added(table.columns, RESULT_COLUMNS)
        self.table = Table(table.name, added, table.total, rows.__iter__)
        self.log = CheckedLog(table.name, given.columns, table.total)
        self._keep_all, self._kept = keep_all, list[CheckedRow]()

    def finished(self) -> CheckedLog:
        for _ in self.table:
            pass
        return self.log

    def save(self, output: str | Path | None, **options: bool) -> None:
        """As a page, if the name asks for one. `options` are those of a table."""
        if str(output).lower().endswith((".html", ".htm")):
            with whole_file(Path(str(output))) as page:
                page.write(self.report("report.html").encode())
        else:
            save_table(self.table, output, **options)

    def report(self, template: str) -> str:
        """As "report.html", a page that has no script and loads nothing, or as "junit.xml"."""
        values = {"log": self.finished(), "rows": self._kept}
        return rendered(__file__, template, values, text=storable, failures=failures)

    def _rows(self, given: Log, results: Iterator[Check | None]) -> Iterator[Row]:
        for row, result in zip(given.table, results, strict=True):
            asked = given.question.text(row) if given.question else ""
            done = CheckedRow(row.number, asked, given.claim.text(row), result)
            self.log.passed += done.passed
            self.log.refused += result is not None and not result.sentences
            insort(self.log.worst, done, key=_rank)
            del self.log.worst[MOST_KEPT:]
            self._kept += [done] if self._keep_all else []
            yield Row(row.number, [*row.cells, *_result_cells(result)])


def _rank(row: CheckedRow) -> tuple[bool, float]:
    return row.passed, row.result.support if row.result and row.result.sentences else 1.0


def _result_cells(result: Check | None) -> tuple[Any, ...]:
    """The cells of RESULT_COLUMNS. The evidence is that of the sentences that fail, if any do."""
    if result is None:
        return (None,) * len(RESULT_COLUMNS)
    failed = [sentence for sentence in result.sentences if sentence.verdict != "supported"]
    quotes = (quote for sentence in failed or result.sentences for quote in sentence.quotes)
    evidence = BETWEEN_QUOTES.join(dict.fromkeys(" ".join(quote.text.split()) for quote in quotes))
    reasons = describe(reason for sentence in failed for reason in sentence.reasons)
    return result.support, result.verdict, evidence, reasons if result.sentences else "no claim"

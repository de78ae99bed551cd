"""A job's result as a person needs it to judge each row: what it matched, and why."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from threading import Lock, Timer
from typing import Any

from skelsim.errors import InputError
from skelsim.jobs.dedupe import duplicates
from skelsim.jobs.group import grouping
from skelsim.jobs.nearest import nearest
from skelsim.jobs.run import Run, compared, encoded
from skelsim.model import Model
from skelsim.results import Reason, describe
from skelsim.tables import Table, with_added
from skelsim.tables.texts import check_texts, row_text
from skelsim.text.lexicon import LEXICON

# The columns that the page adds to a download.
_ADDED = {
    "score": ["score", "same", "verdict", "reasons"],
    "dedupe": ["duplicate_of", "score", "same", "duplicate_of_text", "by_hand"],
    "group": ["group", "group_size", "group_example", "by_hand"],
}
_THRESHOLDS = {"dedupe": duplicates.DEFAULT_THRESHOLD, "group": grouping.DEFAULT_THRESHOLD}
# What makes a near miss: the cosine of two groups' examples, and the score of two kept rows.
_NEAR_COSINE, _NEAR_SCORE = 0.6, 2.5
_HOLD_SECONDS, _MOST_HELD = 600, 4

held: dict[Hashable, tuple[Any, Timer]] = {}


@dataclass(slots=True)
class Finding:
    """How a row's text compares with another text. The fields are those of `Comparison`.

    described: the reasons as the commands write them.
    other: for dedupe and group, the position of the row that holds the other text.
    merged: whether the job put this row with that one. If not, that one is its near miss.
    """

    other: int | None
    merged: bool
    score: float | None = None
    same: float | None = None
    verdict: str | None = None
    relation: str | None = None
    reasons: tuple[Reason, ...] | None = None
    more_reasons: int = 0
    described: str | None = None


class Reviewer:
    """A job on the columns with these `numbers`. After the first threshold, another is quick."""

    def __init__(self, job: str, table: Table, numbers: list[int], model: Model) -> None:
        if max(numbers) > (width := len(table.columns)):
            raise InputError(f"{table.name} has no column {max(numbers)}; it has {width}.")
        if len(set(numbers)) < len(numbers):
            raise InputError("a column would be compared with itself. Choose two different ones.")
        check_texts(table, *(number - 1 for number in numbers))
        self._job, self._model, self._busy = job, model, Lock()
        sides = [[row_text(row, number - 1) for row in table] for number in numbers]
        self._texts, self._others = sides[0], sides[-1]
        self._rows = [row for row, text in enumerate(self._texts) if text and self._others[row]]
        self._at: Callable[[float, Run], Any] | None = None
        self._about: dict[str, Any] = {"added": _ADDED[job], "text_columns": numbers}
        self._about["columns"] = with_added(table.columns, _ADDED[job])[:width]

    def answer(self, threshold: float | None, reasons: bool, run: Run) -> dict[str, Any]:
        """Each text beside its pair; or beside the one that it is merged into, or its near miss."""
        answer: Any = self._about | {"threshold": threshold or _THRESHOLDS.get(self._job)}
        if self._job == "score":
            found = {row: Finding(None, False) for row in self._rows}
            self._compare(found, run, "scoring")
        else:
            with self._busy:
                merge = self._repeats if self._job == "dedupe" else self._members
                found = merge([self._texts[row] for row in self._rows], answer["threshold"], run)
            self._compare(found if reasons else {}, run, "finding the reasons")
            answer["plain_words"] = sorted(LEXICON.words("english.function_words"))
        return answer | {"findings": list(map(found.get, range(len(self._texts))))}

    def _repeats(self, texts: list[str], threshold: float, run: Run) -> dict[int, Finding]:
        if self._at:
            found = self._at(threshold, run)
        else:
            found = duplicates.dedupe(texts, self._model, threshold=threshold, run=run)
            self._at = found.with_threshold
        near = {i: d for i, d in found.near_misses.items() if (d.score or 0) >= _NEAR_SCORE}
        repeats = {i: d for i, d in enumerate(found) if d.duplicate_of is not None}
        return {
            self._rows[i]: Finding(self._rows[d.duplicate_of], i in repeats, d.score, d.same)
            for i, d in (near | repeats).items()
        }

    def _members(self, texts: list[str], threshold: float, run: Run) -> dict[int, Finding]:
        """A text matches its group's example, and that the nearest example of a larger group."""
        self._at = self._at or grouping.Grouper(texts, self._model, run).at
        found, rows = self._at(threshold, run), self._rows
        examples = [next(rows[i] for i in g.rows if texts[i] == g.example) for g in found.groups]
        vectors = encoded([each.example for each in found.groups], self._model, run)
        near = nearest(vectors, vectors, 1, self._model.threads, floor=_NEAR_COSINE, earlier=True)
        own = zip(rows, (examples[label] for label in found.labels), strict=True)
        members = {row: Finding(example, True) for row, example in own if row != example}
        closest = zip(examples, near.rows[:, 0].tolist(), strict=True)
        return members | {row: Finding(examples[i], False) for row, i in closest if i >= 0}

    def _compare(self, findings: dict[int, Finding], run: Run, stage: str) -> None:
        """Fill in how each row's text compares with the other."""
        others = (row if found.other is None else found.other for row, found in findings.items())
        pairs = [(self._texts[a], self._others[b]) for a, b in zip(findings, others, strict=True)]
        results = run.shared(lambda model, batch: compared(batch, model), self._model, pairs)
        for done, finding in enumerate(findings.values()):
            run.report(stage, done, len(pairs))
            result = next(results)
            for name in ("score", "same", "verdict", "relation", "reasons", "more_reasons"):
                setattr(finding, name, getattr(result, name))
            finding.described = describe(result.reasons) if result.verdict else None


def hold_for_a_while(key: Hashable, work: Any) -> None:
    """Put the work in `held` for ten minutes, or until newer work takes its place."""
    others = [other for other in list(held) if other != key]
    for old in (key, *others[: 1 - _MOST_HELD]):
        if found := held.pop(old, None):
            found[1].cancel()
    held[key] = work, (timer := Timer(_HOLD_SECONDS, held.pop, (key, None)))
    timer.daemon = True
    timer.start()

"""A search's second stage: the shortlist, rescored by the model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from skelsim.errors import InputError
from skelsim.jobs.run import batches, require_verdict
from skelsim.model import Model
from skelsim.results import Reason

# Texts rescored for a query, unless k asks for more. Their cost is most of a query's.
SHORTLIST = 12
# Rows fetched for each place on the shortlist: copies of one text share a place.
COPIES = 8


class Record(NamedTuple):
    """A row of an index."""

    row: int
    text: str
    fields: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Match:
    """A row of an index, and how it compares with the query, which is each reason's side a."""

    row: int
    text: str
    score: float
    same: float | None
    verdict: str | None
    reasons: tuple[Reason, ...]
    fields: dict[str, Any]


class Matches(list[Match]):
    """A query's matches, the best first.

    rejected: when no row was the same, the one with the best score.
    """

    rejected: Match | None = None


@dataclass(frozen=True)
class SearchOptions:
    """The settings of `Index.search`."""

    k: int = 5
    same_only: bool = False
    threshold: float | None = None
    shortlist: int | None = None

    @property
    def filters(self) -> bool:
        return self.same_only or self.threshold is not None

    @property
    def places(self) -> int:
        return max(self.shortlist or max(SHORTLIST, 2 * self.k), self.k)

    def check(self, model: Model) -> None:
        for name, value in (("k", self.k), ("shortlist", self.shortlist)):
            if value is not None and value < 1:
                raise InputError(f"{name} must be 1 or more, not {value}.")
        if self.filters:
            require_verdict(model, "a search for the same meaning", self.threshold)

    def accepts(self, match: Match) -> bool:
        if self.threshold is not None:
            return (match.same or 0) >= self.threshold
        return match.verdict == "same" or not self.same_only


def rescored(
    queries: list[str], nearest: Iterable[Iterable[Record]], model: Model, options: SearchOptions
) -> Iterator[Matches]:
    """Each query's matches among its records, which come nearest first."""
    shortlists = [
        list(_shortlist(records, options.places)) if query else []
        for query, records in zip(queries, nearest, strict=True)
    ]
    pairs = ((q, r.text) for q, records in zip(queries, shortlists, strict=True) for r in records)
    results = chain.from_iterable(
        model.compare_many(*zip(*batch, strict=True)) for batch in batches(pairs)
    )
    for records in shortlists:
        judged = [
            Match(row, text, found.score, found.same, found.verdict, found.reasons, fields)
            for (row, text, fields), found in zip(records, results, strict=False)
        ]
        judged.sort(key=lambda match: (-match.score, -(match.same or 0), match.row))
        matches = Matches(islice(filter(options.accepts, judged), options.k))
        matches.rejected = judged[0] if judged and not matches else None
        yield matches


def _shortlist(records: Iterable[Record], places: int) -> Iterator[Record]:
    texts: set[str] = set()
    for record in records:
        texts.add(record.text)
        if len(texts) > places:
            return
        yield record

"""What a search finds."""

import unicodedata
from dataclasses import dataclass
from typing import Any, NamedTuple

from skelsim.results import Comparison, Reason
from skelsim.tables import cell_text


class Record(NamedTuple):
    """A row of an index."""

    row: int
    text: str
    fields: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Match:
    """A row of an index, and how it compares with the query, which is text a of the comparison.

    Attributes:
        row: Its position in the index.
        text: Its text.
        fields: Its other cells.
        confidence: In a loose search, the chance that it meets the query's need; otherwise None.
        score: As in `Comparison`, like the remaining fields.
    """

    row: int
    text: str
    score: float
    same: float | None
    verdict: str | None
    reasons: tuple[Reason, ...]
    fields: dict[str, Any]
    confidence: float | None = None
    relation: str | None = None
    entails: float | None = None
    entailed_by: float | None = None
    contradicts: float | None = None


class Matches(list[Match]):
    """A query's matches, the best first.

    Attributes:
        rejected: When no row was accepted, the one that came nearest.
    """

    rejected: Match | None = None


def matched(record: Record, found: Comparison, confidence: float | None = None) -> Match:
    """The record, with its comparison."""
    verdict = found.score, found.same, found.verdict, found.reasons
    details = found.relation, found.entails, found.entailed_by, found.contradicts
    return Match(record.row, record.text, *verdict, record.fields, confidence, *details)


def answer_of(found: Record | Match, group_by: str | None) -> str | int:
    """What the rows with one answer share: their cell in `group_by`. Any other row stands alone."""
    cell = "" if group_by is None else answer_key(found.fields.get(group_by))
    return cell or found.row


def answer_key(cell: Any) -> str:
    """Equal for one answer however it is typed: its case, form, spacing and last full stop."""
    text = unicodedata.normalize("NFKC", cell_text(cell)).casefold()
    return " ".join(text.split()).removesuffix(".")

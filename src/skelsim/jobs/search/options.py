"""The settings of a search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from skelsim.errors import InputError
from skelsim.jobs.run import require_verdict
from skelsim.jobs.search.matches import Match
from skelsim.model import Model

# Texts rescored for a query, unless k asks for more. Their cost is most of a query's.
SHORTLIST = 12
# A loose search weighs this many, and the model compares only the best of them.
LOOSE_SHORTLIST = 48


@dataclass(frozen=True)
class SearchOptions:
    """The arguments of `Index.search`."""

    k: int = 5
    same_only: bool = False
    threshold: float | None = None
    shortlist: int | None = None
    match: str | None = None
    group_by: str | None = None
    where: Mapping[str, Any] | None = None

    @property
    def loose(self) -> bool:
        return self.match == "loose"

    @property
    def filters(self) -> bool:
        """Whether the answer may be "no match"."""
        return self.same_only or self.threshold is not None or self.match is not None

    @property
    def places(self) -> int:
        """How many distinct texts are taken by their vectors."""
        usual = LOOSE_SHORTLIST if self.loose else SHORTLIST
        return max(self.shortlist or max(usual, 2 * self.k), self.k)

    @property
    def least_confidence(self) -> float:
        return 0.5 if self.threshold is None else self.threshold

    def accepts(self, match: Match) -> bool:
        if match.confidence is not None:
            return match.confidence >= self.least_confidence
        if self.threshold is not None:
            return (match.same or 0) >= self.threshold
        return match.verdict == "same" or not self.filters

    def check(self, model: Model) -> None:
        """Refuse a setting that is out of range, or that the model can't serve."""
        for name, value in (("k", self.k), ("shortlist", self.shortlist)):
            if value is not None and value < 1:
                raise InputError(f"{name} must be 1 or more, not {value}.")
        if not isinstance(self.where, Mapping | None):
            raise InputError(f"where must be a dict of fields and values, not {self.where!r}.")
        if self.match not in (None, "same", "loose"):
            raise InputError(f'there is no match "{self.match}". Choose same or loose.')
        if self.loose:
            require_verdict(model, "a loose search", None)
            if self.same_only:
                raise InputError("a search is loose, or for the same meaning only. Choose one.")
            if not 0 <= self.least_confidence <= 1:
                raise InputError(f"the threshold is a confidence: 0 to 1, not {self.threshold}.")
        elif self.filters:
            require_verdict(model, "a search for the same meaning", self.threshold)

    def for_columns(self, columns: Sequence[str]) -> Self:
        """With its fields as these columns spell them, whatever their case and outer spaces."""
        group_by = None if self.group_by is None else _column(self.group_by, columns, "group by")
        asked = (self.where or {}).items()
        where = {_column(str(name), columns, "choose by"): value for name, value in asked}
        if len(where) < len(asked):
            raise InputError(f"where names one column twice: {self.where}. Give each once.")
        return replace(self, group_by=group_by, where=where)


def _column(name: str, columns: Sequence[str], purpose: str) -> str:
    if name in columns:
        return name
    found = [column for column in columns if column.strip().casefold() == name.strip().casefold()]
    if len(found) != 1:
        raise InputError(
            f'the rows have no column "{name}" to {purpose}. Beside their texts, '
            f"they have: {', '.join(columns) or 'none'}."
        )
    return found[0]

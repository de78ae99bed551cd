"""The settings of a search."""

from collections.abc import Sequence
from dataclasses import dataclass

from skelsim.errors import InputError
from skelsim.jobs.run import require_verdict
from skelsim.model import Model

# Texts rescored for a query, unless k asks for more. Their cost is most of a query's.
SHORTLIST = 12
# A loose search weighs this many, and the model compares only the best of them.
LOOSE_SHORTLIST = 48
LOOSE_THRESHOLD = 0.5


@dataclass(frozen=True)
class SearchOptions:
    """The arguments of `Index.search`."""

    k: int = 5
    same_only: bool = False
    threshold: float | None = None
    shortlist: int | None = None
    match: str | None = None
    group_by: str | None = None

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

    def check(self, model: Model, columns: Sequence[str] | None = None) -> None:
        """Refuse what the model, or an index with these columns, can't do."""
        for name, value in (("k", self.k), ("shortlist", self.shortlist)):
            if value is not None and value < 1:
                raise InputError(f"{name} must be 1 or more, not {value}.")
        if self.match not in (None, "same", "loose"):
            raise InputError(f'there is no match "{self.match}". Choose same or loose.')
        if self.loose:
            self._check_loose(model)
        elif self.filters:
            require_verdict(model, "a search for the same meaning", self.threshold)
        if self.group_by is not None and columns is not None and self.group_by not in columns:
            raise InputError(
                f'the rows have no column "{self.group_by}" to group by. Beside their texts, '
                f"they have: {', '.join(columns) or 'none'}."
            )

    def _check_loose(self, model: Model) -> None:
        require_verdict(model, "a loose search", None)
        if self.same_only:
            raise InputError("a search is loose, or for the same meaning only. Choose one.")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold is a confidence: 0 to 1, not {self.threshold}.")

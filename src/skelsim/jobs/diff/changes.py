"""What `diff` answers."""

from dataclasses import dataclass

from skelsim.documents import Place
from skelsim.documents.document import LINK_MARK
from skelsim.results import Reason

_OF_MEANING = ("changed", "added", "removed")
# Of the new text, where `relation` is of the old one.
_DIRECTIONS = {
    "entails": "says less",
    "entailed_by": "says more",
    "contradicts": "contradicts",
    "related": "says something else",
    "unrelated": "says something else",
}


@dataclass(frozen=True, slots=True)
class Location:
    """Where one side of a change stands.

    Attributes:
        start: The offset of its first character in the document's text.
        end: The offset after its last.
        heading: The nearest heading above it, if there is one.
        line: Its first line, or its paragraph in a Word file. None in a PDF.
        page: Its first page in a PDF, or in a Word file that records its pages.
    """

    start: int
    end: int
    heading: str | None
    line: int | None
    page: int | None

    def __str__(self) -> str:
        return str(Place(self.heading, self.line, self.page))


@dataclass(frozen=True, slots=True)
class Segment:
    """A stretch of a change's words. `kind` is "kept", "removed" or "added"."""

    kind: str
    text: str


@dataclass(frozen=True, slots=True)
class Change:
    """One edit: a sentence, or a few that were split, merged or moved together.

    Attributes:
        kind: "changed", "reworded", "moved", "added" or "removed".
        old: The old text. None if it was added.
        new: The new text. None if it was removed.
        old_at: Where `old` stands.
        new_at: Where `new` stands.
        segments: Both texts as one sequence, word by word.
        moved: Whether it changed places. A changed or a reworded sentence can have moved too.
        relation: How `old` stands to `new`, as in `Comparison`. None if a side is missing.
        direction: For a changed one, the same in words: the new text "says more", "says less",
            "contradicts" or "says something else".
        same: The chance that both mean the same. None if a side is missing.
        reasons: What differs in meaning, the strongest first.
        more_reasons: How many further reasons there are.
    """

    kind: str
    old: str | None
    new: str | None
    old_at: Location | None
    new_at: Location | None
    segments: tuple[Segment, ...]
    moved: bool = False
    relation: str | None = None
    direction: str | None = None
    same: float | None = None
    reasons: tuple[Reason, ...] = ()
    more_reasons: int = 0

    @property
    def changes_meaning(self) -> bool:
        """Whether it is changed, added or removed."""
        return self.kind in _OF_MEANING

    @property
    def is_link(self) -> bool:
        """Whether it is about the address that a link leads to."""
        return all(text.startswith(LINK_MARK) for text in (self.old, self.new) if text)


@dataclass(frozen=True, slots=True)
class Diff:
    """The edits between two versions of a document.

    Attributes:
        changes: In the order of the new version. What none of them holds is in both versions,
            word for word and in the same order.
    """

    changes: tuple[Change, ...]

    @property
    def changes_meaning(self) -> bool:
        """Whether anything is changed, added or removed."""
        return any(change.changes_meaning for change in self.changes)

    def to_html(self, old_name: str = "old", new_name: str = "new") -> str:
        """A report as one page, which needs no other file and no network."""
        from skelsim.jobs.diff.report import html_report

        return html_report(self, old_name, new_name)


def direction_of(relation: str | None) -> str | None:
    """What the new text does, given how the old one stands to it."""
    return _DIRECTIONS.get(relation or "")

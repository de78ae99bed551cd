"""The entries of a diff."""

from dataclasses import dataclass

from skelsim.documents import Place
from skelsim.results import Reason


@dataclass(frozen=True, slots=True)
class Location:
    """Where one side of a change stands.

    Attributes:
        start: The offset of its first character in the document's text.
        end: The offset after its last.
        heading: The nearest heading above it, if there is one.
        line: Its first line, or its paragraph in a Word file. None in a PDF.
        page: Its first page in a PDF, or in a Word file that records its pages.
        within: In a table, the headings of its row and column; or its clause's automatic number.
    """

    start: int
    end: int
    heading: str | None
    line: int | None
    page: int | None
    within: str | None = None

    def __str__(self) -> str:
        place = Place(self.heading, self.line, self.page)
        return ", ".join(filter(None, [str(place), self.within]))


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
        about: "text"; "link", for an address; "numbering"; "term", for one that was renamed; or a
            part that is no text, such as "a picture".
        occurrences: The edits that a renumbering or a renamed term stands for.
        tracked: Whether the new version, a Word file, shows all of it as tracked changes. None for
            other formats.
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
    about: str = "text"
    occurrences: tuple["Change", ...] = ()
    tracked: bool | None = None

    @property
    def changes_meaning(self) -> bool:
        """Whether it is changed, added or removed."""
        return self.kind in ("changed", "added", "removed")


@dataclass(frozen=True, slots=True)
class Unread:
    """A part whose words could not be read.

    Attributes:
        what: Such as "a scanned page".
        old_at: Where it stands in the old version, if it does.
        new_at: Where it stands in the new one, if it does.
        may_differ: False if both versions have it, byte for byte.
    """

    what: str
    old_at: Location | None
    new_at: Location | None
    may_differ: bool

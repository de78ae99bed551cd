"""A document's text, and where each part of it stands in its file."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field

# Opens the paragraph that gives a link's address.
LINK_MARK = "[link] "


@dataclass(frozen=True, slots=True)
class Place:
    """Where a passage starts. What a format doesn't have is None.

    heading: the nearest heading above it.
    line: its line in a text, Markdown or HTML file, or its paragraph in a Word file, from 1.
    page: its page in a PDF, or in a Word file that records its pages, from 1.
    """

    heading: str | None = None
    line: int | None = None
    page: int | None = None

    def __str__(self) -> str:
        parts = [self.line and f"line {self.line}", self.page and f"page {self.page}", self.heading]
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True, slots=True)
class Document:
    """The text of a file, without its markup.

    starts, places: from `text[starts[i]]` on, the text stands at `places[i]`.
    """

    text: str
    name: str = ""
    starts: tuple[int, ...] = field(default=(), repr=False)
    places: tuple[Place, ...] = field(default=(), repr=False)

    def place(self, offset: int) -> Place:
        """Where `text[offset]` stands in the file."""
        index = bisect_right(self.starts, offset)
        return self.places[index - 1] if index else Place()


@dataclass(frozen=True, slots=True)
class Piece:
    """Text from one line of one page. It brings the spaces that part it from its neighbours."""

    text: str
    line: int | None = None
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A paragraph, a heading, a list item or a row of a table.

    region: stands for the heading of text outside the body, such as "Footnotes".
    """

    pieces: list[Piece]
    is_heading: bool = False
    region: str | None = None

    @property
    def text(self) -> str:
        return " ".join("".join(piece.text for piece in self.pieces).split())


def link_paragraph(address: str, words: str, line: int | None, page: int | None) -> Paragraph:
    """Where a link leads, so that a new address is an edit. Empty if there is nothing to add."""
    if address.removeprefix("mailto:") in ("", words) or address.startswith("#") or not words:
        return Paragraph([])
    return Paragraph([Piece(LINK_MARK + address, line, page)])


def superscript(before: str, raised: str) -> str:
    """Raised text as it is typed after the text before it: 10^6 is not 106, but 1st is 1st."""
    is_power = before[-1:].isdigit() and raised.strip().lower() not in ("", "st", "nd", "rd", "th")
    return f"^{raised}" if is_power else raised


def assemble(paragraphs: Iterable[Paragraph], name: str) -> Document:
    """The paragraphs as one text: an empty line between them, and single spaces within them."""
    parts: list[str] = []
    starts: list[int] = []
    places: list[Place] = []
    length = 0
    heading = None
    for paragraph in paragraphs:
        if paragraph.is_heading:
            heading = paragraph.text or heading
        gap = "\n\n"
        for piece in paragraph.pieces:
            if piece.text[:1].isspace():
                gap = gap or " "
            words = " ".join(piece.text.split())
            if not words:
                continue
            parts.append(gap + words if parts else words)
            length += len(parts[-1])
            starts.append(length - len(words))
            places.append(Place(paragraph.region or heading, piece.line, piece.page))
            gap = " " if piece.text[-1].isspace() else ""
    return Document("".join(parts), name, tuple(starts), tuple(places))

"""A document: its text, how that is built, and all else that its file holds."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal

Span = tuple[int, int]
Kind = Literal["heading", "paragraph", "item", "quote", "code", "link"]
Region = Literal["body", "notes", "comments", "header", "footer", "front matter"]

# Opens the block that gives a link's address.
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


@dataclass(slots=True, unsafe_hash=True)
class Cell:
    """Where in which table: its row and column, from 0. A merged cell has several of either.

    is_heading: the file marks it as one. A table's first row and column head it in any case.
    outer: the cell that its table stands in.
    """

    table: int
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    is_heading: bool = False
    outer: "Cell | None" = None


@dataclass(slots=True, unsafe_hash=True)
class Block:
    """A heading, a paragraph, a list item, a line of code or a link's address: `text[start:end]`.

    No sentence runs from one block into the next. Other blocks are named by their index.
    It is filled in while its file is read, and stays as it is from then on.

    level: of a heading, from 1; of an item or a line of code, the deeper the higher.
    number: its automatic number, such as "2.1" or "(a)", which is not in the text.
    headings: the headings that it stands under, the outermost first.
    lead_in: the item or paragraph that it continues, or that introduces its list or table.
    anchor: for a note, a comment or a link, the offset that follows the words it is attached to.
    paragraph: in a Word file, the package's part, and which `w:p` of that part it is, from 0,
        once tracked changes are accepted.
    """

    start: int = 0
    end: int = 0
    kind: Kind = "paragraph"
    region: Region = "body"
    level: int = 0
    number: str = ""
    cell: Cell | None = None
    headings: tuple[int, ...] = ()
    lead_in: int | None = None
    row_headings: tuple[int, ...] = ()
    column_headings: tuple[int, ...] = ()
    anchor: int | None = None
    paragraph: tuple[str, int] | None = None


@dataclass(frozen=True, slots=True)
class Part:
    """Something in the file that is not in the text. Two with one digest don't differ.

    name: what it is, such as "a picture" or "hidden text".
    text: what of it can be shown, if anything.
    offset: where in the text it stands. None if it belongs to the whole file.
    is_unread: it may have words that could not be read, as a scanned page has.
    """

    name: str
    digest: str
    text: str = ""
    place: Place = Place()
    offset: int | None = None
    is_unread: bool = False


@dataclass(frozen=True, slots=True)
class Document:
    """The text of a file without its markup, and an account of the rest.

    starts, places: from `text[starts[i]]` on, the text stands at `places[i]`.
    blocks: in the order of the text. Between them lie white space and the bars of tables.
    exact: what is no prose, and so can't be reworded: an equation, a box, a field's value, code.
    references: each cross-reference, and the block that it points to.
    parts: what is compared as it is, such as pictures, and hidden or struck-out text.
    unread: the parts that are so, which are not among the others.
    rejected: a Word file as it reads with its tracked changes rejected, if it has any.
    package: the bytes of a Word file.
    """

    text: str
    name: str = ""
    starts: tuple[int, ...] = field(default=(), repr=False)
    places: tuple[Place, ...] = field(default=(), repr=False)
    blocks: tuple[Block, ...] = field(default=(), repr=False)
    exact: tuple[Span, ...] = field(default=(), repr=False)
    references: tuple[tuple[Span, int], ...] = field(default=(), repr=False)
    parts: tuple[Part, ...] = field(default=(), repr=False)
    unread: tuple[Part, ...] = field(default=(), repr=False)
    rejected: "Document | None" = field(default=None, repr=False)
    package: bytes | None = field(default=None, repr=False)

    def place(self, offset: int) -> Place:
        """Where `text[offset]` stands in the file."""
        index = bisect_right(self.starts, offset)
        return self.places[index - 1] if index else Place()

    def words(self, block: int) -> str:
        """The text of the block with this index."""
        return self.text[self.blocks[block].start : self.blocks[block].end]

    def lead_ins(self, block: int) -> list[int]:
        """The block's lead-in, that one's, and so on: the outermost first."""
        found = []
        while (lead_in := self.blocks[block].lead_in) is not None:
            found.append(block := lead_in)
        return found[::-1]

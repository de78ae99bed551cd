"""What every reader gives, paragraphs of pieces, and how a document is put together from them."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from io import StringIO
from itertools import groupby

from skelsim.documents.document import LINK_MARK, Block, Cell, Document, Part, Place, Span
from skelsim.documents.limits import MAX_BLOCKS, MAX_CHARACTERS, refuse_over
from skelsim.documents.structure import structured
from skelsim.text.lexicon import LEXICON

# The states that words can be in. The first two are typed before them: 10^6 is not 106.
RAISED, LOWERED, HIDDEN, STRUCK = "^", "_", "hidden text", "struck-out text"
PAGES_OF_HEADERS = "the order of the page headers"
# A box as it is typed, by whether it is ticked.
BOX = {False: "☐", True: "☒"}
_SUM = re.compile(r"\w ?[+*/=] ?\w|(?<![a-z])[a-z] ?[-−] ?\w")
_REGIONS = LEXICON.entry("documents.regions")


@dataclass(slots=True)
class Piece:
    """Text from one line of one page. It brings the spaces that part it from its neighbours.

    state: hidden and struck-out words go into a part, and not into the text.
    target: the bookmark that it refers to.
    attached: what is anchored at its end: parts, and the paragraphs of links and notes.
    """

    text: str = ""
    line: int | None = None
    page: int | None = None
    is_exact: bool = False
    state: str = ""
    target: str = ""
    attached: "Sequence[Content]" = ()


@dataclass(slots=True)
class Paragraph:
    """A block whose words are not yet in the text."""

    pieces: list[Piece] = field(default_factory=list)
    block: Block = field(default_factory=Block)
    bookmarks: list[str] = field(default_factory=list)


Content = Paragraph | Part


def shown(pieces: Iterable[Piece]) -> str:
    """The words that a reader sees, with single spaces."""
    return " ".join("".join(p.text for p in pieces if p.state not in (HIDDEN, STRUCK)).split())


def part(name: str, content: bytes | str = "", text: str = "") -> Part:
    """A part that differs from another exactly if its content does."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return Part(name, hashlib.sha256(data).hexdigest()[:32], text)


def link(address: str, words: str, line: int | None, page: int | None) -> list[Paragraph]:
    """Where the words lead, unless they say so themselves."""
    if address.removeprefix("mailto:").rstrip("/") == words.strip().rstrip("/") or not address:
        return []
    return [Paragraph([Piece(LINK_MARK + address, line, page, is_exact=True)], Block(kind="link"))]


def assemble(contents: Sequence[Content], name: str) -> Document:
    """One text: an empty line between paragraphs, a bar between cells, and single spaces within.

    Links follow their paragraph or row. All that is outside the body comes after it.
    A part that is attached to no piece belongs to the whole file.
    """
    text = _Text(name)
    for paragraph in contents:
        if isinstance(paragraph, Paragraph):
            text.waiting[paragraph.block.region].append(paragraph)
    for text.region in _REGIONS:
        text.add_waiting(text.region)
    parts = text.parts + [each for each in contents if isinstance(each, Part)]
    targets = {mark: at for mark, at in text.bookmarks.items() if at < len(text.blocks)}
    references = [(span, at) for mark, at in targets.items() for span in text.references[mark]]
    return replace(
        structured(text.getvalue(), name, text.places, text.blocks, text.exact),
        references=tuple(sorted(references)),
        parts=tuple(each for each in parts if not each.is_unread),
        unread=tuple(each for each in parts if each.is_unread),
    )


class _Text(StringIO):
    """The text so far, with all that points into it."""

    def __init__(self, file: str) -> None:
        super().__init__()
        self._file, self._heading, self.region = file, "", "body"
        # By region. Those under "links" follow the current row.
        self.waiting: dict[str, list[Paragraph]] = defaultdict(list)
        self.places: dict[int, Place] = {}
        self.blocks: list[Block] = []
        self.parts: list[Part] = []
        self.exact: list[Span] = []
        self.references: dict[str, list[Span]] = defaultdict(list)
        self.bookmarks: dict[str, int] = {}

    def add_waiting(self, key: str) -> None:
        while waiting := self.waiting.pop(key, None):
            for _, row in groupby(waiting, key=lambda each: _row(each.block.cell) or id(each)):
                for paragraph in row:
                    self._add(paragraph)
                self.add_waiting("links")

    def _add(self, paragraph: Paragraph) -> None:
        block, before = paragraph.block, self.blocks[-1].cell if self.blocks else None
        if block.kind == "heading":
            self._heading = shown(paragraph.pieces) or self._heading
        heading = _REGIONS[self.region] or self._heading or None
        gap = " | " if block.cell != before and _row(block.cell) == _row(before) else "\n\n"
        for piece in _joined(paragraph.pieces):
            place = Place(heading, piece.line, piece.page)
            words = piece.text.strip() if block.kind == "code" else " ".join(piece.text.split())
            if words := words.replace("\N{SOFT HYPHEN}", ""):
                self.write((gap or " " * piece.text[0].isspace()) if self.places else "")
                block.start = block.start if block.end else self.tell()
                self._add_words(words, piece, place)
                block.end, gap = self.tell(), " " * piece.text[-1].isspace()
            elif piece.text:
                gap = gap or " "
            for held in piece.attached:
                self._attach(held, block, place)
        self.bookmarks |= dict.fromkeys(paragraph.bookmarks, len(self.blocks))
        if block.end:
            self.blocks.append(block)
            refuse_over(MAX_BLOCKS, len(self.blocks), "paragraphs and cells", self._file)

    def _add_words(self, words: str, piece: Piece, place: Place) -> None:
        start, end = self.tell(), self.tell() + self.write(words)
        refuse_over(MAX_CHARACTERS, end, "characters of text", self._file)
        self.places[start] = place
        if piece.is_exact:
            _extend(self.exact, start, end)
        if piece.target:
            _extend(self.references[piece.target], start, end)

    def _attach(self, held: Content, to: Block, place: Place) -> None:
        if isinstance(held, Part):
            self.parts.append(replace(held, place=place, offset=self.tell()))
            return
        held.block.anchor = self.tell()
        if held.block.region == "body":
            held.block.region, key = to.region, "links"
        else:
            key = max(held.block.region, self.region, key=list(_REGIONS).index)
        self.waiting[key].append(held)


def _row(cell: Cell | None) -> tuple[int, int] | None:
    return (cell.table, cell.row) if cell else None


def _joined(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """With each stretch that is in a state as one piece, however the file cuts it."""
    held: list[Piece] = []
    for piece in [*pieces, Piece(" ")]:
        if held and piece.text and piece.state != held[0].state:
            whole = replace(held[0], text="".join(p.text for p in held), attached=())
            yield _in_its_state(whole, piece.state + piece.text)
            yield from (replace(each, text="") for each in held if each.attached)
            held = []
        if held or (piece.text and piece.state):
            held.append(piece)
        else:
            yield piece


def _in_its_state(piece: Piece, following: str) -> Piece:
    words = " ".join(piece.text.split())
    if words and piece.state in (HIDDEN, STRUCK):
        return replace(piece, text="", attached=[part(piece.state, words, words)])
    if not words or words.lower() in LEXICON.words("documents.raised_for_looks"):
        return piece
    # 2^(n-1) is not 2^n-1, nor 10^(2)3 10^23.
    if _SUM.search(words) or (piece.text[-1] + following[0]).isdecimal():
        words = f"({words})"
    typed = piece.text.replace(piece.text.strip(), piece.state + words)
    return replace(piece, text=typed, is_exact=True)


def _extend(spans: list[Span], start: int, end: int) -> None:
    if spans and spans[-1][1] + 1 >= start:
        start = spans.pop()[0]
    spans.append((start, end))

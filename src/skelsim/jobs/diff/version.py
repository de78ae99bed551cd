"""One version of a document, cut into sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from skelsim.documents import Block, Document, Part
from skelsim.documents.document import LINK_MARK
from skelsim.documents.limits import MAX_CHARACTERS, refuse_over
from skelsim.jobs.diff.entries import Location
from skelsim.jobs.diff.numbering import references, typed_labels
from skelsim.text.sentences import sentence_spans

MAX_SENTENCES = 40_000


@dataclass(eq=False, slots=True)
class Sentence:
    """The text from `start` to `end`. `owner` is the index of its block.

    text: with single spaces.
    wording: the same without its typed bullet or clause number, which other edits may change.
    label: that bullet or number, typed or automatic.
    settings: the words of its heading, of its row's headings and of its column's.
    references: the clauses that it refers to, each as its words and the block that they name.
    """

    document: Document
    index: int
    owner: int
    block: Block
    start: int
    end: int
    text: str
    wording: str = ""
    label: str = ""
    settings: tuple[str, ...] = ()
    references: list[tuple[str, int | None]] = field(default_factory=list)

    def is_link(self) -> bool:
        return self.text.startswith(LINK_MARK)


class Passage(tuple[Sentence, ...]):
    """Some sentences of one version."""

    def quote(self) -> str | None:
        """As the document has them."""
        return self[0].document.text[self[0].start : self[-1].end] if self else None

    def text(self) -> str:
        return " ".join([sentence.text for sentence in self])

    def wording(self) -> str:
        """`text`, without the bullet or number that it starts with."""
        return " ".join([self[0].wording, *(sentence.text for sentence in self[1:])])

    def numbered(self) -> str:
        """`text`, after its automatic number."""
        return f"{self[0].label} {self.wording()}".lstrip()

    def name(self) -> str:
        """The opening words of each."""
        return " / ".join(s.wording if len(s.wording) <= 80 else f"{s.wording[:79]}…" for s in self)

    def exact(self) -> str:
        """What of them is no prose, such as code or an equation."""
        document, start, end = self[0].document, self[0].start, self[-1].end
        first = bisect_right(document.exact, start, key=lambda span: span[1])
        inside = document.exact[first : bisect_left(document.exact, (end,))]
        return " ".join(document.text[max(a, start) : min(b, end)] for a, b in inside)

    def is_one_flow(self) -> bool:
        """Whether they may be read as one passage: no cell, note, list or quote ends in it."""
        blocks = {sentence.owner: sentence.block for sentence in self}
        flows = {(block.cell, block.region, block.anchor) for block in blocks.values()}
        lists = {(b.lead_in, b.kind == "quote") for b in blocks.values() if b.lead_in not in blocks}
        return len(flows) <= 1 and len(lists) <= 1

    def location(self) -> Location | None:
        if not self:
            return None
        place, number = self[0].document.place(self[0].start), self[0].block.number
        cell = " / ".join(filter(None, self[0].settings[1:]))
        within = cell or (f"no. {number.rstrip('.')}" if number else None)
        return Location(self[0].start, self[-1].end, place.heading, place.line, place.page, within)


class Version:
    """A document's sentences, and in `blocks` those of each block."""

    def __init__(self, document: Document) -> None:
        refuse_over(MAX_CHARACTERS, len(document.text), "characters of text", document.name)
        self.document = document
        self.sentences: list[Sentence] = []
        self.blocks = [self._add(owner, block) for owner, block in enumerate(document.blocks)]
        typed = typed_labels([(sentence.text, sentence.block) for sentence in self.sentences])
        for sentence, label in zip(self.sentences, typed, strict=True):
            number = sentence.block.number if sentence is self.blocks[sentence.owner][0] else ""
            sentence.wording = sentence.text.removeprefix(label)
            sentence.label = f"{number} {label}".strip()
        for block, own in zip(document.blocks, self.blocks, strict=True):
            above = block.headings, block.row_headings, block.column_headings
            settings = tuple(self.endings(role).name() for role in above)
            for sentence in own:
                sentence.settings = settings
        labels = [own[0].label if own else "" for own in self.blocks]
        for (start, end), target in references(document, labels):
            for sentence in self.before(start + 1):
                sentence.references.append((document.text[start:end], target))

    def _add(self, owner: int, block: Block) -> list[Sentence]:
        words, first = self.document.words(owner), len(self.sentences)
        spans = [(0, len(words))] if block.kind in ("code", "link") else sentence_spans(words)
        refuse_over(MAX_SENTENCES, first + len(spans), "sentences", self.document.name)
        for index, (start, end) in enumerate(spans, first):
            span = block.start + start, block.start + end
            text = " ".join(words[start:end].split())
            self.sentences.append(Sentence(self.document, index, owner, block, *span, text))
        return self.sentences[first:]

    def endings(self, blocks: Iterable[int]) -> Passage:
        """The last sentence of each block."""
        return Passage([sentence for block in blocks for sentence in self.blocks[block][-1:]])

    def before(self, offset: int) -> list[Sentence]:
        """The last sentence that starts before the offset, if one does."""
        count = bisect_left(self.sentences, offset, key=attrgetter("start"))
        return self.sentences[max(0, count - 1) : count]

    def locate(self, part: Part | None) -> Location | None:
        if part is None:
            return None
        offset = len(self.document.text) if part.offset is None else part.offset
        return Location(offset, offset, part.place.heading, part.place.line, part.place.page)

    def within(self, at: Location | None) -> list[Sentence]:
        """The sentences of a location. For a part, the one that it follows."""
        if not (at and (last := self.before(at.end))):
            return []
        first = bisect_left(self.sentences, at.start, key=attrgetter("start"))
        return self.sentences[first : last[0].index] + last

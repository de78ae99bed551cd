"""The whole document with its changes in place: as data, and as a page that loads nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import groupby
from typing import Any

from skelsim.documents import Block, Document
from skelsim.jobs.diff import overview
from skelsim.jobs.diff.alignment import segments
from skelsim.jobs.diff.entries import Change, Segment
from skelsim.jobs.diff.pairing import Pair, Pairing
from skelsim.jobs.diff.version import Sentence
from skelsim.text.sentences import LIST_LABEL
from skelsim.text.templates import rendered
from skelsim.text.terminal import storable

# Words, the sentence in whose block they are shown, and their entry's index.
_Piece = tuple[Sentence | None, Sequence[Segment], int | None]


def blocks_with_changes(changes: Sequence[Change], pairing: Pairing) -> Iterator[dict[str, Any]]:
    """The new version's blocks, and between them those that only the old one has."""
    olds, news = pairing.old.document.blocks, pairing.new.document.blocks
    cells = [(olds[i].cell, news[j].cell) for i, j in sorted(pairing.blocks)]
    tables = {old.table: new.table for old, new in cells if old and new}
    rows = {(old.table, old.row): new.row for old, new in cells if old and new}
    for _, run in groupby(_pieces(changes, pairing), lambda piece: piece[0] and id(piece[0].block)):
        pieces, spans = list(run), list[dict[str, Any]]()
        for _, words, change in pieces:
            spans += [{"kind": "kept", "text": " ", "change": None}] if spans else []
            spans += [{"kind": each.kind, "text": each.text, "change": change} for each in words]
        host = pieces[0][0]
        block, document = (host.block, host.document) if host else (Block(0, 0), Document(""))
        fields = {key: getattr(block, key) for key in ("kind", "level", "number", "region", "cell")}
        if block.kind == "item" and not LIST_LABEL.match(document.text, block.start):
            fields["number"] = block.number or "•"
        if cell := block.cell:
            at = {key: getattr(cell, key) for key in ("table", "row", "column", "columns")}
            if document is not pairing.new.document:
                # A table or a row that only the old version has gets a number below 0.
                at["table"] = tables.get(cell.table, -1 - cell.table)
                at["row"] = rows.get((cell.table, cell.row), -1 - cell.row)
            fields["cell"] = at
        if block.kind != "link" or any(span["change"] is not None for span in spans):
            yield fields | {"spans": spans}


def _pieces(changes: Sequence[Change], pairing: Pairing) -> Iterator[_Piece]:
    entries: dict[int, int] = {}
    parts = defaultdict(list)
    for index, entry in enumerate(changes):
        for change in entry.occurrences or [entry]:
            if all(at.start == at.end for at in (change.old_at, change.new_at) if at):
                parts[pairing.covered(change)[0]].append(index)
            else:
                entries |= dict.fromkeys(pairing.covered(change), index)
    yield from ((None, changes[index].segments, index) for index in parts[-1])
    beside = pairing.new.sentences[:1]
    for pair, position in pairing.positions.items():
        hosts: Sequence[Sentence] = pair.new
        if hosts:
            beside = pairing.new.sentences[hosts[-1].index : hosts[-1].index + 2]
        else:
            # What was removed stands within its paragraph, if some of that is left here.
            homes = [new for new in beside if (pair.old[0].owner, new.owner) in pairing.blocks]
            hosts = homes[:1] or pair.old
        for host, words in zip(hosts, _by_sentence(pair), strict=True):
            yield host, words, entries.get(position)
        yield from ((hosts[-1], changes[index].segments, index) for index in parts[position])


def _by_sentence(pair: Pair) -> list[list[Segment]]:
    """The segments of each new sentence, without the spaces between the sentences."""
    lined = StringIO("\n".join(sentence.text for sentence in pair.new))
    found: list[list[Segment]] = [[]]
    for segment in segments(pair.old.text(), pair.new.text()):
        text = segment.text if segment.kind == "removed" else lined.read(len(segment.text))
        first, *rest = ([Segment(segment.kind, line)] if line else [] for line in text.split("\n"))
        found[-1] += first
        found += rest
    return found


def html_report(blocks: list[dict[str, Any]], **content: Any) -> str:
    """The page: a list of the changes, and the whole document with a note beside each."""
    cells = [block["cell"] for block in blocks if block["cell"]]
    # Sorted, so that each table is left with its widest.
    widths = dict(sorted((cell["table"], cell["column"] + cell["columns"]) for cell in cells))
    lines = [list(line) for _, line in groupby(blocks, key=_line)]
    content |= {"lines": lines, "widths": widths, "noted": set(), "overview": overview}
    content["runs"] = lambda spans: groupby(spans, lambda span: span["change"])
    return rendered(__file__, "report.html", content, text=storable)


def _line(block: dict[str, Any]) -> object:
    """A row of a table is one line, and so is any other block."""
    return (block["cell"]["table"], block["cell"]["row"]) if block["cell"] else id(block)

"""The numbers of clauses, and the references to them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from skelsim.documents import Block, Document
from skelsim.documents.notation import numeral
from skelsim.text.analysis import Text
from skelsim.text.lexicon import LEXICON
from skelsim.text.words import Span

_BULLET = re.compile(r"(?:[*•◦▪‣]|#{1,6})\s+(?=\S)|[-+–]\s+(?=[^\W\d])")
_DIVISION = f"(?i:{'|'.join(sorted(LEXICON.words('prose.divisions')))})"
_NUMBERING = re.compile(
    rf"(?:#{{1,6}} )?(?:{_DIVISION} )?\(?"
    r"(?P<number>\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[ivxIVX]{2,5})"
    r"(?:(?P<closed>[.)]\s+(?=\S))|(?: [-–—]|:)?\s+(?=[A-Z“\"]))"
)
_NUMBER = r"(?:\d+(?:\.\d+)*|[A-Z]|[IVX]+)\b(?:\.\d+)*(?:\(\w{1,4}\))*|(?:\(\w{1,4}\))+"
# "Section 2 of the Act" is another document's.
_REFERENCE = re.compile(
    rf"(?<!\w){_DIVISION}[s§]?\s*+"
    rf"((?>{_NUMBER})(?:(?:,|,? and|,? or| to| ?[-–]) ?(?>{_NUMBER})){{0,20}}+)"
    r"(?! of (?!this|these))"
)
# A label with no bracket, full stop or word such as "Article" to mark it; or an initial.
_UNMARKED = re.compile(r"(?:#+ )?(?:[\w.]*\w(?: [-–—]|:)?|[A-Z]\.)")
_AFTER_A_NUMBER = re.compile(r"^(?:#+ )?[\d.]*\d (\w+)")
_COUNTER = re.compile(r"\d{1,9}|\b(?:[A-Za-z]|[ivxlc]+|[IVXLC]+)\b")
_ROMAN_BEFORE = {numeral(n + 1, case): numeral(n, case) for n in range(1, 200) for case in "iI"}


def typed_labels(sentences: Sequence[tuple[str, Block]]) -> list[str]:
    """The bullet or number that each sentence starts with, and the space after it.

    A number is a label only as part of a sequence, and with no unit: "J. Smith" has none, and
    neither has "1.5 GB", even after "1.4 GB".
    """
    matches = [_number(text, block) for text, block in sentences]
    counting = _in_sequence([match["number"] if match else "" for match in matches])
    labels = []
    for index, (text, block) in enumerate(sentences):
        is_amount = any(map(_is_unit, _AFTER_A_NUMBER.findall(text[:40])))
        match = matches[index] if index in counting and not is_amount else _BULLET.match(text)
        labels.append(match[0] if match and block.kind != "code" else "")
    return labels


def may_be_a_value(label: str, block: Block) -> bool:
    """As in "2.1 Goals", "A. Smith", a cell's "2. Place", or a list that counts from "1989."."""
    typed = label.removeprefix(block.number).strip()
    return bool(_UNMARKED.fullmatch(typed) or block.row_headings or re.match(r"\d{4}", label))


def label_words(blocks: Sequence[Block]) -> list[str]:
    """What each automatic number says besides counting, as "Buyer 1:" does, or a lone "30."."""
    counters = ["".join(_COUNTER.findall(block.number)[-1:]) for block in blocks]
    counting = _in_sequence(counters)
    counting |= {index for index, counter in enumerate(counters) if counter in set("1aAiI")}
    said = (_COUNTER.sub("", b.number) if i in counting else b.number for i, b in enumerate(blocks))
    return [re.sub(r"[\s.:()\[\]–—-]", "", words) for words in said]


def references(document: Document, labels: Sequence[str]) -> Iterator[tuple[Span, int | None]]:
    """Where each reference stands, and the block that it names, given each block's label."""
    paths: list[tuple[str, ...]] = []
    targets: dict[tuple[str, ...], list[int]] = {}
    for index, (block, label) in enumerate(zip(document.blocks, labels, strict=True)):
        own = path_of(re.sub(_DIVISION, "", label))
        above = block.headings[-1:] if block.lead_in is None else (block.lead_in,)
        inherited = paths[above[0]] if above and not (own and own[0].isupper()) else ()
        is_whole = own and (len(own) > 1 or (own[0].isdigit() and block.kind == "heading"))
        paths.append(own if is_whole else inherited + own)
        for path in {own, paths[-1]} if own else ():
            targets.setdefault(path, []).append(index)
    for blocks in targets.values():
        blocks.sort(key=lambda block: (document.blocks[block].kind != "heading", len(paths[block])))
    yield from document.references
    fields = {offset for span, _ in document.references for offset in range(*span)}
    starts = {block.start for block, label in zip(document.blocks, labels, strict=True) if label}
    for reference in _REFERENCE.finditer(document.text):
        for number in re.compile(_NUMBER).finditer(document.text, *reference.span(1)):
            if number.start() not in fields and reference.start() not in starts:
                yield number.span(), targets.get(path_of(number[0]), [None])[0]


def path_of(number: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", number))


def _number(text: str, block: Block) -> re.Match[str] | None:
    """Outside a heading, a number needs a full stop, a bracket or several parts."""
    match = _NUMBERING.match(text)
    is_marked = match and (match["closed"] or "." in match["number"])
    is_title = match and block.kind == "heading" and (block.level < 7 or match.start("number"))
    return match if is_marked or is_title else None


@lru_cache(4096)
def _is_unit(word: str) -> bool:
    """Read before another word, since the "A" of "2.5 A buyer" is no ampere."""
    return any(value.start == 0 and value.end > 1 for value in Text(f"2.5 {word} buyer").values)


def _in_sequence(numbers: Sequence[str]) -> set[int]:
    """Those that count on from an earlier one, or from which a later one does."""
    latest: dict[str, int] = {}
    found = set()
    for index, number in enumerate(numbers):
        for before in latest.keys() & filter(None, _before(number)):
            found |= {latest[before], index}
        latest[number] = index
    return found


def _before(number: str) -> list[str]:
    parent, dot, last = number.rpartition(".")
    if last.isdecimal():
        return [parent if last == "1" and parent else f"{parent}{dot}{int(last) - 1}"]
    return [_ROMAN_BEFORE.get(number, ""), chr(ord(number) - 1) if len(number) == 1 else ""]

"""Putting an old Word file into a new one as tracked changes: block by block, then word by word."""

from collections import deque
from collections.abc import Iterator
from copy import deepcopy
from itertools import pairwise
from typing import Any, NamedTuple

from docx.oxml.ns import nsmap, qn
from docx.oxml.parser import oxml_parser
from lxml.builder import ElementMaker
from rapidfuzz.distance import Indel

from skelsim.documents.word.package import is_on, value
from skelsim.documents.word.styles import as_shown, settings_of, state_of
from skelsim.jobs.diff.alignment import Link, common, gaps, in_order, near, segments

# `make.p(...)` is a new `w:p`.
make = ElementMaker(None, nsmap["w"], {"w": nsmap["w"]}, oxml_parser.makeelement)
AUTHOR = "skelsim"
_RUN, _TEXT, PARAGRAPH = qn("w:r"), qn("w:t"), qn("w:p")
RELATION = f"{{{nsmap['r']}}}"
_TABLE, _ROW, _CELL = qn("w:tbl"), qn("w:tr"), qn("w:tc")
_BLOCKS = (PARAGRAPH, _TABLE, _ROW, _CELL)
_INLINE = (_RUN, qn("m:oMath"), qn("m:oMathPara"))
_NOTE_MARKS = (qn("w:footnoteReference"), qn("w:endnoteReference"))
_FIELD_MARK, _FIELD_MARK_TYPE = qn("w:fldChar"), qn("w:fldCharType")
_SILENT = {qn(f"w:{tag}") for tag in "rPr pPr lastRenderedPageBreak commentReference".split()}
_TELLING_ATTRIBUTES = {*map(qn, "w:val m:val w:char w:font".split())}
_TELLING_ATTRIBUTES |= {"descr", "string", "prst", "flipH", "flipV", "rot"}
_DELETED_AS = {_TEXT: qn("w:delText"), qn("w:instrText"): qn("w:delInstrText")}
_PRIVATE_USE = 0xF0000
# With fewer words in common, two paragraphs read better as one deleted and one inserted.
_LEAST_SHARED = 0.3
_REACH = 12


class _Atom(NamedTuple):
    """A run of plain text; or a field, a picture or the like, which one character stands for."""

    text: str
    elements: list[Any]


def merge(old: Any, new: Any) -> dict[Any, Any]:
    """Mark in `new` what it adds, and move into it what only `old` has.

    Gives, for each old paragraph or note's mark that both have, the new one.
    """
    if new.tag == PARAGRAPH:
        return _merge_words(old, new)
    olds, news = list(_outermost(old, _BLOCKS)), list(_outermost(new, _BLOCKS))
    partners = dict(zip(olds, news, strict=True) if new.tag == _ROW else _aligned(olds, news))
    after = dict(pairwise([None, *news, new.find(qn("w:sectPr"))]))
    homes: dict[Any, Any] = {}
    following = after[None]
    for block in olds:
        if block in partners:
            homes |= merge(block, partners[block])
            following = after[partners[block]]
        else:
            (new.append if following is None else following.addprevious)(block)
            _track(block, "del")
    for block in set(news).difference(partners.values()):
        _track(block, "ins")
    if new.tag == _CELL and new[-1].tag == _TABLE:
        new.append(make.p())
    return homes


def _track(block: Any, tag: str) -> None:
    """Mark all of it as inserted or deleted, with its rows and its paragraphs' ends."""
    if block.tag == _ROW:
        block.get_or_add_trPr().append(_revision(tag))
    if block.tag != PARAGRAPH:
        for inner in list(_outermost(block, _BLOCKS)):
            _track(inner, tag)
        return
    _wrap([element for atom in _atoms(block, {}) for element in atom.elements], tag)
    settings = block.get_or_add_pPr()
    if settings.find(qn("w:rPr")) is None:
        settings.insert_element_before(make.rPr(), "w:sectPr", "w:pPrChange")
    settings.find(qn("w:rPr")).insert(0, _revision(tag))


def _aligned(olds: list[Any], news: list[Any]) -> list[Link[Any]]:
    """Blocks of one shape that follow each other in both versions, and share the most words."""
    shapes, words = ({block: of(block) for block in olds + news} for of in (_shape, _words))
    equal = list(common(olds, news, lambda block: (shapes[block], words[block])))
    # An equal block between edited ones may be the one that moved.
    after = dict(pairwise(olds + news))
    runs_on = {a for a, b in pairwise(equal) if tuple(map(after.get, a)) == b}
    settled = [link for above, link in pairwise(equal) if {above, link} <= runs_on]
    stretches = [*gaps(olds, news, equal), *gaps(olds, news, settled)]
    weights = {}
    for old, new in {*equal, *(link for gap in stretches for link in near(*gap, _REACH))}:
        shared = Indel.normalized_similarity(words[old], words[new])
        if shapes[old] == shapes[new] and shared >= _LEAST_SHARED:
            weights[old, new] = 1 + Indel.similarity(words[old], words[new])
    chain = in_order(olds, news, weights)
    alone = [(a[0], b[0]) for a, b in gaps(olds, news, chain) if len(a) == len(b) == 1]
    return chain + [(old, new) for old, new in alone if shapes[old] == shapes[new]]


def _words(block: Any) -> tuple[str, ...]:
    texts = ("".join(t.text or "" for t in p.iter(_TEXT)) for p in block.iter(PARAGRAPH))
    return tuple(" ".join(texts).split())


def _shape(block: Any) -> tuple[object, ...]:
    """Rows can be merged only cell by cell, and a hidden one only with another."""
    cells = _outermost(block, _BLOCKS) if block.tag == _ROW else ()
    is_hidden = is_on(value(block, "trPr", "hidden"))
    return block.tag, is_hidden, *((cell.grid_span, cell.vMerge) for cell in cells)


def _merge_words(old: Any, new: Any) -> dict[Any, Any]:
    if _rank(old) != _rank(new):
        former = make.pPr(*old.xpath("w:pPr/*[not(self::w:rPr or self::w:sectPr)]"))
        new.get_or_add_pPr().append(_revision("pPrChange", former))
    if _signature(old) == _signature(new):
        return {old: new} | _marks([old], [new])
    signs: dict[str, str] = {}
    before, after, homes = deque(_atoms(old, signs)), deque(_atoms(new, signs)), {old: new}
    for segment in segments(*("".join(atom.text for atom in side) for side in (before, after))):
        gone = _take(before, len(segment.text)) if segment.kind != "added" else []
        come = _take(after, len(segment.text)) if segment.kind != "removed" else []
        if segment.kind == "kept":
            homes |= _marks(gone, come)
            continue
        for element in gone:
            (after[0].elements[0].addprevious if after else new.append)(element)
        _wrap(gone or come, "del" if gone else "ins")
    return homes


def _revision(tag: str, *content: Any) -> Any:
    """A tracked change. It gets its id when the file is finished."""
    return make(tag, {qn("w:author"): AUTHOR}, *content)


def _outermost(element: Any, tags: tuple[str, ...]) -> Iterator[Any]:
    """What it is made of, through any content controls."""
    for child in element:
        yield from [child] if child.tag in tags else _outermost(child, tags)


def _rank(paragraph: Any) -> tuple[str, str, bool]:
    """Its style, its depth in a list, and whether it is in one. Saving may renumber the lists."""
    settings = settings_of(paragraph.pPr)
    is_listed = settings.get("numId", "0") != "0"
    return settings.get("pStyle", "Normal"), settings.get("ilvl", "0"), is_listed


def _marks(*sides: list[Any]) -> dict[Any, Any]:
    """The marks of notes in old elements, each with its like in equal new ones."""
    marks = ((mark for element in side for mark in element.iter(*_NOTE_MARKS)) for side in sides)
    return dict(zip(*marks, strict=False))


def _signature(element: Any) -> str:
    """All that it holds but for formatting."""
    if element.tag in _SILENT:
        return ""
    inner = "".join(map(_signature, element))
    if element.tag == _RUN:
        # Some formatting changes what a run says.
        settings = settings_of(element.find(qn("w:rPr")))
        shown = as_shown(typed := element.findtext(_TEXT, ""), settings)
        return state_of(settings) + (shown if shown != typed else "") + inner
    values = [v for k, v in element.items() if k in _TELLING_ATTRIBUTES or k.startswith(RELATION)]
    own = "" if len(element) or element.tag == PARAGRAPH else element.text or ""
    return own if element.tag == _TEXT else f"<{element.tag} {values}>{own}{inner}</>"


def _atoms(paragraph: Any, signs: dict[str, str]) -> Iterator[_Atom]:
    """signs: the character for each thing that is no plain text, shared by both versions."""
    for run in [run for run in _outermost(paragraph, _INLINE) if run.tag == _RUN]:
        # Cut into runs that hold one thing each.
        for content in [child for child in run if child.tag != qn("w:rPr")][:-1]:
            _run_before(run, content)
    for group in _fields_together(_outermost(paragraph, _INLINE)):
        said = "".join(map(_signature, group))
        if len(group) == 1 and said == group[0].findtext(_TEXT):
            yield _Atom(said, group)
        elif said:
            yield _Atom(signs.setdefault(said, chr(_PRIVATE_USE + len(signs))), group)


def _run_before(run: Any, content: Any) -> Any:
    """A new run, in the same formatting."""
    run.addprevious(make.r(*map(deepcopy, run.findall(qn("w:rPr"))), content))
    return run.getprevious()


def _fields_together(runs: Iterator[Any]) -> list[list[Any]]:
    """Half a field can't be tracked. One that runs on into other paragraphs stays in parts."""
    groups, openings = [], []
    for run in runs:
        groups.append([run])
        kinds = [mark.get(_FIELD_MARK_TYPE) for mark in run.findall(_FIELD_MARK)]
        if "begin" in kinds:
            openings.append(len(groups) - 1)
        elif "end" in kinds and openings:
            field = slice(openings.pop(), None)
            groups[field] = [[part for group in groups[field] for part in group]]
    return groups


def spell_out_field(link: Any, address: str) -> None:
    """Word tracks a link, or a simple field, only in the long form that consists of runs."""
    given = {"": address, "\\l ": link.get(qn("w:anchor")), "\\o ": link.get(qn("w:tooltip"))}
    switches = (f'{key}"{text.replace(chr(34), "%22")}"' for key, text in given.items() if text)
    code = link.get(qn("w:instr")) or " ".join(["HYPERLINK", *switches])
    kinds = "begin", "separate", "end"
    begin, middle, end = (make.fldChar({_FIELD_MARK_TYPE: kind}) for kind in kinds)
    if locked := link.get(qn("w:fldLock")):
        begin.set(qn("w:fldLock"), locked)
    opening = map(make.r, [begin, make.instrText(code, {qn("xml:space"): "preserve"}), middle])
    for element in [*opening, *link, make.r(end)]:
        link.addprevious(element)
    link.getparent().remove(link)


def _take(atoms: deque[_Atom], length: int) -> list[Any]:
    """The elements of the next so many characters. A run is cut where they end."""
    taken = []
    while length:
        text, elements = atoms.popleft()
        if len(text) > length:
            rest = elements[0].find(_TEXT)
            rest.set(qn("xml:space"), "preserve")
            first = deepcopy(rest)
            first.text, rest.text = text[:length], text[length:]
            atoms.appendleft(_Atom(rest.text, elements))
            text, elements = first.text, [_run_before(elements[0], first)]
        taken += elements
        length -= len(text)
    return taken


def _wrap(elements: list[Any], tag: str) -> None:
    for element in elements:
        if getattr(element.getprevious(), "tag", None) != qn(f"w:{tag}"):
            element.addprevious(_revision(tag))
        element.getprevious().append(element)
        for text in element.iterchildren(*_DELETED_AS) if tag == "del" else ():
            text.tag = _DELETED_AS[text.tag]

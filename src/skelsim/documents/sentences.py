"""Finding the sentences of prose, as it is typed: with lists, headings and wrapped lines.

`skelsim.text.sentences` cuts the folded words that a network reads. This has letter case and line
breaks to go by as well, and answers in characters.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

Span = tuple[int, int]

# A longer sentence is cut, so that every part is one that a model takes.
LONGEST_SENTENCE = 1500
LIST_LABEL = re.compile(
    r"(?:[-*+•◦▪‣–]|#{1,6}|\(?(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})[.)])(?=\s)"
)
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")

_CLAUSE_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})+\s+[A-Z]")
_UNFINISHED = re.compile(r"(?:[a-z]|\s[A-Z]\.)$")
_RULE = re.compile(r"[-=_*~]{3,}$|\|")
_STOP = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)\]*_]*+(?:\[\d+\])*+\s+|[。！？]\s*""")
_OPENERS = "\"'“‘([*_"
_INITIALS = re.compile(r"(?:[A-Za-z]\.)*[A-Za-z]|Ph\.D")
# These never end a sentence.
_TITLES = frozenset(
    "mr mrs ms dr prof st mt gen gov sen rep lt col sgt capt rev hon vs v cf e.g i.e viz".split()
)
# These end one only if a word that often opens a sentence comes next.
_ABBREVIATIONS = frozenset(
    """inc corp co ltd llc bros jr sr etc no nos fig figs art sec para ch vol pp approx ca est dept
    al ave rd tel ext jan feb mar apr jun jul aug sep sept oct nov dec""".split()
)
_FIRST_WORDS = frozenset(
    """A After All An And Any As At But Each For He Her His However I If In It Its No On Our Please
    She That The Their There These They This To We What When You Your""".split()
)
_NEXT_WORD = re.compile(rf"[{re.escape(_OPENERS)}]{{0,4}}(\w{{0,20}})(\.?)")
# No one wraps prose to fewer columns.
_NARROWEST = 40


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence starts and ends, in order. Only white space lies between them.

    A heading and an item of a list are sentences. A line break within a wrapped paragraph ends
    nothing. None is longer than `LONGEST_SENTENCE` characters.
    """
    spans: list[Span] = []
    for start, end in paragraph_spans(text):
        stops = [
            stop.end()
            for stop in _STOP.finditer(text, start, end)
            if _ends_a_sentence(text, start, stop)
        ]
        for bounds in pairwise([start, *stops, end]):
            spans.extend(_bounded(text, *bounds))
    return spans


def paragraph_spans(text: str) -> Iterator[Span]:
    """Where each paragraph, heading and list item starts and ends."""
    lines: list[Span] = []
    for match in LINE.finditer(text):
        if match[0].strip():
            lines.append(_stripped(text, *match.span()))
        elif lines:
            yield from _unwrapped(text, lines)
            lines = []


def _unwrapped(text: str, lines: list[Span]) -> Iterator[Span]:
    """Lines with no empty one between them, joined where the break only wraps them."""
    width = max(_NARROWEST, *(end - start for start, end in lines))
    first = lines[0][0]
    for above, below in pairwise(lines):
        upper, lower = text[slice(*above)], text[slice(*below)]
        had_room = len(upper) + len(lower.split(maxsplit=1)[0]) < 0.75 * width
        if not is_wrapped(upper, lower, had_room):
            yield first, above[1]
            first = below[0]
    yield first, lines[-1][1]


def is_wrapped(above: str, below: str, had_room: bool) -> bool:
    """Whether a line runs on in the next, given whether it had room for that one's first word."""
    if above.startswith("#") or _RULE.match(above) or _RULE.match(below):
        return False
    if LIST_LABEL.match(below) or _CLAUSE_NUMBER.match(below):
        # A wrapped line can start with a number too: "... as in section / 12. The ...".
        unfinished = _UNFINISHED.search(above[-4:]) and not LIST_LABEL.match(above)
        return below[0].isalnum() and bool(unfinished) and not had_room
    return below[0].islower() or not had_room


def _ends_a_sentence(text: str, paragraph_start: int, stop: re.Match[str]) -> bool:
    following = _NEXT_WORD.match(text, stop.end())
    assert following is not None
    next_word = following[1]
    before = text[max(paragraph_start, stop.start() - 30) : stop.start()]
    if stop[0].rstrip() != ".":
        # "'Why?' she asked" goes on; "why? because" in a text without capitals does not.
        return not next_word[:1].islower() or (before.islower() and stop[0].rstrip() in "!?")
    words = before.split()
    word = words[-1].lstrip(_OPENERS) if words else ""
    if word.lower() in _TITLES or _is_label(before):
        return False
    if word.lower() in _ABBREVIATIONS or _INITIALS.fullmatch(word):
        return next_word in _FIRST_WORDS and not (len(next_word) == 1 and following[2])
    return True


def _is_label(opening: str) -> bool:
    """Whether a paragraph that opens with these characters and a full stop has only a number."""
    label = LIST_LABEL.match(opening.lstrip("#*_- ") + ". ")
    return label is not None and label.end() == len(label.string) - 1


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    """The span, cut where it must be: after a semicolon, a comma or else a word."""
    start, end = _stripped(text, start, end)
    while end - start > LONGEST_SENTENCE:
        earliest, latest = start + LONGEST_SENTENCE // 3, start + LONGEST_SENTENCE
        found = (text.rfind(mark, earliest, latest) for mark in ("; ", ", ", " ", "\n"))
        cut = next((position + 1 for position in found if position >= 0), latest)
        yield _stripped(text, start, cut)
        start = cut
        while text[start].isspace():
            start += 1
    if start < end:
        yield start, end


def _stripped(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())

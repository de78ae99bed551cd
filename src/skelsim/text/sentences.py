"""Finding the sentences of prose, as it is typed: with lists, headings and wrapped lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

from skelsim.text.lexicon import LEXICON, Lexicon
from skelsim.text.words import Span

# A text of so few words is read whole by a network, whatever full stops it has.
READ_WHOLE = 30
# A longer sentence is cut, so that every part is one that a model takes.
LONGEST_SENTENCE = 1500
LIST_LABEL = re.compile(
    r"(?:[-*+•◦▪‣–]|#{1,6}|\(?(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})[.)])(?=\s)"
)
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")

# Lines with no empty one between them.
_BLOCK = re.compile(r"(?:\S[^\r\n]*+(?:\r\n|\r|\n)?[^\S\r\n]*+)++")
_STRIPPED_LINE, _STRIPPED = re.compile(r"\S(?:[^\r\n]*\S)?"), re.compile(r"(?s)\S(?:.*\S)?")
_CLAUSE_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})+\s+[A-Z]")
_UNFINISHED = re.compile(r"(?:[a-z]|\s[A-Z]\.)$")
_RULE = re.compile(r"[-=_*~]{3,}$|\|")
# The second line is a stop whose space was left out: "in 1974.Entry is free".
_STOP = re.compile(
    r"""(?<![.!?…])[.!?…]++["'”’)\]*_]*+(?:\[\d+\])*+\s++(?![.,;]\s) | [。！？]\s*
      | (?<=[a-z\d%)])[.!?](?=(?:[A-Z][a-z]++|[AI])[ ,])""",
    re.VERBOSE,
)
_OPENERS = "\"'“‘([*_"
_INITIALS = re.compile(r"(?:\w+-(?=[A-Za-z]\.))?(?:[A-Za-z]\.)*[A-Za-z]|Ph\.D")
_NEXT_WORD = re.compile(rf"[{re.escape(_OPENERS)}]{{0,4}}(\w{{0,20}})(\.?)")
# A longer word before a full stop is seldom an abbreviation, or a module as in "fmt.Println".
_LONGEST_ABBREVIATION = 5
# No one wraps prose to fewer columns.
_NARROWEST = 40


def sentence_spans(text: str, lexicon: Lexicon = LEXICON) -> list[Span]:
    """Where each sentence starts and ends, in order. Only white space lies between them.

    A heading and an item of a list are sentences. A line break within a wrapped paragraph ends
    nothing. None is longer than `LONGEST_SENTENCE` characters.
    """
    spans: list[Span] = []
    for start, end in paragraph_spans(text):
        for bounds in pairwise([start, *sentence_ends(text, start, end, lexicon), end]):
            spans.extend(_bounded(text, *bounds))
    return spans


def paragraph_spans(text: str) -> Iterator[Span]:
    """Where each paragraph, heading and list item starts and ends."""
    for block in _BLOCK.finditer(text):
        lines, start = list(_STRIPPED_LINE.finditer(text, *block.span())), block.start()
        width = max(_NARROWEST, *(len(line[0]) for line in lines))
        for above, below in pairwise(lines):
            had_room = len(above[0]) + len(below[0].split(maxsplit=1)[0]) < 0.75 * width
            if not is_wrapped(above[0], below[0], had_room):
                yield start, above.end()
                start = below.start()
        yield start, lines[-1].end()


def is_wrapped(above: str, below: str, had_room: bool) -> bool:
    """Whether a line runs on in the next, given whether it had room for that one's first word."""
    if above.startswith("#") or _RULE.match(above) or _RULE.match(below):
        return False
    if LIST_LABEL.match(below) or _CLAUSE_NUMBER.match(below):
        # A wrapped line can start with a number too: "... as in section / 12. The ...".
        unfinished = _UNFINISHED.search(above[-4:]) and not LIST_LABEL.match(above)
        return below[0].isalnum() and bool(unfinished) and not had_room
    return below[0].islower() or not had_room


def sentence_ends(text: str, start: int, end: int, lexicon: Lexicon) -> list[int]:
    """Where a stop parts two sentences of the paragraph from `start` to `end`."""
    ends = [start]
    for stop in _STOP.finditer(text, start, end):
        before = text[max(start, stop.start() - 30) : stop.start()]
        if _ends_a_sentence(before, stop, text[ends[-1] : ends[-1] + 2].istitle(), lexicon):
            ends.append(stop.end())
    return ends[1:]


def _ends_a_sentence(before: str, stop: re.Match[str], is_cased: bool, lexicon: Lexicon) -> bool:
    """is_cased: whether the sentence opened with a capital, so that the next one would too."""
    next_word, next_stop = _NEXT_WORD.findall(stop.string[stop.end() : stop.end() + 25])[0]
    mark = stop[0].rstrip()
    if mark != ".":
        # "'Why?' she asked" goes on; "why? because" in a text without capitals does not.
        return not next_word[:1].islower() or (before.islower() and (mark in "!?" or not is_cased))
    *_, earlier, word = "", "", *(word.lstrip(_OPENERS) for word in before.split())
    is_label = LIST_LABEL.sub("", before.lstrip("#*_- ") + ". ", count=1) == " "
    if is_label or (key := word.lower()) in lexicon.words("sentences.titles"):
        return False
    is_initial = len(next_word) == 1 and next_stop
    opens = next_word in lexicon.words("sentences.openers") and not is_initial
    if stop[0] == ".":
        is_plain = word.isalpha() and word.islower() and len(word) > _LONGEST_ABBREVIATION
        return opens or is_plain or word.rstrip("%)").isdecimal()
    if len(word) == 1 and earlier.lower() in lexicon.words("sentences.lettered"):
        return opens or len(next_word) > 1
    if key in lexicon.words("sentences.abbreviations"):
        return opens or (next_word[1:].islower() and next_word[0].isupper())
    if key in lexicon.words("sentences.in_names") or _INITIALS.fullmatch(word):
        return opens
    may_be_cut_short = word.isalpha() and len(word) <= _LONGEST_ABBREVIATION
    return not (is_cased and may_be_cut_short and next_word.islower())


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    """The span, stripped, and cut where it must be: after a semicolon, a comma or else a word."""
    while rest := _STRIPPED.search(text, start, end):
        start, end = rest.span()
        cut, latest = end, start + LONGEST_SENTENCE
        if end > latest:
            earliest = start + LONGEST_SENTENCE // 3
            found = (text.rfind(mark, earliest, latest) for mark in ("; ", ", ", " ", "\n"))
            cut = next((position + 1 for position in found if position >= 0), latest)
        yield start, start + len(text[start:cut].rstrip())
        start = cut

"""Which words make two texts differ, and in what way: marked by the alignment, then quoted."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from skelsim.config import Decisions
from skelsim.model.outcome import Mark
from skelsim.results import KINDS, ROLES, Reason
from skelsim.runtime.folder import Arrays
from skelsim.runtime.readers import UNMATCHED
from skelsim.text.analysis import Text
from skelsim.text.words import absent, runs

# A word is marked if it is this likely, beside the likeliest word of its side and of the pair.
_OF_SIDE, _OF_PAIR = 0.5, 0.25
# The words of one such difference may lie far apart.
_SCATTERED = ("roles", "content")
# These may lie in where a word stands.
_MOVABLE = ("roles", "negation", "number")
# These need no counterpart on the other side.
_ONE_SIDED = ("negation", "content")
_TWO_SIDED = ("antonym", "roles", "entity")
# The most words that one word may stand against, in one reason.
_LONGEST_PLACE = 4
_NEGATION = ROLES.index("negation")


class Side(NamedTuple):
    """One text of a pair, and what the network says of each of its words.

    partners: the position that it is aligned to, or -1. values: as in `runtime.readers`.
    chances: (words, KINDS), of each kind of difference. highest: the highest of each kind.
    """

    text: Text
    partners: list[int]
    values: list[int]
    roles: list[int]
    chances: np.ndarray
    highest: list[float]


def read_sides(outputs: Arrays, texts: Sequence[Text]) -> Iterator[Side]:
    """Each row of a batch, without its padding."""
    odds = np.exp(outputs["kinds"].astype(np.float64))
    chances = (odds / np.add.reduce(odds, 2, keepdims=True))[..., 1:]
    highest_so_far = np.maximum.accumulate(chances, 1)
    links, values, roles = [outputs[name].tolist() for name in ("links", "values", "actions")]
    for row, text in enumerate(texts):
        end = len(text.keys)
        own, highest = chances[row, :end], highest_so_far[row, end - 1].tolist()
        yield Side(text, links[row][:end], values[row], roles[row][:end], own, highest)


def find_marks(a: Side, b: Side, score: float, decisions: Decisions) -> list[Mark]:
    """Every likely difference, the strongest first; the likeliest one, if none is likely."""
    related, likely_from = score >= decisions.related_from, decisions.reason_from
    strengths = dict(zip(KINDS, map(max, a.highest, b.highest), strict=True))
    # Values are compared exactly, so they count even where the network overlooks them.
    if values_differ := related and UNMATCHED in a.values and UNMATCHED in b.values:
        strengths["number"] = max(strengths["number"], likely_from)
    denials_differ = a.roles.count(_NEGATION) != b.roles.count(_NEGATION)
    order = sorted(KINDS, key=strengths.__getitem__, reverse=True)
    likely = [kind for kind in order if strengths[kind] >= likely_from] or order[:1]
    kinds = ["number"] if values_differ else likely
    # A passive changes the roles of words that stay where they were.
    if place := _only_place(a.text, b.text, 1 if "roles" in kinds else _LONGEST_PLACE):
        kinds = [*kinds, "negation"] if denials_differ else kinds
        kinds = [kind for kind in kinds if all(place) or kind not in _TWO_SIDED]
        # "To Anna" against "from Anna" changes her role, but the news is the preposition.
        kind = min(kinds, key=_SCATTERED.__contains__, default="content")
        return [_named(_whole(Mark(kind, *place), a.text, b.text), a.text, b.text)]
    marks: list[Mark] = []
    for kind in likely:
        words = [_marked(own, kind, strengths[kind], likely_from, values_differ) for own in (a, b)]
        mark = _whole(_completed(kind, words[0], words[1], a, b), a.text, b.text)
        if _is_new(mark, marks):
            marks += [part for part in _apart(mark) if _is_change(part, a, b)]
    if related and denials_differ and all(mark.kind != "negation" for mark in marks):
        denial = Mark("negation", _denials(a, b), _denials(b, a))
        if (denial.a or denial.b) and _is_new(denial, marks):
            marks.append(denial)
    return [_named(mark, a.text, b.text) for mark in _without_vague(marks)] or [_unshared(a, b)]


def _only_place(a: Text, b: Text, longest: int) -> tuple[range, range] | None:
    """Where the texts differ, if that is in one word, or in a few words added."""
    ours, theirs = [text.keys[:-1] if text.keys[-1] in ".?!" else text.keys for text in (a, b)]
    start = Prefix.similarity(ours, theirs)
    tail = Postfix.similarity(ours[start:], theirs[start:])
    # ">" against ">=" is one sign for another, and no added "=".
    while start and a.signs.get(start - 1) != b.signs.get(start - 1):
        start -= 1
    while tail and a.signs.get(len(ours) - tail) != b.signs.get(len(theirs) - tail):
        tail -= 1
    place = range(start, len(ours) - tail), range(start, len(theirs) - tail)
    fewest, most = sorted(map(len, place))
    return place if fewest <= 1 and 0 < most <= longest else None


def _marked(side: Side, kind: str, strength: float, enough: float, by_value: bool) -> list[int]:
    """The likely words. `by_value`, unmatched values are a number's, and no other narrow kind's."""
    column = KINDS.index(kind)
    floor = min(max(_OF_SIDE * side.highest[column], _OF_PAIR * strength), enough)
    words = [i for i, chance in enumerate(side.chances[:, column].tolist()) if chance > floor]
    if not by_value or kind in _SCATTERED:
        return words
    unmatched = {i for i, state in enumerate(side.values) if state == UNMATCHED}
    return sorted(unmatched if kind == "number" else set(words) - unmatched)


def _completed(kind: str, in_a: list[int], in_b: list[int], a: Side, b: Side) -> Mark:
    """The mark, with an empty side filled from the alignment."""
    if kind not in _ONE_SIDED:
        in_a = in_a or sorted({b.partners[j] for j in in_b} - {-1})
        in_b = in_b or sorted({a.partners[i] for i in in_a} - {-1})
    if kind == "content" and not (in_a and in_b):
        return Mark(kind, _whole_phrases(in_a, a), _whole_phrases(in_b, b))
    ours, theirs = a.text.keys, b.text.keys
    # The same words in another role: the news is the prepositions that gave them that, if any.
    if kind == "roles" and [ours[i] for i in in_a] == [theirs[j] for j in in_b]:
        for back in range(1, min(in_a[0], in_b[0], 3) + 1) if len(runs(in_a)) == 1 else ():
            if ours[in_a[0] - back] != theirs[in_b[0] - back]:
                return Mark(kind, [in_a[0] - back], [in_b[0] - back])
    return Mark(kind, in_a, in_b)


def _whole_phrases(words: list[int], side: Side) -> list[int]:
    """The words, with those right before them that have no partner either: "by" of "by card"."""
    whole = set(words)
    for word in reversed(range(max(words, default=0))):
        if word + 1 in whole and side.partners[word] < 0 and side.text.forms[word].isalpha():
            whole.add(word)
    return sorted(whole)


def _whole(mark: Mark, a: Text, b: Text) -> Mark:
    """The mark with the whole of each value, and of each sign, that it touches."""
    if mark.kind != "number" and not (a.signs or b.signs):
        return mark
    sides = [{*mark.a}, {*mark.b}]
    for words, text, other in zip(sides, (a, b), (b, a), strict=True):
        spans = [range(value.start, value.end) for value in text.values if mark.kind == "number"]
        spans += runs([i for i, sign in text.signs.items() if sign not in other.signs.values()])
        words.update(*(span for span in spans if not words.isdisjoint(span)))
    return Mark(mark.kind, *map(sorted, sides))


def _is_new(mark: Mark, earlier: list[Mark]) -> bool:
    """Every difference is one of content too, so a mark of that kind takes the place of none."""
    return not any(other.kind != "content" and other.holds(mark) for other in earlier)


def _apart(mark: Mark) -> list[Mark]:
    """One mark for each place, if both sides have as many places."""
    if mark.kind in _SCATTERED or len(mark.a) < 2 or len(runs(mark.a)) != len(runs(mark.b)):
        return [mark]
    return [Mark(mark.kind, a, b) for a, b in zip(runs(mark.a), runs(mark.b), strict=True)]


def _is_change(mark: Mark, a: Side, b: Side) -> bool:
    """Whether the mark has a word that the other text doesn't have just so."""
    for words, side, other in ((mark.a, a, b), (mark.b, b, a)):
        for i in words:
            j = side.partners[i]
            if j < 0 or mark.kind in _MOVABLE or side.text.forms[i] != other.text.forms[j]:
                return True
    return False


def _denials(side: Side, other: Side) -> list[int]:
    """Negations that the other side lacks, before a word that it has. "Not open" against
    "closed" is left to the network, but one strong difference must not hide a plain "not".
    """
    return [
        i
        for i, j in enumerate(side.partners[1:])
        if side.roles[i] == _NEGATION and _NEGATION not in other.roles[max(j - 3, 0) : j]
        if j >= 0 and other.text.keys[j][:3] == side.text.keys[i + 1][:3]
    ]


def _without_vague(marks: list[Mark]) -> list[Mark]:
    """Without a `content` whose every word has a more telling reason."""
    telling = [mark for mark in marks if mark.kind != "content"]
    named = Mark("", [i for mark in telling for i in mark.a], [j for m in telling for j in m.b])
    return [mark for mark in marks if mark.kind != "content" or not named.holds(mark)]


def _named(mark: Mark, a: Text, b: Text) -> Mark:
    """A day or a month by its name is no number."""
    is_named = mark.kind == "number" and {*mark.a} <= _date_names(a) and {*mark.b} <= _date_names(b)
    return mark._replace(kind="entity") if is_named else mark


def _date_names(text: Text) -> set[int]:
    dates = [value for value in text.values if value.kind == "date"]
    return {start for start, end, *_ in dates if end == start + 1 and text.keys[start].isalpha()}


def _unshared(a: Side, b: Side) -> Mark:
    """For a difference that the network can't place: the words that the texts don't share."""
    for ours, theirs in ((a.text.keys, b.text.keys), (a.text.forms, b.text.forms)):
        if any(only := (absent(ours, theirs), absent(theirs, ours))):
            return Mark("content", *only)
    return Mark("content", range(len(a.partners)), range(len(b.partners)))


def reasons(marks: Sequence[Mark], text_a: Text, text_b: Text) -> tuple[Reason, ...]:
    """A Reason for each mark. One that reads like an earlier one only adds its words to that."""
    found: dict[tuple[str, str], Reason] = {}
    for kind, a, b in marks:
        quotes = _quoted(text_a, a), _quoted(text_b, b)
        if kind == "roles" and a and b and quotes[0].lower() == quotes[1].lower():
            # The words kept their order, so what lies between them made the difference.
            quotes = _quote(text_a, a[0], a[-1]), _quote(text_b, b[0], b[-1])
        if twin := found.get(quotes):
            kind, a, b = twin.kind, sorted({*twin.words_a, *a}), sorted({*twin.words_b, *b})
        found[quotes] = Reason(kind, *quotes, tuple(a), tuple(b))
    return tuple(found.values())


def _quoted(text: Text, words: Sequence[int]) -> str:
    return " … ".join([_quote(text, run.start, run.stop - 1) for run in runs(words)])


def _quote(text: Text, first: int, last: int) -> str:
    """A contraction is two words to the network, and is quoted whole."""
    string, spans = text.text, text.spans
    start, end = spans[first][0], spans[last][1]
    if first and string[start] in "nN" and string[start - 1 : start].isalpha():
        start = spans[first - 1][0]
    if string[end : end + 1] in ("n", "N") and string[end - 1].isalpha():
        end = spans[last + 1][1]
    return " ".join(string[start:end].split())

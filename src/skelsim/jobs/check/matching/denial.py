"""Negation: which words of a sentence are denied, and by what."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skelsim.jobs.check.matching.likeness import stem
from skelsim.jobs.check.matching.wording import Wording

_NEGATIONS = frozenset(
    "not no never neither nor none nobody nothing nowhere without unable except excluding "
    "deny denies denied denying".split()
)
_NEGATING_PAIRS = frozenset(
    [("rather", "than"), ("instead", "of"), ("other", "than"), ("anything", "but")]
    + [(word, "to") for word in "fail fails failed refuse refuses refused declined".split()]
    + [(word, "that") for word in "false untrue wrong incorrect myth doubt".split()]
)
# "Not only Rome" and "no doubt" deny nothing.
_IDIOMS = frozenset(
    [("not", "only"), ("not", "just"), ("no", "doubt"), ("without", "doubt"), ("none", "other")]
)
_CLAUSE_ENDS = frozenset(
    ", ; : . ! ? ( ) but although though because while whereas however which who so until "
    "unless if when since".split()
)
# Words that pass a denial on to what follows them: "I don't think that it is really Rome".
_TRANSPARENT = frozenset(
    "true case think believe say evidence proof sign seem seems appear appears able going yet even "
    "ever longer really actually currently exactly fact any anyone anything called named known "
    "located situated found".split()
)
_COPULAS = frozenset("is was are were 's".split())
_THE_ANSWER = frozenset("the it its their his her correct right".split())
_OPINIONS = frozenset(
    "think thinks thought believe believes believed assume assumes assumed guess guesses".split()
)
_CONTRASTS = frozenset("but although though while however actually".split())
_WRONG = frozenset("wrong incorrect false".split())


class Denial(NamedTuple):
    """Positions: of a negation, of the words that it governs, and of its whole clause."""

    at: int
    scope: range
    clause: range


def denials(text: Wording) -> Iterator[Denial]:
    keys = text.keys
    pairs = list(zip(keys, (*keys[1:], ""), strict=True))
    ends = [i for i, key in enumerate(keys) if key in _CLAUSE_ENDS]
    for at, pair in enumerate(pairs):
        if pair in _IDIOMS or (at and pairs[at - 1] in _IDIOMS):
            continue
        if pair in _NEGATING_PAIRS or pair[0] in _NEGATIONS:
            first = at + (2 if pair in _NEGATING_PAIRS else 1)
            start = max((end + 1 for end in ends if end < at), default=0)
            stop = min((end for end in ends if end >= first), default=len(keys))
            if first < stop or start < at:
                yield Denial(at, range(first, stop), range(start, stop))


def denied_word(text: Wording, denial: Denial) -> int | None:
    """The first word that a negation bears on: "paid" in "has not yet been paid in full"."""
    words = (i for i in text.content(denial.scope) if text.keys[i] not in _TRANSPARENT)
    return next(words, None)


def unmatched_denial(text: Wording, other: Wording, links: dict[int, int]) -> int | None:
    """A negation in `text` of a word whose partner stands in a clause of `other` that has none."""
    negated = [denial.clause for denial in denials(other)]
    for denial in denials(text):
        word = denied_word(text, denial)
        if word in links and not any(links[word] in clause for clause in negated):
            return denial.at
    return None


def denial_before(text: Wording, mention: Sequence[int], most_between: int) -> int | None:
    """The negation that governs a name or a value, across so many words: "not (born) in Rome"."""
    for denial in denials(text):
        word = denied_word(text, denial)
        if word is None or denial.at in mention or mention[0] not in denial.scope:
            continue
        between = range(word, mention[0])
        # In "the one who never married is Mary", the denial ends at "is".
        crosses = any(text.keys[i] in _COPULAS for i in between)
        if len(text.content(between)) <= most_between and not crosses:
            return denial.at
    return None


def denial_after(text: Wording, mention: Sequence[int], question: Wording | None) -> int | None:
    """The word that rejects a name or a value as the answer: "Rome is not the capital".

    "Rome is not far" rejects nothing, unless the question is which city is far.
    """
    after = mention[-1] + 1
    while text.keys[after : after + 1] in (('"',), ("'",)):
        after += 1
    verb, word, following = (*text.keys[after : after + 3], "", "", "")[:3]
    if verb in _COPULAS and word in _WRONG:
        return after + 1
    denial = next((denial for denial in denials(text) if denial.at == after + 1), None)
    if denial is None or (question and any(denials(question))):
        return None
    asked = {stem(question.keys[i]) for i in question.content(question.words)} if question else ()
    answers = any(stem(text.keys[i]) in asked for i in denial.scope)
    return denial.at if answers or (verb in _COPULAS and following in _THE_ANSWER) else None


def dismissed_opinion(text: Wording, position: int) -> int | None:
    """The word by which a text names something without giving it as its answer.

    For Sydney: the "think" of "Many think it is Sydney, but it is Canberra", or a "whether".
    """
    start = max((i + 1 for i in range(position) if text.keys[i] in _CLAUSE_ENDS), default=0)
    clause = text.keys[start:position]
    if "whether" in clause:
        return start + clause.index("whether")
    if _CONTRASTS.isdisjoint(text.keys) or "i" in clause or "we" in clause:
        return None
    return next((start + i for i, key in enumerate(clause) if key in _OPINIONS), None)

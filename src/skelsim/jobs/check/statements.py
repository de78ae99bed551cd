"""A sentence with what it must be read with, and which of its words it denies or leaves open."""

import re
from functools import cache, cached_property
from itertools import dropwhile, takewhile

from skelsim.jobs.check.results import Quote
from skelsim.text.analysis import Text
from skelsim.text.lexicon import LEXICON

# How a word stands: plainly said; in a clause with a negation; governed by one; the very word that
# is denied; or only asked about.
SAID, NEAR_DENIAL, UNDER_DENIAL, DENIED, OPEN = range(5)
LONGEST_CONTEXT = 200
_LONGEST_DENIED_LIST = 14
_FIELD = re.compile(r"(.{1,120}?)\s?:\s(\S{1,7}?)\.?")


@cache
def words(name: str) -> frozenset[str]:
    return LEXICON.words(f"check.{name}")


class Statement:
    """A sentence, a cell or a field.

    text: its context (a lead-in, headings, or what its pronoun stands for), then its own words.
    opening: the position at which its own words start.
    stance: SAID, DENIED or OPEN, for all its own words: "WiFi: no" denies them.
    quotes: where its context and its own words stand in a source.
    """

    def __init__(self, own: str, context: str = "", quotes: tuple[Quote, ...] = ()) -> None:
        self.own, self.context, self.quotes = own, context[-LONGEST_CONTEXT:], quotes
        self.text = Text(f"{self.context} {own}" if context else own)
        self.opening = len(Text(self.context).keys) if context else 0
        self.stance = _stance(own)
        self.is_field = self.stance != SAID and bool(_FIELD.fullmatch(own))

    @cached_property
    def terms(self) -> list[int]:
        """The positions of the words that say something. "US" does, though "us" does not."""
        capitals = [i for i, form in enumerate(self.text.forms) if form.isupper() and len(form) > 1]
        return sorted({*self.text.content, *capitals})

    @cached_property
    def stances(self) -> list[int]:
        """For each position, from SAID to OPEN."""
        keys = self.text.keys
        stances = [SAID] * len(keys)
        for at, scope, clause in self.text.negations:
            # In "it has a pool and no sauna", the pool is no part of it.
            joints = [i for i in range(max(at - 3, clause.start), at) if keys[i] == "and"]
            scope = range(scope.start, _end_of_list(keys, scope.stop))
            for i in range(max([clause.start, *joints]), scope.stop):
                stances[i] = max(stances[i], UNDER_DENIAL if i in scope else NEAR_DENIAL)
            governed = [i for i in self.terms if i in scope]
            telling = [i for i in governed if keys[i] not in words("discourse")]
            for i in (telling or governed)[:1]:
                stances[i] = DENIED
        doubts = LEXICON.phrases("check.doubts")
        for at, key in enumerate(keys):
            if (key,) in doubts or keys[max(at - 1, 0) : at + 1] in doubts:
                for i in takewhile(lambda i: keys[i] not in ",;", range(at + 1, len(keys))):
                    stances[i] = OPEN
        if self.stance != SAID:
            stances[self.opening :] = [self.stance] * (len(keys) - self.opening)
            # "Guest parking: no" is about the parking, and not about the guests.
            if self.is_field:
                named = [at for at in self.terms if at >= self.opening and ":" in keys[at:]]
                for at in named[:-1]:
                    stances[at] = NEAR_DENIAL
        return stances

    def denials(self) -> list[str]:
        """Its first negation, as it is written."""
        if self.stance == DENIED:
            return [self.own]
        return [self.text.keys[negation.at] for negation in self.text.negations[:1]]

    def topic(self) -> str:
        """What a pronoun in the next sentence is likeliest to stand for: its first name or noun."""
        text, terms = self.text, set(self.terms)
        plain = [i in terms and key not in words("discourse") for i, key in enumerate(text.keys)]
        rest = dropwhile(lambda i: not plain[i], range(self.opening, len(plain)))
        run = [text.forms[i] for i in takewhile(plain.__getitem__, rest)]
        return " ".join([*takewhile(lambda form: form[0].isupper(), run)][:3] or run[:2])


def _stance(own: str) -> int:
    if own.rstrip("\"”')").endswith("?"):
        return OPEN
    if ":" in own and own.partition(":")[0].lower() in words("false_labels"):
        return DENIED
    value = field[2].lower() if len(own) < 130 and (field := _FIELD.fullmatch(own)) else ""
    return DENIED if value in words("no") else OPEN if value in words("unknown") else SAID


def _end_of_list(keys: tuple[str, ...], stop: int) -> int:
    """A negation governs all of "no valet, WiFi or delivery", across its commas."""
    ends = LEXICON.words("negation.clause_ends") | words("auxiliaries") | words("pronouns")
    following = keys[stop : stop + _LONGEST_DENIED_LIST]
    rest = list(takewhile(lambda key: key == "," or key not in ends, following))
    return stop + len(rest) if "or" in rest else stop

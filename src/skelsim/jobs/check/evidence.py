"""Aligning a claim's sentence with a source, and choosing the statements that cover it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from skelsim.jobs.check.statements import SAID, Statement
from skelsim.model import Model
from skelsim.runtime.arrays import norms, unit
from skelsim.runtime.clues import Kinship
from skelsim.text.analysis import Text
from skelsim.text.case import case_clash
from skelsim.text.lexicon import LEXICON
from skelsim.text.likeness import is_misspelling, stem
from skelsim.text.values import Value, paired_values, same_value

_MOST_STATEMENTS = 5
# A further statement is evidence if it adds this much weight: a third of a noun's.
_LEAST_GAIN = 0.35
_SYNONYM = 0.8
# Each word further away tells this much less of a word's place.
_FADING = 0.75
# The kinds of value whose words mean the same alone: the July of "20 July 1969".
_DIVISIBLE = ("date", "time", "identifier")


class Window:
    """The words of some statements side by side: arrays with an item for each of their terms.

    places: its statement's number, and its position there. owners: those numbers alone.
    stems: their hashes. roots: the thesaurus' number of each, or -1.
    weights: how telling it is: about 1 for a noun. directions: its unit vector.
    """

    def __init__(self, statements: Sequence[Statement], model: Model) -> None:
        self.statements, self.model = statements, model
        terms = [own.terms or range(len(own.text.keys)) for own in self.statements]
        self.places = [(number, at) for number, own in enumerate(terms) for at in own]
        self.owners = np.array([number for number, _ in self.places])
        self.starts = np.flatnonzero(np.diff(self.owners, prepend=-1))
        said = [(statements[number], at) for number, at in self.places]
        self.forms = [own.text.forms[at] for own, at in said]
        self.keys = [own.text.keys[at] for own, at in said]
        self.spellings = {*self.keys, *self.forms}
        self.stems = np.array([hash(stem(key)) for key in self.keys])
        self.stances = np.array([own.stances[at] for own, at in said])
        negating = [{negation.at for negation in own.text.negations} for own in statements]
        self.negations = np.array([at in negating[number] for number, at in self.places])
        self.capitals = np.array([form[0].isupper() for form in self.forms])
        vectors = model._word_vectors(self.keys)
        self.weights, self.directions = np.maximum(norms(vectors), 1e-3), unit(vectors)
        self.entries = list(map(model._runtime.reader.entry, self.keys))  # type: ignore[union-attr]
        self.roots = np.array([entry.root for entry in self.entries])

    @cached_property
    def written_out(self) -> dict[str, tuple[int, int, int]]:
        """By its short form, the statement, start and end of a compound or a name in full."""
        found = enumerate(_short_forms(statement.text) for statement in self.statements)
        return {short: (number, start, end) for number, own in found for short, start, end in own}

    @cached_property
    def values(self) -> list[tuple[Value, list[int]]]:
        """Each value, with its terms."""
        found = [(n, value) for n, own in enumerate(self.statements) for value in own.text.values]
        values = [(value, self.terms(number, value.start, value.end)) for number, value in found]
        return [(value, terms) for value, terms in values if terms]

    @cached_property
    def extents(self) -> np.ndarray:
        """(2, terms): the first and the last term of the value that each is part of, or itself."""
        extents = np.tile(np.arange(len(self.keys)), (2, 1))
        for _, terms in self.values:
            extents[0, terms], extents[1, terms] = terms[0], terms[-1]
        return extents

    def is_passive(self, term: int) -> bool:
        number, at = self.places[term]
        return self.statements[number].text.keys[at + 1 : at + 2] == ("by",)

    def terms(self, number: int, start: int, end: int) -> list[int]:
        """Those between two positions of a statement."""
        first, last = (bisect_left(self.places, (number, at)) for at in (start, end))
        return list(range(first, last))


class Alignment:
    """Matrices have a row for each term of the claim, and a column for each of the window.

    firm: the same word or value, in any spelling. soft: 0-1, how near the two are in meaning.
    kinships: the thesaurus' bits.
    beside: how many of the row's two neighbours the column has beside it too.
    fits: 0-2, how far the column stands among the row's other words.
    links: each row's best column. evidence: the numbers of the chosen `statements`, the best first.
    """

    def __init__(self, statement: Statement, window: Window) -> None:
        self.statement, self.window = statement, window
        self.claim = claim = Window([statement], window.model)
        self.positions = np.array([at for _, at in claim.places])
        self.rows = np.arange(len(self.positions))
        self.firm, self.kinships = _matches(claim, window)
        self.is_value = np.zeros(len(self.rows), bool)
        self.is_value[[row for _, rows in claim.values for row in rows]] = True
        if claim.values:
            _match_values(self.firm, claim, window)
        synonyms = _SYNONYM * (self.kinships & (Kinship.SYNONYM | Kinship.FAMILY).value > 0)
        near = np.maximum(claim.directions @ window.directions.T, synonyms)
        self.soft = np.where(self.firm, 1, near.round(4) * ~self.is_value[:, None])
        self.is_context = self.positions < statement.opening
        self.weights = claim.weights * (1 - 0.5 * self.is_context) * (1 - 0.99 * claim.negations)
        # Squared, so that the word itself counts for more than several that are like it.
        self.held = np.maximum.reduceat(self.soft, window.starts, 1) ** 2
        self.beside, self.fits = self._places()
        self.evidence = self._cover()
        self.statements = [window.statements[number] for number in self.evidence]
        self.in_evidence = (window.owners[:, None] == self.evidence).any(1)
        agrees = (claim.stances[:, None] == SAID) == (window.stances == SAID)
        merit = self.soft**2 * (2 + self.fits) + 0.3 * self.in_evidence + 0.3 * agrees
        self.links = (merit + 10 * self.firm).argmax(1)
        self.found: np.ndarray = self.firm.max(1)
        self.unused: np.ndarray = ~self.firm.max(0)

    def shares(self, counted: np.ndarray | bool = True) -> np.ndarray:
        """For each statement, the share that it has of the claim's terms, or of those counted."""
        weights = self.weights * counted
        return np.asarray(weights @ self.held / max(weights.sum(), 1e-6))

    def _places(self) -> tuple[np.ndarray, np.ndarray]:
        owners, firm = self.window.owners, self.firm & ~self.claim.negations[:, None]
        joined = owners[1:] == owners[:-1]
        before, after = np.zeros((2, *firm.shape))
        before[1:, 1:] = firm[:-1, :-1] & joined
        after[:-1, :-1] = firm[1:, 1:] & joined
        if self.claim.values:
            # A value stands as one word, between the neighbours of the whole.
            (top, bottom), (left, right) = self.claim.extents, self.window.extents
            before, after = before[np.ix_(top, left)], after[np.ix_(bottom, right)]
        beside = before + after
        distance = np.abs(self.rows[:, None] - self.rows)
        pull = self.weights * _FADING**distance * (distance > 0)
        for _, rows in self.claim.values:
            pull[np.ix_(rows, rows)] = 0
        together = pull @ self.held / np.maximum(pull.sum(1, keepdims=True), 1e-6)
        return beside, together[:, owners] + beside / 2

    def _cover(self) -> list[int]:
        """Greedily: each statement adds most of what those before it lack."""
        in_place = np.maximum.reduceat(self.firm * self.beside, self.window.starts, 1)
        worth = self.held * (1 + 0.1 * in_place + 0.2 * self.shares())
        chosen: list[int] = []
        covered = np.zeros((len(self.rows), 1))
        while len(chosen) < _MOST_STATEMENTS:
            gains = (self.weights @ (worth * (self.held - covered).clip(0))).round(4)
            if chosen and gains.max() < _LEAST_GAIN:
                break
            chosen.append(int(gains.argmax()))
            covered = np.maximum(covered, self.held[:, chosen[-1:]])
        return chosen


def _short_forms(text: Text) -> Iterator[tuple[str, int, int]]:
    """Of "take out", "takeout"; of "New Zealand", "NZ"; of "Ohio", "OH"."""
    keys, forms, listed = text.keys, text.forms, LEXICON.entry("check.short_forms")
    for first, second in pairwise(text.words):
        if keys[second].isalpha():
            yield keys[first] + keys[second], first, second + 1
    run: list[int] = []
    for at, form in enumerate([*forms, "end"]):
        if form[0].isupper() and (at or text.content[:1] == [0]):
            run.append(at)
            if form in listed:
                yield listed[form], at, at + 1
        elif run and form not in ("of", "and", ".", "-"):
            yield "".join(forms[at][0] for at in run) if len(run) > 1 else "", run[0], run[-1] + 1
            run = []


def _matches(claim: Window, window: Window) -> tuple[np.ndarray, np.ndarray]:
    is_known = claim.roots[:, None] >= 0
    firm = claim.stems[:, None] == window.stems
    firm |= is_known & (claim.roots[:, None] == window.roots)
    firm |= claim.negations[:, None] & window.negations
    kinships = np.zeros(firm.shape, int)
    lacking = np.flatnonzero(~firm.any(1)).tolist()
    if not lacking:
        return firm, kinships
    for short, long, cells in ((claim, window, firm), (window, claim, firm.T)):
        for form in long.written_out.keys() & short.spellings:
            spelled = zip(short.keys, short.forms, strict=True)
            terms = [form == (key if key in long.written_out else own) for key, own in spelled]
            cells[np.ix_(terms, long.terms(*long.written_out[form]))] = True
    # "U.S." is a short form too.
    for form in filter(str.isupper, claim.written_out.keys() & window.written_out.keys()):
        rows, columns = (side.terms(*side.written_out[form]) for side in (claim, window))
        if rows and columns and 1 in (len(claim.keys[rows[0]]), len(window.keys[columns[0]])):
            firm[np.ix_(rows, columns)] = True
    roots = set(window.roots.tolist())
    for row in lacking:
        relatives = claim.entries[row].relatives
        for root in roots.intersection(relatives):
            kinships[row, window.roots == root] = relatives[root]
    # Only names are misspelled, and neither of two known ones: Iceland and Ireland.
    for row in filter(claim.capitals.__getitem__, lacking):
        for column in np.flatnonzero(window.capitals & ~(is_known[row] & (window.roots >= 0))):
            firm[row, column] |= is_misspelling(claim.keys[row], window.keys[column])
    return firm, kinships


def _match_values(firm: np.ndarray, claim: Window, window: Window) -> None:
    """In `firm`, (claim's terms, window's terms), a value matches its equals, and none other."""
    whole = [at for value, terms in window.values if value.kind not in _DIVISIBLE for at in terms]
    for value, rows in claim.values:
        firm[np.ix_(rows, whole)] = False
        for terms in (own for stated, own in window.values if _gives(stated, value)):
            ours, theirs = claim.forms[rows[-1]], window.forms[terms[-1]]
            # 15 mW is not 15 MW.
            if ours.lower() != theirs.lower() or not case_clash(ours, theirs, "1", "1"):
                firm[np.ix_(rows, terms)] = True
        if bound := _bound(claim.statements[0].text, value):
            rows = claim.terms(0, value.start - len(bound.split()), value.end)
            firm[np.ix_(rows, _within(window, value, bound))] = True
    if not all(firm[rows].any() for _, rows in claim.values):
        _match_regrouped(firm, claim, window)


def _gives(stated: Value, claimed: Value) -> bool:
    """A date gives its year."""
    if claimed.kind == "number" and stated.year and stated.year == claimed.number:
        return True
    return same_value(stated, claimed) and (not claimed.year or bool(stated.year))


def _bound(text: Text, value: Value) -> str:
    """The "more than" or "about" before a value."""
    before = (" ".join(text.keys[: value.start][-count:]) for count in (2, 1))
    return next((words for words in before if words in LEXICON.entry("check.bounds")), "")


def _within(window: Window, claimed: Value, bound: str) -> list[int]:
    """The terms of the exact values that the bound allows: 212 for "more than 200"."""
    (least, most), (scale, amount, _) = LEXICON.entry("check.bounds")[bound], claimed.readings[0]
    found = []
    for stated, terms in window.values:
        text, own = window.statements[window.owners[terms[0]]].text, stated.readings[0]
        if isinstance(own.amount, str) or isinstance(amount, str) or _bound(text, stated):
            continue
        if own.scale == scale and least * amount <= own.amount <= most * amount:
            found += terms
    return found


def _match_regrouped(firm: np.ndarray, claim: Window, window: Window) -> None:
    """Values whose extent only the other text shows: "M6 x 25" beside "M6x25"."""
    number = int(np.bincount(window.owners, firm.any(0)).argmax())
    ours, theirs = claim.statements[0].text, window.statements[number].text
    claimed, stated = paired_values(ours.keys, theirs.keys, ours.values, theirs.values)
    for value in claimed:
        for other in set(stated) - set(theirs.values) if value in ours.values else stated:
            if _gives(other, value):
                rows = claim.terms(0, value.start, value.end)
                firm[np.ix_(rows, window.terms(number, other.start, other.end))] = True

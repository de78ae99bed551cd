"""Aligning a claim's sentence with a source, and choosing the statements that cover it."""

import numpy as np

from skelsim.jobs.check.statements import SAID, Statement
from skelsim.jobs.check.window import Window
from skelsim.runtime.thesaurus import Kinship
from skelsim.text.analysis import Text
from skelsim.text.case import case_clash
from skelsim.text.lexicon import LEXICON
from skelsim.text.likeness import is_misspelling
from skelsim.text.values import Value, paired_values, same_value

_MOST_STATEMENTS = 5
# A further statement is evidence if it adds this much weight: a third of a noun's.
_LEAST_GAIN = 0.35
_SYNONYM = 0.8
# Each word further away tells this much less of a word's place.
_FADING = 0.75
# The kinds of value whose words mean the same alone: the July of "20 July 1969".
_DIVISIBLE = ("date", "time", "identifier")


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
        together = self.weights @ self.held / self.weights.sum()
        worth = self.held * (1 + 0.1 * in_place + 0.2 * together)
        chosen: list[int] = []
        covered = np.zeros((len(self.rows), 1))
        while len(chosen) < _MOST_STATEMENTS:
            gains = (self.weights @ (worth * (self.held - covered).clip(0))).round(4)
            if chosen and gains.max() < _LEAST_GAIN:
                break
            chosen.append(int(gains.argmax()))
            covered = np.maximum(covered, self.held[:, chosen[-1:]])
        return chosen


def _matches(claim: Window, window: Window) -> tuple[np.ndarray, np.ndarray]:
    is_known = claim.roots[:, None] >= 0
    firm = (claim.stems[:, None] == window.stems) | (
        is_known & (claim.roots[:, None] == window.roots)
    )
    firm |= claim.negations[:, None] & window.negations
    kinships = np.zeros(firm.shape, int)
    lacking = np.flatnonzero(~firm.any(1)).tolist()
    if not lacking:
        return firm, kinships
    for short, long, cells in ((claim, window, firm), (window, claim, firm.T)):
        for term, (key, form) in enumerate(zip(short.keys, short.forms, strict=True)):
            if place := long.written_out.get(key) or long.written_out.get(form):
                cells[term, long.terms_at(*place)] = True
    # "U.S." is a short form too.
    for form in claim.written_out.keys() & window.written_out.keys():
        rows, columns = (side.terms_at(*side.written_out[form]) for side in (claim, window))
        firsts = (claim.keys[rows[0]], window.keys[columns[0]]) if rows and columns else ()
        if form.isupper() and 1 in map(len, firsts):
            firm[np.ix_(rows, columns)] = True
    roots = set(window.roots.tolist())
    for row in lacking:
        relatives = claim.entries[row].relatives
        for root in roots.intersection(relatives):
            kinships[row, window.roots == root] = relatives[root]
        # Only names are misspelled, and neither of two known ones: Iceland and Ireland.
        may_be = window.capitals & ~(is_known[row] & (window.roots >= 0)) & claim.capitals[row]
        for column in np.flatnonzero(may_be).tolist():
            firm[row, column] |= is_misspelling(claim.keys[row], window.keys[column])
    return firm, kinships


def _match_values(firm: np.ndarray, claim: Window, window: Window) -> None:
    """In `firm`, (claim's terms, window's terms), a value matches its equals, and none other."""
    whole = [at for value, terms in window.values if value.kind not in _DIVISIBLE for at in terms]
    for value, rows in claim.values:
        firm[np.ix_(rows, whole)] = False
        unit = claim.forms[rows[-1]]
        for stated, terms in window.values:
            if _gives(stated, value) and _is_one_unit(unit, window.forms[terms[-1]]):
                firm[np.ix_(rows, terms)] = True
        if bound := _bound(claim.statements[0].text, value):
            rows = claim.terms_of(0, value._replace(start=value.start - len(bound.split())))
            firm[np.ix_(rows, _within(window, value, bound))] = True
    if not all(firm[rows].any() for _, rows in claim.values):
        _match_regrouped(firm, claim, window)


def _gives(stated: Value, claimed: Value) -> bool:
    """A date gives its year."""
    if claimed.kind == "number" and stated.year and stated.year == claimed.number:
        return True
    return same_value(stated, claimed) and (not claimed.year or bool(stated.year))


def _is_one_unit(claimed: str, stated: str) -> bool:
    """15 mW is not 15 MW."""
    return claimed.lower() != stated.lower() or not case_clash(claimed, stated, "1", "1")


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
                firm[np.ix_(claim.terms_of(0, value), window.terms_of(number, other))] = True

"""How alike the words of a claim are to those of a source."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel
from snowballstemmer.english_stemmer import EnglishStemmer

from skelsim.jobs.check.matching.wording import Wording
from skelsim.model import Model
from skelsim.model.word_vectors import word_vectors
from skelsim.runtime.arrays import norms, unit
from skelsim.text.values import Value, paired_values, same_value
from skelsim.text.words import word_keys

# Shorter words that are one letter apart are mostly two words: Iran and Iraq.
_SHORTEST_MISSPELLING = 6
_MOST_JOINED = 6
# The kinds of value whose words mean the same alone: the 1969 of "20 July 1969".
_DIVISIBLE = ("date", "time", "identifier")
_SEPARATOR = re.compile("[.,:]")

Twins = tuple[Sequence[int], Sequence[int]]


class Terms:
    """Words with their stems, and with the weights and directions that the model gives them."""

    def __init__(self, keys: Sequence[str], model: Model) -> None:
        vectors = word_vectors(model, keys)
        self.keys = keys
        self.stems = [stem(key) for key in keys]
        self.weights = np.maximum(norms(vectors), 1e-3)
        self.directions = unit(vectors)


class Likeness(NamedTuple):
    """Two arrays of shape (claim's words, source's words).

    firm: the same word, whatever its ending or spelling.
    soft: 0-1; 1 where it is firm, and otherwise how near the two are in meaning or letters.
    """

    firm: np.ndarray
    soft: np.ndarray


@lru_cache(maxsize=1 << 16)
def stem(key: str) -> str:
    """The word without its accents and its ending: "cafés" and "cafe" have one stem."""
    letters = unicodedata.normalize("NFD", key)
    bare = "".join(char for char in letters if not "\u0300" <= char <= "\u036f")
    # A stemmer keeps the word that it works on, so threads can't share one.
    return str(EnglishStemmer().stemWord(bare or key))


def term_likeness(claim: Terms, source: Terms) -> Likeness:
    """Word against word, out of context."""
    letters = process.cdist(claim.stems, source.stems, scorer=Indel.normalized_similarity)
    firm = letters == 1
    slips = process.cdist(claim.keys, source.keys, scorer=OSA.distance, score_cutoff=1)
    for i, j in np.argwhere(slips == 1):
        firm[i, j] |= _is_misspelling(claim.keys[i], source.keys[j])
    # Any two words share some letters: only the half above that counts.
    near = np.maximum(claim.directions @ source.directions.T, 2 * letters - 1).clip(0, 1)
    near[[not key.isalpha() for key in claim.keys]] = 0
    return Likeness(firm, np.where(firm, 1, near.round(4)))


def likeness(claim: Wording, evidence: Wording, terms: tuple[Terms, Terms]) -> Likeness:
    """Word against word, with values, compounds and acronyms taken whole."""
    firm, soft = term_likeness(*terms)

    def cells(in_claim: Sequence[int], in_evidence: Sequence[int]) -> tuple[np.ndarray, ...]:
        return np.ix_(np.isin(claim.words, in_claim), np.isin(evidence.words, in_evidence))

    for value in claim.values:
        own = range(value.start, value.end)
        rows = np.isin(claim.words, own)
        soft[rows] = firm[rows]
        for other in evidence.values:
            if other.kind not in _DIVISIBLE:
                rival = cells(own, range(other.start, other.end))
                firm[rival] = soft[rival] = 0
    for letter in filter(claim.is_letter_a, claim.words):
        others = cells([letter], [j for j in evidence.words if not evidence.is_letter_a(j)])
        firm[others] = soft[others] = 0
    for twins in _twins(claim, evidence):
        same = cells(*twins)
        firm[same] = soft[same] = 1
    return Likeness(firm, soft)


def gives(stated: Value, claimed: Value) -> bool:
    """Whether a source's value holds the claim's: a date gives its year."""
    if claimed.kind == "number" and stated.year and stated.year == claimed.number:
        return True
    return same_value(stated, claimed) and (not claimed.year or bool(stated.year))


def respelled(evidence: Wording, claim: Wording) -> str:
    """The evidence's text with the claim's spelling of its values: 12 for "twelve"."""
    text = evidence.text
    for value in reversed(evidence.values if claim.values else ()):
        for claimed in claim.values:
            if gives(value, claimed) and gives(claimed, value):
                start, end = evidence.span_of(value)
                text = text[:start] + claim.text[slice(*claim.span_of(claimed))] + text[end:]
                break
    # Tokenised text writes 1,056 as "1, 056".
    for key in claim.word_keys:
        text = text.replace(_SEPARATOR.sub(r"\g<0> ", key), key)
    return text


def _is_misspelling(a: str, b: str) -> bool:
    """Of two words that are one edit apart."""
    long_enough = max(len(a), len(b)) >= _SHORTEST_MISSPELLING
    return long_enough and a[0] == b[0] and (a + b).isalpha()


def _twins(claim: Wording, evidence: Wording) -> Iterator[Twins]:
    joined = paired_values(claim.keys, evidence.keys, claim.values, evidence.values)
    for value, other in {*product(claim.values, evidence.values), *product(*joined)}:
        if gives(other, value):
            yield range(value.start, value.end), range(other.start, other.end)
    for value in claim.values:
        for run in _spaced_out(claim.keys[value.start : value.end], evidence.keys):
            yield range(value.start, value.end), run
    yield from _contractions(claim, evidence)
    for in_evidence, in_claim in _contractions(evidence, claim):
        yield in_claim, in_evidence


def _spaced_out(value: Sequence[str], keys: Sequence[str]) -> Iterator[range]:
    """Where a tokenised text has the value with a space inside its number: "$ 1, 056"."""
    pieces = tuple(piece for key in value for piece in word_keys(_SEPARATOR.sub(r"\g<0> ", key)))
    if len(pieces) > len(value):
        for start in range(len(keys)):
            if keys[start : start + len(pieces)] == pieces:
                yield range(start, start + len(pieces))


def _contractions(short: Wording, long: Wording) -> Iterator[Twins]:
    """Where one word stands for several: "jawbone" for "jaw bone", "NZ" for "New Zealand"."""
    words = {short.keys[i]: [i] for i in short.content(short.words) if short.keys[i].isalpha()}
    acronyms = {key: at for key, at in words.items() if short.written[at[0]].isupper()}
    acronyms |= _dotted(short)
    openings = {key[0] for key in words | acronyms}
    for first, key in enumerate(long.word_keys):
        if key[0] not in openings:
            continue
        for end in range(first + 2, min(first + _MOST_JOINED, len(long.words)) + 1):
            run = long.words[first:end]
            joined = "".join(long.word_keys[first:end])
            for spelling in (joined, joined + "s", joined.removesuffix("s")):
                if spelling in words and spelling != key:
                    yield words[spelling], run
            if acronyms:
                capitals = [i for i in run if long.written[i][0].isupper()]
                initials = "".join(long.keys[i][0] for i in capitals)
                if initials in acronyms and {run[0], run[-1], *long.content(run)} <= {*capitals}:
                    yield acronyms[initials], run


def _dotted(text: Wording) -> dict[str, list[int]]:
    """Each acronym that is written as "U.S.", by its letters."""
    found = {}
    for are_capitals, group in groupby(text.words, lambda i: _is_capital(text.written[i])):
        run = list(group)
        if are_capitals and len(run) > 1:
            found["".join(text.keys[i] for i in run)] = run
    return found


def _is_capital(word: str) -> bool:
    return len(word) == 1 and word.isupper()

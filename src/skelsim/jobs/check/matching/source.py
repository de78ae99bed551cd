"""A source of any length, and the search for the passages that may bear on a claim."""

import re
from bisect import bisect_left
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from skelsim.documents.sentences import LONGEST_SENTENCE
from skelsim.jobs.check.matching.likeness import Terms, gives, term_likeness
from skelsim.jobs.check.matching.wording import Span, Wording, sentences_of
from skelsim.model import Model
from skelsim.text.values import Value

MOST_SENTENCES = 3
# A passage's merit is the share of the claim's weight that it has, plus this much of the share of
# the claim's word pairs, plus this much of the question's weight, less a cost for each sentence.
_PAIRS = 0.25
_QUESTION = 0.1
_SENTENCE_COST = 0.12
# The share of its weight that a function word has there.
_FUNCTION = 0.25
# A second passage is worth a comparison if its merit is this close to the best.
_CLOSE = 0.15
_PRONOUNS = frozenset("he she it they his her its their this these".split())
_SPACED_DECIMAL = re.compile(r"\d\. \d")


class Passage(NamedTuple):
    """Neighbouring sentences of a source.

    span: where they stand in it.
    openings: the position in `wording` at which each sentence starts.
    """

    span: Span
    wording: Wording
    openings: list[int]

    def sentence_at(self, position: int) -> int:
        return bisect_left(self.openings, position + 1) - 1

    def subject_at(self, position: int) -> int:
        """A number for each sentence; one that opens with a pronoun keeps that of the last."""
        openings = self.openings[1 : self.sentence_at(position) + 1]
        return sum(self.wording.keys[opening] not in _PRONOUNS for opening in openings)


class Source:
    """A text that is read once, and then searched for each claim."""

    def __init__(self, text: str, model: Model) -> None:
        self.text, self._model = text, model
        self._spans = _with_decimals_whole(text, sentences_of(text))
        self.sentences = [Wording(text[start:end]) for start, end in self._spans]
        numbers: dict[str, int] = {}
        keys = (key for sentence in self.sentences for key in sentence.word_keys)
        self._word_numbers = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        self._vocabulary = list(numbers)
        self._starts = [0, *accumulate(len(sentence.words) for sentence in self.sentences[:-1])]

    def passages(self, claim: Wording, terms: Terms, question: Wording | None) -> list[Passage]:
        """The passage that has most of the claim and, if it has a close rival, that one too."""
        if len(self.sentences) == 1:
            return [self.passage(0, 1)]
        merits = self._merits(claim, terms, question)
        # On a tie, the shortest and then the earliest passage comes first.
        extra, first = np.unravel_index(merits.argmax(), merits.shape)
        found = [self.passage(first, extra + 1)]
        least = merits[extra, first] - _CLOSE
        for others in range(MOST_SENTENCES):
            merits[others, max(first - others, 0) : first + extra + 1] = -np.inf
        extra, first = np.unravel_index(merits.argmax(), merits.shape)
        if merits[extra, first] >= least:
            found.append(self.passage(first, extra + 1))
        return found

    def passage(self, first: int | np.intp, count: int | np.intp) -> Passage:
        sentences = self.sentences[first : first + count]
        span = self._spans[first][0], self._spans[first + count - 1][1]
        openings = [0, *accumulate(len(sentence.keys) for sentence in sentences[:-1])]
        return Passage(span, Wording(" ".join(sentence.text for sentence in sentences)), openings)

    @cached_property
    def _terms(self) -> Terms:
        return Terms(self._vocabulary, self._model)

    @cached_property
    def _values(self) -> list[tuple[int, Value]]:
        return [(n, value) for n, words in enumerate(self.sentences) for value in words.values]

    def _merits(self, claim: Wording, terms: Terms, question: Wording | None) -> np.ndarray:
        """(MOST_SENTENCES, sentences): row n has the passages of n + 1 sentences."""
        words, pairs = self._found(claim, terms)
        asked = np.zeros(len(self.sentences))
        if question:
            asking = Terms(question.word_keys, self._model)
            asked = np.average(self._found(question, asking)[0], 0, asking.weights)
        # An "it" or a "the" in the next sentence is no reason to take that in.
        weights = terms.weights * np.where(list(map(claim.is_content, claim.words)), 1, _FUNCTION)
        merits = np.full((MOST_SENTENCES, len(self.sentences)), -np.inf)
        for extra in range(min(MOST_SENTENCES, len(self.sentences))):
            merit = np.average(words, 0, weights) + _PAIRS * pairs.mean(0)
            merits[extra, : len(merit)] = merit + _QUESTION * asked - _SENTENCE_COST * extra
            words, pairs, asked = (
                np.maximum(x[..., :-1], x[..., 1:]) for x in (words, pairs, asked)
            )
        return merits.round(4)

    def _found(self, claim: Wording, terms: Terms) -> tuple[np.ndarray, np.ndarray]:
        """How well each sentence has each word of the claim, and that word after the one before.

        Both are (claim's words, sentences).
        """
        firm, soft = term_likeness(terms, self._terms)
        words = np.empty((len(firm), len(self.sentences)))
        pairs = np.zeros_like(words)
        follows = np.zeros(len(self._word_numbers), bool)
        for row in range(len(firm)):
            # Squared, so that the word itself counts for more than several that are like it.
            words[row] = np.maximum.reduceat(soft[row][self._word_numbers], self._starts) ** 2
            here = firm[row][self._word_numbers]
            pairs[row] = np.maximum.reduceat(here & follows, self._starts)
            follows[1:] = here[:-1]
        for value in claim.values:
            rows = [n for n, word in enumerate(claim.words) if value.start <= word < value.end]
            places = [number for number, stated in self._values if gives(stated, value)]
            words[np.ix_(rows, places)] = 1
        return words, pairs


def _with_decimals_whole(text: str, spans: list[Span]) -> list[Span]:
    """Tokenised text writes 98.7 as "98. 7", which ends no sentence."""
    joined = spans[:1]
    for start, end in spans[1:]:
        first = joined[-1][0]
        if _SPACED_DECIMAL.match(text, start - 3) and end - first <= LONGEST_SENTENCE:
            joined[-1] = first, end
        else:
            joined.append((start, end))
    return joined

"""A text's sentences, and each one's words with what matching needs to know of them."""

import unicodedata
from collections.abc import Iterable
from functools import cached_property

from skelsim.documents import sentence_spans
from skelsim.text.values import Value, find_values
from skelsim.text.words import is_blank, word_keys, word_spans

Span = tuple[int, int]

FUNCTION_WORDS = frozenset(
    "a an the this that these those of in on at to by for from with as into and or is are was "
    "were be been being am has have had do does did will would can could should 's 'd it its he "
    "him his she her they them their we us our you your i me my there which who whom whose what "
    "when where how also".split()
)


class Wording:
    """A text and the keys of its words. Positions are those of `keys`, punctuation included."""

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        self.keys = tuple(word_keys(self.text))

    @cached_property
    def words(self) -> list[int]:
        """The positions that hold no punctuation; all, in a text of nothing else."""
        positions = range(len(self.keys))
        return [i for i in positions if _is_word(self.keys[i])] or list(positions)

    @cached_property
    def word_keys(self) -> list[str]:
        return [self.keys[position] for position in self.words]

    @cached_property
    def values(self) -> tuple[Value, ...]:
        return find_values(self.keys, extended=True)

    @cached_property
    def written(self) -> list[str]:
        """Each position's word as the text has it, letter case included."""
        return [self.text[start:end] for start, end in self._spans]

    @cached_property
    def _spans(self) -> list[Span]:
        return list(word_spans(self.text))

    def span_of(self, value: Value) -> Span:
        return self._spans[value.start][0], self._spans[value.end - 1][1]

    def is_content(self, position: int) -> bool:
        key = self.keys[position]
        return _is_word(key) and (key not in FUNCTION_WORDS or self.is_letter_a(position))

    def is_letter_a(self, position: int) -> bool:
        """Whether it is the A of "vitamin A" or "A is right", which is no article."""
        if self.keys[position] != "a" or self.written[position] != "A":
            return False
        following = self.keys[position + 1 : position + 2]
        if position and self.keys[position - 1].isalnum() and not self.text.istitle():
            return not self.text.isupper()
        return not following or following[0] in ("is", "and") or not following[0].isalnum()

    def content(self, positions: Iterable[int]) -> list[int]:
        return [position for position in positions if self.is_content(position)]

    def value_at(self, position: int) -> Value | None:
        return next((value for value in self.values if value.start <= position < value.end), None)


def sentences_of(text: str) -> list[Span]:
    """Where each sentence stands. Rules and other lines of signs count only if that is all."""
    spans = [span for span in sentence_spans(text) if not is_blank(text[slice(*span)])]
    return [span for span in spans if any(map(str.isalnum, text[slice(*span)]))] or spans


def _is_word(key: str) -> bool:
    """Symbols are words too: C++ is not C, and "< 5" is not "5"."""
    return key[0].isalnum() or key == "#" or unicodedata.category(key[0]).startswith("S")

"""A text, analysed once: what the model and every job read."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeVar

from skelsim.text.case import folded
from skelsim.text.lexicon import LEXICON, Lexicon
from skelsim.text.likeness import stem
from skelsim.text.literals import Literal, find_literals
from skelsim.text.negation import Negation, find_negations
from skelsim.text.signs import sign_meanings
from skelsim.text.values import Value, find_values
from skelsim.text.words import Span, word_keys, word_spans, written_form

Field = TypeVar("Field")
_HAS_WORD = re.compile(r"[^\W\d_]{4}").search


class _lazy(cached_property[Field]):
    """Without the lock of Python 3.11, which all texts would share, and a fork could inherit."""

    def __get__(self, text: Any, owner: type | None = None) -> Any:
        if text is None:
            return self
        found = self.func(text)
        setattr(text, self.func.__name__, found)
        return found


class Text:
    """Each field is found when it is first read. A position is an index into `keys`.

    keys: each word's and each mark's folded form, with contractions written out.
    """

    def __init__(self, text: str, lexicon: Lexicon = LEXICON) -> None:
        self.text, self.lexicon = text, lexicon
        self.keys = tuple(word_keys(text))

    @classmethod
    def of_forms(cls, forms: tuple[str, ...], lexicon: Lexicon = LEXICON) -> "Text":
        """The text of words that are already split. It has no `spans` of its own to quote by."""
        text = cls.__new__(cls)
        text.text, text.lexicon = " ".join(forms), lexicon
        text.keys, text.forms = folded(forms), forms
        return text

    @_lazy
    def forms(self) -> tuple[str, ...]:
        """The keys, with the capitals that may mean something.

        A text in one case throughout says nothing by it. "40 MW" has no word to shout.
        """
        text, keys = self.text, self.keys
        if not keys or text.lower() == text or (text.isupper() and _HAS_WORD(text)):
            return keys
        opening, rest = text[: len(keys[0])], text[len(keys[0]) :]
        if rest.islower() and opening.isascii() and opening.lower() == keys[0]:
            return (opening, *keys[1:])
        words = zip(self.written, keys, strict=True)
        return tuple([key if word == key else written_form(word, key) for word, key in words])

    @_lazy
    def spans(self) -> list[Span]:
        """Where each position starts and ends in `text`."""
        return word_spans(self.text)

    @_lazy
    def written(self) -> list[str]:
        """Each position's characters in `text`."""
        return [self.text[start:end] for start, end in self.spans]

    @_lazy
    def stems(self) -> tuple[str, ...]:
        return tuple(map(stem, self.keys))

    @_lazy
    def words(self) -> list[int]:
        """The positions that hold no punctuation. Symbols are words: C++ is not C."""
        return [i for i, key in enumerate(self.keys) if _is_word(key)]

    @_lazy
    def content(self) -> list[int]:
        """The `words` that are no function words. Negations are among them."""
        function_words = self.lexicon.words("english.function_words")
        return [i for i in self.words if self.keys[i] not in function_words or self.is_letter_a(i)]

    @_lazy
    def values(self) -> tuple[Value, ...]:
        return find_values(self.keys, True, self.lexicon)

    @_lazy
    def literals(self) -> list[Literal]:
        return find_literals(self.text, self.keys, self.spans, self.values, self.lexicon)

    @_lazy
    def signs(self) -> dict[int, str]:
        """By position, the meaning of each comparison, operator and time zone."""
        return sign_meanings(self.keys, self.lexicon)

    @_lazy
    def negations(self) -> list[Negation]:
        return find_negations(self.keys, self.lexicon)

    def at(self, positions: Iterable[int]) -> "Text":
        """The text of only these words."""
        return Text.of_forms(tuple(self.forms[i] for i in positions), self.lexicon)

    def is_letter_a(self, position: int) -> bool:
        """Whether it is the A of "vitamin A" or "A is right", which is no article."""
        if self.keys[position] != "a" or self.written[position] != "A":
            return False
        following = self.keys[position + 1 : position + 2]
        if position and self.keys[position - 1].isalnum() and not self.text.istitle():
            return not self.text.isupper()
        return not following or following[0] in ("is", "and") or not following[0].isalnum()


def _is_word(key: str) -> bool:
    return key[0].isalnum() or key == "#" or unicodedata.category(key[0]).startswith("S")

"""What a model answers."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

# The networks number their outputs in these orders, so stored models depend on them.
ROLES = ("qualifier", "subject", "predicate", "object", "negation")
KINDS = ("negation", "antonym", "roles", "number", "entity", "quantifier", "content")


@dataclass(frozen=True, slots=True)
class Word:
    """A word, which stands at `text[start:end]` of its sentence, and its role there."""

    text: str
    start: int
    end: int
    role: str
    in_skeleton: bool


@dataclass(frozen=True, slots=True)
class Skeleton:
    """Every word of a text, with its role."""

    text: str
    words: tuple[Word, ...]


@dataclass(frozen=True, slots=True)
class Reason:
    """One difference: its kind and its words on each side. A side may be empty.

    words_a, words_b: the indices of those words in each text's `skeleton`.
    """

    kind: str
    a: str
    b: str
    words_a: tuple[int, ...] = ()
    words_b: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.kind}: {self.a or '∅'} → {self.b or '∅'}"


class _ExplainedWhenAsked:
    """A result whose reasons and alignment may be found only when one of them is first read."""

    __slots__ = ("_explained",)
    _FIELDS = ("reasons", "more_reasons", "alignment")

    def _explained_by(self, explained: Callable[[], Self]) -> Self:
        object.__setattr__(self, "_explained", explained)
        for field in self._FIELDS:
            object.__delattr__(self, field)
        return self

    if not TYPE_CHECKING:  # A type checker would take any name for a field.

        def __getattr__(self, name: str) -> Any:
            if name in self._FIELDS:
                whole = self._explained()
                for field in self._FIELDS:
                    object.__setattr__(self, field, getattr(whole, field))
                object.__setattr__(self, "_explained", lambda: whole)
            return object.__getattribute__(self, name)


@dataclass(frozen=True, slots=True)
class Comparison(_ExplainedWhenAsked):
    """How two texts compare.

    A model without the head for a field gives None there: see `Model.has_verdict` and
    `Model.has_relation`.

    Attributes:
        score: How similar they are, 0-5.
        same: The chance that they mean the same: the lower of `entails` and `entailed_by`.
        verdict: "same" or "different".
        reasons: What differs, the strongest first; empty unless the verdict is "different".
        alignment: Pairs of indices into the words of each text's `skeleton`.
        relation: "same", "entails", "entailed_by", "contradicts", "related" or "unrelated".
        entails: The chance that b follows from a, equal meaning included.
        entailed_by: The chance that a follows from b, equal meaning included.
        contradicts: The chance that they are about one thing, and can't both hold.
        more_reasons: How many further reasons there are, past those that are listed.
        warnings: What is doubtful about this pair, such as a text that is not English.
    """

    score: float
    same: float | None
    verdict: str | None
    reasons: tuple[Reason, ...]
    alignment: tuple[tuple[int, int], ...]
    relation: str | None = None
    entails: float | None = None
    entailed_by: float | None = None
    contradicts: float | None = None
    more_reasons: int = 0
    warnings: tuple[str, ...] = ()

    @property
    def is_same(self) -> bool:
        """Whether the verdict is "same"."""
        return self.verdict == "same"


def describe(reasons: Iterable[Reason]) -> str:
    """The reasons as one line: `kind: a → b`, joined by `; `."""
    return "; ".join(map(str, reasons))


def to_json(content: Any, **layout: Any) -> str:
    """`content` as JSON, with dataclasses as objects, and null for NaN and infinity."""
    text = json.dumps(content, default=_fields, **layout)
    if "NaN" in text or "Infinity" in text:
        return json.dumps(json.loads(text, parse_constant=lambda _: None), **layout)
    return text


def _fields(result: Any) -> dict[str, Any]:
    # Several times as fast as dataclasses.asdict, which copies every value.
    return {name: getattr(result, name) for name in result.__dataclass_fields__}

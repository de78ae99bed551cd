"""Checking the texts that a caller hands over."""

from collections.abc import Iterable, Mapping

from skelsim.errors import InputError
from skelsim.text.limits import MAX_CHARACTERS
from skelsim.text.words import is_blank

Texts = Iterable[str]


def checked_text(text: object, name: str, limit: int = MAX_CHARACTERS) -> str:
    """`text`, or an error that calls it `name`."""
    if not isinstance(text, str):
        shown = repr(text)[:40]
        raise InputError(f"{name} is missing or is not text: it is {shown}.")
    if len(text) > limit:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {limit:,}.")
    if is_blank(text):
        raise InputError(f"{name} is empty.")
    return str(text)


def checked_texts(texts: object, name: str = "texts") -> list[str]:
    """A list from any sequence of texts, pandas' and numpy's too. One string is one text."""
    if isinstance(texts, str):
        return [checked_text(texts, name)]
    flat = getattr(texts, "ndim", 1) == 1 and not isinstance(texts, bytes | Mapping)
    if not (flat and isinstance(texts, Iterable)):
        raise InputError(f"{name} must be a sequence of strings, not {type(texts).__name__}.")
    return [checked_text(text, f"{name}[{position}]") for position, text in enumerate(texts)]


def checked_pairs(texts_a: object, texts_b: object) -> tuple[list[str], list[str]]:
    """Two lists of one length."""
    a, b = checked_texts(texts_a, "texts_a"), checked_texts(texts_b, "texts_b")
    if len(a) != len(b):
        raise InputError(
            f"texts_a has {len(a)} texts and texts_b has {len(b)}, but they are compared pair by "
            "pair. To compare one text with many, use rank."
        )
    return a, b

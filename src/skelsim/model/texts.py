"""Checking the texts that a caller hands over."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Literal

from skelsim.errors import InputError
from skelsim.text.words import MAX_CHARACTERS, is_blank

Texts = Iterable[str]
Missing = Literal["error", "nan"]


def checked_text(text: object, name: str, limit: int = MAX_CHARACTERS) -> str:
    """`text`, or an error that calls it `name`."""
    if not isinstance(text, str):
        raise InputError(f"{name} is missing or is not text: it is {text!r:.40}.")
    if len(text) > limit:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {limit:,}.")
    if is_blank(text):
        raise InputError(f"{name} is empty.")
    return str(text)


def checked_texts(texts: object, name: str = "texts", missing: Missing = "error") -> list[str]:
    """A list from any sequence of texts, pandas' and numpy's too. One string is one text.

    With missing="nan", a text that is missing or blank becomes "".
    """
    if missing not in ("error", "nan"):
        raise InputError(f'missing must be "error" or "nan", not {missing!r}.')
    check = _checked_or_empty if missing == "nan" else checked_text
    if isinstance(texts, str):
        return [check(texts, name)]
    flat = getattr(texts, "ndim", 1) == 1 and not isinstance(texts, bytes | Mapping)
    if not (flat and isinstance(texts, Iterable)):
        raise InputError(f"{name} must be a sequence of strings, not {type(texts).__name__}.")
    return [check(text, f"{name}[{position}]") for position, text in enumerate(texts)]


def checked_pairs(
    texts_a: object, texts_b: object, missing: Missing = "error"
) -> tuple[list[str], list[str]]:
    """Two lists of one length."""
    a, b = checked_texts(texts_a, "texts_a", missing), checked_texts(texts_b, "texts_b", missing)
    if len(a) != len(b):
        raise InputError(
            f"texts_a has {len(a)} texts and texts_b has {len(b)}, but they are compared pair by "
            "pair. To compare one text with many, use rank."
        )
    return a, b


def _checked_or_empty(text: object, name: str) -> str:
    # pandas' markers are known by name, so that pandas need not be installed.
    is_none = text is None or type(text).__name__ in ("NAType", "NaTType")
    is_empty = is_blank(text) if isinstance(text, str) else isinstance(text, Real) and text != text
    return "" if is_none or is_empty else checked_text(text, name)

"""Texts that are copies of each other, and so need no model."""

from collections.abc import Sequence

from skelsim.text.words import word_keys


def copy_key(text: str) -> str:
    """Equal for texts with the same words, whatever their case, form and spacing."""
    return " ".join(word_keys(text))


def first_copies(texts: Sequence[str]) -> list[int | None]:
    """For each text, the position of the first with its `copy_key`; None for ""."""
    first: dict[str, int] = {}
    return [first.setdefault(copy_key(text), i) if text else None for i, text in enumerate(texts)]

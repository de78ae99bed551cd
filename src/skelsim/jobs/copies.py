"""Texts that are copies of each other, and so need no model."""

from collections.abc import Sequence

from skelsim.text.case import case_clash, written_forms
from skelsim.text.words import word_keys


def copy_key(text: str) -> str:
    """Equal for texts with the same words, whatever their case, form and spacing."""
    return " ".join(word_keys(text))


def first_copies(texts: Sequence[str]) -> list[int | None]:
    """For each text, the position of its first copy; None for "". "5 mW" is no copy of "5 MW"."""
    by_key: dict[str, list[int]] = {}
    firsts: list[int | None] = []
    for position, text in enumerate(texts):
        earlier = by_key.setdefault(copy_key(text), [])
        first = next((i for i in earlier if not _case_differs(texts[i], text)), position)
        if first == position:
            earlier.append(position)
        firsts.append(first if text else None)
    return firsts


def _case_differs(a: str, b: str) -> bool:
    if a == b:
        return False
    keys = tuple(word_keys(a))
    before = ("", *keys)
    return any(map(case_clash, written_forms(a, keys), written_forms(b, keys), before, before))

"""What markup and Word have in common: numerals, equations, whole numbers and colours."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tinycss2.color4 import parse_color

from skelsim.text.lexicon import LEXICON

_ONE_TERM = re.compile(r"\d*|\w|\([^()]*\)")


def numeral(number: int, style: str) -> str:
    """In the style of "a", "A", "i" or "I", and else in digits."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    typed = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    if style in "iI":
        typed = ""
        for letters, value in LEXICON.entry("documents.roman").items():
            typed, number = typed + letters * (number // value), number % value
    return typed.upper() if style.isupper() else typed


def formula(construct: str, arguments: Sequence[str], settings: Sequence[str] = ()) -> str:
    """A part of an equation on one line, such as (a+b)/c."""
    if construct in LEXICON.words("equations.rows") and not settings:
        return "".join(arguments)
    form = LEXICON.entry("equations.forms").get(construct, "")
    if settings or not form or form.count("{") != len(arguments):
        return f"{construct}({';'.join([*settings, *arguments])})"
    typed = form.format(*(a if _ONE_TERM.fullmatch(a) else f"({a})" for a in arguments))
    return f"({typed})"


def integer(typed: str | None, default: int = 0) -> int:
    """The whole number that an attribute starts with."""
    digits = re.match(r"\s*(-?\d{1,9})", typed or "")
    return int(digits[1]) if digits else default


@lru_cache(1024)
def is_faint(ink: str, paper: str) -> bool:
    """Whether words in the first of these CSS colours can hardly be seen on the second."""
    colours = parse_color(ink), parse_color(paper)
    if not all(getattr(each, "space", "") in ("srgb", "hsl", "hwb") for each in colours):
        return False
    (*front, alpha), (*back, _) = (each.to("srgb") for each in colours)
    return alpha * max(abs(a - b) for a, b in zip(front, back, strict=True)) < 0.1

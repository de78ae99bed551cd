"""What means only itself, letter for letter: code, quoted words, keys, and an amount's marks."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from skelsim.text.lexicon import Lexicon
from skelsim.text.values import Value
from skelsim.text.words import Span

# A dash with a space after it, and "plus or minus".
_NO_MINUS = re.compile(r"- |(?<=/)-|(?<=or )minus").match
_INDENTS = re.compile(r"\n([ \t]*)\S").findall
_PREFIX = re.compile(r"(\b[A-Z][A-Za-z]{0,2}\$|\b[A-Z]{3}|Rs\.|[^\w\s]) ?[\d.,]+\D*$").search
_SUFFIX = re.compile(r" ?((?<! )(?:''|'|\")(?![a-z])|[A-Z]{3}\b)").match


class Literal(NamedTuple):
    """Two literals with one `place` are rivals, unless they have one `meaning`.

    words: its positions. firm: whether a text that lacks it says less, even with no rival.
    """

    place: str
    meaning: str
    words: range
    firm: bool = False
    kind: str = "content"


def find_literals(
    text: str, keys: Sequence[str], spans: Sequence[Span], values: Sequence[Value], lexicon: Lexicon
) -> list[Literal]:
    """Every kind that `lexicon/literals.toml` lists, and the amounts. They may overlap."""
    if not text.isascii():
        text = text.translate(str.maketrans(*lexicon.entry("literals.plain")))
    starts = [start for start, _ in spans]
    found = []
    for name, kind, hint, pattern in _kinds(lexicon):
        for match in pattern.finditer(text) if hint.search(text) else ():
            start, end = match.span("it" if "it" in pattern.groupindex else 0)
            words = range(bisect_left(starts, start), bisect_left(starts, end))
            own = keys[words.start : words.stop]
            # Between quotes, spaces count if they are all that there is.
            meaning = " ".join(own) if any(map(str.isalnum, own)) else text[start:end]
            for spelling, usual in lexicon.entry("literals.spellings").items():
                meaning = meaning.replace(spelling, usual)
            if not kind.get("any_case"):
                letters = filter(str.isalpha, text[start:end])
                meaning += str([i for i, letter in enumerate(letters) if letter.isupper()])
            if kind.get("indented"):
                depths = list(map(len, _INDENTS(text, start, end)))
                levels = sorted(set(depths))
                meaning = str([bisect_left(levels, depth) for depth in depths])
            place = name
            if kind.get("by_words"):
                place, meaning = name + "".join(filter(str.isalnum, own)), meaning.strip("( )")
            words = words or range(words.start - 1, words.start + 1)
            found.append(Literal(place, meaning, words, kind.get("firm", False)))
    return [*found, *_amounts(text, keys, spans, values, lexicon)]


@cache
def _kinds(lexicon: Lexicon) -> list[tuple[str, dict[str, Any], re.Pattern[str], re.Pattern[str]]]:
    return [
        (name, kind, re.compile(kind.get("hint", ""), re.X), re.compile(kind["pattern"], re.X))
        for name, kind in lexicon.entry("literals.kinds").items()
    ]


def _amounts(
    text: str, keys: Sequence[str], spans: Sequence[Span], values: Sequence[Value], lexicon: Lexicon
) -> Iterator[Literal]:
    """An amount's sign, its unit, and whether it has one; a date's year, and a time's zone."""
    keys = (*keys, ".", ":")
    gaps = {low.end for low, high in pairwise(values) if low.end + 1 == high.start}
    range_marks = {i for i in gaps if keys[i] in lexicon.words("literals.range_marks")}
    for value in values:
        in_range = value.end in range_marks or value.start - 1 in range_marks
        if value.kind in ("date", "time") and not in_range:
            part = str(value.year or value.zone)
            named = [i for i in range(value.start, value.end) if keys[i] == part] or [value.end - 1]
            words = range(named[0], named[0] + bool(part))
            for scale, amount, _ in value.readings:
                # One place for the 503 of "3 May" and the 503.0 of "May 3rd".
                place = f"part of {scale} {amount}".removesuffix(".0")
                yield Literal(place, part, words, kind="number")
        if value.kind not in ("number", "quantity") or not value.number:
            continue
        start, end = spans[value.start][0], spans[value.end - 1][1]
        # Its marks are quoted with it.
        opened = start and (text[start - 1] == "(" or text[start - 1].isupper())
        words = range(value.start - opened, value.end + text.startswith(tuple("\"')"), end))
        size = abs(value.number)
        negative = value.number < 0 and not _NO_MINUS(text, start)
        if (keys[value.start - 1], keys[value.end]) == ("(", ")"):
            negative |= keys[value.start - 2] in lexicon.words("literals.before_negative")
        yield Literal(f"sign of {size}", str(negative), words, kind="number")
        if unit := _unit(value, text, start, end, lexicon):
            yield Literal(f"unit of {size}", unit, words, kind="number")
        # A bare number may have its unit at a range's other end, or in a word that we don't know.
        after = keys[value.end + (keys[value.end] in "\"'")]
        if after in ".,;:?!" or after in lexicon.words("english.function_words"):
            after = ""
        if not in_range:
            has_unit = bool(unit) or value.kind == "quantity"
            yield Literal(f"{size} before {after}", str(has_unit), words, kind="number")


def _unit(value: Value, text: str, start: int, end: int, lexicon: Lexicon) -> str | None:
    """Its scale and size, if it has only one. A plain dollar is an American one."""
    # The scanner passes over some marks, such as the A of A$5, or a prime.
    mark = _SUFFIX(text, end)
    # After an opening quote, the mark is a closing one.
    if not mark or re.search(rf"(?<!\w){mark[1]}[^{mark[1]}]*$", text[max(start - 200, 0) : start]):
        mark = _PREFIX(text[max(start - 5, 0) : end])
    if mark and mark[1] in lexicon.entry("literals.units"):
        return lexicon.entry("literals.units")[mark[1]]
    scale, amount, _ = value.readings[0]
    if value.kind == "quantity" and value.number and (len(value.readings) == 1 or scale == "usd"):
        return f"{scale} {float(amount) / value.number:.6g}"
    return None

"""Units and currencies, and their sizes."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from skelsim.text.lexicon import Lexicon
from skelsim.text.values.context import Words
from skelsim.text.values.value import Reading


class Size(NamedTuple):
    """One meaning of a unit: n of it are `n * factor + offset` on the scale."""

    scale: str
    factor: float
    customary: bool = False
    offset: float = 0.0

    def reading(self, number: float) -> Reading:
        amount = number * self.factor + self.offset
        slack = 0.5 if self.offset else abs(amount) / 100
        return Reading(self.scale, amount, slack if self.customary else 0.0)


Unit = tuple[Size, ...]

KELVIN = Size("celsius", 1, offset=-273.15)
_FAHRENHEIT = Size("celsius", 5 / 9, customary=True, offset=-160 / 9)


def read_unit(words: Words, i: int, extended: bool = False) -> tuple[int, Unit] | None:
    """The longest unit at word `i`, and where it ends."""
    for name, unit in _units(words.lexicon, extended).get(words[i], {}).items():
        end = i + len(name)
        if tuple(words[i:end]) == name:
            is_divided = extended and words[end] in ("/", "per")
            return _concentration(words, end, unit) if is_divided else (end, unit)
    return None


def _concentration(words: Words, end: int, unit: Unit) -> tuple[int, Unit]:
    """The unit with the volume that may follow it, so that 1 mg/mL is 1 g/L."""
    sizes = tuple(
        Size(f"{size.scale} a litre", size.factor / volume.factor)
        for size in unit
        for volume in unit_named(words[end + 1], words.lexicon, True)
        if volume.scale == "litres" and size.scale in words.lexicon.entry("units.dissolved")
    )
    return (end + 2, sizes) if sizes else (end, unit)


def unit_named(key: str, lexicon: Lexicon, extended: bool) -> Unit:
    """The meanings of a name of one word."""
    return _units(lexicon, extended).get(key, {}).get((key,), ())


@cache
def _units(lexicon: Lexicon, extended: bool) -> dict[str, dict[tuple[str, ...], Unit]]:
    """By first word, the longest name first."""
    sizes = [
        (names, Size(scale, factor, table == "customary"))
        for table in ("exact", "customary", "technical")[: 2 + extended]
        for scale, factors in lexicon.entry(f"units.{table}").items()
        for names, factor in factors.items()
    ]
    sizes.append((lexicon.entry("units.fahrenheit"), _FAHRENHEIT))
    if extended:
        sizes.append((lexicon.entry("units.technical_fahrenheit"), _FAHRENHEIT))
        sizes.append((lexicon.entry("units.technical_kelvin"), KELVIN))
    meanings = defaultdict(list)
    for names, size in sizes:
        for name in {*names.replace("*", "").split(), *names.replace("*", "s").split()}:
            meanings[tuple(name.split("_"))].append(size)
    found: dict[str, dict[tuple[str, ...], Unit]] = {}
    for name in sorted(meanings, key=len, reverse=True):
        found.setdefault(name[0], {})[name] = tuple(dict.fromkeys(meanings[name]))
    return found

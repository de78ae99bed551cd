"""Units and currencies, and their sizes."""

from functools import cache
from typing import NamedTuple

from skelsim.text.values.context import Words
from skelsim.text.values.technical_units import TECHNICAL
from skelsim.text.values.value import PLAIN, Reading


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

_DAY = 86400
# A name's words are joined by "_", and a final "*" stands for an optional "s".
# A name that is listed twice has two meanings.
_EXACT: dict[str, dict[str, float]] = {
    PLAIN: {"% percent per_cent pct": 0.01, "basis_point*": 1e-4},
    "metres": {
        "nm nanometre* nanometer*": 1e-9,
        "mm millimetre* millimeter*": 1e-3,
        "cm centimetre* centimeter*": 0.01,
        "m metre* meter*": 1,
        "km* kilometre* kilometer*": 1e3,
    },
    "grams": {
        "μg mcg microgram*": 1e-6,
        "mg milligram*": 1e-3,
        "g gram* gramme*": 1,
        "kg* kilo* kilogram*": 1e3,
        "tonne* ton* metric_ton*": 1e6,
    },
    "litres": {"ml cc millilitre* milliliter*": 1e-3, "cl": 0.01, "dl": 0.1, "l litre* liter*": 1},
    "seconds": {
        "ms millisecond*": 1e-3,
        "s sec* second*": 1,
        "min* minute*": 60,
        "h hr* hour*": 3600,
        "day*": _DAY,
        "wk* week*": 7 * _DAY,
        "fortnight*": 14 * _DAY,
        "yr* year*": 365 * _DAY,
    },
    "weeks": {"wk* week*": 1, "yr* year*": 52},
    "months": {"month*": 1, "yr* year*": 12, "decade*": 120, "century centuries": 1200},
    "working days": {"business_day* working_day*": 1},
    "bytes": {
        "bit*": 1 / 8,
        "byte*": 1,
        "kb kilobyte*": 1e3,
        "mb megabyte*": 1e6,
        "gb gig* gigabyte*": 1e9,
        "tb terabyte*": 1e12,
    },
    "binary bytes": {
        "byte*": 1,
        "kib kb kilobyte*": 2**10,
        "mib mb megabyte*": 2**20,
        "gib gb gig* gigabyte*": 2**30,
        "tib tb terabyte*": 2**40,
    },
    "bits a second": {"kbps": 1e3, "mbps": 1e6, "gbps": 1e9},
    "hertz": {"hz hertz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    "watts": {"w watt*": 1, "kw kilowatt*": 1e3},
    "volts": {"v volt*": 1},
    "km/h": {
        "kph kmh km_/_h km_per_hour kilometre*_per_hour kilometer*_per_hour": 1,
        "km_an_hour kilometre*_an_hour kilometer*_an_hour": 1,
        "m_/_s metre*_per_second meter*_per_second": 3.6,
    },
    "celsius": {
        "c °_c celsius centigrade degree*_c degree*_celsius degree*_centigrade": 1,
        "° degree*": 1,
    },
    "usd": {"$ dollar* buck* usd us_$ us_dollar* u_._s_._dollar*": 1, "¢ cent*": 0.01},
    "cad": {"$ dollar* cad canadian_dollar*": 1},
    "aud": {"$ dollar* aud australian_dollar*": 1},
    "eur": {"€ eur euro*": 1, "cent* euro_cent*": 0.01},
    "gbp": {"£ gbp pound* quid pound*_sterling british_pound*": 1, "p pence penny": 0.01},
    "jpy": {"¥ jpy yen": 1},
    "cny": {"¥ cny rmb yuan": 1},
    "inr": {"₹ inr rs rupee*": 1},
    "chf": {"chf franc* swiss_franc*": 1},
    "mxn": {"mxn peso*": 1},
    "rub": {"₽ rouble* ruble*": 1},
    "btc": {"₿ btc bitcoin*": 1},
}
_CUSTOMARY: dict[str, dict[str, float]] = {
    "metres": {"in inch inches": 0.0254, "ft foot feet": 0.3048, "yd* yard*": 0.9144}
    | {"mi mile*": 1609.344},
    "grams": {"oz ounce*": 28.349523125, "lb* pound*": 453.59237, "ton*": 907184.74},
    "litres": {
        name: 3.785411784 / per_gallon
        for name, per_gallon in (
            {"gal gallon*": 1, "quart*": 4, "pint*": 8, "cup*": 16, "fl_oz fluid_ounce*": 128}
            | {"tbsp tablespoon*": 256, "tsp teaspoon*": 768}
        ).items()
    },
    "km/h": {"mph mile*_per_hour mile*_an_hour": 1.609344, "knot*": 1.852},
}
_FAHRENHEIT = "f °_f fahrenheit degree*_f degree*_fahrenheit ° degree*"
_MORE_FAHRENHEIT = "degf deg_f degree*_°_f deg"
_DISSOLVED = ("grams", "moles", "equivalents", "international units")
KELVIN = Size("celsius", 1, offset=-273.15)


def read_unit(words: Words, i: int, extended: bool = False) -> tuple[int, Unit] | None:
    """The longest unit at word `i`, and where it ends."""
    for name, unit in _units(extended).get(words[i], ()):
        end = i + len(name)
        if words[i:end] == name:
            return _concentration(words, end, unit) if extended else (end, unit)
    return None


def _concentration(words: Words, end: int, unit: Unit) -> tuple[int, Unit]:
    """The unit with the volume that may follow it, so that 1 mg/mL is 1 g/L."""
    if end + 1 >= len(words) or words[end] not in ("/", "per"):
        return end, unit
    volumes = [
        size
        for name, meanings in _units(True).get(words[end + 1], ())
        for size in meanings
        if len(name) == 1 and size.scale == "litres"
    ]
    sizes = tuple(
        Size(f"{size.scale} a litre", size.factor / volume.factor)
        for size in unit
        for volume in volumes
        if size.scale in _DISSOLVED
    )
    return (end + 2, sizes) if sizes else (end, unit)


@cache
def _units(extended: bool) -> dict[str, list[tuple[list[str], Unit]]]:
    """By first word, the longest name first."""
    sizes = [
        (names, Size(scale, factor, table is _CUSTOMARY))
        for table in (_EXACT, _CUSTOMARY, TECHNICAL if extended else {})
        for scale, factors in table.items()
        for names, factor in factors.items()
    ]
    fahrenheit = Size("celsius", 5 / 9, customary=True, offset=-160 / 9)
    sizes.append((_FAHRENHEIT, fahrenheit))
    if extended:
        sizes += [(_MORE_FAHRENHEIT, fahrenheit), ("kelvin* degree*_kelvin", KELVIN)]
    meanings: dict[str, Unit] = {}
    for names, size in sizes:
        for name in {*names.replace("*", "").split(), *names.replace("*", "s").split()}:
            if size not in meanings.get(name, ()):
                meanings[name] = (*meanings.get(name, ()), size)
    units: dict[str, list[tuple[list[str], Unit]]] = {}
    for name in sorted(meanings, key=len, reverse=True):
        units.setdefault(name.split("_")[0], []).append((name.split("_"), meanings[name]))
    return units

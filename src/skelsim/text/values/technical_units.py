"""Medical, scientific and computing units, in the notation of `units.py`.

Word keys have no letter case, so "mw" is both a milliwatt and a megawatt; `text/case.py` tells
the two apart.
"""

_PREFIXES = {
    "pico": ("p", 1e-12),
    "nano": ("n", 1e-9),
    "micro": ("μ u", 1e-6),
    "milli": ("m", 1e-3),
    "": ("", 1),
    "kilo": ("k", 1e3),
    "mega": ("m", 1e6),
    "giga": ("g", 1e9),
    "tera": ("t", 1e12),
}
# Symbols that are more often a word, or part of a time or code.
_WORDS = {"a", "us", "um", "pm", "n", "j", "f", "ps"}


def _prefixed(symbols: str, names: str, prefixes: str, size: float = 1) -> dict[str, float]:
    """A unit under each of the `prefixes`, where "-" stands for none."""
    sizes = {}
    for prefix in prefixes.split():
        prefix = prefix.strip("-")
        letters, factor = _PREFIXES[prefix]
        short = [letter + symbol for letter in letters.split(" ") for symbol in symbols.split()]
        long = [prefix + name for name in names.split()]
        sizes[" ".join(name for name in short + long if name not in _WORDS)] = factor * size
    return sizes


_BIG = "kilo mega giga tera"
_BITS = _prefixed("bit*", "bit*", _BIG, 1 / 8)
TECHNICAL: dict[str, dict[str, float]] = {
    "plain": {"‰ per_mille": 1e-3, "ppm part*_per_million": 1e-6, "ppb part*_per_billion": 1e-9},
    "metres": {"μm um micron* micrometre* micrometer*": 1e-6, "angstrom*": 1e-10},
    "square metres": {
        "m2 m_^_2 sqm sq_m square_metre* square_meter*": 1.0,
        "cm2 cm_^_2 sq_cm square_centimetre* square_centimeter*": 1e-4,
        "km2 km_^_2 sq_km square_kilometre* square_kilometer*": 1e6,
        "ha hectare*": 1e4,
    },
    "square feet": {"ft2 ft_^_2 sqft sq_ft sq_._ft square_foot square_feet": 1.0, "acre*": 43560},
    "grams": _prefixed("g", "gram*", "pico nano micro") | {"gm*": 1.0, "mgs": 1e-3},
    "litres": _prefixed("l", "litre* liter*", "nano micro")
    | {"mcl": 1e-6, "mls cm3 cm_^_3": 1e-3, "decilitre* deciliter*": 0.1, "ltr*": 1.0}
    | {"m3 m_^_3 cubic_metre* cubic_meter*": 1e3},
    "seconds": _prefixed("s sec*", "second*", "pico nano micro milli"),
    "months": {"mo mos mth*": 1.0},
    "moles": _prefixed("mol", "mole*", "pico nano micro milli -"),
    "moles a litre": _prefixed("", "molar", "nano micro milli -")
    | {"mm": 1e-3, "μm um": 1e-6, "nm": 1e-9},
    "equivalents": {"meq milliequivalent*": 1e-3},
    "international units": {"iu i_._u international_unit*": 1.0, "miu": 1e-3},
    "beats a minute": {"bpm beat*_per_minute beat*_a_minute beat*_/_min beat*_/_minute": 1.0},
    "turns a minute": {"rpm revolution*_per_minute rev*_per_minute rev*_/_min": 1.0},
    "frames a second": {"fps frame*_per_second frame*_a_second frame*_/_s": 1.0},
    "mercury": {"mmhg mm_hg millimetre*_of_mercury millimeter*_of_mercury": 1.0},
    "pascals": _prefixed("pa", "pascal*", "- kilo mega giga")
    | {"hpa mbar millibar*": 100.0, "bar": 1e5, "atm atmosphere*": 101325},
    "psi": {"psi pound*_per_square_inch": 1.0},
    "grays": _prefixed("gy", "", "milli -") | {"cgy": 0.01},
    "sieverts": _prefixed("sv", "sievert*", "micro milli -"),
    "joules": _prefixed("j", "joule*", "milli - kilo mega giga")
    | _prefixed("wh", "watt_hour* watt_-_hour*", f"- {_BIG}", 3600),
    "calories": {"kcal* kilocalorie* calorie* cal*": 1.0},
    "electronvolts": _prefixed("ev", "electronvolt*", f"- {_BIG}"),
    "watts": _prefixed("w", "watt*", "micro milli mega giga tera"),
    "volts": _prefixed("v", "volt*", "micro milli kilo"),
    "amperes": _prefixed("a", "amp* ampere*", "micro milli -"),
    "ampere hours": _prefixed("ah", "amp_hour* amp_-_hour* ampere_hour*", "milli -"),
    "ohms": _prefixed("ω ohm*", "ohm*", "milli - kilo mega"),
    "farads": _prefixed("f", "farad*", "pico nano micro -"),
    "newtons": _prefixed("n", "newton*", "- kilo"),
    "hertz": _prefixed("hz", "hertz", _BIG),
    "decibels": {"db decibel*": 1.0},
    "daltons": {"dalton*": 1.0, "kda kilodalton*": 1e3},
    "celsius": {"degc deg_c degree*_°_c deg": 1.0},
    "bytes": _BITS | {"pb petabyte*": 1e15},
    "binary bytes": {"kibibyte*": 2.0**10, "mebibyte*": 2.0**20, "gibibyte*": 2.0**30}
    | {"tebibyte*": 2.0**40, "pib pb pebibyte* petabyte*": 2.0**50},
    "bits a second": _prefixed(
        "bps bit_/_s bit*_/_sec bit*_per_second", "bit*_per_second bit*_a_second bit*_/_s", _BIG
    ),
    "pixels": {"px pixel*": 1.0, "mp megapixel*": 1e6},
}

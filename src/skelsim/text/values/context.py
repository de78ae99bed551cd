"""What the readers share: a text's word keys, and the lists to read them by."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import count
from typing import Any

from skelsim.text.lexicon import Lexicon

_PADDING = [""] * 8

has_digit = re.compile(r"\d").search


class Lists:
    """A lexicon's words of values, as the readers look them up. `values.toml` explains each."""

    def __init__(self, lexicon: Lexicon) -> None:
        words, entry = lexicon.words, lexicon.entry
        self.determiners = words("values.determiners")
        self.phrase_ends = self.determiners | words("values.phrase_ends")

        tens = dict(zip(entry("values.tens").split(), count(20, 10)))
        self.cardinals = dict(zip(entry("values.cardinals").split(), count())) | tens
        self.ordinals = dict(zip(entry("values.ordinals").split(), count(1)))
        self.ordinals |= {word[:-1] + "ieth": n for word, n in tens.items()}
        self.scales: dict[str, int] = entry("values.scales")
        self.ordinal_scales: dict[str, int] = entry("values.ordinal_scales")
        self.parts = {word: n for word, n in (self.ordinals | self.ordinal_scales).items() if n > 2}
        self.parts |= {"half": 2, "quarter": 4}
        self.plural_parts = {word + "s": n for word, n in self.parts.items()} | {"halves": 2}
        self.times: dict[str, int] = entry("values.times")
        self.numbers = {*self.cardinals, *self.ordinals, *self.scales, *self.parts, *self.times}

        months = enumerate(map(str.split, entry("values.months")), 1)
        self.months = {name: month for month, names in months for name in names}
        days = map(str.split, entry("values.days"))
        self.days = {name: names[0] for names in days for name in names}
        self.hours: dict[str, int] = entry("values.hours")
        # Each word that may open a zone; with its zone, if it is an abbreviation.
        self.zones = {name.split()[0]: "" for name in entry("zones.names")}
        self.zones |= {k: zone for zone, keys in entry("zones.short").items() for k in keys.split()}

        self.currencies = words("values.currency_prefixes")
        self.periods: dict[str, str] = entry("values.periods")
        self.wordlike_units: dict[str, str] = entry("values.wordlike_units")
        self.no_prefixes = self.numbers | self.currencies | words("values.before_minus")
        self.no_prefixes |= self.phrase_ends - {"a"}
        self.endings = words("values.endings") | words("values.wordlike_endings")
        self.addresses = self.endings | words("values.address_marks")

        quantities = words("values.singulars").union(self.periods)
        self.openers = self.currencies | words("values.openers")
        self.value_words = self.numbers.union(self.months, self.days, self.hours, quantities)
        self.triggers = self.value_words | self.addresses
        # No date, time or code starts with these.
        self.quantity_only = (quantities | self.openers) - self.numbers - {"a"}


lists_of = cache(Lists)


class Words(list[str]):
    """Word keys, and how to read them. A reader takes these and a position.

    Empty keys pad the list, so that it may look a few words to either side: a negative position
    lands in the padding too.
    """

    def __init__(self, keys: Iterable[str], lexicon: Lexicon, extended: bool = False) -> None:
        super().__init__((*keys, *_PADDING))
        self.lexicon, self.lists, self.extended = lexicon, lists_of(lexicon), extended
        # The whole number at each position, which most readers ask for.
        self.wholes: dict[int, Any] = {}

    def is_listed(self, i: int, name: str) -> bool:
        """Whether word `i` is on a list of `values.toml`."""
        return self[i] in self.lexicon.words(f"values.{name}")

    def ends_phrase(self, i: int) -> bool:
        """Whether a noun phrase stops before word `i`, as at a mark or at the text's end."""
        return not self[i].isalpha() or self[i] in self.lists.phrase_ends

    def skip(self, i: int, *optional: str) -> int:
        """The position after whichever of the `optional` words stand at `i`, in that order."""
        for key in optional:
            i += self[i] == key
        return i

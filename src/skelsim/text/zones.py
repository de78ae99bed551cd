"""Time zones, by abbreviation or by name."""

import re
from collections.abc import Sequence

# People write EST all year, so a zone's summer and winter times count as one.
_NAMED = {"eastern": "et", "central": "ct", "mountain": "mt", "pacific": "pt"}
_SHORT = {f"{zone[0]}{season}t": zone for zone in _NAMED.values() for season in ("", "s", "d")}
_SHORT |= {zone: zone for zone in "utc cet eet bst ist jst kst sgt hkt msk brt sast".split()}
_SHORT |= {zone: zone for zone in "aest acst awst nzst akst hst".split()}
_SHORT |= {"gmt": "utc", "zulu": "utc", "cest": "cet", "eest": "eet", "aedt": "aest"}
_SHORT |= {"acdt": "acst", "nzdt": "nzst", "akdt": "akst"}
_LONG = {
    ("central", "european"): "cet",
    ("eastern", "european"): "eet",
    ("greenwich", "mean"): "utc",
    ("coordinated", "universal"): "utc",
    ("british", "summer"): "bst",
    ("india", "standard"): "ist",
    ("indian", "standard"): "ist",
    ("japan", "standard"): "jst",
}
ZONE_WORDS = frozenset({*_NAMED, *_SHORT, *(name[0] for name in _LONG)})
_OFFSET = re.compile(r"([01]?\d):?([0-5]\d)?").fullmatch


def read_zone(keys: Sequence[str], i: int, after_time: bool) -> tuple[int, str] | None:
    """The end and the name of the zone at word `i`: "EST", "Pacific time" or "UTC+2".

    A spelling that is also a word, such as "central" or "CT", counts only `after_time`.
    """
    key = keys[i]
    if key not in ZONE_WORDS:
        return None
    ahead = [*keys[i + 1 : i + 4], "", "", ""]
    if key in _SHORT:
        offset = _SHORT[key] == "utc" and ahead[0] in ("+", "-") and _OFFSET(ahead[1])
        if offset:
            hours, minutes = int(offset[1]), offset[2] or "00"
            at_utc = (hours, minutes) == (0, "00")
            return i + 3, "utc" if at_utc else f"utc{ahead[0]}{hours}:{minutes}"
        return (i + 1, _SHORT[key]) if after_time or len(key) > 2 else None
    length = int((key, ahead[0]) in _LONG)
    zone = _LONG[key, ahead[0]] if length else _NAMED.get(key)
    if zone is None:
        return None
    length += ahead[length] in ("standard", "daylight", "summer")
    if ahead[length] == "time":
        return i + length + 2, zone
    return (i + length + 1, zone) if after_time else None

"""Dates, weekdays, times of day and time zones."""

import re

from skelsim.text.values.context import Words
from skelsim.text.values.numbers import Number, read_whole, small_integer
from skelsim.text.values.units import read_unit
from skelsim.text.values.value import Reading, Value

_CLOCK = re.compile(r"(\d\d?)(?:([:.])([0-5]\d)(?::([0-5]\d))?)?([ap]m)?").fullmatch
_UTC_OFFSET = re.compile(r"([01]?\d):?([0-5]\d)?").fullmatch
# "In sun" names no day.
_BEFORE_MONTHS_ONLY = ("in", "of", "from", "for")


def read_date(words: Words, i: int) -> Value | None:
    """A date such as "3 May", "May 3rd, 2024" or "2024-05-03", a month, or a weekday."""
    key = words[i]
    if key in words.lists.months:
        return _month_first(words, i)
    if key not in words.lists.days:
        is_numeric = words[i + 1] in ("/", "-") or "." in key
        return (_numeric(words, i) if is_numeric else None) or _day_first(words, i)
    dated = words.is_listed(i - 1, "before_dates") and words[i - 1] not in _BEFORE_MONTHS_ONLY
    if words.is_listed(i, "wordlike_dates") and not dated:
        return None
    return Value(i, i + 1, "date", (Reading("weekday", words.lists.days[key]),))


def numeric_days(first: str, second: str) -> tuple[Reading, ...]:
    """The days of the year that "3/5" may mean."""
    a, b = small_integer(first) or 0, small_integer(second) or 0
    orders = ((b, a), (a, b))
    return tuple(_day(month, day) for month, day in orders if 1 <= month <= 12 and 1 <= day <= 31)


def _day(month: int, day: float) -> Reading:
    return Reading("day of the year", 100 * month + day)


def _numeric(words: Words, i: int) -> Value | None:
    mark = words[i + 1]
    if mark in ("/", "-") and words[i + 3] == mark:
        end, (first, middle, last) = i + 5, words[i : i + 5 : 2]
    elif mark != "/" and words[i].count(".") == 2:
        end, (first, middle, last) = i + 1, words[i].split(".")
    else:
        days = numeric_days(words[i], words[i + 2]) if mark == "/" else ()
        # 3/5 is first of all a fraction; 03/05 and 25/12 are not.
        if days and ("0" in (words[i][0], words[i + 2][0]) or int(words[i]) >= int(words[i + 2])):
            return Value(i, i + 3, "date", days, form="numeric date")
        return None
    if len(first) == 4:
        year, days = small_integer(first), numeric_days(last, middle)[:1]
        valid = days and int(middle) <= 12
        return Value(i, end, "date", days, year=year) if year and valid else None
    # 1.2.10 is a version.
    year = small_integer(last) if len(last) == 4 or (len(last) == 2 and end > i + 1) else None
    if year is None:
        return None
    year += 0 if year > 99 else 2000 if year < 69 else 1900
    if middle in words.lists.months and (day := small_integer(first)):
        return Value(i, end, "date", (_day(words.lists.months[middle], day),), year=year)
    days = numeric_days(first, middle)
    return Value(i, end, "date", days, form="numeric date", year=year) if days else None


def _day_first(words: Words, i: int) -> Value | None:
    # A day in digits is one word, so its month follows at once.
    is_alone = small_integer(words[i]) and words[i + 1] not in words.lists.months
    if is_alone or not (day := _day_number(words, i)):
        return None
    at = words.skip(day.end, "of") if day.ordinal else day.end
    if words[at] not in words.lists.months:
        return None
    # "these 3 may fail".
    if at == day.end and words.is_listed(at, "wordlike_dates"):
        dated = words.is_listed(i - 1, "before_dates") or words[i - 1] in words.lists.days
        is_verb = words[at] == "may" and words[at + 1] in ("be", "not")
        if is_verb or not (dated or words.ends_phrase(at + 1)):
            return None
    return _with_year(words, i, at + 1, _day(words.lists.months[words[at]], day.amount))


def _month_first(words: Words, i: int) -> Value | None:
    key, month = words[i], words.lists.months[words[i]]
    sure = not words.is_listed(i, "wordlike_dates") or words.is_listed(i - 1, "before_dates")
    is_cut_short = len(key) <= 4 and key != "may" and words[i + 1] == "."
    at = words.skip(i + 1 + is_cut_short, "the")
    if day := _day_number(words, at):
        # "march 5 miles", "you may first ask".
        counts = not day.ordinal and words[day.end] != "in" and read_unit(words, day.end)
        is_day = not words[at].isalpha() or (day.ordinal and (sure or words.ends_phrase(day.end)))
        if is_day and not counts:
            return _with_year(words, i, day.end, _day(month, day.amount))
    alone = _with_year(words, i, i + 1, _day(month, 0))
    return alone if sure or alone.year else None


def _day_number(words: Words, i: int) -> Number | None:
    digits = small_integer(words[i])
    day = read_whole(words, i) if digits is None else Number(i + 1, digits)
    return day if day and not day.suffix and day.amount in range(1, 32) else None


def _with_year(words: Words, start: int, end: int, day: Reading) -> Value:
    at = end + (words[end] in (",", "of"))
    year = small_integer(words[at])
    if year and 1000 <= year < 2200:
        return Value(start, at + 1, "date", (day,), year=year)
    return Value(start, end, "date", (day,))


def read_time(words: Words, i: int) -> Value | None:
    """A time such as "3 pm", "15:00", "noon", "half past two" or "7 o'clock"."""
    at, minutes = _offset(words, i)
    if words[at] in words.lists.hours:
        return _time(i, at + 1, [60 * words.lists.hours[words[at]] + minutes])
    sure, half = at > i, None
    if match := _CLOCK(words[at]):
        end, hour, half = at + 1, int(match[1]), match[5]
        minutes += int(match[3] or 0) + int(match[4] or 0) / 60
        sure |= match[2] == ":"
    elif words[at].isalpha() and (spelled := _small(words, at)):
        end, hour = spelled
        if (rest := _small(words, words.skip(end, "-"))) and rest[1] >= 10:
            end, minutes = rest[0], minutes + rest[1]
    else:
        return None
    if words[after := words.skip(end, "o", "'")] in ("clock", "oclock"):
        end, sure = after + 1, True
    if half is None:
        end, half = _half_of_day(words, end, sure or words[i - 1] == "at")
    if hour > 24 or not (sure or half):
        return None
    if hour > 12 or (half is None and (hour == 0 or words[at][0] == "0")):
        return _time(i, end, [60 * hour + minutes])
    hours = {"am": [0], "pm": [12], None: [0, 12]}[half]
    return _time(i, end, [60 * (hour % 12 + start) + minutes for start in hours])


def _time(start: int, end: int, minutes: list[float]) -> Value:
    hour, past = divmod(minutes[0], 60)
    readings = tuple(Reading("minute of the day", minute % 1440) for minute in minutes)
    return Value(start, end, "time", readings, None if past else hour % 12 or 12)


def _small(words: Words, i: int) -> tuple[int, int] | None:
    """The end and the amount of a whole number under 60."""
    number = read_whole(words, i)
    if number and not (number.ordinal or number.suffix) and number.amount in range(60):
        return number.end, int(number.amount)
    return None


def _offset(words: Words, i: int) -> tuple[int, float]:
    """Where the hour stands after "ten past" or "a quarter to", and the minutes to add to it."""
    at = words.skip(i, "a")
    if words[at] == "quarter" and words[at + 1] in ("past", "after", "to"):
        return at + 2, -15 if words[at + 1] == "to" else 15
    number = _small(words, i) if "past" in words[i + 1 : i + 5] else None
    if number and words[at := words.skip(number[0], "minutes")] == "past":
        return at + 1, number[1]
    return (i + 2, 30) if words[i : i + 2] == ["half", "past"] else (i, 0)


def _half_of_day(words: Words, i: int, sure: bool) -> tuple[int, str | None]:
    key = words[i]
    if key in ("am", "pm"):
        return i + 1, key
    if key in ("a", "p") and words[i + 1 : i + 3] == [".", "m"]:
        return words.skip(i + 3, "."), key + "m"
    if key in words.lists.hours and words[i - 1] in ("12", "twelve", "12:00"):
        return i + 1, "am" if key == "midnight" else "pm"
    # "take 2 in the morning" is no time.
    is_placed = sure and words[i : i + 2] == ["in", "the"]
    half = words.lexicon.entry("values.day_parts").get(words[i + 2]) if is_placed else None
    return i + 3 if half else i, half


def read_zone(words: Words, i: int, after_time: bool) -> tuple[int, str] | None:
    """The end and the name of the zone at word `i`: "EST", "Pacific time" or "UTC+2".

    A spelling that is also a word, such as "central" or "CT", counts only `after_time`.
    """
    if zone := words.lists.zones.get(words[i]):
        if offset := zone == "utc" and words[i + 1] in ("+", "-") and _UTC_OFFSET(words[i + 2]):
            shift = f"{int(offset[1])}:{offset[2] or '00'}"
            return i + 3, "utc" if shift == "0:00" else f"utc{words[i + 1]}{shift}"
        return (i + 1, zone) if after_time or len(words[i]) > 2 else None
    names = words.lexicon.entry("zones.names")
    end = i + 1 + (" ".join(words[i : i + 2]) in names)
    zone = names.get(" ".join(words[i:end]))
    end += words[end] in ("standard", "daylight", "summer")
    is_meant = after_time or words[end] == "time"
    return (words.skip(end, "time"), zone) if zone and is_meant else None


def with_zone(words: Words, value: Value) -> Value:
    """A time with the zone after it. A number before a zone is a time: "17 UTC"."""
    bracket = words[value.end] == "("
    if not (found := read_zone(words, value.end + bracket, value.kind == "time")):
        return value
    on_the_hour = Words([*words[value.start : value.end], "oclock"], words.lexicon)
    time = value if value.kind == "time" else read_time(on_the_hour, 0)
    end = words.skip(found[0], ")") if bracket else found[0]
    return time._replace(start=value.start, end=end, zone=found[1]) if time else value

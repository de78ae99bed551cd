from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skelsim.text.values import find_values, paired_values, same_value
from skelsim.text.words import word_keys

# Each line spells one value in several ways. No two lines are the same value.
LINES = """
9/4 | 2.25 | 2 1/4 | 2¼ | 2-1/4 | 225% | two and a quarter
45/8 | 5.625 | 5 5/8
4/9
1,948 | one thousand, nine hundred and forty-eight
$2,350,100 | two million, three hundred and fifty thousand, one hundred dollars
3/20 | 0.15 | 15% | three twentieths
1/3 | 1/3rd | one third
one-and-a-half hours | an hour and a half | 90 minutes | 1h30m | 1h30 | 1h 30m | 1.5 h
3m15s | 195 seconds | 3 min 15 s
three quarters of an hour | 45 min
3/4in | 0.75 inches | 3/4 inch | 0.75 in
4 x 10^6 | 4,000,000 | 4e6 | 4×10⁶ | 4x10^6 | 4.0E+06 | 4 * 10**6 | 4 x10^6 | four million
4 x 10^5 | 4 times 10 to the power of 5
4 x 10^-6 | 4e-6 | 0.000004 | 4×10⁻⁶ | 4 x 10^(-6) | 4 ppm
-1.5e-3 | -0.0015
10¹² | 10^12 | a trillion
2^10 | 1024
-20 °C | minus 20 degrees Celsius | −20℃ | 20 °C below zero | -20 deg C | -4 °F | 253.15 kelvin
+20 °C | 20 °C | plus 20 degrees Celsius | 20degC
310 K | 310 kelvin | 310K
250 µg | 250 mcg | 250ug | 0.25 mg | 250,000 ng
250 mg
7 mmol/L | 7 millimoles per litre | 7 millimolar | 7000 µmol/l | 7mmol/l
7 mg/dL | 70 mg/L | 0.07 mg/mL
7 mg/L
800 IU | 800 international units | 800iu
120 mmHg | 120 mm Hg | 120 millimetres of mercury
120 mm
72 bpm | 72 beats per minute
72 rpm
50 µL | 0.05 mL | 50 microlitres
3 kPa | 3000 pascals | 30 mbar
4.7 kΩ | 4700 ohms | 4.7k ohm | 4.7 kiloohms
12 V | 12 volts | 12000 mV
500 mA | 0.5 amps | 0.5 A
500 mAh | 0.5 Ah
6 kWh | 6 kilowatt-hours | 6000 Wh
6 kW
40 milliwatts | 0.04 W
40 megawatts | 40,000 kW
100 Mbps | 100 Mbit/s | 100 megabits per second | 0.1 Gbps
100 megabytes
100 megabits | 12.5 MB
30 µs | 30,000 ns | 0.03 ms
65 m² | 65 square metres | 65 sq m
65 metres
020 7946 0321 | 02079460321 | 0207 946 0321 | 020-7946-0321 | (020) 7946 0321 | +44 20 7946 0321
020 7946 0312 | +44 (0)20 7946 0312 | +442079460312
555-123-4567 | (555) 123-4567 | 555.123.4567 | 555 123 4567 | 5551234567 | +1 555 123 4567
4111 1111 1111 1111 | 4111111111111111 | 4111-1111-1111-1111
BA2490 | BA 2490 | BA-2490
LH2490 | LH 2490
09:30 EST | 9:30 am ET | 9:30 a.m. Eastern Time | 09:30 (EDT)
09:30 PST | 9:30am Pacific
17:00 UTC | 5 pm GMT | 17 UTC | 17:00 UTC+0
17:00 UTC+2 | 5pm GMT+02:00
17:00 UTC-2
"""
SPELLINGS = [line.split(" | ") for line in LINES.strip().splitlines()]


def only(text):
    keys = word_keys(text)
    (value,) = find_values(keys, extended=True)
    assert (value.start, value.end) == (0, len(keys)), text
    return value


def unmatched(text_a, text_b):
    """The values that the other text lacks, and the words outside values that it lacks."""
    keys = word_keys(text_a), word_keys(text_b)
    found = paired_values(*keys, *(find_values(side, extended=True) for side in keys))
    values, words = [], []
    for side in (0, 1):
        inside = {i for value in found[side] for i in range(value.start, value.end)}
        words.append({key for i, key in enumerate(keys[side]) if i not in inside})
        values += [v for v in found[side] if not any(same_value(v, o) for o in found[1 - side])]
    return values, words[0] ^ words[1]


@pytest.mark.parametrize("spellings", SPELLINGS, ids=lambda spellings: spellings[0])
def test_spellings_of_one_value_are_equal(spellings):
    for a, b in combinations(spellings, 2):
        assert same_value(only(a), only(b)), (a, b)


def test_near_misses_are_unequal():
    lines = [[(text, only(text)) for text in line] for line in SPELLINGS]
    for ours, theirs in combinations(lines, 2):
        assert not [(a, b) for a, x in ours for b, y in theirs if same_value(x, y)]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("bolt M6x25", "bolt M6 x 25"),
        ("bolt M6x0.75", "bolt M6 × 0.75"),
        ("225/45R17", "225/45 R17"),
        ("my Pixel 8 froze", "my Pixel8 froze"),
        ("1920x1080", "1920 by 1080"),
        ("a 10x20 cm tile", "a 10 x 20 cm tile"),
        ("M6x25 or M6x25", "M6 x 25 or M6 x 25"),
        ("EC1A 1BB", "EC1A1BB"),
        ("part XK-4471-09", "part XK447109"),
        ("part AB12 CD34", "part AB 12CD 34"),
        ("GB29 NWBK 6016 1331 9268 19", "GB29NWBK60161331926819"),
        ("call 555 0199", "call 5550199"),
        ("12 500 people", "12500 people"),
        ("3 out of 4 agreed", "75% agreed"),
        ("one in five", "20%"),
        ("150/100", "1.5"),
        ("5 mg/kg/day", "5000 mcg per kg per day"),
        ("200 requests/s", "200 requests per second"),
        ("count=5 min=2 max=9", "max=9 min=2 count=5"),
        ("tries: 3 ms: 40", "ms: 40 tries: 3"),
        ("at 5 pm", "at 5 pm CET"),
    ],
)
def test_texts_that_differ_only_in_how_a_value_is_written_match_whole(a, b):
    assert unmatched(a, b) == unmatched(b, a) == ([], set())


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("2 x 500 mg", "two 500 mg tablets"),
        ("3 out of 4 failed", "of the 4, 3 failed"),
        ("120/80", "120 over 80"),
        ("10 minus 7", "10 - 7"),
        ("pH 7", "a pH of 7"),
        ("$5/hour", "an hourly rate of $5"),
        ("ring 020 7946 0321 24 hours a day", "24 hours a day, ring 02079460321"),
        ("5 v 3", "5 against 3"),
        ("two thousand, five of them ill", "2000, 5 of them ill"),
        ("one thousand, two thousand or more", "1000, 2000 or more"),
    ],
)
def test_values_are_not_joined_where_that_would_lose_a_match(a, b):
    assert unmatched(a, b)[0] == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("M6x25", "M6 x 20"),
        ("M6x25", "M6 x 250"),
        ("225/45R17", "225/45 R18"),
        ("bay A1-23", "bay A12-3"),
        ("gate B1-2", "gate B12"),
        ("1 2", "12"),
        ("120/80", "150/100"),
        ("1 out of 2", "2 out of 4"),
        ("3 out of 4", "70%"),
        ("5 mg/kg", "5 mg"),
        ("5 mg/kg", "5 mg/day"),
        ("+44 20 7946 0321", "+33 20 7946 0321"),
        ("offset=-5", "offset=5"),
        ("7 below zero", "7"),
    ],
)
def test_a_near_miss_leaves_a_value_unmatched(a, b):
    assert unmatched(a, b)[0]


@pytest.mark.parametrize(
    ("text", "spans"),
    [("9/4 of 4e6", [(0, 3), (4, 5)]), ("BA 2490", [(1, 2)]), ("9:30 EST", [(0, 1)])],
)
def test_format_1_reads_none_of_this(text, spans):
    values = find_values(word_keys(text))
    assert [(value.start, value.end) for value in values] == spans
    assert not any(same_value(v, only(other)) for v in values for other in ("2.25", "4000000"))


PIECES = sorted({*word_keys(LINES), *"= : _ by m8x30 m8 www . com per 0 99e99 out of".split()})
KEYS = st.lists(st.sampled_from(PIECES) | st.sampled_from([*"-+/^()x1", "10"]), max_size=12)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(KEYS, KEYS)
def test_any_keys_give_ordered_values_in_either_order(a, b):
    found = find_values(a, extended=True), find_values(b, extended=True)
    paired = paired_values(a, b, *found)
    assert paired_values(b, a, *found[::-1]) == paired[::-1]
    for keys, values in zip((a, b, a, b), (*found, *paired), strict=True):
        assert all(0 <= v.start < v.end <= len(keys) and same_value(v, v) for v in values)
        assert all(left.end <= right.start for left, right in pairwise(values))


@pytest.mark.parametrize("extended", [False, True])
def test_a_word_that_is_also_a_unit_may_start_a_date(extended):
    (value,) = find_values(word_keys("second of May"), extended)
    assert same_value(value, only("2 May"))


@pytest.mark.parametrize("amount", ["one thousand", "zero million"])
def test_an_endless_list_of_amounts_in_words_is_read_one_by_one(amount):
    assert len(find_values(word_keys(f"{amount}, " * 1400), extended=True)) == 1400

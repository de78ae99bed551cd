import sys
from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skelsim.text.values import find_values, same_value
from skelsim.text.words import word_keys

# Each line spells one value in several ways. No two lines of a block are the same value.
BLOCKS = """
205 | two hundred and five | two hundred five
12 | a dozen | twelve | 12.0
6 | half a dozen
2,500,000 | 2.5 million | two and a half million | two point five million | 2.500.000 | 2.5m
3k | 3,000 | three thousand | 3 000
1,200,034 | one million two hundred thousand and thirty-four
1995 | nineteen ninety-five | nineteen hundred and ninety five
twice | 2 | two | 2x
half | 1/2 | 0.5 | ½ | one half | 50% | fifty per cent | .5
three quarters | 3/4 | 75 percent | three-fourths
one and a half | 1½ | 1 1/2 | 1.5 | 1,5
-5 | minus five | −5
5 | five | ٥
1,250.50 | 1.250,50
a million and a half | 1500000
a trillion | 1,000,000,000,000
4111111111111111 | 4111-1111-1111-1111
4111111111111112

21st | twenty-first
22nd | twenty second
103rd | one hundred and third
100th | hundredth
$21 | twenty-one dollars | USD 21 | 21 bucks | US$21 | $21.00 USD
€21 | 21 euros | 21€ | EUR 21
£21 | 21 pounds | 21 quid
$5.50 | five dollars and fifty cents | 550 cents | $5.5
-$21 | $-21 | minus 21 dollars
$3m | 3 million dollars | $3,000,000
21%

5kg | 5 kilograms | 5000 g | five kilos | 11 lb
5 g | 5000mg
5 mg
5 km | 5,000 metres | 3.1 miles
5 miles | 8 km
63 inches | 5 feet 3 inches | 5ft 3in
64 inches
2 l | 2000 ml | two litres
half an hour | 30 minutes | 30min | 0.5 hours | a half hour | 30-minute
an hour and a half | 90 minutes | 1 hour 30 minutes | one and a half hours
a quarter of an hour | 15 mins
a fortnight | two weeks | 14 days
14 business days
a day | 24 hours | daily | per day
a year | 12 months | annually
30 seconds | thirty seconds | thirty second
a second | 1 s | 1000 ms
2 GB | 2048 MB | 2 gigabytes
2 MB
100 °C | 212°F | 100 degrees Celsius
100 °F | 38 °C
-40 °C | minus forty degrees Fahrenheit
100 km/h | 100 kilometres per hour | 62 mph | 100km/h
100 mph | 100 miles an hour

3 May | May 3rd | third of May | May the third | 2024-05-03 | May 3, 2024 | 03-May-24
4 May | 04.05.2024
5 March | Mar. 5
25/12/2024 | 12/25/24 | December 25 | 25/12 | twenty-fifth of Dec
June | Jun
Monday | Mondays | Mon
Tuesday
tomorrow

3 pm | 15:00 | 3pm | 3 p.m. | three o'clock in the afternoon | 3:00 PM
3 am | 03:00
noon | 12 pm | 12 noon | midday
midnight | 12 am | 00:00 | 24:00
half past two | 2:30 | 14:30 | two thirty pm | 2.30pm
a quarter to five | 4:45
ten past six | 6:10
7 o'clock | 7:00 | 7 pm

B-14 | b14 | B 14
B-17
C-14
14
007
7
3.10 | v3.10
3.1 | v3.1
1.2.3 | v1.2.3
1.23
us-east-1
us-west-1
AB-12-CD | ab12cd
555-123-4567 | 5551234567
1990s
1990
jo.ann@example.com
joann@example.com
https://example.com/a/b?id=7
https://example.com/a/b?id=8
http://localhost:8000/x
www.example.nl
report_v2.pdf | REPORT_V2.PDF
report-v2.pdf
""".strip().split("\n\n")


def only(text):
    keys = word_keys(text)
    (value,) = find_values(keys)
    assert (value.start, value.end) == (0, len(keys)), text
    return value


@pytest.mark.parametrize("line", [line for block in BLOCKS for line in block.splitlines()])
def test_spellings_of_one_value_are_the_same(line):
    first, *others = line.split(" | ")
    for other in (first, *others):
        assert same_value(only(first), only(other)), other


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block[:3])
def test_other_values_differ(block):
    for a, b in combinations([line.split(" | ")[0] for line in block.splitlines()], 2):
        assert not same_value(only(a), only(b)), (a, b)


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("5", "5 dollars", True),
        ("3", "3rd", True),
        ("3", "3 pm", True),
        ("3rd", "3 kg", False),
        ("5000", "5 kg", False),
        ("5 pounds", "5 lb", True),
        ("£5", "5 lb", False),
        ("5 USD", "5 CAD", False),
        ("3.10", "$3.1", True),
        ("2.50", "two and a half", True),
        ("python3.10", "3.1", False),
        ("1000 g", "1001 g", False),
        ("100 miles", "101 miles", False),
        ("3/5/2024", "3 May 2024", True),
        ("3/5/2024", "March 5, 2024", True),
        ("3/5/2024", "5/3/2024", False),
        ("3/5", "3 May", True),
        ("3 May 2023", "3 May 2024", False),
        ("May 2024", "3 May 2024", False),
        ("COVID-19", "19", True),
        ("INV-2041", "ORD-2041", False),
    ],
)
def test_what_one_side_leaves_open_may_match(a, b, same):
    assert same_value(only(a), only(b)) is same_value(only(b), only(a)) is same


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No one took the red one, and one can see which one.", []),
        ("I need one ticket for platform one.", ["one", "one"]),
        ("You may march once you sat in the sun.", []),
        ("These 3 may fail in May.", ["3", "may"]),
        ("They march 5 miles on March 5.", ["5 miles", "march 5"]),
        ("Wait a second, a second chance!", ["a second", "second"]),
        ("A third of them tried a third time.", ["a third", "third"]),
        ("At first, the second half was dull.", ["second"]),
        ("Take 2 in the morning, once a day.", ["2", "once", "a day"]),
        ("between one hundred and two hundred", ["one hundred", "two hundred"]),
        ("between two thousand and three thousand", ["two thousand", "three thousand"]),
        ("between 1 hour and 30 minutes", ["1 hour", "30 minutes"]),
        ("5-10 kg for $5-$10, 9am-5pm", ["5", "10 kg", "$ 5", "$ 10", "9am", "5pm"]),
        ("It fell to -5 in the night.", ["- 5"]),
        ("A 5-year-old won 3 in a row. 5 left.", ["5 - year", "3", "5"]),
        ("Ask J. de Witt for the app.log file.", ["app . log"]),
        ("Take vitamin C 500 mg.", ["500 mg"]),
        ("See example.com/help. Then open a.tar.gz?", ["example . com / help", "a . tar . gz"]),
        ("That failed. Log in and read error.log.", ["error . log"]),
    ],
)
def test_context_decides_what_is_a_value(text, expected):
    keys = word_keys(text)
    assert [" ".join(keys[value.start : value.end]) for value in find_values(keys)] == expected


@given(st.integers(0, 10**12 - 1), st.integers(1, 1000))
def test_separators_change_nothing_and_any_difference_counts(number, step):
    assert same_value(only(f"{number:,}"), only(str(number)))
    assert not same_value(only(f"{number:,}"), only(str(number + step)))


PIECES = sorted({key for block in BLOCKS for key in word_keys(block)})
ODD = ["", "0", "00", "²", "१२", "9" * 5000, "1." * 3000, "1,2,3", "99:99", "0.0.0", "point", "/"]
KEYS = st.lists(
    st.sampled_from(PIECES) | st.sampled_from([*ODD, *"-/.a$1"]) | st.text(max_size=3), max_size=14
)


@settings(max_examples=400)
@given(KEYS | st.text().map(word_keys))
def test_any_keys_give_ordered_values_that_compare_symmetrically(keys):
    values = find_values(keys)
    assert all(0 <= v.start < v.end <= len(keys) and same_value(v, v) for v in values)
    for a, b in pairwise(values):
        assert a.end <= b.start
        assert same_value(a, b) == same_value(b, a)


@pytest.mark.parametrize("text", ["1/0", "0/0/0", "9" * 9000, "1" + " million" * 500, "2 1/0 kg"])
def test_awkward_numbers_equal_themselves(text):
    values = find_values(word_keys(text))
    assert values
    assert all(same_value(value, value) for value in values)


def steps(keys):
    count = 0

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        find_values(keys)
    finally:
        sys.settrace(previous)
    return count


@pytest.mark.parametrize(
    "piece",
    [
        "1-",
        "a-",
        "a.",
        "one ",
        "million ",
        "000 ",
        "1 hour 0 min ",
        "0 s ",
        "$",
        "x@y.com/",
        "may ",
    ],
)
def test_steps_grow_in_proportion_to_the_text(piece):
    short, long = (word_keys(f"1 {piece * n} www") for n in (30, 300))
    find_values(short)
    assert steps(long) <= 11 * steps(short)


def test_a_text_with_no_trigger_is_not_walked():
    assert steps(word_keys("the tenant sued the landlord " * 50)) < 6

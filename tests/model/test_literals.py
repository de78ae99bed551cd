import random
import re
import string
from itertools import chain
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skelsim
from skelsim.model.rules.literals import differing_literals
from skelsim.text.analysis import Text
from skelsim.text.lexicon import LEXICON, Lexicon

LINES = (Path(__file__).parent / "literals.txt").read_text("utf-8").splitlines()[1:]
DIFFERENT = [line.split(" ≢ ") for line in LINES if " ≢ " in line]
ALIKE = [line.split(" ≡ ") for line in LINES if " ≡ " in line]
KINDS = LEXICON.entry("literals.kinds")
# Ways to write a literal that the pairs may lack.
RARE = r"""
cd .. | ls ~ | rm * | cd - | C:\a | *.py | %s | $HOME | &x | ~x | i-- | ^_^ | =) | <3 | ;) | key a#
( ) Yes | pwd a* | sk_live_abcd | a::b | a->b | <b> | ab=cd | .env | a -name | a ≤ b | a^b | a%b
a÷b | (1, 2) | [1, 2] | ?? a | Type V
""".replace(" | ", "\n").splitlines()
FILLER = "The clerk files each form on the day that it comes in, and keeps a copy of it. " * 3
PIECES = "a B key 5 -7 $ A$ mg ' \" ` ( ) [x] {n} / . && < : ½ ″ é \u200b \n".split(" ")
texts = st.lists(st.sampled_from([*PIECES, " ", " "]), max_size=12).map("".join).map(Text)

pytestmark = pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")


def test_a_literal_that_differs_is_found():
    assert [(a, b) for a, b in DIFFERENT if not differing_literals(Text(a), Text(b))] == []


def mutated(text, rng):
    """With one character added, replaced or recased."""
    at = rng.randrange(len(text) + 1)
    new = rng.choice([text[at : at + 1].swapcase(), rng.choice(string.printable), *" .-'?"])
    return text[:at] + new + text[at + rng.randrange(2) :]


@pytest.mark.parametrize("name", [name for name in KINDS if "hint" in KINDS[name]])
def test_a_hint_hides_no_literal_of_its_kind(name):
    hint, pattern = (re.compile(KINDS[name][key], re.X) for key in ("hint", "pattern"))
    rng = random.Random(0)
    matches = [match for text in [*chain(*DIFFERENT), *RARE] for match in pattern.finditer(text)]
    # Each literal with little around it, so that nothing else answers the hint.
    tried = [
        mutated(match.string[max(match.start() - rng.randrange(6), 0) : match.end()], rng)
        for match in rng.choices(matches, k=3000)
    ]
    found = set(filter(pattern.search, tried))
    assert len(found) > 50
    assert [text for text in found if not hint.search(text)] == []


def test_passing_over_prose_hides_no_difference():
    unhinted, rng = Lexicon({"literals": {"hint": ""}}), random.Random(0)
    seeds = [*chain(*DIFFERENT), *RARE]
    plain = [re.sub(r"[^A-Za-z ,.?'-]", "", text) for text in rng.choices(seeds, k=3000)]
    pairs = [(mutated(text, rng), mutated(text, rng)) for text in plain]
    missed = [(a, b) for a, b in pairs if not differing_literals(Text(a), Text(b))]
    assert len(missed) < len(pairs) - 100
    assert [p for p in missed if differing_literals(*(Text(text, unhinted) for text in p))] == []


def test_typography_and_rewording_are_no_difference():
    assert len(ALIKE) + len(DIFFERENT) == len(LINES)
    assert [(a, b) for a, b in ALIKE if differing_literals(Text(a), Text(b))] == []


@pytest.mark.parametrize("around", ["{}", FILLER + "\n{}\n" + FILLER], ids=["alone", "long"])
def test_texts_whose_literals_differ_are_never_the_same(around):
    results = skelsim.load().compare_many(
        *(map(around.format, side) for side in zip(*DIFFERENT, strict=True))
    )
    assert [r for r in results if r.same > 0.1 or not r.reasons] == []


def test_the_same_words_in_a_case_that_matters_differ_and_say_where():
    result = skelsim.load().compare("My password is Tiger99.", "My password is tiger99.")
    assert (result.relation, *map(str, result.reasons)) == ("related", "content: Tiger99 → tiger99")
    assert result.score < 4


def test_how_code_is_nested_counts_and_how_wide_its_indents_are_does_not():
    nested, after = "if x:\n    a()\n    b()", "if x:\n    a()\nb()"
    assert not skelsim.load().compare(nested, after).is_same
    assert skelsim.load().compare(nested, nested.replace("    ", "\t")).is_same


def test_formulas_with_the_same_operands_differ_in_their_operator_alone():
    assert differing_literals(Text("if x <= 5"), Text("if x > 5")) == [("content", [2, 3], [2])]


@pytest.mark.parametrize(
    ("full", "short"),
    [
        ("3 May 2026", "May 3rd"),
        ("the third of May 2026", "3 May"),
        ("2026-05-03", "May 3rd"),
        ("3 pm EST", "three pm"),
        ("noon EST", "12 pm"),
        ("5/3/2026", "May 3"),
        ("3:00 EST", "3 pm"),
    ],
)
def test_a_dropped_year_or_zone_is_found_however_the_rest_is_spelled(full, short):
    (mark,) = differing_literals(Text(f"It is due: {full}."), Text(f"It is due: {short}."))
    assert mark.a and not mark.b


def test_a_date_without_its_year_says_less():
    result = skelsim.load().compare("It is due on 3 May 2026.", "It is due on 3 May.")
    assert result.entailed_by <= 0.1 < result.entails


@settings(max_examples=150, deadline=None, derandomize=True)
@given(texts, texts)
def test_the_rule_is_symmetric_and_names_real_words(a, b):
    marks = differing_literals(a, b)
    assert [(kind, y, x) for kind, x, y in marks] == differing_literals(b, a)
    for mark in marks:
        assert mark.a or mark.b
        assert {*mark.a} <= {*range(len(a.keys))} and {*mark.b} <= {*range(len(b.keys))}
    assert differing_literals(a, Text(a.text + " ")) == []

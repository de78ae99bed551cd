from math import isnan
from pathlib import Path

import pytest

from factory.edits import Edit
from factory.natural import NaturalPair
from factory.roles import role_f1
from factory.shipped import held_out as held_out_module
from factory.shipped.examples import MarkedExample, RoleExample
from factory.shipped.families import read_families, source_of
from factory.shipped.held_out import held_out_keys, sentence_key
from factory.shipped.mixture import edit_example, family_examples, mixture
from factory.shipped.natural_targets import natural_example
from factory.shipped.sources import Sources
from skelsim.results import KINDS
from skelsim.text.analysis import Text

LABELS = Path(__file__).parents[2] / "labels"
FAMILY = """= Ann paid Bo twice.
+ Bo got two payments from Ann.
roles: [Bo] paid [Ann] twice.
number: Bo got [three] payments from Ann.
"""


@pytest.fixture
def families(tmp_path):
    (tmp_path / "families.txt").write_text(FAMILY)
    return read_families(tmp_path / "families.txt")


def test_a_near_miss_is_traced_to_the_words_that_it_changed(families):
    (family,) = families
    members = [Text(text).keys for text in family.texts]
    assert [miss.marks for miss in family.misses] == [[0, 2], [2]]
    assert [source_of(miss, members) for miss in family.misses] == [(0, [0, 2]), (1, [2])]


def test_marks_stay_on_their_words_whatever_is_added_around_them(families):
    edit = Edit("It is on.", "It is not on.", "negation", [], [2], [], False)
    examples = mixture([*[edit_example(edit, 1)] * 400, *family_examples(families[0])], seed=0)
    negation = KINDS.index("negation")
    negated = [example for example in examples if negation in (example.marks[1] or {}).values()]
    assert len({example.b for example in negated}) > 2
    assert {len(example.marks[1]) for example in negated} == {1, 2}
    marked = [(e.b[i], kind) for e in negated for i, kind in e.marks[1].items()]
    assert {word for word, kind in marked if kind == negation} == {"not"}


def test_natural_pairs_take_their_targets_from_people_and_then_from_the_teachers():
    teacher = {"entail_ab": 0.9, "entail_ba": 0.7, "contradiction": 0.0}
    judged = natural_example(NaturalPair("a b", "c d", "teacher", score=4.0, **teacher))
    assert (judged.score, judged.same, judged.entails) == (0.8, 0.7, 0.9)
    denied = natural_example(NaturalPair("e f", "g h", "snli", "contradiction"))
    assert (denied.same, denied.contradicts, isnan(denied.score)) == (0, 1, True)
    neutral = natural_example(NaturalPair("e f", "g h", "mnli", "neutral", **teacher))
    assert (neutral.entails, neutral.entailed_by, neutral.same) == (0, 0.7, 0)
    assert natural_example(NaturalPair("i j", "k l", "neighbours/news")) is None


def test_a_teacher_is_not_believed_on_exact_values_or_on_unrelated_contradictions():
    sure = {"entail_ab": 1.0, "entail_ba": 1.0, "contradiction": 0.0}
    assert natural_example(NaturalPair("Use v1.2", "Use v1.3", "x", **sure)).same <= 0.1
    assert natural_example(NaturalPair("Fix getA", "Fix getB", "x", **sure)).same <= 0.1
    unrelated = NaturalPair("a b", "c d", "x", score=1.0, contradiction=1.0)
    assert natural_example(unrelated).contradicts == 0


def test_the_committed_training_text_holds_no_evaluation_sentence():
    held_out = held_out_keys(LABELS)
    assert sentence_key(Text("how do I reset my PASSWORD").keys) in held_out
    for family in read_families(LABELS / "families.txt"):
        for words in (each.keys for each in (*map(Text, family.texts), *family.misses)):
            assert sentence_key(words) not in held_out, words


def test_a_pair_or_a_role_sentence_that_holds_an_evaluation_sentence_is_left_out(monkeypatch):
    seen, unseen = Text("How do I reset my password?").keys, Text("Zebras hum.").keys
    examples = [
        MarkedExample(seen, unseen),
        MarkedExample(unseen, seen),
        MarkedExample(unseen, ("yaks",)),
    ]
    monkeypatch.setattr(held_out_module, "_judged_in", lambda data: [])
    stand_ins = {
        "_fixed_examples": {"": examples},
        "natural": [],
        "_skeleton_rates": {},
        "verdicts": [],
    }
    stand_ins |= {"rated_dev": lambda _: [], "close_dev": lambda *_: [], "_treebank": lambda *_: []}
    stand_ins["_roles"] = [RoleExample(seen, []), RoleExample(unseen, [])]
    for name, value in stand_ins.items():
        monkeypatch.setattr(Sources, name, value)
    data = Sources(LABELS, LABELS, LABELS, LABELS, LABELS).for_pairs()
    assert [example.b for example in data.pairs] == [("yaks",)]
    assert [example.keys for example in data.roles] == [unseen]


def test_role_f1_ignores_agreement_on_qualifiers():
    assert role_f1([0, 0, 1, 2, 3], [0, 2, 1, 2, 1]) == pytest.approx(2 * 2 / (3 + 4))

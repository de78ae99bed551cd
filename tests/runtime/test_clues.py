"""What the reader tells the network about a pair. Stored models depend on all of it."""

import pytest

import skelsim
from skelsim.runtime import clues
from skelsim.runtime.clues import Kinship
from skelsim.text.analysis import Text


@pytest.fixture(scope="module")
def read():
    reader = skelsim.load()._runtime.reader

    def inputs(a, b):
        sides = [Text(a).forms, Text(b).forms]
        return sides, reader.for_pairs(list(map(Text.of_forms, sides)), reader.read(sides))

    return inputs


@pytest.mark.parametrize(
    ("a", "b", "clue", "words"),
    [
        ("the dogs", "an animal", Kinship.WIDER, ["dogs"]),
        ("the dogs", "an animal", Kinship.NARROWER, ["animal"]),
        ("we won", "we lost", Kinship.OPPOSITE, ["won", "lost"]),
        ("she ran", "she runs", Kinship.FAMILY, ["ran", "runs"]),
        ("it is 40 mW", "it is 40 MW", clues.OTHER_CASE, ["mW", "MW"]),
        ("The API is up", "the api is Up", clues.OTHER_CASE, []),
        ("x > 5", "x is greater than 5", clues.MATCHED_SIGN, [">", "greater", "than"]),
        ("x > 5", "x is < 5", clues.UNMATCHED_SIGN, [">", "<"]),
        (
            "my subscirption",
            "my subscription",
            clues.SLIP_OF_KNOWN,
            ["subscirption", "subscription"],
        ),
        ("undelete it", "delete it", clues.REVERSED, ["undelete", "delete"]),
        ("log-in now", "login now", clues.RESPACED, ["log", "-", "in", "login"]),
        ("ask HR", "ask human resources", clues.INITIALS, ["HR", "human", "resources"]),
        ("use -r, not -R", "use -R, not -r", clues.OTHER_CASE, ["r", "R", "R", "r"]),
        ("a pet", "a paid eye test", clues.INITIALS, []),
        ("ask HR", "ask head office", clues.INITIALS, []),
        (
            "call getUserId",
            "call get_user_name",
            clues.UNMATCHED_CODE,
            ["getUserId", "get", "user", "name"],
        ),
        ("rack 3, slot 12", "rack 12, slot 3", clues.SAME_BEFORE, []),
        ("rack 3, slot 12", "slot 12, rack 3", clues.SAME_BEFORE, ["3", "12", "12", "3"]),
    ],
)
def test_a_clue_stands_at_its_words_and_at_no_others(read, a, b, clue, words):
    sides, inputs = read(a, b)
    has_clue = inputs["clues"][..., int(clue).bit_length() - 1]
    assert [sides[side][word] for side, word in zip(*has_clue.nonzero(), strict=True)] == words


@pytest.mark.parametrize(
    ("a", "b", "respelled"),
    [
        ("The CFO paid 7/2.", "A chief financial officer owes 3.5!", "A cfo owes 7 / 2 !"),
        ("Due May 3rd", "Due 3 May 2020", "Due 3 May 2020"),
        ("It is nowhere", "It is now here", "It is now here"),
    ],
)
def test_the_judge_is_given_one_spelling_of_each_thing(a, b, respelled):
    reader = skelsim.load()._runtime.reader
    assert " ".join(reader.respelled(Text(a).forms, Text(b).forms)) == respelled


def test_two_spellings_of_one_thing_have_one_id(read):
    _, inputs = read("2 kg for GitHub", "2,000 grams for github")
    assert inputs["ids"][0].tolist() == inputs["ids"][1].tolist()


@pytest.mark.parametrize(
    ("a", "b", "clash"),
    [
        ("due on 3 May.", "due on 8 May.", True),
        ("due on 3 May.", "due on May 3rd.", False),
        ("sizes 5 and 6 and 7 and 8", "sizes 5 and 7 and 6 and 8", False),
        ("Exactly 212 people came", "More than 200 people came", False),
    ],
)
def test_values_clash_only_when_they_are_unequal_and_in_one_place(read, a, b, clash):
    assert read(a, b)[1]["values_clash"].tolist() == [clash]

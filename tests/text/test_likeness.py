import pytest

from skelsim.text.likeness import likeness


@pytest.mark.parametrize(
    ("a", "b", "firm"),
    [
        ("payments", "payment", True),
        ("café", "cafes", True),
        ("recieve", "receive", True),
        ("govemment", "government", True),
        ("iran", "iraq", False),
        ("100000", "100001", False),
        ("lock", "unlock", False),
    ],
)
def test_one_word_has_other_endings_and_slips(a, b, firm):
    assert (likeness([a], [b]).item() == 1) == (likeness([b], [a]).item() == 1) == firm


def test_other_words_are_as_near_as_their_letters_but_numbers_never():
    found = likeness(["lock", "1000"], ["couch", "unlock", "1001"])
    assert found.tolist() == [pytest.approx([0, 0.6, 0]), [0, 0, 0]]
